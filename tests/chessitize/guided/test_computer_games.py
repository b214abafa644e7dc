import chess
import pytest

from chessitize import cli
from chessitize.config import Config
from chessitize.errors import ChessitizeError
from chessitize.journal import events
from chessitize.opponents.pawn_game import SmallPawnBoard
from clock.guidance import Named
from tests.chessitize.guided.table import Table
from tests.chessitize.rig import sans
from upload import routing
from upload.players import Roster
from upload.settings import BroadcastSettings, EventSettings


def test_a_whole_game_with_a_wrong_reply_and_a_power_cut(state):
    table = Table(state, ["e5", "Nc6", "Nf6"], event=EventSettings(name="Club night", round=2))
    table.begin(white="Ann")
    table.wait(10)
    table.own("e4")
    assert table.guidance.awaited == Named("e7e5", "e5")
    table.wait(5)
    assert table.wrong == {}
    table.put("e7e6")
    assert table.wrong == {"e5": "p", "e6": ""}
    table.make_reply()
    assert (table.guidance.awaited, table.wrong) == (None, {})
    assert (table.clock.ms(True), table.clock.ms(False)) == (296_000, 306_000)

    table.own("Bc4")
    table = table.after_a_power_cut()
    assert (table.state.stage, table.guidance.awaited.san) == ("paused", "Nc6")
    table.do(table.core.resume)
    table.make_reply()
    table.exchange("Qh5")
    table.move("Qxf7#")  # Nobody presses after a mate.
    table.wait(1)
    game = table.pgn
    assert sans(game) == ("e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#")
    assert game.next().clock() == 296
    tags = [game.headers[tag] for tag in ("White", "Black", "Result", "Round")]
    assert tags == ["Ann", "chessitize level 1", "1-0", "?"]
    assert (table.entry.state, table.entry.game.hold) == ("waiting", "")
    on_air = Config(broadcast=BroadcastSettings(enabled=True))
    jobs = routing.plan(table.entry, on_air, Roster(owner=object())).jobs
    assert [job.destination for job in jobs] == [routing.IMPORT]


def test_a_quick_player_makes_the_reply_and_a_move_between_two_looks(state):
    table = Table(state, ["e4", "exd5", "Nc3"])
    table.begin(colour="black")
    for reply, own in (("e4", "d5"), ("exd5", "Qxd5")):
        table.move(reply)
        table.own(own)
    assert table.moves == ("e4", "d5", "exd5", "Qxd5", "Nc3")


def test_presses_with_no_legal_move_change_nothing(state):
    table = Table(state, ["e5"])
    table.begin()
    table.press(True)
    assert (table.guidance.remark, table.clock.held) == ("No move was seen", False)
    table.put("g1g3")
    table.press(True)
    assert (table.guidance.remark, table.wrong) == ("Not a legal move", {"g1": "N", "g3": ""})
    table.own("e4")
    table.move("e5")
    table.press(False)  # Out of habit.
    assert (table.moves, table.guidance.awaited, table.guidance.remark) == (("e4", "e5"), None, "")
    assert (table.clock.turn, table.clock.white.moves) == (True, 1)


def test_a_move_made_before_the_reply_is_not_taken(state):
    table = Table(state, ["e5"])
    table.begin()
    table.own("e4")
    table.put("g1f3")
    table.press(True)
    assert table.moves == ("e4", "e5")
    assert table.wrong == {"e5": "p", "e7": "", "g1": "N", "f3": ""}


def test_a_takeback_guides_the_pieces_back_and_gives_the_time_back(state):
    table = Table(state, ["e5", "Nc6", "d6"])
    table.begin()
    table.exchange("e4")
    table.wait(20)
    table.exchange("Bc4")
    table.ask("takeback")
    table.wait(30)
    assert table.wrong == {"f1": "B", "c4": "", "b8": "n", "c6": ""}
    table.board.pop(), table.board.pop()
    table.show(table.board)
    table.wait(1)
    assert (table.wrong, table.clock.ms(True), table.clock.held) == ({}, 306_000, False)
    table.exchange("Nf3")
    table.ask("resign")
    assert (sans(table.pgn), table.pgn.headers["Result"]) == (("e4", "e5", "Nf3", "d6"), "0-1")


def test_with_no_picture_the_clock_asks_and_the_game_goes_on(state):
    table = Table(state, ["e5"])
    table.begin()
    table.camera.frame = None
    table.press(True)
    assert len(table.guidance.doubt) == 20
    with pytest.raises(ChessitizeError, match="no legal move"):
        table.core.guide.say_move("e5", table.now)
    table.do(lambda at: table.core.guide.say_move("e4", at))
    table.ask("made")
    table.board.push_san("e4"), table.board.push_san("e5")
    table.own("Nf3")
    assert table.moves == ("e4", "e5", "Nf3")


def test_the_piece_of_a_promotion_is_asked_for(state):
    fen = "8/4P3/8/2k5/8/8/6pp/K7 w - - 0 1"
    table = Table(state, board=chess.Board(fen))
    table.begin(fen=fen)
    table.own("e8=N")
    assert [each.san for each in table.guidance.doubt[:4]] == ["e8=Q", "e8=R", "e8=B", "e8=N"]
    table.do(lambda at: table.core.guide.say_move("e7e8n", at))
    assert table.moves == ("e8=N",)


def test_the_computers_mate_is_shown_before_it_ends_the_game(state):
    table = Table(state, ["e5", "Qh4#"])
    table.begin()
    table.exchange("f3")
    table.own("g4")
    table.wait(5)
    assert (table.state.stage, table.guidance.awaited.san) == ("running", "Qh4#")
    table.wait(60, step=30)
    assert (table.pgn.headers["Result"], table.state.outcome[1]) == ("0-1", "checkmate")
    with pytest.raises(ChessitizeError, match="none can change"):
        table.change(events.Fix(0, "e2e4"))


@pytest.mark.parametrize("plays_on", [False, True])
def test_a_flag_loses_unless_the_player_plays_on(state, plays_on):
    table = Table(state, ["e5", "Nc6"])
    table.begin("10s")
    table.exchange("e4")
    table.wait(12, step=4)
    table.exchange(*["Nf3"] * plays_on)
    table.wait(70, step=35)
    assert table.state.outcome == (("*", "") if plays_on else ("0-1", "time"))


def test_two_people_who_set_the_pieces_up_again_get_a_game_of_their_own(state):
    table = Table(state, ["e5", "Nc6", "Bc5"])
    table.begin()
    table.exchange("e4", "Nf3", "Bc4")
    left = table.game
    table.show(chess.Board())
    table.wait(2)
    assert (left.summary().plies, left.summary().hold) == (6, "it has no result")
    table.play(["d4", "d5"])
    assert (table.moves, table.guidance) == (("d4", "d5"), None)


def test_a_pawn_game_between_two_people_is_stored_and_never_sent(state):
    table = Table(state, board=SmallPawnBoard())
    table.begin(computer=None, colour=None, pawns=5)
    moves = ("a2", "e4", "a3", "e3", "a4", "e2", "axb5")
    for san in moves:
        table.own(san)
    assert (sans(table.pgn), table.pgn.headers["Result"]) == (moves, "1-0")
    assert (table.entry, dict(table.state.unsettled)) == (None, {})
    with pytest.raises(ChessitizeError, match="nothing to send"):
        table.change(events.Send())
    assert table.after_a_power_cut().entry is None
    assert cli.main(["games", "edit", "last", "--white", "Ann"]) == 0


def test_a_square_that_only_seems_to_change_holds_up_no_reply(state):
    table = Table(state, ["e5", "Nf6", "d5", "d4", "Be6"])
    table.begin()
    table.exchange("h3", "a4", "Nc3", "Ra2")
    table.own("Nb1")  # The knight and the rook now all but hide a1.
    if table.guidance.doubt:
        table.do(lambda at: table.core.guide.say_move("Nb1", at))
    table.make_reply()
    assert (table.guidance.awaited, table.wrong, len(table.moves)) == (None, {}, 10)
