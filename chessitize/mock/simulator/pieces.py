"""Pieces standing on the board: how they are lit, and their shadows."""

from dataclasses import dataclass

import chess
import cv2
import numpy as np

from chessitize.mock.simulator.lens import Lens, viewpoint
from chessitize.mock.simulator.sprites import PIXELS, piece_shapes, sprite
from chessitize.mock.simulator.surfaces import piece_colours


@dataclass(frozen=True)
class Man:
    """One piece, where it stands."""

    piece: chess.Piece
    x: float
    y: float
    yaw: float = 0.0
    shade: float = 1.0
    z: float = 0.0


@dataclass(frozen=True, eq=False)
class Patch:
    """Part of a picture, with colours already multiplied by `cover`."""

    left: int
    top: int
    paint: np.ndarray
    cover: np.ndarray

    def lay(self, picture: np.ndarray, strength: float = 1.0) -> None:
        height, width = self.cover.shape[:2]
        under = picture[self.top : self.top + height, self.left : self.left + width]
        under += (self.paint - under * self.cover) * strength


class ChessSet:
    """A set's shapes and finish, under two lamps."""

    def __init__(self, set_seed: int, rng: np.random.Generator) -> None:
        self.seed = set_seed
        self.size = rng.uniform(0.85, 1.1)
        white, black = piece_colours(rng)
        self.colours = {chess.WHITE: white, chess.BLACK: black}
        self.tipped = rng.random() < 0.12
        angles = rng.uniform(5, 68), rng.uniform(5, 60)
        self.lamps = np.array([viewpoint(a, rng.uniform(0, 360), 1) - [4, 4, 0] for a in angles])
        self.ambient = rng.uniform(0.3, 0.85)
        self.powers = rng.dirichlet([2, 1]) * (1.15 - self.ambient) * rng.uniform(0.9, 1.4)
        self.brightness = rng.uniform(0.95, 1.4)
        self.gloss = rng.uniform(0, 0.9) ** 2
        self.polish = rng.uniform(6, 50)
        self.sheen = rng.uniform(0, 0.25)
        self.creases = rng.uniform(0.3, 1)

    def patch(self, man: Man, lens: Lens, *, mirrored: bool = False) -> Patch | None:
        """The piece as the lens sees it, or its reflection in the board. None if out of view."""
        base = np.array([man.x, man.y, man.z])
        height = piece_shapes(self.seed)[man.piece.piece_type].height * self.size
        middle = base + np.array([0, 0, height / 2])
        towards = lens.position - middle
        towards /= np.linalg.norm(towards)
        bearing = np.arctan2(towards[1], towards[0])
        right = np.array([-np.sin(bearing), np.cos(bearing), 0])
        frame = np.array([right, np.cross(towards, right), towards])
        drawn = sprite(self.seed, man.piece.piece_type, np.arccos(towards[2]), man.yaw - bearing)

        lamps = self.lamps @ frame.T
        halfway = lamps + np.array([0, 0, 1])
        halfway /= np.linalg.norm(halfway, axis=1, keepdims=True)
        directions = np.vstack([lamps, halfway, frame[:, 2]]).astype(np.float32)
        normals = drawn.normals.reshape(-1, 3)
        facing = np.maximum(directions @ normals.T, 0).reshape(5, *drawn.cover.shape)
        light = self.ambient * (0.75 + 0.25 * facing[4])
        light += self.powers[0] * facing[0] + self.powers[1] * facing[1]
        light *= self.brightness * man.shade * (1 - self.creases * (1 - drawn.openness))
        shine = self.gloss * np.exp((np.maximum(facing[2], facing[3] * 0.98) - 1) * self.polish)
        shine += self.sheen * (1 - drawn.normals[..., 2]) ** 2
        paint = light[..., None] * self.colours[man.piece.color]
        if self.tipped and man.piece.piece_type in (chess.BISHOP, chess.QUEEN, chess.KING):
            swap = self.colours[not man.piece.color] - self.colours[man.piece.color]
            paint += (light * drawn.tip)[..., None] * swap
        paint = ((paint + shine[..., None]) * drawn.cover[..., None]).astype(np.float32)

        step = self.size / PIXELS
        foot, centre, across, down = lens.project(
            np.array([base, middle, middle + right * step, middle - frame[1] * step])
        )
        axes = np.column_stack([across - centre, (down - centre) * (-1 if mirrored else 1)])
        return _warp(cv2.merge([paint, drawn.cover]), axes, foot - axes @ drawn.base, lens.size)

    def shadows(self, men: list[Man], side: int, texels: int, reach: float) -> list[np.ndarray]:
        """Masks in the board's plane: one for each lamp, and one of the shade round each base."""
        masks = [np.zeros((side, side), np.uint8) for _ in range(3)]
        slants = -self.lamps[:, :2] / self.lamps[:, 2:]
        for man in men:
            shape = piece_shapes(self.seed)[man.piece.piece_type]
            foot = (np.array([man.x, man.y]) + reach) * texels - 0.5
            radius = (0.18 + 0.11 * shape.height) * self.size * texels
            cv2.circle(masks[2], _fixed(foot), int(radius * 17), 255, -1, shift=4)
            for mask, slant in zip(masks, slants, strict=False):
                cast = slant * shape.height * self.size * texels
                head = foot + cast * 0.85
                cv2.line(mask, _fixed(foot), _fixed(head), 255, max(int(radius * 0.7), 1), shift=4)
                cv2.circle(mask, _fixed(foot + cast * 0.1), int(radius * 15), 255, -1, shift=4)
                cv2.circle(mask, _fixed(head), int(radius * 9), 255, -1, shift=4)
        return masks


def _fixed(point: np.ndarray) -> tuple[int, int]:
    """In OpenCV's fixed point, with four binary places."""
    return int(point[0] * 16), int(point[1] * 16)


def _warp(
    layers: np.ndarray, axes: np.ndarray, origin: np.ndarray, size: tuple[int, int]
) -> Patch | None:
    height, width = layers.shape[:2]
    box = np.array([[0, 0], [width, 0], [0, height], [width, height]]) @ axes.T + origin
    low = np.maximum(box.min(axis=0), 0).astype(int)
    high = np.minimum(box.max(axis=0) + 1, size).astype(int)
    if (high <= low).any():
        return None
    warped = cv2.warpAffine(layers, np.column_stack([axes, origin - low]), (high - low).tolist())
    paint, cover = cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), warped[..., 3]
    return Patch(low[0], low[1], paint, cv2.merge([cover] * 3))
