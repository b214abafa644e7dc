"""What one picture says about the squares."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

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
class Likeness:
    """What one piece looks like."""

    kinds: np.ndarray
    """The log probabilities of pawn to king, for a set that was never seen before."""
    features: np.ndarray
    """Of length 1. Two pieces of one kind and set have much the same."""


class Portrait(Protocol):
    steepness: float
    """The sine of the camera's elevation from the piece: 1 from straight above."""

    @property
    def likeness(self) -> Likeness:
        """Slow the first time."""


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
    """The probabilities of pawn to king, given a piece. They lean on where it stands."""
    since: int = 1
    """How many pictures back `change` looks; 0 if there was nothing to compare with."""
    portraits: Mapping[chess.Square, Portrait] = field(default_factory=dict)
    """Of some of the pieces."""
    promoted: Mapping[chess.Square, np.ndarray] = field(default_factory=dict)
    """For a piece that was a pawn, the log likelihoods of knight to queen. The tracker adds it."""

    def reordered(self, squares: np.ndarray) -> "Evidence":
        """With row `squares[n]` as square n's: for a board that stands another way round."""
        return dataclasses.replace(
            self,
            content=self.content[squares],
            change=self.change[squares],
            hidden=self.hidden[squares],
            kind=self.kind[squares],
            portraits={
                new: self.portraits[old]
                for new, old in enumerate(squares.tolist())
                if old in self.portraits
            },
        )
