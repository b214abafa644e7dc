"""What one picture says about the squares."""

import dataclasses
from dataclasses import dataclass

import chess
import numpy as np

EMPTY, WHITE, BLACK = range(3)
TURNS = [np.rot90(np.arange(64).reshape(8, 8), quarters).ravel() for quarters in range(4)]
"""The order of the squares, for each quarter turn of the board."""


def contents_of(board: chess.BaseBoard) -> np.ndarray:
    """EMPTY, WHITE or BLACK for each square."""
    contents = np.full(64, EMPTY)
    for square, piece in board.piece_map().items():
        contents[square] = WHITE if piece.color else BLACK
    return contents


@dataclass(frozen=True, eq=False)
class Evidence:
    """Each array has a row for each square, from a1 to h8."""

    content: np.ndarray
    """The probabilities of empty, white and black."""
    change: np.ndarray
    """The log likelihood ratio that the square holds something else than in picture `since`."""
    hidden: np.ndarray
    """The probability that an arm covers the square."""
    kind: np.ndarray
    """The probabilities of pawn to king, given a piece."""
    since: int = 1
    """How many pictures back `change` looks; 0 if there was nothing to compare with."""

    def reordered(self, squares: np.ndarray) -> "Evidence":
        """With row `squares[n]` as square n's: for a board that stands another way round."""
        return dataclasses.replace(
            self,
            content=self.content[squares],
            change=self.change[squares],
            hidden=self.hidden[squares],
            kind=self.kind[squares],
        )
