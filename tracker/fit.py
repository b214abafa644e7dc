"""How well positions fit a picture. Scores are log likelihoods, with 0 for a perfect fit."""

from dataclasses import dataclass

import numpy as np

from tracker.evidence import Evidence
from tracker.line import CODES, CONTENT_OF_CODE

SQUARES = np.arange(64)
_PROMOTED = np.array([range(2, 6), range(8, 12)])
"""The codes of knight to queen, for each side."""

# The network has only seen drawings, so no square is trusted beyond these.
CONTENT_FLOOR = 0.01
CHANGE_LIMITS = (-5.0, 5.0)
KIND_LIMIT = -12.0
# What the network says of a square it cannot see.
CONTENT_PRIOR = np.array([0.6, 0.2, 0.2])
SURE = 0.95
STALEST_WEIGHT = 0.05
MOST_MISREAD = 7
"""More squares than this that surely differ from a position are no misreading."""


@dataclass(frozen=True, eq=False)
class Sight:
    """A picture's evidence, and for how many pictures each square has looked the same."""

    evidence: Evidence
    age: np.ndarray
    first_look: np.ndarray

    @classmethod
    def of(cls, evidence: Evidence, before: "Sight | None", *, is_start: bool = True) -> "Sight":
        """A first sight is not of the start position if that picture was missed."""
        if before is None:
            # The start position is known, so whatever is misread in it is old news at once.
            return cls(evidence, np.full(64, 3 if is_start else 0), evidence.content)
        visible = evidence.hidden < 0.5
        moved = abs(evidence.content - before.first_look).max(axis=1) > 0.35
        fresh = visible & (moved | (evidence.change > 2))
        first_look = np.where(fresh[:, None], evidence.content, before.first_look)
        return cls(evidence, np.where(fresh, 0, before.age + visible), first_look)


class Fit:
    """Scores against one picture."""

    def __init__(self, sight: Sight, *expected: np.ndarray) -> None:
        """`expected` are the positions that may have stood before the picture, best first."""
        evidence = sight.evidence
        visible = 1 - evidence.hidden
        odds = evidence.content / CONTENT_PRIOR
        content = np.log(odds / odds.max(axis=1, keepdims=True) + CONTENT_FLOOR)
        # A square that is misread once is misread until its look changes. Counting that in
        # every picture would in the end outweigh anything, so old news loses weight unless it
        # is sure and disputed by nobody.
        agreement = evidence.content[SQUARES, CONTENT_OF_CODE[np.array(expected)]]
        trusted = (agreement > SURE).all(axis=0)
        denied = (agreement[0] < 1 - SURE) & (visible > 0.5)
        if denied.sum() > MOST_MISREAD:
            trusted |= denied
        weight = np.where(trusted, 1, np.maximum(1 / (1 + sight.age), STALEST_WEIGHT))
        content = (content - content.max(axis=1, keepdims=True)) * (weight * visible)[:, None]
        self._content = content[:, CONTENT_OF_CODE]
        for square, kinds in evidence.promoted.items():
            self._content[square, _PROMOTED] += np.maximum(kinds - kinds.max(), KIND_LIMIT)

        change = np.clip(evidence.change, *CHANGE_LIMITS) * visible
        self._unchanged = -np.maximum(change, 0)
        self._changed = np.repeat(np.minimum(change, 0)[:, None], CODES, axis=1)

    def table(self, before: np.ndarray | None) -> np.ndarray:
        """The score of each code on each square, given the position that change looks back to."""
        if before is None:
            return self._content
        table = self._content + self._changed
        table[SQUARES, before] = self._content[SQUARES, before] + self._unchanged
        return table


def score(table: np.ndarray, codes: np.ndarray) -> float:
    return float(table[SQUARES, codes].sum())
