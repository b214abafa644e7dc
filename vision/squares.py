"""A view becomes evidence about each square."""

import numpy as np

from tracker.evidence import Evidence
from vision import network
from vision.network import Shares
from vision.view import squares_in_view

_UNSURE = 1.5
"""In log odds."""
_CHANGE_PRIOR = np.log(0.05 / 0.95)
"""The log odds of a square's having changed, in the training pictures."""


def read_squares(now: Shares, before: Shares | None, side: int, since: int) -> Evidence:
    """From a view, and the one of `since` pictures ago if there is one."""
    logits = np.empty((64, network.OUTPUTS))
    earlier = before or now
    cells = network.logits(now, earlier)
    if _is_unsure(cells):
        # The network errs differently on the mirror image, so the mean of the two is better.
        cells = (cells + network.logits(now.mirrored(), earlier.mirrored())[:, ::-1]) / 2
    logits[squares_in_view(side).ravel()] = cells.reshape(64, -1).clip(-30, 30)
    return Evidence(
        content=_softmax(logits[:, network.CONTENT]),
        change=logits[:, network.CHANGED] - _CHANGE_PRIOR,
        hidden=1 / (1 + np.exp(-logits[:, network.HIDDEN])),
        kind=_softmax(logits[:, network.KIND]),
        since=0 if before is None else since,
    )


def _is_unsure(cells: np.ndarray) -> bool:
    content = np.sort(cells[..., network.CONTENT], axis=-1)
    margins = np.minimum(content[..., -1] - content[..., -2], abs(cells[..., network.CHANGED]))
    return bool((margins < _UNSURE).sum() >= 2)


def _softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits)
    return odds / odds.sum(axis=1, keepdims=True)
