"""A side that can never mate."""

import random

import chess
import pytest

from tracker.dead import cannot_win
from tracker.walls import is_walled_off

WALL = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3"
NEITHER, WHITE, BLACK, BOTH = [], [chess.WHITE], [chess.BLACK], [chess.WHITE, chess.BLACK]
POSITIONS = {
    "the start": (chess.STARTING_FEN, BOTH),
    "bare kings": ("4k3/8/8/8/8/8/8/4K3 w", NEITHER),
    "a pawn against a bare king": ("4k3/8/8/8/8/8/4P3/4K3 w", WHITE),
    "a knight against a pawn": ("4k3/p7/8/8/8/8/8/1N2K3 w", BOTH),
    "bishops of one colour": ("4kb2/8/8/8/8/8/8/2B1K3 w", NEITHER),
    "bishops of two colours": ("2b1k3/8/8/8/8/8/8/2B1K3 w", BOTH),
    "a wall": (f"{WALL} w", NEITHER),
    "a wall with useless bishops": ("4kb2/8/8/p1p1p1p1/P1P1P1P1/8/8/4KB2 w", NEITHER),
    "a wall with pawn moves to spare": ("4k3/2p5/8/p1p1p1p1/P1P1P1P1/8/P7/4K3 w", NEITHER),
    "a wall that a bishop can take": ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/2B1K3 w", BOTH),
    "a wall that a knight can jump": ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/1N2K3 w", BOTH),
    "a wall with a gap": ("4k3/8/8/p1p1p3/P1P1P3/8/8/4K3 w", BOTH),
    "a wall with a king behind it": ("4k3/8/1K6/p1p1p1p1/P1P1P1P1/8/8/8 w", BOTH),
    "a closed chain": ("4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 b", NEITHER),
    "the same, but for en passant": ("4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 b - b3", BOTH),
    "the last rook must be taken": ("kR6/8/8/8/8/8/8/4K1B1 b", NEITHER),
    "the forced capture stalemates": ("kQ6/8/8/8/8/8/5q2/7K b", NEITHER),
    "stalemate": ("7k/5Q2/8/8/8/8/8/4K3 b", NEITHER),
    "mate": ("R6k/6pp/8/8/8/8/8/4K3 b", WHITE),
    "the only move mates": ("7r/2PR4/6pk/6q1/5P1K/r7/8/8 w", WHITE),
}


@pytest.mark.parametrize("name", POSITIONS)
def test_who_can_still_win(name):
    fen, able = POSITIONS[name]
    board = chess.Board(fen)
    before = board.fen()
    assert [side for side in chess.COLORS if not cannot_win(board, side)] == able
    assert [side for side in chess.COLORS if not cannot_win(board.mirror(), not side)] == able
    assert board.fen() == before


def test_random_play_behind_a_wall_never_breaks_it_or_mates():
    rng, walled = random.Random(0), 0
    while walled < 25:
        board = chess.Board(f"{WALL} {rng.choice('wb')}")
        for symbol in rng.choices("BBbbPpNr", k=rng.randrange(1, 5)):
            square = rng.choice([s for s in range(8, 56) if not board.piece_at(s)])
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if not (board.is_valid() and is_walled_off(board, chess.WHITE)):
            continue
        walled, pawns = walled + 1, chess.popcount(board.pawns)
        while board.ply() < 200 and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
        assert chess.popcount(board.pawns) == pawns
        assert board.result() != "1-0"
