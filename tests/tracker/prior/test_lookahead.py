import chess
import pytest

from tracker.prior.lookahead import MATE, evaluate


@pytest.mark.parametrize(
    ("fen", "value"),
    [
        (chess.STARTING_FEN, 0),
        ("4k3/8/8/3q4/8/8/8/3RK3 w - - 0 1", 5),  # A hanging queen.
        ("4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1", 7),  # A defended pawn is left alone.
        ("r3k3/8/8/3N4/8/8/7P/4K3 w - - 0 1", 4),  # A fork wins the rook.
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", MATE),
        ("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1", -MATE),
        ("7k/5Q2/8/8/8/8/8/4K3 b - - 0 1", 0),  # Stalemate.
    ],
)
def test_values(fen, value):
    board = chess.Board(fen)
    assert evaluate(board) == value
    assert board.fen() == fen


def test_a_deeper_search_finds_a_mate_in_two():
    board = chess.Board("k7/8/2K5/8/8/8/8/7R w - - 0 1")
    assert (evaluate(board, 1), evaluate(board, 3)) == (5, MATE)


def test_a_storm_of_captures_ends():
    board = chess.Board("k7/8/qqqqqqqq/qqqqqqqq/QQQQQQQQ/QQQQQQQQ/8/K7 w - - 0 1")
    assert abs(evaluate(board)) <= MATE
