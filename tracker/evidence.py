"""What one picture says about the squares."""

import dataclasses
from dataclasses import dataclass

import numpy as np

EMPTY, WHITE, BLACK = range(3)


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
