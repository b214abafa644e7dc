"""Runs the shipped network on a view and an earlier view of the same board."""

import functools
import threading
from pathlib import Path

import cv2
import numpy as np

WEIGHTS = Path(__file__).with_name("squares.onnx")

# The network's logits for each square.
CONTENT = slice(0, 3)  # Empty, white, black.
CHANGED = 3
HIDDEN = 4
KIND = slice(5, 11)  # Pawn to king, if there is a piece.
OUTPUTS = 11

_LOCK = threading.Lock()


@functools.cache
def _network() -> "cv2.dnn.Net":
    return cv2.dnn.readNetFromONNX(np.frombuffer(WEIGHTS.read_bytes(), np.uint8))


@functools.cache
def _inputs(planes: int, height: int, width: int) -> np.ndarray:
    """Used again and again, since fresh memory of this size is slow to get."""
    return np.empty((1, 2 * planes, height, width), np.float32)


def logits(now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Shape (8, 8, OUTPUTS), from two normalised views."""
    with _LOCK:
        network, planes = _network(), _inputs(*now.shape)
        planes[0, : len(now)] = now
        np.subtract(now, before, out=planes[0, len(now) :])
        network.setInput(planes)
        return network.forward()[0].transpose(1, 2, 0).copy()
