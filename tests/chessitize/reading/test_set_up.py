import pytest

from chessitize.journal.events import Start
from chessitize.journal.record import Record
from chessitize.mock.simulator.scene import Scene
from chessitize.reading.set_up import MOST_PLIES, find_set_up
from tests.chessitize.toy import after

RECORD = Record.replay([Start(at=0, time="5+3")])
MOVES = ("e4", "d5", "exd5", "Qxd5", "Nc3", "Qa5")


@pytest.mark.parametrize("plies", range(len(MOVES) + 1))
def test_only_the_start_and_its_first_move_are_a_set_up(plies):
    board = after(MOVES[:plies])
    found = find_set_up(RECORD, Scene.demo().render(board), 1)
    assert (found and found.moves) == (board.move_stack if plies <= 1 else None)


@pytest.mark.parametrize("plies", range(4))
def test_presses_with_no_move_do_not_hide_a_set_up(plies):
    board = after(MOVES[:plies])
    found = find_set_up(RECORD, Scene.demo().render(board), MOST_PLIES)
    assert found.moves == board.move_stack


def test_no_plies_are_sought_for_more_pieces_than_they_could_bring_out(monkeypatch):
    board = after([f"{file}{rank}" for file in "abcde" for rank in (4, 5)])
    monkeypatch.setattr("tracker.gaps.bridges.BridgeSearch.run", None)
    assert find_set_up(RECORD, Scene.demo().render(board), MOST_PLIES) is None
