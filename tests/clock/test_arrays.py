import chess

from clock.arrays import ARRAYS, array_fen


def test_every_array_has_the_number_that_python_chess_gives_it():
    expected = [chess.Board.from_chess960_pos(number).fen() for number in range(960)]
    assert list(map(array_fen, ARRAYS)) == expected
