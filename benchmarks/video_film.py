"""Films games on a drawn board. Each position is drawn once, and the arms are laid over it."""

import bisect
import dataclasses
import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import chess
import cv2
import numpy as np

from chessitize.mock.simulator.arms import Arm
from chessitize.mock.simulator.pieces import Man
from chessitize.mock.simulator.scene import Scene

Point = tuple[float, float]
_CARRIED_AT = 0.7
_MILLISECOND = Fraction(1, 1000)


@dataclass(frozen=True)
class _Reach:
    """An arm's path. From each moment to the next it carries that moment's piece."""

    colour: chess.Color
    moments: list[tuple[float, Point, Man | None]]

    def at(self, time: float) -> tuple[Point, Man | None] | None:
        step = bisect.bisect(self.moments, time, key=lambda moment: moment[0])
        if not 0 < step < len(self.moments):
            return None
        (start, source, man), (end, target, _) = self.moments[step - 1 : step + 1]
        share = (1 - np.cos(np.pi * (time - start) / (end - start))) / 2
        x, y = np.add(source, share * np.subtract(target, source)).tolist()
        return (x, y), man


class Film:
    """Say what happens, in order, and then take the `frames`."""

    def __init__(self, scene: Scene, board: chess.Board | None = None) -> None:
        self.scene, self.board = scene, board or chess.Board()
        self.now = 0.0
        self.landings: list[float] = []
        """When each move's piece was put down."""
        self.brightness, self.flicker, self.shake, self.fade_in = 1.0, 0.0, 0.0, 0.0
        self.grain = 1.5
        self._rng = np.random.default_rng([scene.seed, 8])
        self._men = {s: scene.stand(p, s, self._rng) for s, p in self.board.piece_map().items()}
        self._positions = [(0.0, tuple(self._men.values()))]
        self._reaches: list[_Reach] = []
        self._cuts: list[tuple[float, float]] = []

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def play(self, move: chess.Move, *, blitz: bool = False, hold: float = 0.0) -> None:
        """In blitz the next arm comes as this one goes. The piece is held up for `hold` seconds."""
        colour = self.board.turn
        self.board.push(move)
        self._handle(colour, self.board.piece_map(), 0.3 if blitz else 0.45, hold, blitz)
        self.landings.append(self._positions[-1][0])

    def set_up(self, board: chess.Board | None = None, *, at_once: int = 6) -> None:
        """Put the pieces on this position's squares, a few with each reach."""
        self.board = board or chess.Board()
        goal = self.board.piece_map()
        while (now := {s: man.piece for s, man in self._men.items()}) != goal:
            wrong = [s for s in chess.SQUARES if now.get(s) != goal.get(s)]
            some = self._rng.permutation(wrong)[:at_once].tolist()
            pieces = {s: p for s, p in now.items() if s not in some}
            pieces |= {s: goal[s] for s in some if s in goal}
            self._handle(self._rng.random() < 0.5, pieces, 0.25, 0, hurried=False)
            self.wait(self._rng.uniform(0, 0.5))

    def rest_hand(self, colour: chess.Color, seconds: float) -> None:
        """A player's other hand lies on their corner of the board, while play goes on."""
        corner = (0.6, 0.9) if colour else (7.4, 7.1)
        away, end = _lap(colour, corner[0]), self.now + seconds
        path = [(self.now, away), (self.now + 0.4, corner), (end, corner), (end + 0.4, away)]
        self._reaches.append(_Reach(colour, [(time, point, None) for time, point in path]))

    def cut_away(self, seconds: float) -> None:
        """The camera shows something else, while play goes on."""
        self._cuts.append((self.now, self.now + seconds))

    def _handle(
        self, colour: bool, pieces: dict[int, chess.Piece], pace: float, hold: float, hurried: bool
    ) -> None:
        men, rng = self._men, self._rng
        lifted = [s for s in men if s not in pieces]
        lifted.sort(key=lambda s: (men[s].piece.color != colour, -men[s].piece.piece_type))
        put = [s for s in pieces if s not in men or men[s].piece != pieces[s]]
        put.sort(key=lambda s: -pieces[s].piece_type)
        moments: list[tuple[float, Point, Man | None]] = [(self.now, _lap(colour, 4), None)]
        for leg in range(max(len(lifted), len(put))):
            for square in lifted[leg : leg + 1]:
                man = men.pop(square)
                self._arrive(moments, (man.x, man.y), man, pace)
                if hold:
                    over = (man.x + rng.uniform(-1, 1), man.y + (1 if colour else -1))
                    moments += [(self.now + t, over, man) for t in (pace, pace + hold)]
                    self.now += pace + hold
            for square in put[leg : leg + 1]:
                taken, men[square] = men.get(square), self.scene.stand(pieces[square], square, rng)
                self._arrive(moments, (men[square].x, men[square].y), taken, pace)
        back = pace * rng.uniform(0.8, 1.2)
        moments.append((self.now + back, _lap(colour, 4), None))
        self._reaches.append(_Reach(colour, moments))
        self.now += back * (rng.uniform(0.1, 0.8) if hurried else 1)

    def _arrive(self, moments: list, point: Point, carried: Man | None, pace: float) -> None:
        self.now += pace * self._rng.uniform(0.8, 1.3)
        moments.append((self.now, point, carried))
        self._positions.append((self.now, tuple(self._men.values())))

    def frames(self, rate: float) -> Iterator[tuple[float, np.ndarray]]:
        """Each frame's time and picture."""
        drawn = functools.lru_cache(1)(self.scene.draw)
        width, height = self.scene.lens.size
        grain = (
            np.random.default_rng(0).normal(0, self.grain, (height + 64, width, 3)).astype(np.int8)
        )
        for time in np.arange(0, self.now, 1 / rate).tolist():
            position = bisect.bisect(self._positions, time, key=lambda pair: pair[0]) - 1
            picture = drawn(self._positions[position][1]).copy()
            for reach in self._reaches:
                if hand := reach.at(time):
                    self._draw_arm(picture, reach.colour, *hand)
            if any(start <= time < end for start, end in self._cuts):
                room = np.random.default_rng(int(time)).integers(0, 200, (6, 9, 3), np.uint8)
                picture = cv2.resize(room, (width, height), interpolation=cv2.INTER_CUBIC)
            row = self._rng.integers(64)
            yield time, cv2.add(self._shot(picture, time), grain[row : row + height], dtype=0)

    def _shot(self, picture: np.ndarray, time: float) -> np.ndarray:
        """As the camera sees it: shaking by `shake` of the height, and hunting for its exposure."""
        if self.shake:
            height, width = picture.shape[:2]
            sway = np.sin(time * np.array([[0.9, 4.3], [1.3, 5.9], [0.7, 3.1]])) @ [0.8, 0.2]
            turn = cv2.getRotationMatrix2D((width / 2, height / 2), 50 * self.shake * sway[2], 1)
            turn[:, 2] += self.shake * height * sway[:2]
            picture = cv2.warpAffine(picture, turn, (width, height), borderMode=cv2.BORDER_REFLECT)
        gain = self.brightness * (1 - self.flicker * (int(time / 7) % 2 + np.sin(time) ** 2) / 2)
        if time < self.fade_in:
            gain *= max(2 * time / self.fade_in - 1, 0)
        return picture if gain == 1 else cv2.convertScaleAbs(picture, alpha=gain)

    def _draw_arm(self, picture: np.ndarray, colour: bool, point: Point, man: Man | None) -> None:
        lens = self.scene.lens
        if man:
            held = dataclasses.replace(man, x=point[0], y=point[1], z=_CARRIED_AT)
            if patch := self.scene.chess_set.patch(held, lens):
                height, width = patch.cover.shape[:2]
                under = picture[patch.top :, patch.left :][:height, :width]
                under[:] = (under * (1 - patch.cover) + 220 * patch.paint).clip(0, 255)
        strokes = _strokes(self.scene.seed, colour)
        ends = strokes[:, :6].reshape(-1, 2, 3) + np.array([*point, 0.3])
        pixels = lens.project(ends).clip(-4000, 4000).astype(int).tolist()
        depths = ends.mean(axis=1) @ lens.projection[2, :3] + lens.projection[2, 3]
        nearness = depths[0] / np.maximum(depths, 0.3)
        widths = (2 * strokes[:, 6] * nearness * lens.scale(ends[0].mean(axis=0))).clip(1, 500)
        for (start, end), width, paint in zip(pixels, widths, strokes[:, 7:].tolist(), strict=True):
            cv2.line(picture, start, end, paint, round(width), cv2.LINE_AA)


def _lap(colour: chess.Color, x: float) -> Point:
    return x, -3.0 if colour else 11.0


@functools.cache
def _strokes(seed: int, colour: chess.Color) -> np.ndarray:
    """A player's arm, over the origin. Each row holds two ends, a radius and a colour."""
    rng = np.random.default_rng([seed, colour, 9])
    skin, sleeve = np.array([130, 160, 215]) * rng.uniform(0.45, 1.1), rng.uniform(20, 200, 3)
    arm = Arm((0, 0), (270 if colour else 90) + rng.normal(0, 15), seed + colour)
    return np.array(
        [
            [*limb.start, *limb.end, limb.radius * width, *(paint * light)]
            for paint, clothed in ((skin, False), (sleeve, True))
            for width, light in ((1, 0.8), (0.75, 0.92), (0.45, 1))
            for limb in arm.limbs()
            if limb.clothed == clothed
        ]
    )


def encode(
    path: Path, frames: Iterable[tuple[float, np.ndarray]], rate: int, preset: str = "ultrafast"
) -> Path:
    """As H.264, in the container that the suffix names."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate, {"preset": preset, "crf": "23"})
        stream.codec_context.time_base = _MILLISECOND
        for number, (time, picture) in enumerate(frames):
            if number == 0:
                stream.height, stream.width = picture.shape[:2]
            planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
            frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
            frame.pts, frame.time_base = round(time * 1000), _MILLISECOND
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
