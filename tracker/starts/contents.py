"""Which squares held a piece, and of which colour, when play began."""

from collections.abc import Sequence

import numpy as np

from tracker.evidence import EMPTY, Evidence
from tracker.lattice import Node

STILL_SETTING_UP = 2
"""Up to so many plies, a piece may yet be put down or taken away."""

_PLAIN, _SUREST = 3.0, 12.0
_CHANGED, _PLAINLY_CHANGED = 1.5, 4.0
_MOST_PICTURES = 60


def start_contents(path: Sequence[Node], pictures: Sequence[Evidence | None]) -> np.ndarray:
    """The log likelihood of empty, white and black on each square, up to its first change.

    The plainest pictures count most: a piece that stood in front may have moved away.
    """
    total, weight, still = np.zeros((64, 3)), np.zeros(64), np.ones(64, bool)
    touched = np.zeros(64, bool)
    seen = [(node, each) for node, each in zip(path, pictures, strict=True) if each]
    for node, evidence in seen[:_MOST_PICTURES]:
        visible = evidence.hidden < 0.5
        touched |= node.line.codes != path[0].line.codes
        if (
            node.line.length <= STILL_SETTING_UP
            and visible.all()
            and weight.any()
            and node.line.legal
        ):
            # What was not plain before may have been one piece between two squares.
            was_plain = abs(total[:, EMPTY] - total[:, 1:].max(axis=1)) > _PLAIN * weight
            anew = _put_or_taken(evidence, total.argmax(axis=1) == EMPTY, touched) & was_plain
            total[anew], weight[anew], still[anew] = 0, 0, True
        still &= (evidence.change < _CHANGED) | (weight == 0) | ~visible
        logs = np.log(evidence.content + np.exp(-_SUREST))
        plainness = (visible & still) * (1 + np.diff(np.sort(logs))[:, -1] ** 2)
        total += plainness[:, None] * logs
        weight += plainness
    return total / np.maximum(weight, 1)[:, None]


def _put_or_taken(evidence: Evidence, was_empty: np.ndarray, touched: np.ndarray) -> np.ndarray:
    """Squares that were filled or emptied by no move. If both happened, it may have been one."""
    changed = (evidence.change > _PLAINLY_CHANGED) & ~touched
    empty = evidence.content[:, EMPTY]
    taken, arrived = changed & ~was_empty & (empty > 0.9), changed & (empty < 0.5)
    put = arrived & was_empty & (empty < 0.1)
    return np.zeros(64, bool) if taken.any() and arrived.any() else taken | put
