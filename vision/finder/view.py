"""A picture as the finder sees it: log brightness, at a standard size and its halvings."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.grid import CENTRES, Grid

LONGEST, SHORTEST = 1024, 600
LEVELS = 4
STARK, FEW = 3.0, 20  # times the noise, and so many pixels of a halving
LEAST_HUE = 8.0  # by which the two colours of square must differ, in bytes


@dataclass(frozen=True, eq=False)
class View:
    levels: list[np.ndarray]
    to_picture: np.ndarray

    @classmethod
    def of(cls, picture: np.ndarray) -> "View":
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if picture.ndim == 3 else picture
        height, width = grey.shape
        longest = max(height, width)
        scale = min(max(longest, SHORTEST), LONGEST) / longest
        size = max(1, round(width * scale)), max(1, round(height * scale))
        grey = cv2.resize(grey, size, None, 0, 0, _resampling(scale)).astype(np.float32)
        # The log makes contrast independent of lighting. The pedestal keeps noise in blacks down.
        levels = halvings(cv2.log(grey + float(2 + 0.4 * grey.mean())))
        return cls(levels, rescaling(np.divide((width, height), size)))

    @property
    def size(self) -> np.ndarray:
        return np.array(self.levels[0].shape[::-1])

    @property
    def is_blank(self) -> bool:
        """Whether nothing as large as a square stands out from the noise."""
        one_shade = np.exp(-self.levels[-1].mean())
        noise = max(grain(self.levels[0]), one_shade)
        details = (level - cv2.GaussianBlur(level, (0, 0), 2) for level in self.levels[2:])
        return all((abs(d) > STARK * noise / 2**n).sum() < FEW for n, d in enumerate(details, 2))

    def grid_in_picture(self, grid: Grid) -> Grid:
        return Grid(self.to_picture @ grid.matrix, grid.bend)

    def grid_in_view(self, grid: Grid) -> Grid:
        return Grid(np.linalg.inv(self.to_picture) @ grid.matrix, grid.bend)


def by_colour(picture: np.ndarray, grid: Grid) -> np.ndarray | None:
    """A grey picture that parts this grid's two colours of square, if their hues differ."""
    if picture.ndim < 3:
        return None
    hues = picture - picture.mean(axis=2, keepdims=True, dtype=np.float32)
    middles, dark = np.nan_to_num(grid.project(CENTRES)), CENTRES.sum(axis=1) % 2 == 1
    samples = np.column_stack([sample(hue, middles) for hue in cv2.split(hues)])
    step = np.median(samples[dark], axis=0) - np.median(samples[~dark], axis=0)
    if (length := np.linalg.norm(step)) < LEAST_HUE:
        return None
    return (128 + 60 * (hues - np.median(samples, axis=0)) @ step / length**2).clip(0, 255)


def halvings(image: np.ndarray) -> list[np.ndarray]:
    """The image and its halvings. Pixel p of the nth is pixel p * 2**n of the image."""
    levels = [image]
    for _ in range(LEVELS - 1):
        levels.append(cv2.pyrDown(levels[-1]))
    return levels


def rescaling(factors: np.ndarray) -> np.ndarray:
    """The matrix that maps pixels as `cv2.resize` does."""
    x, y = factors
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def sample(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The image's values at pixels of shape (n, ..., 2)."""
    if not points.size:
        return np.zeros(points.shape[:-1], np.float32)
    flat = points.reshape(len(points), -1, 2).astype(np.float32)
    values = cv2.remap(image, flat, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return values.reshape(points.shape[:-1])


def inverted(matrix: np.ndarray) -> np.ndarray:
    """As `np.linalg.pinv`, in a tenth of the time."""
    return cv2.invert(np.asarray(matrix, float), flags=cv2.DECOMP_SVD)[1]


def grain(image: np.ndarray) -> float:
    """How much a pixel usually differs from the next, which is the noise."""
    steps = abs(np.diff(image[::16]))
    return float(np.median(steps)) if steps.size else 0.0


def _resampling(scale: float) -> int:
    return cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR
