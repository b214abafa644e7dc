"""What people do at the board besides moving and pressing."""

from dataclasses import replace

import chess
import pytest

from chessitize.catalogue.exporting import Export
from chessitize.daemon import requests, round_requests
from chessitize.daemon.new_game import parse_new_game, parse_terms
from chessitize.opponents.pawn_game import SmallPawnBoard
from chessitize.pairings import Entrant, Pairing
from tests.chessitize.guided.table import Table
from tests.chessitize.rig import read_pgn, sans
from upload.settings import EventSettings

BACK_RANK = "7k/4P1pp/8/8/8/8/1PP5/R3K3 w - - 0 1"
OPENED = "r1bq1rk1/ppp2ppp/2np1n2/2b1p3/2B1P3/2NP1N2/PPP2PPP/R1BQ1RK1 w - - 0 7"


def begun(state, fen, replies=(), time="5+3"):
    table = Table(state, replies, chess.Board(fen, chess960=True))
    table.begin(time, fen=fen)
    return table


def test_a_mate_counts_if_it_was_made_before_a_pause_and_not_in_it(state):
    table = begun(state, "7k/6pp/8/8/8/8/1PP5/R3K3 w - - 0 1")
    table.do(table.core.pause)
    table.put("a1a8")
    table.put()
    table.do(table.core.resume)
    table.wait(1)
    assert (table.state.stage, table.moves) == ("running", ())
    table.move("Ra8")
    table.do(table.core.pause)  # People stop the clock after a mate.
    table.do(table.core.resume)
    assert table.state.outcome == ("1-0", "checkmate")


def test_two_people_need_not_wait_for_a_move_to_be_read(state):
    table = Table(state, board=SmallPawnBoard())
    table.begin(computer=None, colour=None, pawns=5)
    table.move("a2")
    table.core.press(table.state.record.side_of(True), table.now)
    table.photographer.step()
    table.own("e4")
    assert table.moves == ("a2", "e4")


def test_a_short_game_is_left_once_the_pieces_have_been_put_back(state):
    table = Table(state, ["e5"])
    table.begin()
    table.exchange("e4")
    table.show(chess.Board())
    table.wait(1)
    assert table.state.stage == "running"
    table.wait(60, step=60)
    assert table.state.stage == "over"


def test_a_promotion_that_mates_is_asked_about_with_no_press_and_only_once(state):
    table = begun(state, BACK_RANK, time="10s")
    table.put("e7e8")
    table.wait(100, step=50)
    assert (table.state.stage, table.guidance.doubt[0].san) == ("running", "e8=Q#")
    table.ask("takeback")
    table.wait(1)
    assert (table.guidance.doubt, table.wrong) == ((), {"e7": "P", "e8": ""})


def test_a_takeback_is_guided_to_its_end_and_spares_the_moves_before_a_doubt(state):
    table = Table(state, ["e5"])
    table.begin()
    table.exchange("e4")
    table.camera.frame = None
    table.press(True)
    table.ask("takeback")
    assert (table.moves, table.guidance.doubt) == (("e4", "e5"), ())
    table.ask("takeback")
    table.put("e5e7")
    assert (table.wrong, table.clock.held) == ({"e2": "P", "e4": ""}, True)


def test_a_castling_that_swaps_king_and_rook_is_shown_until_it_is_made(state):
    table = begun(state, "5kr1/pppppppp/8/8/8/8/PPPPPPPP/5KR1 w Gg - 0 1", ["O-O"])
    table.own("a3")
    table.wait(1)
    assert table.guidance.awaited.san == "O-O"
    table.make_reply()
    assert table.guidance.awaited is None


def test_a_new_worker_reads_the_press_that_counted(state):
    table = begun(state, BACK_RANK)
    table.own("e8=Q#")
    table.do(table.core.pause)
    table.press(True)
    table = table.after_a_power_cut()
    assert table.guidance.doubt[0].san == "e8=Q#"


def test_whoever_finds_a_question_unanswered_can_set_up_and_play(state):
    table = begun(state, OPENED)
    table.camera.frame = None
    table.press(True)
    table.show(chess.Board())
    table.wait(2)
    assert table.state.stage == "over"


@pytest.mark.parametrize(("swept_at", "result"), [(0, "*"), (12, "0-1")])
def test_a_board_cleared_before_the_flag_is_no_loss_on_time(state, swept_at, result):
    table = begun(state, OPENED, time="10s")
    table.wait(swept_at, step=12)
    table.sweep()
    table.wait(1)
    table.wait(140, step=70)
    assert (table.state.stage, table.state.outcome[0]) == ("over", result)


def test_a_flag_that_freezes_the_clocks_stops_the_computer_too(state):
    table = Table(state)
    new = replace(parse_new_game("10s"), freeze=True, terms=parse_terms(1, "white", None))
    table.do(lambda at: table.core.start(new, at))
    table.own("e4")
    table.wait(12, step=12)
    table.replies.append("e5")
    table.new_worker()
    table.wait(70, step=70)
    assert (sans(table.pgn), table.state.outcome) == (("e4",), ("1-0", "time"))


def test_a_game_between_rounds_leaves_the_pairing_alone(state):
    table = Table(state, event=EventSettings(round=1, board=1))
    table.do(lambda at: table.seating.give([Pairing("1", 1, Entrant("Ann"), Entrant("Bob"))]))
    for label in ("Play the clock", "Level 2", "You are White"):
        table.choose(label)
    assert table.state.record.names == ("?", "chessitize level 2")
    assert round_requests.live_game(table) == {}
    table.ask("resign")
    table.do(lambda at: table.core.dismiss())
    assert table.seating.is_seated(table.panel)


def test_the_next_two_players_inherit_neither_its_names_nor_its_record(state):
    table = begun(state, OPENED)
    table.end("*")
    table.show(chess.Board())
    table.play(["d4"])
    assert (table.guidance, table.state.last_game.names) == (None, None)
    table.end("*")
    table.begin()
    table.end("*")
    practice = table.game
    table.do(lambda at: requests.forfeit(table, "+/-", at))
    assert not practice.record().is_forfeit
    games = list(map(table.store.game, table.store.ids()))
    rounds = [read_pgn(text).headers["Round"] for text in Export(games).texts(print)]
    assert rounds == ["?", "1", "?", "2"]
