"""A start position that is under consideration."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import chess
import numpy as np

from tracker.run import Opening


@dataclass(frozen=True, eq=False)
class Candidate:
    codes: np.ndarray
    quarters: int
    prior: float
    """Its log odds beforehand, with the evidence of which squares are empty."""
    rough: float
    """With a rough count of the other clues too."""
    build: Callable[[], chess.Board]

    @functools.cached_property
    def board(self) -> chess.Board:
        return self.build()

    @functools.cached_property
    def opening(self) -> Opening:
        return Opening(self.board.fen(), self.quarters)

    @staticmethod
    def placed(codes: np.ndarray) -> chess.Board:
        """White to move, with no rights."""
        board = chess.Board.empty()
        pieces = {
            s: chess.Piece((c - 1) % 6 + 1, c <= 6) for s, c in enumerate(codes.tolist()) if c
        }
        board.set_piece_map(pieces)
        return board
