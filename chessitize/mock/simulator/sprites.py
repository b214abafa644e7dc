"""A piece as seen from afar, with what is needed to light it."""

import functools
from dataclasses import dataclass

import chess
import cv2
import numpy as np

from chessitize.mock.simulator.shapes import carve_set

PIXELS = 40
_TILT_STEP = np.radians(4)
_YAWS = 12

piece_shapes = functools.lru_cache(maxsize=2)(carve_set)


@dataclass(frozen=True, eq=False)
class Sprite:
    normals: np.ndarray
    """In the viewer's frame: right, up, and towards the viewer."""
    openness: np.ndarray
    tip: np.ndarray
    cover: np.ndarray
    base: np.ndarray
    """The pixel of the middle of the piece's base."""


def sprite(set_seed: int, kind: chess.PieceType, tilt: float, yaw: float) -> Sprite:
    """The piece seen `tilt` radians from vertical, having been turned by `yaw`."""
    turn = round(yaw / (2 * np.pi) * _YAWS) % _YAWS
    turn = {chess.KNIGHT: turn, chess.KING: turn % 3, chess.BISHOP: turn // 4 * 4}.get(kind, 0)
    return _draw(set_seed, kind, round(tilt / _TILT_STEP), turn)


@functools.lru_cache(maxsize=512)
def _draw(set_seed: int, kind: chess.PieceType, tilt: int, turn: int) -> Sprite:
    shape = piece_shapes(set_seed)[kind]
    cos, sin = np.cos(tilt * _TILT_STEP), np.sin(tilt * _TILT_STEP)
    yaw = turn * 2 * np.pi / _YAWS
    spin = np.array([[np.cos(yaw), -np.sin(yaw), 0], [np.sin(yaw), np.cos(yaw), 0], [0, 0, 1]])
    view = (np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]]) @ spin).astype(np.float32)
    normals = shape.normals @ view.T
    facing = np.flatnonzero(normals[:, 2] > -0.2)
    points = shape.points[facing] @ view.T
    order = np.argsort(points[:, 2])
    pixels = np.rint(points[order, :2] * [PIXELS, -PIXELS]).astype(int)
    base = 2 - pixels.min(axis=0)
    x, y = (pixels + base).T
    drawn = facing[order]
    layers = np.zeros((y.max() + 3, x.max() + 3, 6), np.float32)
    layers[y, x] = np.column_stack(
        [normals[drawn], shape.openness[drawn], shape.tip[drawn], np.ones(len(drawn))]
    )
    layers = cv2.GaussianBlur(layers, (3, 3), 0.6)
    cover = layers[..., 5]
    layers = layers / np.maximum(cover, 1e-3)[..., None]
    planes = (layers[..., :3], layers[..., 3], layers[..., 4], np.clip(cover * 1.6 - 0.5, 0, 1))
    normals, openness, tip, cover = (np.ascontiguousarray(plane) for plane in planes)
    return Sprite(normals, openness, tip, cover, base.astype(float))
