"""Solids as triangles: points of shape (n, 3), and faces that index them. z is up."""

from collections.abc import Sequence

import cv2
import numpy as np

Mesh = tuple[np.ndarray, np.ndarray]
Outline = Sequence[tuple[float, float]]
"""Radius and height, from the bottom up."""


def joined(*meshes: Mesh) -> Mesh:
    firsts = np.cumsum([0, *(len(points) for points, _ in meshes)])
    faces = [faces + first for (_, faces), first in zip(meshes, firsts, strict=False)]
    return np.vstack([points for points, _ in meshes]), np.vstack(faces)


def turned(outline: Outline, sides: int = 16) -> Mesh:
    """As on a lathe. The points are in rings of `sides`."""
    radius, height = np.array(outline).T
    angles = np.arange(sides) * 2 * np.pi / sides
    x, y = np.outer(radius, np.cos(angles)), np.outer(radius, np.sin(angles))
    points = np.stack([x, y, np.repeat(height[:, None], sides, axis=1)], axis=-1)
    index = np.arange(x.size).reshape(x.shape)
    return points.reshape(-1, 3), _faces(np.hstack([index, index[:, :1]]))


def _faces(index: np.ndarray) -> np.ndarray:
    """Two triangles for each cell of a grid of points."""
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.vstack([np.stack(each, axis=-1).reshape(-1, 3) for each in ((a, b, c), (a, c, d))])


def arc(middle: float, across: float, up: float, points: int = 8) -> list[tuple[float, float]]:
    """The outline of a ball."""
    angles = np.linspace(-np.pi / 2, np.pi / 2, points)
    return list(zip(across * np.cos(angles), middle + up * np.sin(angles), strict=True))


def ball(middle: float, across: float, up: float, x: float = 0, y: float = 0) -> Mesh:
    points, faces = turned(arc(middle, across, up, 7), 8 if across < 0.04 else 16)
    return points + np.array([x, y, 0]), faces


def slab(outline: np.ndarray, thickness: float, rounding: float, cell: float) -> Mesh:
    """A flat figure in x and z, puffed up to `thickness` each way within `rounding` of its edge."""
    fine = 4
    low = outline.min(axis=0) - 2 * cell
    width, height = (np.ptp(outline, axis=0) / cell + 5).astype(int)
    mask = np.zeros((height * fine, width * fine), np.uint8)
    cv2.fillPoly(mask, [((outline - low) / cell * fine).round().astype(np.int32)], 1)
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3)[::fine, ::fine] * cell / fine
    z, x = np.mgrid[:height, :width] * cell
    y = thickness * np.sqrt(1 - (1 - np.minimum(depth / rounding, 1)) ** 2)
    faces = _faces(np.arange(x.size).reshape(x.shape))
    used, faces = np.unique(faces[(depth.ravel()[faces] > 0).any(axis=1)], return_inverse=True)
    points = np.stack([x + low[0], y, z + low[1]], axis=-1).reshape(-1, 3)[used]
    faces = faces.reshape(-1, 3)
    return joined((points, faces[:, ::-1]), (points * [1, -1, 1], faces))
