"""A board, a set, a room and a camera, from which pictures of any position are drawn."""

import functools
from collections.abc import Sequence

import chess
import cv2
import numpy as np

from chessitize.mock.simulator import surfaces
from chessitize.mock.simulator.arms import Arm
from chessitize.mock.simulator.lens import Lens, viewpoint
from chessitize.mock.simulator.pieces import ChessSet, Man, Patch
from vision.grid import OUTLINE, transform

_SHADOW_TEXELS, _SHADOW_REACH = 14, 3
_SHADOW_SIDE = (8 + 2 * _SHADOW_REACH) * _SHADOW_TEXELS
_DEMO_SEED = 1_000_003


class Scene:
    """Seeds and set seeds below a million are for training; tests use those above."""

    def __init__(self, seed: int, set_seed: int, lens: Lens, distortion: float = 0.0) -> None:
        """`distortion` is the share by which a barrel lens pulls in the picture's corners."""
        rng = np.random.default_rng([seed, 4])
        self.seed = seed
        self.distortion = distortion
        self.chess_set = ChessSet(set_seed, rng)
        self.untidiness = rng.uniform(0.03, 0.17)
        self.spares: list[Man] = []
        self.covered: np.ndarray | None = None
        """How much of each pixel an arm covered in the latest picture."""
        self._rng = rng
        self._texture = surfaces.board_texture(rng)
        self._table = surfaces.table_picture(rng, lens.size)
        self._shadow_depths = [
            *(self.chess_set.powers * rng.uniform(0.3, 1.1)),
            rng.uniform(0, 0.4),
        ]
        self._shadow_blur = rng.uniform(0.5, 2.5)
        self._mirror = rng.uniform(0.05, 0.3) if rng.random() < 0.25 else 0.0
        self._softness = rng.uniform(0.3, 1.1)
        self._sharpening = rng.uniform(0.3, 1.5) if rng.random() < 0.3 else 0.0
        self._noise = 0.004 + 0.03 * rng.random() ** 3
        self._gamma = rng.uniform(0.7, 1.35)
        self._glares = rng.integers(1, 4) if rng.random() < 0.35 else 0
        self.relight()
        self.move_camera(lens)

    @classmethod
    def random(
        cls,
        seed: int,
        angle: float | None = None,
        *,
        size: tuple[int, int] = (1280, 720),
        distortion: float = 0.0,
        beside: bool = False,
    ) -> "Scene":
        """With the camera `angle` degrees from vertical; if `beside`, not on a player's side."""
        rng = np.random.default_rng([seed, 5])
        angle = rng.uniform(0, 75) if angle is None else angle
        position = random_viewpoint(angle, rng)
        while beside and abs(position[0] - 4) < abs(position[1] - 4):
            position = random_viewpoint(angle, rng)
        roll = rng.normal(0, 0.03) + (rng.integers(4) * np.pi / 2 if angle < 15 else 0)
        return cls(seed, seed, Lens.aimed(position, roll, size, rng.uniform(0.5, 1.2)), distortion)

    @classmethod
    def demo(cls) -> "Scene":
        return cls(_DEMO_SEED, _DEMO_SEED, Lens.aimed(viewpoint(40, 4, 14), 0, (960, 720), 0.9))

    @property
    def corners(self) -> np.ndarray:
        """The pixels of the outer corners at a1, h1, h8 and a8."""
        straight = transform(self.lens.ground, OUTLINE)
        bent = straight
        for _ in range(30):
            bent = bent + 0.7 * (straight - self._straightened(bent))
        return bent

    def move_camera(self, lens: Lens) -> None:
        self.lens = lens
        to_picture = lens.ground @ _texture_to_board(surfaces.TEXELS, surfaces.REACH)
        board = cv2.warpPerspective(self._texture, to_picture, lens.size)
        opacity = np.ascontiguousarray(board[..., 3])
        paint = cv2.cvtColor(board, cv2.COLOR_BGRA2BGR)
        self._empty = cv2.blendLinear(paint, self._table, opacity, 1 - opacity)
        self._patches: dict[tuple[Man, bool], Patch | None] = {}

    def relight(self) -> None:
        """Change the room's brightness, colour, unevenness and glare."""
        rng = self._rng
        self._gain = rng.uniform(0.55, 1.25) * rng.normal(1, 0.06, 3)
        self._unevenness = np.exp(surfaces.cloud(rng, (32, 24), (4, 3)) * rng.uniform(0, 0.2))
        self._glare = np.zeros((_SHADOW_SIDE, _SHADOW_SIDE), np.float32)
        for _ in range(self._glares):
            centre = (rng.uniform(0, 8, 2) + _SHADOW_REACH) * _SHADOW_TEXELS
            box = (centre.tolist(), (rng.uniform(0.5, 4, 2) * _SHADOW_TEXELS).tolist(), 0)
            cv2.ellipse(self._glare, box, rng.uniform(0.1, 0.55), -1)
        if self._glares:
            self._glare = cv2.blur(cv2.blur(self._glare, (13, 13)), (int(rng.integers(3, 25)),) * 2)

    def stand(self, piece: chess.Piece, square: chess.Square, rng: np.random.Generator) -> Man:
        """The piece, put down a little off the middle of the square."""
        x, y = np.clip(rng.normal(0, self.untidiness, 2), -0.34, 0.34) + 0.5
        x, y = x + chess.square_file(square), y + chess.square_rank(square)
        return Man(piece, x, y, rng.uniform(0, 2 * np.pi), rng.normal(1, 0.05))

    def render(self, board: chess.BaseBoard, arm: Arm | None = None) -> np.ndarray:
        """A BGR picture. A given piece on a given square always stands in the same spot."""
        men = []
        for square, piece in board.piece_map().items():
            rng = np.random.default_rng([self.seed, square, piece.piece_type, piece.color])
            men.append(self.stand(piece, square, rng))
        return self.draw(men, arm)

    def draw(self, men: Sequence[Man], arm: Arm | None = None, shade: float = 0.0) -> np.ndarray:
        """A BGR picture of these pieces, with an onlooker's shadow as deep as `shade`."""
        x, y, _ = self.lens.position
        men = sorted([*men, *self.spares], key=lambda man: -np.hypot(man.x - x, man.y - y))
        picture = self._lit_board(men, arm)
        for mirrored, strength in ((True, self._mirror), (False, 1.0)):
            for man in men if strength else ():
                if (man, mirrored) not in self._patches:
                    patch = self.chess_set.patch(man, self.lens, mirrored=mirrored)
                    self._patches[man, mirrored] = patch
                if patch := self._patches[man, mirrored]:
                    patch.lay(picture, strength)
        self.covered = arm.draw(picture, self.lens) if arm else None
        return self._expose(picture, shade)

    def _lit_board(self, men: list[Man], arm: Arm | None) -> np.ndarray:
        masks = self.chess_set.shadows(men, _SHADOW_SIDE, _SHADOW_TEXELS, _SHADOW_REACH)
        light = np.ones((_SHADOW_SIDE, _SHADOW_SIDE), np.float32)
        for mask, depth in zip(masks, self._shadow_depths, strict=True):
            soft = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), self._shadow_blur)
            light *= 1 - soft * (min(depth, 0.7) / 255)
        if arm:
            light *= 1 - self._arm_shadow(arm) * min(self._shadow_depths[0] + 0.1, 0.6)
        to_picture = self.lens.ground @ _texture_to_board(_SHADOW_TEXELS, _SHADOW_REACH)
        size = self.lens.size
        lit = cv2.warpPerspective(light, to_picture, size, borderValue=1)
        picture = self._empty * cv2.merge([lit] * 3)
        if self._glares:
            glare = cv2.warpPerspective(self._glare * light, to_picture, size)
            picture += (1.1 - picture) * cv2.merge([glare] * 3)
        return picture

    def _arm_shadow(self, arm: Arm) -> np.ndarray:
        lamp = self.chess_set.lamps[0]
        mask = np.zeros((_SHADOW_SIDE, _SHADOW_SIDE), np.float32)
        for limb in arm.limbs():
            ends = np.array([limb.start, limb.end])
            cast = (ends - lamp * ends[:, 2:] / lamp[2])[:, :2]
            start, end = ((cast + _SHADOW_REACH) * _SHADOW_TEXELS).astype(int).tolist()
            cv2.line(mask, start, end, 1, int(2 * limb.radius * _SHADOW_TEXELS))
        return cv2.GaussianBlur(mask, (0, 0), 2 * self._shadow_blur)

    def _expose(self, picture: np.ndarray, shade: float) -> np.ndarray:
        rng, size = self._rng, self.lens.size
        light = self._unevenness
        if shade:
            blot = np.zeros((96, 128), np.float32)
            centre, axes = rng.uniform(0.1, 0.9, 2) * (128, 96), rng.uniform(20, 80, 2)
            cv2.ellipse(blot, (centre.tolist(), axes.tolist(), rng.uniform(0, 180)), shade, -1)
            light = cv2.resize(light, (128, 96)) * (1 - cv2.GaussianBlur(blot, (0, 0), 2.5))
        picture *= cv2.resize(surfaces.tinted(light, self._gain * 255), size)
        exposed = cv2.convertScaleAbs(picture)
        if self.distortion:
            exposed = cv2.remap(
                exposed, self._lens_map, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
        exposed = cv2.GaussianBlur(exposed, (0, 0), self._softness)
        if self._sharpening:
            soft = cv2.GaussianBlur(exposed, (0, 0), 1.5)
            exposed = cv2.addWeighted(exposed, 1 + self._sharpening, soft, -self._sharpening, 0)
        exposed = cv2.LUT(exposed, (np.linspace(0, 1, 256) ** self._gamma * 255).astype(np.uint8))
        start = rng.integers(exposed.size)
        grain = _grain(1 << exposed.size.bit_length())[start : start + exposed.size].reshape(
            exposed.shape
        )
        strength = self._noise * 255 / 32
        return cv2.addWeighted(exposed, 1, grain, strength, -128 * strength)

    @functools.cached_property
    def _lens_map(self) -> np.ndarray:
        width, height = self.lens.size
        return self._straightened(np.mgrid[:height, :width][::-1].transpose(1, 2, 0)).astype("f")

    def _straightened(self, pixels: np.ndarray) -> np.ndarray:
        middle = np.array(self.lens.size) / 2
        offsets = pixels - middle
        reach = (offsets**2).sum(axis=-1, keepdims=True) / (middle**2).sum()
        return middle + offsets * (1 + self.distortion * reach)


def random_viewpoint(angle: float, rng: np.random.Generator) -> np.ndarray:
    """Most often square to a side, as a clock stands, and never closer than a clock could be."""
    side = rng.choice([0, 180, 90, 270], p=[0.35, 0.35, 0.15, 0.15])
    bearing = side + rng.normal(0, 7) if rng.random() < 0.75 else rng.uniform(0, 360)
    nearest = max(8.0, 3 / np.cos(np.radians(angle)))
    return viewpoint(angle, bearing, nearest * 2.1 ** (rng.random() ** 1.3))


def _texture_to_board(texels: int, reach: float) -> np.ndarray:
    offset = 0.5 / texels - reach
    return np.array([[1 / texels, 0, offset], [0, 1 / texels, offset], [0, 0, 1]])


@functools.lru_cache(maxsize=4)
def _grain(length: int) -> np.ndarray:
    """Twice `length` bytes of noise, with a mean of 128 and a spread of 32."""
    noise = np.random.default_rng(0).standard_normal(2 * length, dtype=np.float32)
    return np.clip(noise * 32 + 128.5, 0, 255).astype(np.uint8)
