"""Runs the shipped model of human moves."""

import functools
import threading
from collections.abc import Sequence
from pathlib import Path

import chess
import cv2
import numpy as np

from tracker.prior import features

WEIGHTS = Path(__file__).with_name("moves.onnx")


class MoveNetwork:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._network = cv2.dnn.readNetFromONNX(np.frombuffer(weights.read_bytes(), np.uint8))
        self._lock = threading.Lock()

    def __call__(
        self, board: chess.Board, history: Sequence[chess.Move]
    ) -> dict[chess.Move, float]:
        """The probability that a person plays each legal move."""
        moves = list(board.generate_legal_moves())
        if len(moves) < 2:
            return dict.fromkeys(moves, 1.0)
        described = features.describe(board, history, moves)
        planes = features.unpack(described.planes)[None].astype(np.float32)
        batches = range(0, len(moves), features.ASKED)
        logits = np.concatenate(
            [self._logits(planes, described.moves[i : i + features.ASKED]) for i in batches]
        )
        odds = np.exp(logits - logits.max(), dtype=np.float64)
        return dict(zip(moves, (odds / odds.sum()).tolist(), strict=True))

    def _logits(self, planes: np.ndarray, moves: np.ndarray) -> np.ndarray:
        inputs, rows = features.nothing_asked(), np.arange(len(moves))
        inputs["sources"][rows, moves[:, 0]] = 1
        inputs["targets"][rows, moves[:, 1]] = 1
        inputs["traits"][rows[:, None], features.traits(moves)] = 1
        with self._lock:
            for name, value in {"planes": planes, **inputs}.items():
                self._network.setInput(value, name)
            return self._network.forward().ravel()[: len(moves)].copy()


@functools.cache
def shipped() -> MoveNetwork:
    return MoveNetwork()
