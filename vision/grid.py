"""Where the board's squares lie in a picture.

Board coordinates are in squares: (0, 0) is the outer corner of a1 and (8, 0) that of h1.
Pixel coordinates are OpenCV's, with (0, 0) at the centre of the top left pixel.
"""

import functools
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import ArrayLike

OUTLINE = np.array([[0, 0], [8, 0], [8, 8], [0, 8]], float)
CENTRES = np.array([[s % 8 + 0.5, s // 8 + 0.5] for s in range(64)])
BEND_TERMS = 10
_OVERLAP = 0.2
_MIRROR = np.array([[-1, 0, 8], [0, 1, 0], [0, 0, 1]], float)
_QUARTER_TURN = np.array([[0, -1, 8], [1, 0, 0], [0, 0, 1]], float)


def transform(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Apply a homography to points of shape (..., 2)."""
    flat = np.asarray(points, float).reshape(-1, 1, 2)
    return cv2.perspectiveTransform(flat, matrix).reshape(np.shape(points))


def bend_terms(points: np.ndarray) -> np.ndarray:
    """The monomials of a cubic at each board point, held constant beyond the board's edge."""
    return _bend_terms(np.asarray(points, float).tobytes()).reshape(*points.shape[:-1], BEND_TERMS)


@functools.lru_cache(maxsize=16)  # A search asks about the same few meshes for grid after grid.
def _bend_terms(points: bytes) -> np.ndarray:
    x, y = (np.frombuffer(points).reshape(-1, 2).clip(-0.5, 8.5) / 4 - 1).T
    xx, yy = x * x, y * y
    terms = np.array([np.ones_like(x), x, y, xx, x * y, yy, xx * x, xx * y, x * yy, yy * y]).T
    terms.flags.writeable = False
    return terms


@dataclass(frozen=True, eq=False)
class Grid:
    """A board point is moved by `bend` (lens distortion, curl) and then projected by `matrix`."""

    matrix: np.ndarray
    bend: np.ndarray = field(default_factory=lambda: np.zeros((BEND_TERMS, 2)))

    @classmethod
    def from_corners(cls, corners: ArrayLike) -> "Grid":
        """From the pixels of the outer corners at a1, h1, h8 and a8."""
        pixels = np.asarray(corners, np.float32).reshape(4, 2)
        return cls(cv2.getPerspectiveTransform(OUTLINE.astype(np.float32), pixels))

    @property
    def corners(self) -> np.ndarray:
        return self.project(OUTLINE)

    @property
    def is_plausible(self) -> bool:
        """Whether the outline is convex, and wholly in front of the camera."""
        depths = np.column_stack([OUTLINE, np.ones(4)]) @ self.matrix[2]
        if not np.isfinite(self.matrix).all() or not ((depths > 0).all() or (depths < 0).all()):
            return False
        return bool(cv2.isContourConvex(self.corners.astype(np.float32)))

    @property
    def is_mirrored(self) -> bool:
        """Whether the corners go round clockwise, as if the board were seen from below."""
        return bool(cv2.contourArea(self.corners.astype(np.float32), oriented=True) > 0)

    def covers(self, pixels: np.ndarray) -> np.ndarray:
        """For pixels of shape (..., 2), whether each lies on the playing area."""
        return abs(transform(np.linalg.pinv(self.matrix), pixels) - 4).max(axis=-1) < 4

    def outside(self, size: tuple[int, int]) -> np.ndarray:
        """For each square, whether its middle is beyond a picture of this width and height."""
        x, y = self._middles.T
        return (x < 0) | (y < 0) | (x >= size[0]) | (y >= size[1])

    @functools.cached_property
    def _middles(self) -> np.ndarray:
        return self.project(CENTRES)

    def overlaps(self, other: "Grid") -> bool:
        """Whether the two are placements of one board, and not of two."""
        return any(
            a.covers(b._middles).mean() > _OVERLAP for a, b in ((self, other), (other, self))
        )

    def bent(self, points: np.ndarray) -> np.ndarray:
        return points + bend_terms(points) @ self.bend

    def project(self, points: np.ndarray) -> np.ndarray:
        """The pixels of board points of shape (..., 2)."""
        return transform(self.matrix, self.bent(points))

    def turned(self, quarters: int) -> "Grid":
        """The same squares, with a1 at what was corner number `quarters` of `corners`."""
        return self._renamed(np.linalg.matrix_power(_QUARTER_TURN, quarters % 4))

    def mirrored(self) -> "Grid":
        """The same squares, with a1 at what was h1."""
        return self._renamed(_MIRROR)

    def _renamed(self, turn: np.ndarray) -> "Grid":
        points = np.mgrid[0:9:2, 0:9:2].reshape(2, -1).T.astype(float)
        shifts = transform(np.linalg.inv(turn), self.bent(transform(turn, points))) - points
        bend = np.linalg.lstsq(bend_terms(points), shifts, rcond=None)[0]
        return Grid(self.matrix @ turn, bend.round(9))
