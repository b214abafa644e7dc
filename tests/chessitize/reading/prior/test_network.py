import chess
import chess.variant
import pytest

import chessitize
from chessitize.reading.prior.network import WEIGHTS


def after(sans):
    board = chess.Board()
    for san in sans.split():
        board.push_san(san)
    return board


def test_the_weights_are_small():
    assert WEIGHTS.stat().st_size <= 2_000_000


@pytest.mark.parametrize(
    "fen",
    [
        chess.STARTING_FEN,
        "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",  # 218 moves.
        "r3k2r/8/8/8/3pP3/8/1p6/R3K2R b KQkq e3 0 1",
        "7k/8/8/8/8/8/6q1/7K w - - 0 1",
        "8/8/8/8/8/8/8/RN5P w - - 0 1",
        "4k3/8/8/8/8/8/8/K3R3 w - - 0 1",
    ],
)
def test_every_legal_move_has_a_share_likeliest_first(fen):
    board = chess.Board(fen)
    odds = chessitize.move_odds(board)
    assert set(odds) == set(board.legal_moves)
    assert sum(odds.values()) == pytest.approx(1)
    assert list(odds.values()) == sorted(odds.values(), reverse=True)
    assert min(odds.values()) > 0
    assert board.fen() == fen


def test_a_finished_game_has_no_moves():
    assert chessitize.move_odds(after("f3 e5 g4 Qh4#")) == {}


@pytest.mark.parametrize(
    ("sans", "expected"),
    [
        ("", "e4"),
        ("e4 e5", "Nf3"),
        ("e4 d5 Qg4", "Bxg4"),
        ("e4 c5 Nf3 d6 d4 cxd4", "Nxd4"),
        ("e4 e5 Bc4 Nc6 Qh5 Nf6", "Qxf7#"),
    ],
)
def test_the_obvious_move_comes_first(sans, expected):
    board = after(sans)
    assert board.san(next(iter(chessitize.move_odds(board)))) == expected


def test_the_move_stack_counts_and_is_left_alone():
    board = after("e4 e5 Nf3 Nc6 Ng1 Nb8 -- --")
    assert chessitize.move_odds(board) != chessitize.move_odds(board.copy(stack=False))
    assert len(board.move_stack) == 8


@pytest.mark.parametrize("board", [chess.STARTING_FEN, None, chess.variant.CrazyhouseBoard()])
def test_anything_but_a_standard_board_is_refused(board):
    with pytest.raises(chessitize.ChessitizeError, match="standard chess"):
        chessitize.move_odds(board)


def test_castling_is_as_likely_in_chess960():
    fen = "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4"
    boards = chess.Board(fen), chess.Board(fen, chess960=True)
    usual, other = (chessitize.move_odds(board)[board.parse_san("O-O")] for board in boards)
    assert other == pytest.approx(usual)
