import chess
import pytest

from tracker.prior.tactics import attacks, capture_gain, screens

MIDDLE_GAME = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def test_attacks_agree_with_the_rules():
    board = chess.Board(MIDDLE_GAME)
    for square, piece in board.piece_map().items():
        found = attacks(piece.piece_type, piece.color, square, board.occupied)
        assert found == board.attacks_mask(square)


@pytest.mark.parametrize(
    ("fen", "san", "gain"),
    [
        ("4k3/8/8/3p4/8/8/8/3RK3 w - - 0 1", "Rxd5", 1),
        ("4k3/8/4p3/3p4/8/8/8/3RK3 w - - 0 1", "Rxd5", -4),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "Rxd5", 1),
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - - 0 1", "Rxd5", -4),
        ("4k3/8/4p3/8/8/8/8/3QK3 w - - 0 1", "Qd5", -9),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "exd6", 1),
        ("4k3/P7/8/8/8/8/8/4K3 w - - 0 1", "a8=Q", 8),
        ("4k3/3p4/8/1B6/8/8/8/3QK3 w - - 0 1", "Qxd7", 1),
    ],
)
def test_what_a_move_wins_once_the_captures_are_over(fen, san, gain):
    board = chess.Board(fen)
    assert capture_gain(board, board.parse_san(san)) == gain


def test_only_a_lone_piece_is_a_screen():
    board = chess.Board("4k3/3nr3/8/1B2p3/8/8/8/4RK2 w - - 0 1")
    assert screens(board, chess.WHITE, chess.BB_E8) == chess.BB_D7
