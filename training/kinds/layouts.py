"""Arrangements in which a piece's kind says nothing of its square, nor of its neighbours' kinds."""

import chess
import numpy as np

Placed = tuple[chess.Piece, np.ndarray]
"""A piece, and the middle of its square."""


def layout(rng: np.random.Generator) -> list[Placed]:
    """Lined up, half lined up or scattered. The armies may also stand along the files."""
    style, along_files = rng.random(), rng.random() < 0.2
    scatter = 0 if style < 0.35 else rng.uniform(0.1, 0.6) if style < 0.65 else 1
    kept = rng.uniform(0.9, 1.2) - 0.5 * scatter * rng.random()
    pawn_wall, is_white_near = rng.random() < 0.6, rng.random() < 0.5
    pieces = {}
    for square in chess.SquareSet(chess.BB_BACKRANKS | chess.BB_RANK_2 | chess.BB_RANK_7):
        if rng.random() > kept:
            continue
        colour, kind = (square < 32) == is_white_near, int(rng.integers(1, 7))
        if rng.random() < scatter:
            square = int(rng.integers(64))
        elif pawn_wall and 8 <= square < 56 and rng.random() < 0.85:
            kind = chess.PAWN
        pieces[square] = chess.Piece(kind, colour)
    order = -1 if along_files else 1
    return [(p, np.array([s % 8 + 0.5, s // 8 + 0.5])[::order]) for s, p in pieces.items()]


def sitters(pieces: list[Placed], rng: np.random.Generator) -> list[Placed]:
    """Those to portray: no more pawns than of any other kind."""
    pawns = sum(piece.piece_type == chess.PAWN for piece, _ in pieces)
    share = (len(pieces) - pawns) / 5 / max(pawns, 1)
    return [each for each in pieces if each[0].piece_type != chess.PAWN or rng.random() < share]
