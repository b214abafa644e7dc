"""Judging which 8×8 squares of a lattice are the board.

Masks are indexed [row, line] like the edges of a board with one square of margin.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.finder.edges import Edges

MAX_OVERRUN = 5.5  # of the 7 edges that the chequer would have in a row beyond the board


def _mask(rows: slice | int, lines: slice | list[int]) -> np.ndarray:
    mask = np.zeros((10, 11))
    mask[rows, lines] = 1
    return mask


_INSIDE = _mask(slice(1, 9), slice(2, 9))
_MIDDLE = _mask(slice(3, 7), slice(2, 9))
_OUTLINE = _mask(slice(1, 9), [1, 9])
_BEYOND = _mask(0, slice(2, 9)), _mask(9, slice(2, 9))


def judge_placements(edges: Edges) -> tuple[np.ndarray, np.ndarray]:
    """The support and the merit of the board at each shift [y, x] that leaves a square of margin.

    Support says whether it is a board at all: it counts the edges, of 144, that agree with the
    chequer. Merit chooses between shifts even where pieces hide the outer ranks. Pieces make a
    row busy where a frame leaves it plain, and the clean edges are in the middle.
    """
    steps = edges.steps
    signed = np.tanh(2 * steps)
    agreement, activity = signed.mean(2), np.abs(signed).mean(2)
    clean = np.exp(-(((steps / 0.85 - 1) / 0.4) ** 2)).mean(2)
    support = _total(agreement, _INSIDE + _OUTLINE)
    merit = (
        support
        + _total(activity, 0.55 * _INSIDE + 0.3 * _OUTLINE)
        + _total(~edges.seen, 0.5 * _INSIDE)
        + _total(clean, _MIDDLE)
    )
    # A chequer that runs on past the board is a floor, or the same board at a wrong shift.
    overrun = np.max([sums for mask in _BEYOND for sums in _sums(agreement, mask)], 0)
    return np.where(overrun < MAX_OVERRUN, support, 0), merit - 2 * np.maximum(overrun - 2.5, 0)


def _sums(values: np.ndarray, mask: np.ndarray) -> list[np.ndarray]:
    """The sums under the mask at each shift, for the edges of each axis."""
    sums = np.einsum("ayxij,ij->ayx", sliding_window_view(values, mask.shape, (1, 2)), mask)
    return [sums[0], sums[1].T]


def _total(values: np.ndarray, mask: np.ndarray) -> np.ndarray:
    return np.add(*_sums(values, mask))
