import chess
import pytest

from chessitize.reading.video.clearing_up import without_clearing_up
from tracker.reading import Ending, Ply, Reading


def read(moves, **fields):
    board = chess.Board()
    plies = (Ply(board.push_san(san), san, 1.0, n) for n, san in enumerate(moves.split(), 1))
    return Reading(plies=tuple(plies), **fields)


@pytest.mark.parametrize(("times", "last"), [([30, 31], "Nc6"), ([5, 30], "Ng1")])
def test_a_piece_going_home_was_a_move_only_if_the_pause_came_after_it(times, last):
    reading = read("e4 e5 Nf3 Nc6 Ng1", ending=Ending.SET_UP)
    ply = without_clearing_up(reading, [0, 1, 2, 3, 4, *times], [()] * 7).plies[-1]
    assert (ply.san, ply.doubtful) == (last, True)


def test_putting_a_pawn_back_is_no_illegal_move():
    reading = read("e4 e5", problem="Picture 3 shows an illegal move, e4-e2, which stood.")
    tidied = without_clearing_up(reading, range(5), [(), (), (), [chess.E2], [chess.E7]])
    assert (tidied.complete, tidied.plies) == (True, reading.plies)


def test_play_that_went_unread_is_not_passed_off_as_clearing_up():
    landings = [(), (), (), *([square] for square in range(chess.A4, chess.G4))]
    tidied = without_clearing_up(read("e4 e5", ending=Ending.SET_UP), range(9), landings)
    assert (tidied.complete, tidied.plies[-1].doubtful) == (False, True)


def test_a_mate_stands():
    reading = read("f3 e5 g4 Qh4#", ending=Ending.CHECKMATE, result="0-1")
    assert without_clearing_up(reading, range(6), [()] * 6) == reading
