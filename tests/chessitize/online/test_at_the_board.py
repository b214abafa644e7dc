"""A game online at a drawn board, with the test as lichess."""

import chess
import pytest

from chessitize.daemon.new_game import NewGame
from chessitize.errors import ChessitizeError
from chessitize.journal.events import Cause
from chessitize.journal.write_up import from_disk
from chessitize.opponents.lichess.failures import LOST
from chessitize.opponents.opponent import Ended, Played, Remark
from clock.control import TimeControl
from clock.guidance import Terms
from clock.keys import Side
from tests.chessitize.guided.table import Scripted, Table, picture_of
from tests.chessitize.rig import sans


def tell(table, kind, *details):
    table.core.hear(kind(table.state.game, *details), table.now)
    table.settle()


@pytest.fixture
def table(tmp_path):
    table, terms = Table(tmp_path), Terms((False,), lichess="abcdefgh", player="Ann")
    table.core.guide.meet_online = lambda terms, say: Scripted([], say)
    table.core.start(NewGame(TimeControl.parse("10+0"), Side.LEFT, terms=terms), table.now)
    table.settle()
    table.own("e4")
    tell(table, Played, ("e2e4", "e7e5"))
    table.make_reply()
    return table


def test_a_game_is_left_only_without_a_link_and_without_its_unsent_move(table):
    table.own("Nf3")
    assert "Opening" not in from_disk(table.game, table.state.record).pgn
    with pytest.raises(ChessitizeError, match="you can resign"):
        table.end("*")
    tell(table, Remark, LOST, True)
    table.end("*")
    assert sans(table.pgn) == ("e4", "e5")
    assert table.screen.left.lines == ("You left the game",)


def test_the_result_of_lichess_stands_while_its_mate_is_awaited(table):
    tell(table, Played, ("e2e4", "e7e5", "f1c4", "f8c5", "b1c3", "d8f6", "d2d3", "f6f2"))
    tell(table, Ended, "0-1", Cause.BOARD)
    assert table.state.in_play
    table.end("*")
    assert table.pgn.headers["Result"] == "0-1"
    assert "Opening" in table.pgn.headers


def test_the_display_says_why_a_game_has_no_result(table):
    tell(table, Remark, "Game aborted")
    tell(table, Ended, "*", Cause.DECLARED)
    assert table.screen.left.lines == ("Game aborted",)


def test_a_picture_from_after_a_power_cut_sends_no_move_unasked(table):
    table.worker_runs = False
    table.own("Nf3")
    table.board.pop()
    table.move("Nc3")
    table = table.after_a_power_cut()
    assert table.moves == ("e4", "e5")
    assert table.guidance.doubt[0].san == "Nc3"


def test_a_board_that_is_turned_round_is_read_as_surely(table):
    def show_turned(*moves):
        for san in moves:
            table.board.push_san(san)
        turned = table.board.transform(chess.flip_vertical).transform(chess.flip_horizontal)
        table.camera.frame = picture_of(turned.board_fen())
        table.wait(2)

    show_turned()
    show_turned("Nf3")
    table.press(True)
    assert table.moves == ("e4", "e5", "Nf3")


def test_a_worker_that_is_back_at_once_sends_no_move_unasked(table):
    table.worker_runs = False
    table.own("Nf3")
    table.board.pop()
    table.move("Nc3")
    table.now += 500
    table.new_worker()
    assert table.moves == ("e4", "e5")
    assert table.guidance.doubt[0].san == "Nc3"
