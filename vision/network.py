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


def logits(now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Shape (8, 8, OUTPUTS), from two normalised views."""
    planes = np.empty((1, 2 * len(now), *now.shape[1:]), np.float32)
    planes[0, : len(now)] = now
    np.subtract(now, before, out=planes[0, len(now) :])
    with _LOCK:
        network = _network()
        network.setInput(planes)
        return network.forward()[0].transpose(1, 2, 0).copy()
