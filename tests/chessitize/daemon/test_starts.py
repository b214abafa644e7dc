"""Games from other starts than the usual one: lined up, Chess960 and scanned."""

import json
from dataclasses import replace
from types import SimpleNamespace

import chess
import pytest

from chessitize import repairing
from chessitize.daemon import requests
from chessitize.daemon.new_game import parse_new_game
from chessitize.daemon.worker.game_reading import Readers
from chessitize.errors import UsageError
from chessitize.journal.events import Fix, Reread
from chessitize.journal.transcript import Transcript
from clock.arrays import array_fen, back_rank
from clock.keys import Key, Side
from tests.chessitize import toy
from tests.chessitize.daemon.evening import OTHER, shown, stored
from tests.chessitize.rig import Rig, sans
from tests.chessitize.toy import FOOLS_MATE, OPENING, after
from tracker.fen import board_at
from tracker.starts.unstated import Unstated
from upload.settings import BroadcastSettings

WHITES, BLACKS = Key.LEFT, Key.RIGHT
ODDS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq - 0 1"
SWAPPED = "rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1"
ENDING = "8/5pk1/8/8/8/8/1P3K2/8 b - - 0 1"
ENDING_MOVES = ("f5", "b4", "Kg6", "b5")
ARRAY = 473  # RNNBBKRQ
CASTLING = ("O-O", "O-O", "Nc3", "Nc6")
KING_ON_E = "rbbqknnr/pppppppp/8/8/8/8/PPPPPPPP/RBBQKNNR w KQkq - 0 1"
SHORT_CASTLING = ("Nf3", "Nf6", "Ne3", "Ne6", "O-O")


def set_up(state, fen, mark=None, **options):
    rig = Rig(state, board=board_at(fen), frame=toy.draw(board_at(fen), mark), **options)
    rig.wait(2)
    return rig


def tags(rig, *names):
    return [rig.pgn.headers.get(name) for name in names]


def test_the_usual_start_raises_no_alarm_and_two_spare_queens_do(rig):
    rig.wait(2)
    assert rig.screen.right.footer == "Board ready"
    rig.show(board_at("rnbqkbnr/pppppppp/8/3q4/4Q3/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"))
    rig.wait(2)
    assert (rig.screen.right.footer, "d5, e4" in rig.state.board.advice) == (
        "Set up the pieces",
        True,
    )
    rig.start()
    rig.play(["a3"])
    rig.end("1-0")
    assert rig.game.summary().hold


def test_an_odds_game_is_announced_and_published_with_nothing_typed(state):
    rig = set_up(state, ODDS)
    assert rig.screen.right.footer == "White has no queen's knight"
    rig.tap(BLACKS)
    assert rig.screen.right.footer == "White has no queen's knight"
    rig.play(OPENING[:4])
    assert rig.screen.right.footer == ""
    rig.end("1-0")
    assert stored(rig) == [(OPENING[:4], "1-0", "")]
    assert tags(rig, "FEN", "SetUp", "Variant", "ECO") == [ODDS, "1", None, None]


def test_a_piece_that_was_still_in_the_hand_makes_no_odds_game(state):
    rig = set_up(state, ODDS)
    rig.show(after(["Nc3"]))
    rig.tap(WHITES)
    rig.play(["e5", "e4"])
    rig.end("1-0")
    assert (stored(rig), tags(rig, "FEN")) == ([(("Nc3", "e5", "e4"), "1-0", "")], [None])


class SlowToLearn(toy.Reader):
    """Takes the start for the usual one, in doubt, until the fourth ply."""

    def reading(self):
        reading, board = super().reading(), chess.Board()
        if len(reading.plies) >= 4 or not isinstance(self.start, Unstated):
            return reading
        plies = tuple(replace(ply, san=board.san_and_push(ply.move)) for ply in reading.plies)
        return replace(reading, fen=chess.STARTING_FEN, plies=plies, start_confidence=0.9)


def test_everything_follows_a_start_that_changes_in_mid_game(state):
    rig = set_up(state, SWAPPED, readers=Readers(SlowToLearn))
    rig.start()
    rig.play(["e4", "e5", "Nf3"])
    assert (rig.state.start, rig.state.start_words) == (chess.STARTING_FEN, "")
    rig.play(["Qe6"])
    assert (rig.state.start, rig.state.progress.fen) == (SWAPPED, rig.board.fen())
    assert rig.state.start_words == "Black's king and queen are swapped"
    rig.end("0-1")
    assert stored(rig) == [(("e4", "e5", "Nf3", "Qe6"), "0-1", "")]


def doubtful_game(state, **options):
    rig = set_up(state, SWAPPED, "blur", **options)
    assert rig.screen.right.footer == "Board ready"
    rig.start()
    rig.play(OPENING[:4])
    rig.end("1-0")
    assert rig.game.summary().hold == "its start position is in doubt"
    return rig


def test_a_doubtful_start_is_held_until_the_players_confirm_it(state):
    rig = doubtful_game(state)
    assert "At the start: Black's king and queen are swapped. Right?" in shown(rig)
    rig.choose("Yes")
    assert (stored(rig), rig.state.record.fen) == ([(OPENING[:4], "1-0", "")], SWAPPED)


def test_neither_a_correction_nor_a_cut_nor_a_restart_clears_the_doubt(state):
    rig = doubtful_game(state)
    rig.change(Fix(0, "e2e4"), repairing.cut(rig.game, 3))
    assert Rig(state).game.summary().hold == "its start position is in doubt"
    assert Transcript.load(rig.game).reading.unsure_squares == (chess.D1, chess.E1)


def test_giving_the_start_that_was_read_confirms_it_and_keeps_corrections(state):
    rig = doubtful_game(state)
    rig.change(Fix(0, "e2e4"))
    assert not repairing.position(rig.game, SWAPPED.replace("KQ", "K")).confirms
    rig.change(repairing.position(rig.game, SWAPPED))
    assert (rig.game.summary().hold, rig.state.record.fixes) == ("", ((0, "e2e4"),))


@pytest.mark.parametrize(("mark", "is_pushed"), [(None, True), ("blur", False)])
def test_an_unusual_start_is_broadcast_only_once_it_is_sure(state, mark, is_pushed):
    rig = set_up(state, SWAPPED, mark, broadcast=BroadcastSettings(enabled=True))
    rig.start()
    rig.play(["e4"])
    live = rig.state.progress.live
    assert (live and live.tags["FEN"]) == (SWAPPED if is_pushed else None)


@pytest.mark.parametrize("fen", [ODDS, array_fen(ARRAY)])
def test_the_next_game_may_have_another_lined_up_start(rig, fen):
    rig.start()
    rig.play(FOOLS_MATE)
    rig.show(board_at(fen))
    rig.wait(2)
    rig.press(chess.BLACK)
    rig.play(OTHER)
    rig.end("1-0")
    assert stored(rig) == [(FOOLS_MATE, "0-1", ""), (OTHER, "1-0", "")]
    assert tags(rig, "FEN") == [fen]


def test_a_press_while_the_pieces_are_half_set_up_begins_no_game(rig):
    rig.start()
    rig.play(FOOLS_MATE)
    first = rig.state.game
    rig.show(board_at("rnbqk3/pppp4/8/8/8/8/PPPPPP2/RNBQKB2 w - - 0 1"))
    rig.press(chess.BLACK)
    assert rig.state.game == first


def test_captures_that_leave_the_pieces_lined_up_begin_no_game(rig):
    moves = ("Nf3", "e5", "Nxe5", "Nc6", "Nf3", "Nb8", "Ng1")
    rig.start()
    rig.play(moves[:-1])
    rig.move(moves[-1], "blur")
    rig.press(chess.WHITE)
    assert (rig.moves, len(rig.store.ids())) == (moves, 1)


def test_the_menu_draws_an_array_and_the_clock_checks_the_set_up(rig, monkeypatch):
    draws = iter((100, ARRAY))
    monkeypatch.setattr("chessitize.daemon.planner.draw_array", lambda: next(draws))
    rig.choose("Chess960")
    assert rig.screen.left.pieces == back_rank(100)
    rig.tap(Key.PLUS)
    rig.show(board_at(array_fen(ARRAY).replace("NBBKRQ", "QBBKRN")))
    rig.wait(2)
    assert (rig.screen.left.pieces, rig.screen.left.marked) == ("RNNBBKRQ", {"c", "h"})
    rig.tap(Key.SELECT)
    assert rig.screen.right.footer == "Check c1 h1 RNNBBKRQ"
    rig.show(board_at(array_fen(ARRAY)))
    rig.wait(2)
    assert (rig.state.board.state, rig.screen.left.footer) == ("ready", "Chess960: 473")
    rig.tap(BLACKS)
    rig.play(CASTLING)
    rig.end("1/2-1/2")
    assert stored(rig) == [(CASTLING, "1/2-1/2", "")]
    assert tags(rig, "Variant", "FEN") == ["Chess960", array_fen(ARRAY)]
    assert rig.state.plan.chess960 is None


def test_another_array_than_the_one_drawn_is_read_as_it_stands(state):
    rig = set_up(state, array_fen(ARRAY))
    rig.start(chess960="100")
    assert rig.screen.right.footer == "Chess960, array 473"
    rig.play(CASTLING)
    rig.end("1-0")
    assert (sans(rig.pgn), tags(rig, "FEN")) == (CASTLING, [array_fen(ARRAY)])


def test_array_518_is_chess960_with_its_fen(rig):
    rig.start(chess960="518")
    rig.play(OPENING[:9])
    rig.end("1-0")
    assert sans(rig.pgn) == OPENING[:9]
    assert tags(rig, "Variant", "FEN", "ECO") == ["Chess960", chess.STARTING_FEN, None]


@pytest.mark.parametrize(
    "options", [{"chess960": "960"}, {"chess960": "-1"}, {"chess960": "1", "fen": "scan"}]
)
def test_a_bad_array_is_refused(options):
    with pytest.raises(UsageError, match=r"0 to 959|not both"):
        parse_new_game(**options)


def test_a_right_to_castle_with_an_inner_rook_is_kept(state):
    fen = "4k3/pppp4/8/8/8/8/8/4K1RR w G - 0 1"
    rig = set_up(state, fen)
    rig.start(fen=fen)
    rig.play(["O-O"])
    rig.end("1-0")
    assert (sans(Rig(state).pgn), tags(rig, "FEN")) == (("O-O",), [fen])


def test_castling_that_an_earlier_release_stored_as_e1g1_still_opens(state):
    rig = set_up(state, KING_ON_E)
    rig.start(fen=KING_ON_E)
    rig.play(SHORT_CASTLING[:4])
    rig.move("O-O", "blur")
    rig.press(chess.WHITE)
    rig.end("1-0")
    path = rig.game.folder / "reading.json"
    assert json.loads(path.read_text())["reading"]["plies"][4]["move"] == "e1h1"
    path.write_text(path.read_text().replace("e1h1", "e1g1"))
    assert Transcript.load(rig.game).reading.plies[4].move.uci() == "e1h1"
    rig.change(Fix(4, "e1g1"), Reread())
    assert (sans(rig.pgn), rig.game.summary().doubtful) == (SHORT_CASTLING, False)


def test_in_a_scanned_game_the_first_press_says_who_was_to_move(state):
    rig = set_up(state, ENDING)
    rig.start("5+0", fen="scan")
    assert rig.screen.right.footer == "Either side may move"
    rig.play(ENDING_MOVES, seconds=7)
    rig.end("1-0")
    assert (stored(rig), tags(rig, "FEN")) == ([(ENDING_MOVES, "1-0", "")], [ENDING])
    assert [node.clock() for node in rig.pgn.mainline()] == [293, 293, 286, 286]


def test_scan_position_in_the_menu_lets_either_player_start_the_others_clock(state):
    rig = set_up(state, ENDING)
    rig.choose("Scan position")
    rig.wait(2)
    assert "press if your opponent is to move" in shown(rig)
    rig.tap(WHITES)
    assert (rig.clock.turn, rig.state.record.presses) == (chess.BLACK, 0)
    rig.play(ENDING_MOVES)
    rig.end("0-1")
    assert (stored(rig), rig.state.plan.scan) == ([(ENDING_MOVES, "0-1", "")], False)


def test_the_menu_goes_back_to_the_usual_start(rig):
    rig.choose("Scan position")
    rig.choose("Usual start")
    rig.tap(BLACKS)
    assert not rig.state.record.start.scan


def play_from_the_other_sides(rig, moves):
    rig.start("1+0", fen="scan")
    for san in moves:
        rig.wait(2 if rig.board.turn else 5)
        rig.move(san)
        rig.tap(WHITES if rig.board.turn else BLACKS)


def test_the_presses_show_on_which_side_white_sits(state):
    rig = set_up(state, ENDING)
    play_from_the_other_sides(rig, ENDING_MOVES)
    assert rig.game.record().start.white_side is Side.RIGHT
    rig.wait(150, step=5)
    assert stored(rig) == [(ENDING_MOVES, "1-0", "")]
    assert [node.clock() for node in rig.pgn.mainline()] == [55, 58, 50, 56]


def test_a_game_too_short_to_show_that_is_held(state):
    rig = set_up(state, ENDING)
    play_from_the_other_sides(rig, ENDING_MOVES[:1])
    rig.wait(150, step=5)
    assert rig.game.summary().hold == "the clock took each player for the other"


def test_an_arbiter_goes_back_in_a_scanned_game(state):
    rig = set_up(state, ENDING)
    rig.start(fen="scan")
    rig.play(ENDING_MOVES)
    rig.do(rig.core.pause)
    requests.rewind(rig, 2, after(ENDING_MOVES[:2], ENDING).fen())
    assert (rig.moves, rig.clock.turn) == (ENDING_MOVES[:2], chess.BLACK)


def test_a_scan_for_the_page_gives_the_position_and_its_doubts(state):
    rig = set_up(state, SWAPPED, "blur")
    rig.supervisor = SimpleNamespace(send=rig.photographer.post)
    daemon = SimpleNamespace(**vars(rig), wait=lambda *_: rig.settle())
    seen = requests.scan(daemon)
    assert (seen["fen"], seen["unsure"]) == (SWAPPED, ("d1", "e1"))
