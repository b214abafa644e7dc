"""Runs the shipped network on a view and an earlier view of the same board.

Its first layer is linear in the two views, so each view's share is worked out once, straight from
its bytes. That takes a third of the time that OpenCV needs for the layer and its input.
"""

import functools
import threading
from pathlib import Path

import cv2
import numpy as np

from vision.view import HEIGHTS, SIDE, levels

WEIGHTS = Path(__file__).with_name("squares.onnx")
"""All layers but the first, which is beside them as `.npz`."""

# The network's logits for each square.
CONTENT = slice(0, 3)  # Empty, white, black.
CHANGED = 3
HIDDEN = 4
KIND = slice(5, 11)  # Pawn to king, if there is a piece.
OUTPUTS = 11

_HALF = SIDE // 2
_STRIPS = 24
"""A product so small stays on one thread of OpenBLAS."""
_LOCK = threading.Lock()


@functools.cache
def _network() -> "cv2.dnn.Net":
    return cv2.dnn.readNetFromONNX(np.frombuffer(WEIGHTS.read_bytes(), np.uint8))


@functools.cache
def _first_layer() -> tuple[np.ndarray, np.ndarray]:
    """Weights for a view as the later one and then as the earlier, on a patch's bytes; the bias."""
    with np.load(WEIGHTS.with_suffix(".npz")) as stored:
        (own, difference), bias = np.split(stored["weights"], 2, axis=1), stored["bias"]
    weights = np.concatenate([own + difference, -difference]).reshape(-1, len(HEIGHTS), 3, 2, 2)
    by_colour = weights.transpose(0, 1, 3, 4, 2).reshape(len(weights), -1, 3)
    return by_colour, np.concatenate([bias, 0 * bias])


class Shares:
    """What a view adds to the first layer, as the later of two views and as the earlier."""

    def __init__(self, view: np.ndarray) -> None:
        self._view = view
        (weights, bias), (gain, offset) = _first_layer(), levels(view)
        patches = view.reshape(len(HEIGHTS), _HALF, 2, _HALF, 6).transpose(0, 2, 4, 1, 3)
        columns = patches.astype(np.float32, order="C").reshape(-1, _STRIPS, _HALF**2 // _STRIPS)
        shares = np.empty((len(weights), *columns.shape[1:]), np.float32)
        scaled = (weights * gain).reshape(len(weights), -1)
        np.matmul(scaled, columns.swapaxes(0, 1), out=shares.swapaxes(0, 1))
        self.later, self.earlier = shares.reshape(2, -1, _HALF, _HALF)
        self.later_bias, self.earlier_bias = (bias + weights.sum(axis=1) @ offset).reshape(2, -1)

    def mirrored(self) -> "Shares":
        return Shares(np.ascontiguousarray(self._view[:, :, ::-1]))


def logits(now: Shares, before: Shares) -> np.ndarray:
    """Shape (8, 8, OUTPUTS)."""
    first = now.later + before.earlier
    first += (now.later_bias + before.earlier_bias)[:, None, None]
    cv2.max(flat := first.reshape(-1, _HALF), 0, dst=flat)
    with _LOCK:
        network = _network()
        network.setInput(first[None])
        return network.forward()[0].transpose(1, 2, 0).copy()
