"""Tells a diagram that is drawn on the screen from a board that was filmed."""

import numpy as np

from vision.finder.view import sample
from vision.grid import CENTRES, Grid

ASKEW = 0.06  # squares, along a whole side
UNEVEN = 0.025  # of the light squares' brightness
_BESIDE_A_PIECE = 0.36 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_ONE_COLOUR = CENTRES.sum(axis=1) % 2 == 0


def is_upright(grid: Grid) -> bool:
    sides = abs(grid.corners - np.roll(grid.corners, 1, axis=0))
    return bool((sides.min(axis=1) < ASKEW / 8 * sides.max(axis=1)).all())


def is_diagram(picture: np.ndarray, grid: Grid) -> bool:
    """Whether it is more upright than anyone aims a camera, and more even than any room's light."""
    if not is_upright(grid):
        return False
    grey = np.atleast_3d(picture).mean(axis=2, dtype=np.float32)
    shades = np.median(sample(grey, grid.project(CENTRES[:, None] + _BESIDE_A_PIECE)), axis=1)
    light = max(shades[_ONE_COLOUR], shades[~_ONE_COLOUR], key=np.median)
    low, high = np.percentile(light, [25, 75])
    return bool(high - low < UNEVEN * high)
