"""Judging which 8×8 squares of a lattice are the board."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.finder.edges import Edges

PLAIN_COST = 0.4
UNSEEN_COST = 0.1
OVERRUN_COST = 1.0


def score_placements(edges: Edges) -> np.ndarray:
    """[y, x]: the score of the board at each shift, leaving one square of the margin all round.

    An edge that agrees with the chequer counts 1, a hidden one about 0, and a plain surface
    where an edge should be counts against. So does a chequer that runs on past the board.
    """
    agreement = edges.agreement()
    inner = agreement - PLAIN_COST * edges.plainness() - UNSEEN_COST * ~edges.seen
    total = _sums(inner, _inner_weights()) + _sums(agreement, _outline_weights())
    for row in (0, 9):
        beyond = np.zeros((10, 11))
        beyond[row, 2:9] = 1
        overrun = np.maximum(_sums(agreement, beyond) - 1.5, 0)
        total -= OVERRUN_COST * overrun
    return total[0] + total[1].T


def _sums(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.einsum("ayxij,ij->ayx", sliding_window_view(values, (10, 11), (1, 2)), weights)


def _inner_weights() -> np.ndarray:
    """The middle counts more: of two placements, prefer the one with its pieces at both ends."""
    weights = np.zeros((10, 11))
    weights[1:9, 2:9] = 1
    weights[3:7, 2:9] += 0.15
    return weights


def _outline_weights() -> np.ndarray:
    weights = np.zeros((10, 11))
    weights[1:9, [1, 9]] = 1
    return weights
