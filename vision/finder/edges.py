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
MIN_CONTRAST = 0.02
OUTLINE_WEIGHT = 0.6  # A printed outline or a frame moves the outermost edges.
_BEFORE, _AFTER = slice(6, 9), slice(11, 14)  # of a profile, leaving room for a ruled line
_MESH = 2  # exact projections to a square; the rest are interpolated


@dataclass(frozen=True, eq=False)
class Sightings:
    """Each says that the board's coordinate `axis` is that of `places` at `points`."""

    places: np.ndarray
    points: np.ndarray
    axes: np.ndarray
    weights: np.ndarray
    signs: np.ndarray  # 1 if the lighter square comes after the line, -1 if before, else 0

    @classmethod
    def of_corners(cls, nodes: np.ndarray, points: np.ndarray) -> "Sightings":
        axes = np.arange(2 * len(nodes)) % 2
        return cls(nodes.repeat(2, 0), points.repeat(2, 0), axes, np.full(len(axes), 0.5), 0 * axes)


class Edges:
    """The edges of the board's squares, and of `margin` more all round."""

    def __init__(self, view: View, grid: Grid, margin: int) -> None:
        self._grid, self._margin = grid, margin
        self._cells = cells = 8 + 2 * margin
        flat, seen = _rectify(view, grid, margin + 1)
        board = slice((margin + 1) * PIXELS, (margin + 9) * PIXELS)
        self._board = flat[board, board]
        both = np.stack([flat, flat.T])[:, PIXELS:-PIXELS]
        # [axis, row, part, line, pixel]: one square's width, centred on each line
        profiles = _centred(both.reshape(2, cells, PARTS, PIXELS // PARTS, -1).mean(3))
        middles = np.stack([seen, seen.T])[:, PIXELS + PIXELS // 2 : -PIXELS : PIXELS]
        self.seen = _centred(middles)[..., _BEFORE.start] & _centred(middles)[..., _AFTER.stop - 1]
        steps = profiles[..., _AFTER].mean(-1) - profiles[..., _BEFORE].mean(-1)
        steps *= self.seen[:, :, None]
        signs = (-1.0) ** np.add.outer(np.arange(cells), np.arange(cells + 1))[:, None]
        inner = np.s_[:, margin : margin + 8, :, margin + 1 : margin + 8]
        self._signs = signs if (steps * signs)[inner].sum() >= 0 else -signs
        contrast = max(np.percentile((steps * self._signs)[inner], 85), MIN_CONTRAST)
        self._profiles = profiles * (self._signs[..., None] / contrast).astype(np.float32)
        # [axis, row, part, line]: about 1 where light meets dark as in a chequer, 0 if unseen
        self.steps = steps * self._signs / contrast

    def is_striped(self) -> bool:
        """Diagonal stripes, such as a table's grain, agree with a chequer's edges too."""
        phases = (np.arange(8 * PIXELS) + 0.5) * np.pi / PIXELS
        board = np.clip(self._board, *np.percentile(self._board[::3, ::3], [20, 80]))
        squares, corners = (abs(w @ board @ w) for w in (np.sin(phases), np.cos(phases)))
        return bool(corners > 0.5 * squares)

    def crispness(self) -> float:
        """How many half edges are sharp, straight and in place, as chance matches seldom are."""
        _, shifts, weights = self._rises(0.3)
        return float(weights[np.abs(shifts) < 0.1].sum())

    def sightings(self, reach: float) -> Sightings:
        """Where each half edge really lies, looking up to `reach` squares to each side."""
        (axes, rows, half, lines), shifts, weights = self._rises(reach)
        places = np.stack([lines, rows + 0.25 + half / 2], 1) - self._margin
        places = np.where(axes[:, None], places[:, ::-1], places)
        moved = places + shifts[:, None] * np.eye(2)[axes]
        points = self._grid.project(moved) if len(moved) else moved
        return Sightings(places, points, axes, weights, self._signs[rows, 0, lines])

    def _rises(self, reach: float) -> tuple[tuple[np.ndarray, ...], np.ndarray, np.ndarray]:
        """The indices of the half edges that show, their shifts, and the trust that each earns."""
        first, second = self._profiles[:, :, ::2], self._profiles[:, :, 1::2]
        shifts, heights = _steepest((first + second) / 2, reach)
        chosen = np.nonzero((heights > 0.2) & self.seen[:, :, None])
        shifts, heights = shifts[chosen], heights[chosen]
        # A piece's outline is curved, and often starker than the squares.
        weights = np.minimum(heights / 0.7, 1) ** 2 * _straightness(
            (first - second)[chosen], shifts
        )
        starkness = (np.maximum(heights - 1.1, 0) / 0.3) ** 2
        weights *= np.where(chosen[3] % self._cells == 0, OUTLINE_WEIGHT, 1 / (1 + starkness))
        return chosen, shifts, weights


def _steepest(profiles: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """Each profile's rise: its distance from the middle in squares, and its height or 0."""
    slopes = profiles @ _step_filters()
    offsets = (np.arange(slopes.shape[-1]) - slopes.shape[-1] // 2) / PIXELS
    best = np.where(np.abs(offsets) <= reach, slopes * (1 - 4 * offsets**2), -np.inf).argmax(-1)
    before, peak, after = (
        np.take_along_axis(slopes, best[..., None] + i, -1)[..., 0] for i in (-1, 0, 1)
    )
    shifts = offsets[best] + vertex(before, peak, after) / PIXELS
    return shifts, peak * (peak >= np.maximum(before, after))


def _straightness(differences: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """Near 1 where the two parts of a half edge look alike around its rise."""
    near = np.abs(np.arange(PIXELS) + 0.5 - PIXELS * (0.5 + shifts[:, None])) < 3
    levelled = differences - differences.mean(1, keepdims=True)
    roughness = np.sqrt((levelled**2 * near).sum(1) / 6)
    usual = np.median(roughness) if len(roughness) else 0
    return 1 / (1 + (roughness / (0.1 + usual)) ** 2)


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
    sides = np.diff(grid.project(np.array([[4, 5], [4, 4], [5, 4.0]])), axis=0)
    excess = np.log2(np.linalg.norm(sides, axis=1).min() / PIXELS + 1e-9)
    level = int(np.clip(excess + 0.3, 0, len(view.levels) - 1))
    return sample(view.levels[level], pixels / 2**level), seen
