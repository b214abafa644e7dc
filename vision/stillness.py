"""How far the corners of the squares have shifted, if only by a fraction of a pixel.

One step of Lucas and Kanade's method, with all that depends on the earlier picture done beforehand.
"""

import numpy as np

from vision.view import CELL

_PATCH = slice(CELL // 4, CELL - CELL // 4)
_SAME_CORNER = 0.95
"""The correlation below which a corner is taken to be covered, or to have gone."""


class Corners:
    """Of a view's lowest plane, whose margin puts a corner in the middle of each cell."""

    def __init__(self, plane: np.ndarray) -> None:
        patches = _patches(plane)
        side = _PATCH.stop - _PATCH.start
        slopes = np.gradient(patches.reshape(-1, side, side), axis=(1, 2))
        model = np.stack([patches, *(each.reshape(patches.shape) for each in slopes)], axis=2)
        model -= model.mean(axis=1, keepdims=True)
        self._patches, self._fit = patches, np.linalg.pinv(model)[:, 1:]

    def shifts(self, plane: np.ndarray) -> np.ndarray:
        """In pixels, row by row; infinite for a corner that does not look the same."""
        patches = _patches(plane)
        down, across = np.einsum("cap,cp->ac", self._fit, patches)
        is_same = np.einsum("cp,cp->c", patches, self._patches) > _SAME_CORNER
        return np.where(is_same, np.hypot(down, across), np.inf)


def _patches(plane: np.ndarray) -> np.ndarray:
    """The green around each corner, with no mean and of length 1, so that light does not count."""
    cells = plane[..., 1].reshape(9, CELL, 9, CELL)[:, _PATCH, :, _PATCH]
    patches = cells.swapaxes(1, 2).astype(np.float32, order="C").reshape(81, -1)
    patches -= patches.mean(axis=1, keepdims=True)
    return patches / np.sqrt(np.einsum("cp,cp->c", patches, patches) + 1)[:, None]
