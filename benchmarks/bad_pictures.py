"""Ways of spoiling a picture of a board, which lies at the corners a1, h1, h8, a8."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.grid import OUTLINE, Grid

Spoiler = Callable[[np.ndarray, np.ndarray, np.random.Generator], np.ndarray]


def dark(picture: np.ndarray, _: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The light is off, and the camera's gain is up."""
    return _noisy(picture * rng.uniform(0, 0.03) + 8, 8, rng)


def black(picture: np.ndarray, _: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _noisy(np.full_like(picture, 2), 1, rng)


def hand(picture: np.ndarray, corners: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """So near the lens that it hides most of the board."""
    size = np.sqrt(cv2.contourArea(corners.astype(np.float32)))
    palm, mask = corners.mean(0) + rng.normal(0, size / 12, 2), np.zeros(picture.shape[:2])
    heading = rng.uniform(0, 2 * np.pi)
    limbs = [(np.pi, 3, 0.7), *((turn, 0.8, 0.17) for turn in np.linspace(-0.7, 0.7, 5))]
    for turn, length, width in limbs:
        tip = palm + size * length * np.array([np.cos(heading + turn), np.sin(heading + turn)])
        cv2.line(mask, palm.astype(int).tolist(), tip.astype(int).tolist(), 1, int(size * width))
    skin = (1 + 0.1 * _clouds(picture, 6, rng)) * (110, 135, 190)
    mask = cv2.blur(mask, (15, 15))[..., None]
    return _noisy(picture * (1 - mask) + skin * mask, 2, rng)


def cloth(picture: np.ndarray, corners: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """It lies still on the board, and leaves the rest of the table in view."""
    lie = np.random.default_rng(0)
    edge = Grid.from_corners(corners).project(4 + (OUTLINE - 4) * lie.uniform(1.1, 1.3, (4, 2)))
    mask = cv2.fillPoly(np.zeros(picture.shape[:2], np.uint8), [edge.astype(np.int32)], 1)
    folds = 1 + 0.2 * _clouds(picture, 20, lie) + 0.05 * _clouds(picture, 300, lie)
    return _noisy(np.where(mask[..., None], folds * (130, 90, 60), picture), 2, rng)


def blurred(picture: np.ndarray, corners: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """By more than a square."""
    width = int(np.sqrt(cv2.contourArea(corners.astype(np.float32))) / 8 * rng.uniform(1, 2))
    return _noisy(cv2.blur(cv2.blur(picture, (width, width)), (width, width)), 2, rng)


def noise(picture: np.ndarray, _: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.integers(0, 256, picture.shape, np.uint8)


def something_else(picture: np.ndarray, _: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Things of all sizes that overlap, with as many edges as a photo of a room has."""
    room = np.full_like(picture, 120)
    for size in np.sort(8 / rng.uniform(0.0005, 1, 1500) ** 0.5)[::-1]:
        box = rng.uniform(0, picture.shape[1::-1]), size * rng.uniform(1, 4, 2), rng.uniform(0, 90)
        colour = rng.uniform(30, 220) + rng.normal(0, 15, 3)
        cv2.fillPoly(room, [cv2.boxPoints(box).astype(np.int32)], colour.tolist())
    return _noisy(cv2.blur(room, (3, 3)) * (1 + 0.1 * _clouds(picture, 10, rng)), 2, rng)


def scattered(picture: np.ndarray, corners: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each square goes, with what stands on it, to another of its colour."""
    grid, cell = Grid.from_corners(corners), 64
    to_picture = grid.matrix @ np.diag([1 / cell, 1 / cell, 1])
    flat = cv2.warpPerspective(picture, np.linalg.inv(to_picture), (8 * cell, 8 * cell))
    squares = flat.reshape(8, cell, 8, cell, 3).swapaxes(1, 2).copy()
    is_dark = np.add.outer(range(8), range(8)) % 2 == 0
    for colour in (is_dark, ~is_dark):
        squares[colour] = rng.permutation(squares[colour])
    flat, size = squares.swapaxes(1, 2).reshape(flat.shape), picture.shape[1::-1]
    return cv2.warpPerspective(
        flat, to_picture, size, picture.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )


KINDS: dict[str, Spoiler] = {
    each.__name__.replace("_", " "): each
    for each in (dark, black, hand, cloth, blurred, noise, something_else, scattered)
}


def _clouds(picture: np.ndarray, across: int, rng: np.random.Generator) -> np.ndarray:
    coarse = rng.standard_normal((across, across), np.float32)
    return cv2.resize(coarse, picture.shape[1::-1], interpolation=cv2.INTER_CUBIC)[..., None]


def _noisy(picture: np.ndarray, sigma: float, rng: np.random.Generator) -> np.ndarray:
    grain = sigma * rng.standard_normal(picture.shape, np.float32)
    return (picture + grain).clip(0, 255).astype(np.uint8)
