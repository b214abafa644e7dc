"""Joins vision to the tracker: pictures in, a game out. The daemon and `transcribe` share it."""

import copy
import dataclasses
from dataclasses import dataclass

import chess
import cv2
import numpy as np
from numpy.typing import ArrayLike

from chessitize.errors import BoardError
from chessitize.reading.prior.parts import build_prior
from tracker.evidence import TURNS, Evidence
from tracker.piece_tracker import PieceTracker
from tracker.reading import Reading
from tracker.starts.unstated import Start, Unstated
from vision import locating
from vision.expecting import Anything, LinedUp
from vision.finder import is_near, refine
from vision.grid import Grid
from vision.pyramid import Pyramid
from vision.view import Sampler
from vision.watcher import Watcher, is_clear

__all__ = ["BoardError", "GameReader", "Glance", "find_position", "locate", "no_surer_than"]

_A_CHANGE = 4.0
"""The log likelihood ratio above which a square has plainly changed."""
_SURROUNDINGS = np.array([[-1.0, -1], [9, -1], [9, 9], [-1, 9]])
_TALLEST_PIECE = 2.2
_UNFITTED = 0.5
"""The most confidence in a move that was read on a grid which may not fit."""
_SECOND_LOOKS = 3
_ON_THE_LINES = 0.3


@dataclass(frozen=True)
class Glance:
    seen: bool
    """The board is in view."""
    clear: bool = False
    """No hand is over it."""
    changed: bool = False
    """The pieces differ from the last picture added."""
    evidence: Evidence | None = dataclasses.field(default=None, compare=False, repr=False)
    """With the squares as they were first located: see `GameReader.turned`."""

    def has_moved_on_from(self, earlier: "Glance") -> bool:
        """Whether a square has changed that was plainly unchanged at that glance."""
        now, then = self.evidence, earlier.evidence
        if now is None or then is None:
            return False
        in_view = np.maximum(now.hidden, then.hidden) < 0.5
        return bool((in_view & (now.change > _A_CHANGE) & (then.change < 0)).any())


def glance_with(watcher: Watcher | None, picture: np.ndarray, *, search: bool) -> Glance:
    evidence = watcher.peek(picture, search=search) if watcher else None
    if evidence is None:
        return Glance(seen=False)
    changed = (evidence.change > _A_CHANGE) & (evidence.hidden < 0.5)
    return Glance(True, is_clear(evidence), bool(changed.any()), evidence)


def locate(picture: np.ndarray, board: Start | None = None) -> np.ndarray:
    """The corners (a1, h1, h8, a8) of a board that is ready for play. Raises BoardError."""
    location = find_position(picture, board or Unstated.LINED_UP)
    if location.misplaced:
        raise BoardError("wrong position", locating.describe_misplaced(location.misplaced))
    return location.sampler.grid.corners


def find_position(
    picture: np.ndarray, start: Start, grid: Grid | None = None, plies: int = 0, choice: int = 0
) -> locating.Location:
    """The board, at most `plies` on from this start. Raises BoardError."""
    unstated = Anything() if start is Unstated.ANY else LinedUp()
    expected = start if isinstance(start, chess.Board) else unstated
    try:
        return locating.locate(picture, expected, grid, plies, choice)
    except locating.NotFound as error:
        raise BoardError(error.kind, str(error)) from None


def no_surer_than(confidence: float, reading: Reading) -> Reading:
    if confidence >= 1:
        return reading
    plies = (
        dataclasses.replace(p, confidence=min(p.confidence, confidence)) for p in reading.plies
    )
    return dataclasses.replace(
        reading,
        plies=tuple(plies),
        confidence=min(reading.confidence, confidence),
        ending_confidence=min(reading.ending_confidence, confidence),
    )


class GameReader:
    """Reads one game from BGR pictures, which are numbered from 0, the start position."""

    def __init__(self, board: Start | None = None, corners: ArrayLike | None = None) -> None:
        self.start = board or Unstated.LINED_UP
        """What was said of the start position."""
        self.choice = 0
        """Which of the boards in view to read: 0 is the one that the camera is aimed at."""
        self.other_boards: tuple[Grid, ...] = ()
        """Where boards are known to lie that must not be taken for this one."""
        self.most_misplaced = len(chess.SQUARES)
        """A first picture with more squares unlike the start's is refused at once."""
        self.location: locating.Location | None = None
        """In the first picture in which the board was found."""
        self.misplaced: tuple[chess.Square, ...] = ()
        """Squares that seemed not to hold the start position's pieces in that picture."""
        self.fitted = True
        """False if the corners that were given could not be laid on the board's lines."""
        self.trouble: BoardError | None = None
        """Why the latest picture showed no board."""
        self.seen: Evidence | None = None
        """From the latest picture, with the squares as they were first located."""
        self.tracker = PieceTracker(self.start, build_prior(), oriented=corners is not None)
        self._given = None if corners is None else Grid.from_corners(corners)
        self._second_looks = _SECOND_LOOKS
        self._watcher: Watcher | None = None
        self._unseen_presses = 0
        self._extent: np.ndarray | None = None
        self._measured: Sampler | None = None

    @property
    def board(self) -> chess.Board:
        """The likeliest start position."""
        return self.tracker.start

    @property
    def corners(self) -> np.ndarray | None:
        """In the first picture in which the board was found."""
        if self.location is None:
            return None
        return np.roll(self.location.sampler.grid.corners, -self.tracker.quarters, axis=0)

    @property
    def mended(self) -> bool:
        """Whether the corners that were given were plainly off the board's, and so were moved."""
        given, location = self._given, self.location
        return bool(given and location and not is_near(location.sampler.grid, given))

    @property
    def grid(self) -> Grid | None:
        """Where the board was last seen."""
        if self._watcher and self.tracker.quarters:
            return self._watcher.grid.turned(self.tracker.quarters)
        return self._watcher.grid if self._watcher else None

    @property
    def evidence(self) -> Evidence | None:
        """From the latest picture."""
        return None if self.seen is None else self.turned(self.seen)

    @property
    def halvings(self) -> int:
        """How often the next picture can be halved with no loss, unless the camera moves."""
        return self._watcher.sampler.halvings if self._watcher else 0

    @property
    def on_clock(self) -> bool:
        """If set, a takeback may be of any length, and a mostly hidden picture is a missed one."""
        return self.tracker.long_takebacks

    @on_clock.setter
    def on_clock(self, on_clock: bool) -> None:
        self.tracker.long_takebacks = on_clock

    def turned(self, seen: Evidence) -> Evidence:
        """With White's side where the moves have since shown it to be."""
        return seen.reordered(TURNS[self.tracker.quarters]) if self.tracker.quarters else seen

    def fork(self) -> "GameReader":
        """A reader that goes on from here by itself."""
        fork = copy.copy(self)
        fork.tracker = self.tracker.fork()
        fork._watcher = self._watcher.fork() if self._watcher else None
        return fork

    def add(
        self,
        picture: np.ndarray | Pyramid | None,
        *,
        mover: chess.Color | None = None,
        pressed: bool = True,
        covered: np.ndarray | None = None,
    ) -> None:
        """None is a missed picture. `mover` pressed the clock; `pressed` is false for a look.

        `covered` marks squares that are known, from other frames, to be under a hand.
        """
        picture = None if picture is None else Pyramid.of(picture)
        if self._watcher is None:
            self.seen = None if picture is None else self._begin(picture.full)
            wrong = picture is not None and self.trouble and self.trouble.kind == "wrong position"
            self._unseen_presses += pressed and not wrong
        else:
            self.seen = self._watcher.see(picture, covered, skip_blocked=self.on_clock)
            self.trouble = None
            if not self.fitted and picture is not None and self.seen and is_clear(self.seen):
                self._look_for_lines(picture.full, self._watcher.grid)
            if picture is not None and self.seen is None:
                self.trouble = BoardError(
                    "no board", "The board cannot be seen. Clear the camera's view of it."
                )
        if self.seen is not None and picture is not None:
            self._grow_extent(picture.size)
        self.tracker.add(self.seen, mover=mover, pressed=pressed)

    def glance(self, picture: np.ndarray, *, search: bool = True) -> Glance:
        """What a picture shows, without adding it. `search` finds a board that has moved far."""
        return glance_with(self._watcher, picture, search=search)

    def differences(self, picture: np.ndarray | None = None) -> tuple[chess.Square, ...] | None:
        """Where a picture, or else the last one added, plainly differs from `reading`'s position.

        None if the board cannot be seen or a hand is over it. Nothing is remembered.
        """
        evidence = self.seen
        if picture is not None:
            evidence = self._watcher.inspect(picture) if self._watcher else None
        return self.tracker.differences(evidence) if evidence and is_clear(evidence) else None

    def fix(self, ply: int, move: chess.Move) -> None:
        """Ply number `ply`, from 0, was `move`. Raises ValueError if it cannot have been."""
        self.tracker.fix(ply, move)

    def reading(self) -> Reading:
        """The best game so far."""
        return self._explained(self.tracker.reading())

    def finish(self, result: str | None = None) -> Reading:
        """The best game if it is over, with a known result as evidence. `add` may still follow."""
        return self._explained(self.tracker.finish(result))

    def surroundings(self) -> tuple[int, int, int, int] | None:
        """The x, y, width and height that held the board and its pieces in every picture."""
        if self._extent is None:
            return None
        (left, top), (right, bottom) = self._extent.tolist()
        return left, top, right - left, bottom - top

    def _begin(self, picture: np.ndarray) -> Evidence | None:
        try:
            location = find_position(
                picture, self.start, self._given, self._unseen_presses, self.choice
            )
        except BoardError as error:
            self.trouble = error
            return None
        if len(location.misplaced) > self.most_misplaced:
            self.trouble = BoardError(
                "wrong position", locating.describe_misplaced(location.misplaced)
            )
            return None
        self.other_boards += location.others
        self._watcher = Watcher(picture, location.sampler, self.other_boards)
        self.location, self.trouble = location, None
        self.fitted = location.sampler.grid is not self._given
        self.misplaced = () if self._unseen_presses else location.misplaced
        return self._watcher.first_evidence

    def _look_for_lines(self, picture: np.ndarray, grid: Grid) -> None:
        """The first picture may only have been dark or blurred."""
        if self._second_looks:
            self._second_looks -= 1
            snapped = refine(picture, grid)
            self.fitted = snapped is not grid and is_near(snapped, grid, _ON_THE_LINES)

    def _explained(self, reading: Reading) -> Reading:
        if self._watcher is None and self.trouble and reading.problem:
            return dataclasses.replace(reading, problem=str(self.trouble))
        return reading if self.fitted else no_surer_than(_UNFITTED, reading)

    def _grow_extent(self, size: tuple[int, int]) -> None:
        assert self._watcher is not None
        sampler = self._watcher.sampler
        if sampler is self._measured:
            return
        self._measured = sampler
        tops = sampler.pixels(4 + (_SURROUNDINGS - 4) * 0.8, _TALLEST_PIECE)
        points = np.vstack([sampler.pixels(_SURROUNDINGS, 0), tops])
        points = points.clip(0, size).astype(np.int32)
        if self._extent is not None:
            points = np.vstack([points, self._extent])
        self._extent = np.array([points.min(axis=0), points.max(axis=0)])


# One picture is too little work to share out, and the clock needs the other cores.
cv2.setNumThreads(1)
