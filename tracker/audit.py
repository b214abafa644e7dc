"""Checks the best line against the pictures that came after each move.

The lattice only weighs the hypotheses that the search found. If the truth was not among them, the
best may lead by far and still be wrong, and the pictures then go on contradicting it.
"""

from collections.abc import Sequence

import chess
import numpy as np

from tracker.evidence import EMPTY, Evidence, contents_of
from tracker.fit import SQUARES
from tracker.lattice import Node
from tracker.line import CONTENT_OF_CODE
from tracker.observation import Observation

_SURELY_NOT = 0.03
_PERSISTS = 3
"""In so many pictures in a row, or up to the last."""
CONTEXT = _PERSISTS - 1
"""How many pictures on either side bear on whether one is contradicted."""
_SQUARES = 2
"""A wrong move leaves at least two squares wrong; one alone is a misreading."""
_PLAIN_CHANGE = 9.0
"""But not one that was also seen to change, with this log likelihood ratio."""
_PLAIN_ALONE, _PLAIN_IN_A_PAIR = 0.0003, 0.004
"""With no other picture to go by, squares differ only if their pieces are this unlikely."""


def contradicted_pictures(path: Sequence[Node], observations: Sequence[Observation]) -> list[int]:
    """The pictures from which on several more squares plainly differ from the path's position."""
    seen = [
        (n, sight.evidence)
        for n in path
        if not n.unexplained and (sight := observations[n.picture].sight)
    ]
    if len(seen) < 2:
        return []
    expected = CONTENT_OF_CODE[np.array([node.codes for node, _ in seen])]
    content = np.array([evidence.content for _, evidence in seen])
    agreement = content[np.arange(len(seen))[:, None], SQUARES, expected]
    hidden = np.array([evidence.hidden for _, evidence in seen]) > 0.3
    wrong = (agreement < _SURELY_NOT) & ~hidden
    begins = wrong[1:] & (agreement[:-1] > 0.3)
    begins[1:] |= wrong[2:] & hidden[1:-1] & (agreement[:-2] > 0.3)
    for later in range(2, _PERSISTS + 1):
        begins[: len(seen) - later] &= (wrong | hidden)[later:]
    changed = np.array([evidence.change for _, evidence in seen[1:]]) > _PLAIN_CHANGE
    # A piece that has come where one was expected bears the move out, whatever colour it seems.
    arrived = (expected[:-1] == EMPTY) & (expected[1:] != EMPTY)
    changed &= ~(arrived & (content[1:, :, EMPTY] < _SURELY_NOT))
    found = (begins.sum(axis=1) >= _SQUARES) | (begins & changed).any(axis=1)
    return [seen[i + 1][0].picture for i in np.flatnonzero(found)]


def differing_squares(
    evidence: Evidence, board: chess.BaseBoard, last: Node, observations: Sequence[Observation]
) -> tuple[chess.Square, ...]:
    """Where a picture plainly differs from `board`, leaving out what `last` always misreads."""
    expected = contents_of(board)
    agreement = np.where(evidence.hidden > 0.3, 1, evidence.content[SQUARES, expected])
    for node in last.ancestry():
        if not node.unexplained and observations and (sight := observations[node.picture].sight):
            misread = (sight.evidence.content[SQUARES, expected] < _SURELY_NOT) & (sight.age > 0)
            agreement[misread & (CONTENT_OF_CODE[node.codes] == expected)] = 1
            break
    alone = (agreement < _PLAIN_ALONE) & (evidence.change > _PLAIN_CHANGE)
    if not alone.any() and (agreement < _PLAIN_IN_A_PAIR).sum() < _SQUARES:
        return ()
    return tuple(np.flatnonzero(agreement < _SURELY_NOT).tolist())
