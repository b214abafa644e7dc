"""What the picture shows along the edges between a grid's squares.

Arrays of edges are indexed [axis, row, line]: with axis 0 the edge lies on x = line and spans
y = row to row + 1; with axis 1, x and y change places.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from vision.finder.saddles import vertex
from vision.finder.view import View, sample
from vision.grid import Grid

PIXELS = 20  # to a square
PARTS = 4  # of an edge, each judged alone because a piece hides only some
_MESH = 2  # exact projections to a square; the rest are interpolated


@dataclass(frozen=True, eq=False)
class Sightings:
    """Each says that the board's coordinate `axis` is that of `places` at `points`."""

    places: np.ndarray
    points: np.ndarray
    axes: np.ndarray
    weights: np.ndarray
    signs: np.ndarray  # 1 if the lighter square comes after the line, -1 if before, else 0


class Edges:
    """The edges of the board's squares, and of `margin` more all round."""

    def __init__(self, view: View, grid: Grid, margin: int) -> None:
        self._grid, self._margin = grid, margin
        self._cells = cells = 8 + 2 * margin
        flat, seen = _rectify(view, grid, margin + 1)
        self._board = flat[(margin + 1) * PIXELS :, (margin + 1) * PIXELS :][
            : 8 * PIXELS, : 8 * PIXELS
        ]
        both = np.stack([flat, flat.T])[:, PIXELS:-PIXELS]
        strips = both.reshape(2, cells, PARTS, PIXELS // PARTS, -1).mean(3)
        # [axis, row, part, line, pixel]: one square's width, centred on each line
        self._profiles = _centred(strips)
        middles = np.stack([seen, seen.T])[:, PIXELS + PIXELS // 2 : -PIXELS : PIXELS]
        self.seen: np.ndarray = np.asarray(
            _centred(middles)[..., [PIXELS // 2 - 3, PIXELS // 2 + 2]].all(-1)
        )
        middle = PIXELS // 2
        after = self._profiles[..., middle + 1 : middle + 4].mean(-1)
        steps = after - self._profiles[..., middle - 4 : middle - 1].mean(-1)
        signs = (-1.0) ** np.add.outer(np.arange(cells), np.arange(cells + 1))[:, None]
        inner = np.s_[:, margin : margin + 8, :, margin + 1 : margin + 8]
        steps *= self.seen[:, :, None]
        self._signs = signs * (1 if (steps * signs)[inner].sum() >= 0 else -1)
        self._steps = steps * self._signs
        self.contrast = max(float(np.percentile(self._steps[inner], 85)), 0.01)

    def agreement(self) -> np.ndarray:
        """From 1, where an edge parts light from dark as a chequer's should, to -1."""
        return np.tanh(2 * self._steps / self.contrast).mean(2)

    def plainness(self) -> np.ndarray:
        """Near 1 where there is neither an edge nor a piece to hide one."""
        spread = self._profiles.std(-1).mean(2) / self.contrast
        return np.exp(-((spread / 0.2) ** 2)) * self.seen

    def is_striped(self) -> bool:
        """Diagonal stripes, such as a table's grain, agree with a chequer's edges too."""
        phases = (np.arange(8 * PIXELS) + 0.5) * np.pi / PIXELS
        squares, corners = (abs(w @ self._board @ w) for w in (np.sin(phases), np.cos(phases)))
        return bool(corners > 0.5 * squares)

    def sightings(self, reach: float) -> Sightings:
        """Where each half edge really lies, looking up to `reach` squares to each side."""
        profiles = self._profiles * self._signs[..., None]
        halves = (profiles[:, :, ::2] + profiles[:, :, 1::2]) / 2
        slopes = halves @ _step_filters()
        offsets = (np.arange(slopes.shape[-1]) - slopes.shape[-1] // 2) / PIXELS
        favoured = np.where(np.abs(offsets) <= reach, slopes * (1 - offsets**2 * 4), -np.inf)
        best = favoured.argmax(-1)
        before, peak, after = (
            np.take_along_axis(slopes, best[..., None] + i, -1)[..., 0] for i in (-1, 0, 1)
        )
        found = (peak >= np.maximum(before, after)) & (peak > 0.2 * self.contrast)
        axes, rows, half, lines = np.nonzero(found & self.seen[:, :, None])
        chosen = axes, rows, half, lines
        shifts = (offsets[best] + vertex(before, peak, after) / PIXELS)[chosen]
        places = np.stack([lines, rows + 0.25 + half / 2], 1) - self._margin
        places = np.where(axes[:, None], places[:, ::-1], places)
        weights = np.minimum(peak[chosen] / self.contrast / 0.7, 1) ** 2
        # A printed outline or a frame moves the outermost edges.
        weights *= np.where((lines == 0) | (lines == self._cells), 0.3, 1)
        points = (
            self._grid.project(places + shifts[:, None] * np.eye(2)[axes]) if len(axes) else places
        )
        return Sightings(places, points, axes, weights, self._signs[rows, 0, lines])


def _centred(rows: np.ndarray) -> np.ndarray:
    return rows[..., PIXELS // 2 : -PIXELS // 2].reshape(*rows.shape[:-1], -1, PIXELS)


@cache
def _step_filters() -> np.ndarray:
    """Columns that measure a step's height at each boundary between a profile's middle pixels."""
    gaps = np.arange(PIXELS)[:, None] + 0.5 - np.arange(2, PIXELS - 1)
    filters = gaps * np.exp(-((gaps / 1.2) ** 2) / 2)
    rising, falling = np.maximum(filters, 0), np.maximum(-filters, 0)
    return (rising / rising.sum(0) - falling / falling.sum(0)).astype(np.float32)


def _rectify(view: View, grid: Grid, margin: int) -> tuple[np.ndarray, np.ndarray]:
    """The board from above, indexed [y, x], and which of its pixels are in the picture."""
    ticks = (np.arange(-1, (8 + 2 * margin) * _MESH + 1) + 0.5) / _MESH - margin
    places = np.stack(np.meshgrid(ticks, ticks), -1)
    mesh = grid.project(places)
    depth = places @ grid.matrix[2, :2] + grid.matrix[2, 2]
    mesh[depth * depth[len(ticks) // 2, len(ticks) // 2] <= 0] = -1e5  # behind the camera
    zoom = PIXELS // _MESH
    pixels = cv2.resize(mesh.clip(-1e5, 1e5).astype(np.float32), None, fx=zoom, fy=zoom)
    pixels = pixels[zoom:-zoom, zoom:-zoom]
    seen = cv2.inRange(pixels, (-1.0, -1.0), tuple(view.size.astype(float))) > 0
    # Sample the halving that has about as many pixels to a square, lest noise alias.
    square = np.linalg.norm(
        np.diff(grid.project(np.array([[4, 5], [4, 4], [5, 4.0]])), axis=0), axis=1
    )
    level = int(np.clip(np.log2(square.min() / PIXELS + 1e-9) + 0.3, 0, len(view.levels) - 1))
    return sample(view.levels[level], pixels / 2**level), seen
