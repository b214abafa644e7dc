"""Random chess sets, carved from voxels. Lengths are in squares and z is up."""

from dataclasses import dataclass

import chess
import cv2
import numpy as np

VOXELS = 56
_ACROSS = (np.arange(64, dtype=np.float32) - 31.5) / VOXELS
_X, _Y = _ACROSS[None, None, :], _ACROSS[None, :, None]
_RADIUS, _BEARING = np.hypot(_X, _Y), np.arctan2(_Y, _X)

# A tournament set's height and base radius.
_SIZES = {
    chess.PAWN: (0.88, 0.27),
    chess.KNIGHT: (1.12, 0.32),
    chess.BISHOP: (1.27, 0.31),
    chess.ROOK: (1.00, 0.32),
    chess.QUEEN: (1.46, 0.35),
    chess.KING: (1.68, 0.37),
}
# A horse's head from the side, in base radii forward and in shares of the height.
_HORSE = np.array(
    [
        *[(-0.75, 0.2), (-0.95, 0.5), (-0.8, 0.78), (-0.35, 0.95), (0.05, 1.0), (0.2, 0.92)],
        *[(0.6, 0.82), (1.15, 0.66), (1.0, 0.55), (0.55, 0.6), (0.15, 0.6), (0.7, 0.36)],
        (0.75, 0.2),
    ]
)


@dataclass(frozen=True, eq=False)
class Shape:
    """A piece's surface, as a cloud of points."""

    points: np.ndarray
    normals: np.ndarray
    openness: np.ndarray
    """How much of the room's light reaches each point."""
    tip: np.ndarray
    """1 on the finial, which some sets have in the other side's colour."""
    height: float


@dataclass(frozen=True)
class _Style:
    foot: float
    stem: float
    taper: float
    collar: float
    head: float


def carve_set(seed: int) -> dict[chess.PieceType, Shape]:
    rng = np.random.default_rng([seed, 1])
    tall, wide = rng.uniform(0.68, 1.35), rng.uniform(0.85, 1.22)
    plain = rng.random() < 0.15
    style = _Style(
        foot=rng.uniform(0.08, 0.2),
        stem=rng.uniform(0.5, 0.8) if plain else rng.uniform(0.26, 0.48),
        taper=rng.uniform(1, 1.5) if plain else rng.uniform(1.5, 4.5),
        collar=0 if plain else rng.uniform(0.55, 0.8),
        head=rng.uniform(0.85, 1.15),
    )
    shapes = {}
    for kind, (height, radius) in _SIZES.items():
        height *= tall * rng.uniform(0.93, 1.07)
        radius *= wide * rng.uniform(0.94, 1.06)
        shapes[kind] = _surface(_carve(kind, height, radius, style, rng), height)
    return shapes


def _heights(height: float) -> np.ndarray:
    return ((np.arange(int(height * VOXELS) + 8, dtype=np.float32) - 3) / VOXELS)[:, None, None]


def _carve(
    kind: chess.PieceType, height: float, radius: float, style: _Style, rng: np.random.Generator
) -> np.ndarray:
    z = _heights(height) / height
    r = _RADIUS / radius

    def ball(middle: float, across: float, up: float | None = None) -> np.ndarray:
        return (r / across) ** 2 + ((z - middle) / (up or across * radius / height)) ** 2 < 1

    def turned(levels: list[float], radii: list[float]) -> np.ndarray:
        return r < np.interp(z, levels, radii, left=0, right=0)

    foot = style.foot / height
    neck = {chess.PAWN: 0.62, chess.KNIGHT: 0.26, chess.BISHOP: 0.58}.get(kind, 0.68)
    stem = max(style.stem, 0.55) if kind in (chess.ROOK, chess.KNIGHT) else style.stem
    solid = turned([0, foot * 0.5, foot * 0.65, foot * 0.85, foot * 1.2], [1, 1, 0.86, 0.92, 0.7])
    left = np.clip((neck - z) / max(neck - foot, 0.05), 0, 1)
    solid |= (z >= 0) & (z < neck + 0.1) & (r < stem + (0.8 - stem) * left**style.taper)
    if style.collar and kind not in (chess.ROOK, chess.KNIGHT):
        solid |= ball(neck, style.collar, 0.035 / height)

    head = style.head
    if kind == chess.PAWN:
        solid |= ball(1 - 0.53 * head * radius / height, 0.53 * head)
    elif kind == chess.KNIGHT:
        solid |= _horse(height, radius, rng)
    elif kind == chess.BISHOP:
        slit = (abs((z - 0.82) * height - _X) < 0.025) & (_X > -0.02)
        solid |= (ball(0.77, 0.52 * head, 0.17) & ~slit) | ball(0.96, 0.18)
    elif kind == chess.ROOK:
        solid |= turned([0.66, 0.74, 1], [stem, 0.78 * head, 0.8 * head])
        gaps = np.sin(_BEARING * rng.integers(4, 7)) > 0.6
        solid &= ~((z > 0.88) & ((r < 0.52 * head) | gaps))
    elif kind == chess.QUEEN:
        crown = turned([neck, 0.8, 0.91], [stem, stem + 0.08, 0.72 * head])
        solid |= crown & ~((z > 0.87) & (np.sin(_BEARING * 9) > 0.2))
        solid |= ball(0.9, 0.42, 0.05) | ball(0.97, 0.16)
    else:
        solid |= turned([neck, 0.84, 0.88], [stem, 0.62 * head, 0.25])
        cross = ((abs(_X) < 0.045) & (z > 0.85)) | ((abs(_X) < 0.12) & (abs(z - 0.94) < 0.025))
        solid |= cross & (abs(_Y) < 0.04) & (z < 1) if rng.random() < 0.75 else ball(0.93, 0.27)
    return solid


def _horse(height: float, radius: float, rng: np.random.Generator) -> np.ndarray:
    outline = (_HORSE + rng.normal(0, [0.07, 0.015], _HORSE.shape)) * [radius, height] * VOXELS
    outline[:, 0] *= rng.uniform(0.9, 1.25)
    side = np.zeros((len(_heights(height)), len(_ACROSS)), np.uint8)
    cv2.fillPoly(side, [(outline + np.array([32, 3])).astype(np.int32)], 1)
    depth = np.minimum(cv2.distanceTransform(side, cv2.DIST_L2, 3) / 7, 1)
    return abs(_Y) < (np.sqrt(depth) * radius * rng.uniform(0.38, 0.58))[:, None, :]


def _smooth(volume: np.ndarray, size: int) -> np.ndarray:
    layers = cv2.blur(volume.reshape(-1, volume.shape[2]), (size, size))
    return cv2.blur(layers.reshape(len(volume), -1), (1, size)).reshape(volume.shape)


def _surface(solid: np.ndarray, height: float) -> Shape:
    solid[[0, -1]] = solid[:, [0, -1]] = solid[:, :, [0, -1]] = False
    volume = solid.astype(np.float32)
    near = _smooth(volume, 3)
    k, j, i = np.nonzero(solid & (near < 0.99))
    soft = _smooth(near, 3)
    normals = np.stack(
        [
            soft[k, j, i - 1] - soft[k, j, i + 1],
            soft[k, j - 1, i] - soft[k, j + 1, i],
            soft[k - 1, j, i] - soft[k + 1, j, i],
        ],
        axis=1,
    )
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-6
    z = _heights(height)[k, 0, 0]
    crowding = _smooth(volume, 11)[np.minimum(k + 2, len(volume) - 1), j, i]
    openness = np.clip(1.7 - 1.6 * crowding, 0.3, 1) * np.minimum(0.7 + z * 4, 1)
    points = np.stack([_ACROSS[i], _ACROSS[j], z], axis=1)
    return Shape(points, normals, openness, (z > 0.92 * height).astype(np.float32), height)
