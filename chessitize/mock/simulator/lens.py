"""A pinhole camera aimed at the board. Coordinates are those of `vision.grid`, with z up."""

from dataclasses import dataclass

import numpy as np

from vision.grid import OUTLINE


@dataclass(frozen=True, eq=False)
class Lens:
    position: np.ndarray
    projection: np.ndarray
    size: tuple[int, int]

    @classmethod
    def aimed(
        cls, position: np.ndarray, roll: float, size: tuple[int, int], margin: float
    ) -> "Lens":
        """Zoomed so that the board, `margin` squares around it and the pieces just fit."""
        forward = np.array([4, 4, 0]) - position
        forward /= np.linalg.norm(forward)
        right = np.cross(forward, [0, 0, 1])
        right /= np.linalg.norm(right)
        down = np.cross(forward, right)
        cos, sin = np.cos(roll), np.sin(roll)
        rotation = np.array([cos * right + sin * down, cos * down - sin * right, forward])
        unit = cls(position, np.column_stack([rotation, -rotation @ position]), size)
        table = np.column_stack([4 + (OUTLINE - 4) * (1 + margin / 4), np.zeros(4)])
        tops = np.column_stack([4 + (OUTLINE - 4) * 0.88, np.full(4, min(1.7, 0.5 + 2 * margin))])
        seen = unit.project(np.vstack([table, tops]))
        low, high = seen.min(axis=0), seen.max(axis=0)
        focal = np.min(np.array(size) / (high - low))
        centre = np.array(size) / 2 - focal * (low + high) / 2
        intrinsics = np.array([[focal, 0, centre[0]], [0, focal, centre[1]], [0, 0, 1]])
        return cls(position, intrinsics @ unit.projection, size)

    @property
    def ground(self) -> np.ndarray:
        """The homography from the board's plane to the picture."""
        return self.projection[:, [0, 1, 3]]

    def project(self, points: np.ndarray) -> np.ndarray:
        seen = points @ self.projection[:, :3].T + self.projection[:, 3]
        return seen[..., :2] / np.maximum(seen[..., 2:], 0.3)

    def scale(self, point: np.ndarray) -> float:
        """Pixels to a square's length, at that point."""
        depth = self.projection[2, :3] @ point + self.projection[2, 3]
        focal = np.linalg.norm(np.cross(self.projection[0, :3], self.projection[2, :3]))
        return float(focal / max(depth, 0.3))


def viewpoint(angle: float, bearing: float, distance: float) -> np.ndarray:
    """The point `angle` degrees from vertical over the board's middle; bearing 0 is the h side."""
    tilt, turn = np.radians([max(angle, 0.5), bearing])
    outward = np.array([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)])
    return np.array([4, 4, 0]) + distance * outward
