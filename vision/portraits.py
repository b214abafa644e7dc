"""Upright cuts of single pieces, from which a second network reads their kinds.

Cutting one is cheap. The network runs only for those that the tracker asks about.
"""

import functools
import threading
from pathlib import Path

import cv2
import numpy as np

from tracker.evidence import BLACK, EMPTY, WHITE, Evidence, Likeness
from vision.grid import CENTRES
from vision.pyramid import Pyramid, halved
from vision.view import Sampler

WEIGHTS = Path(__file__).with_name("portraits.onnx")
WIDTH, HEIGHT = 32, 64
PLANES = 5
KINDS = 6

_HALF_WIDTH, _TALLEST, _WIDEST = 0.6, 2.05, 0.55
"""In squares."""
_OUTLINE = np.array([[0, 0], [WIDTH, 0], [WIDTH, HEIGHT], [0, HEIGHT]], np.float32)
_SITTINGS = (0, 6, 16, 30)
"""In a game's pictures of these numbers all the pieces are cut: they may no longer be hidden."""
_MOST_MOVED = 4
_LOCK = threading.Lock()


class Portrait:
    def __init__(self, pixels: np.ndarray, steepness: float, *, is_white: bool) -> None:
        self.pixels, self.steepness, self.is_white = pixels, steepness, is_white

    @functools.cached_property
    def likeness(self) -> Likeness:
        pair = np.stack([self.pixels, self.pixels[:, ::-1]])
        planes = inputs(pair, np.full(2, self.steepness), np.full(2, self.is_white))
        with _LOCK:
            _network().setInput(planes)
            outputs = _network().forward().reshape(2, -1).mean(axis=0)
        kinds, features = outputs[:KINDS], outputs[KINDS:]
        return Likeness(kinds - np.logaddexp.reduce(kinds), features / np.linalg.norm(features))


@functools.cache
def _network() -> "cv2.dnn.Net":
    return cv2.dnn.readNetFromONNX(np.frombuffer(WEIGHTS.read_bytes(), np.uint8))


def inputs(pixels: np.ndarray, steepness: np.ndarray, is_white: np.ndarray) -> np.ndarray:
    """The network's planes for some portraits. The logarithm brings out a black piece's shape."""
    light = np.log(pixels.transpose(0, 3, 1, 2).astype(np.float32) + 20)
    light -= light.mean(axis=(2, 3), keepdims=True)
    planes = np.empty((len(pixels), PLANES, HEIGHT, WIDTH), np.float32)
    planes[:, :3] = light / (light.std(axis=(1, 2, 3), keepdims=True) + 0.05)
    planes[:, 3] = (2 * steepness - 1)[:, None, None]
    planes[:, 4] = (is_white - 0.5)[:, None, None]
    return planes


def windows(places: np.ndarray, camera: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For pieces at these board points, the corners in space of windows that face the camera.

    They go clockwise from the top left. Also the sine of the camera's elevation from each piece.
    """
    feet = np.column_stack([places, np.zeros(len(places))])
    towards = camera - feet - [0, 0, 0.7]
    towards /= np.linalg.norm(towards, axis=1, keepdims=True)
    bearing = np.arctan2(towards[:, 1], towards[:, 0])
    right = np.column_stack([-np.sin(bearing), np.cos(bearing), np.zeros(len(places))])
    up, sine = np.cross(towards, right), towards[:, 2:]
    top = feet + up * (_TALLEST * up[:, 2:] + _WIDEST * sine)
    bottom, side = feet - up * (_WIDEST * sine + 0.05), right * _HALF_WIDTH
    return np.stack([top - side, top + side, bottom + side, bottom - side], axis=1), sine[:, 0]


def cut(
    picture: Pyramid, sampler: Sampler, squares: list[int]
) -> tuple[list[np.ndarray], np.ndarray]:
    """The pixels of a portrait of each of these squares, and the steepness of each."""
    outlines, steepness = _outlines(sampler)
    source, cuts = picture.level(sampler.halvings), []
    for outline in outlines[squares]:
        zoom = 2 if np.hypot(*(outline[1] - outline[0])) > 1.5 * WIDTH else 1
        matrix = cv2.getPerspectiveTransform(outline, _OUTLINE * zoom - 0.5)
        size = WIDTH * zoom, HEIGHT * zoom
        pixels = cv2.warpPerspective(source, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        cuts.append(halved(pixels) if zoom == 2 else pixels)
    return cuts, steepness[squares]


@functools.lru_cache(1)
def _outlines(sampler: Sampler) -> tuple[np.ndarray, np.ndarray]:
    corners, steepness = windows(CENTRES, sampler.camera)
    outlines = (sampler.pixels(corners[..., :2], corners[..., 2:]) + 0.5) / 2**sampler.halvings
    return (outlines - 0.5).astype(np.float32), steepness


def take_portraits(
    picture: Pyramid, sampler: Sampler, evidence: Evidence, number: int
) -> dict[int, Portrait]:
    """Of the pieces that have just moved, in a game's picture of this number; at times, of all."""
    stands = (evidence.content[:, EMPTY] < 0.8) & (evidence.hidden < 0.5)
    if number not in _SITTINGS:
        moved = np.where(stands, evidence.change, 0)
        stands = moved > max(0, np.sort(moved)[-_MOST_MOVED - 1])
    squares = np.flatnonzero(stands).tolist()
    if not squares:
        return {}
    is_white = evidence.content[:, WHITE] > evidence.content[:, BLACK]
    return {
        square: Portrait(pixels, steepness, is_white=bool(is_white[square]))
        for square, pixels, steepness in zip(squares, *cut(picture, sampler, squares), strict=True)
    }
