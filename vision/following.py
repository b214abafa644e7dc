"""Keeps the grid on a board that shifts, or under a camera that is knocked or held by hand."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from vision.choosing import boards_in
from vision.finder import is_diagram, is_upright
from vision.grid import Grid
from vision.pyramid import Pyramid
from vision.stillness import Corners
from vision.view import CELL, LOWEST_CAMERA, MARGIN, Sampler, camera_position

Search = Literal["not", "quickly", "fully"]

_LATTICE = (np.mgrid[0:9, 0:9].reshape(2, -1).T * CELL + MARGIN - 0.5).astype(np.float32)
_STILL = 0.25
"""Pixels of the view by which a corner may seem to move when nothing has."""
_UNSLID = 0.92
_FEWEST_CORNERS = 12
_SAME_BOARD = 0.4
_WELL_ALIGNED = 0.8
_NOT_SLID = 0.9
_NEAR = 0.72
"""With this much merit nearby, the slow search of the whole picture is left out."""
_SLIDE_CELL, _SLIDE_REACH = 8, 3
_NEW_VIEWPOINT = np.radians(5)


@dataclass(frozen=True, eq=False)
class Frame:
    """A picture's view, with the board lying straight in it."""

    sampler: Sampler
    view: np.ndarray
    size: tuple[int, int]
    """The picture's width and height."""

    @classmethod
    def of(cls, picture: Pyramid, sampler: Sampler) -> "Frame":
        return cls(sampler, sampler.view(picture), picture.size)

    @functools.cached_property
    def pattern(self) -> np.ndarray:
        """The board's plane, in bytes that do not depend on the light."""
        return _pattern(self.view[0], CELL)

    @functools.cached_property
    def corners(self) -> Corners:
        return Corners(self.view[0])


_Guess = tuple[Frame, float]
"""Where the board may be, and what to add to the likeness there to get its merit. That counts
when the pieces have all been moved, and so say little about which placement is right."""


def follow(
    picture: Pyramid,
    first: Frame,
    last: Frame,
    others: Sequence[Grid] = (),
    *,
    search: Search = "fully",
) -> Frame | None:
    """The picture's frame, or None if the board cannot be seen.

    Aligning to the `first` frame keeps errors from adding up; `last` is the latest clear one.
    `search` says how hard the board is looked for if it is not near where it was.
    `others` are where other boards lay in the first picture.
    """
    unmoved = Frame.of(picture, last.sampler)
    if _has_plainly_stayed(unmoved, first, last):
        return unmoved
    likeness = _likeness(unmoved, last)
    since_first = _track(unmoved, first, 0)
    if _is_still(*since_first) or (
        _is_still(*since_first, slack=2) and _is_still(*_track(unmoved, last, 0))
    ):
        # A chequered pattern also lines up one square along the diagonal.
        if likeness < _NOT_SLID:
            slid = Frame.of(picture, last.sampler.on(_slid(picture, last)))
            if _likeness(slid, last) > max(_WELL_ALIGNED, likeness + 0.05):
                return _aligned(picture, slid, first, last)
        return unmoved
    best, merit = _best(picture, _nearby(picture, unmoved, last), first, last, unmoved, likeness)
    if search != "not" and merit < _NEAR:
        best, merit = _best(picture, _afar(picture, last, others, search), first, last, best, merit)
    return _with_new_viewpoint(picture, best, first) if merit > _SAME_BOARD else None


def _has_plainly_stayed(frame: Frame, first: Frame, last: Frame) -> bool:
    """As in most pictures. It takes a fifth of the time that tracking does."""
    shifts = first.corners.shifts(frame.view[0]).reshape(9, 9)
    still, needed = shifts < _STILL, max(2 * _FEWEST_CORNERS, 0.7 * np.isfinite(shifts).sum())
    quarters = still[:4, :4], still[:4, 5:], still[5:, :4], still[5:, 5:]
    if still.sum() < needed or not all(each.any() for each in quarters):
        return False
    now, then = (each.view[0, ::2, ::2, 1].astype(np.float32).ravel() for each in (frame, last))
    now, then = now - now.mean(), then - then.mean()
    return bool(now @ then > _UNSLID * np.sqrt((now @ now) * (then @ then)))


def _best(
    picture: Pyramid,
    guesses: Iterator[_Guess],
    first: Frame,
    last: Frame,
    best: Frame,
    merit: float,
) -> tuple[Frame, float]:
    """The aligned guess that beats `best`, which has this merit, or else `best` itself."""
    for guess, trust in guesses:
        frame = _aligned(picture, guess, first, last)
        likeness = _likeness(frame, last)
        if likeness + trust > merit:
            best, merit = frame, likeness + trust
        if likeness > _WELL_ALIGNED:
            break
    return best, merit


def _nearby(picture: Pyramid, unmoved: Frame, last: Frame) -> Iterator[_Guess]:
    yield unmoved, 0.05
    yield Frame.of(picture, last.sampler.on(_slid(picture, last))), 0.0


def _afar(
    picture: Pyramid, last: Frame, others: Sequence[Grid], search: Search
) -> Iterator[_Guess]:
    """The finder's placements. A phone held flat may turn any picture by a quarter or a half."""
    spokes = _spokes(last.sampler.grid)
    boards = (
        grids
        for grids in boards_in(picture.full, quick=search == "quickly")
        if not _is_another(picture, grids[0], last, others)
    )
    for rank, grid in enumerate(next(boards, [])):
        if last.sampler.grid.is_mirrored:
            grid = grid.mirrored()
        turns = sorted(map(grid.turned, range(4)), key=lambda g: np.abs(_spokes(g) - spokes).sum())
        frames = [Frame.of(picture, last.sampler.on(turn)) for turn in turns]
        best = max(frames, key=lambda frame: _likeness(frame, last) + 0.05 * (frame is frames[0]))
        yield best, 0.0 if rank else 0.08


def _is_another(picture: Pyramid, grid: Grid, last: Frame, others: Sequence[Grid]) -> bool:
    """One chequer is much like the next, and a neighbour's may be all that shows behind an arm."""
    if grid.overlaps(last.sampler.grid) and is_upright(last.sampler.grid):
        return False
    return is_diagram(picture.full, grid) or any(grid.overlaps(other) for other in others)


def _spokes(grid: Grid) -> np.ndarray:
    spokes = grid.corners - grid.corners.mean(axis=0)
    return spokes / np.linalg.norm(spokes)


def _pattern(plane: np.ndarray, cell: int) -> np.ndarray:
    grey = cv2.cvtColor(plane, cv2.COLOR_BGR2GRAY).astype(np.float32)
    window = (2 * cell, 2 * cell)
    detail = cv2.GaussianBlur(grey, (3, 3), 0) - cv2.blur(grey, window)
    strength = cv2.blur(abs(detail), window)
    detail /= strength + (0.25 * cv2.mean(strength)[0] + 0.5)
    return cv2.convertScaleAbs(detail.clip(-2.5, 2.5), alpha=50, beta=128)


def _likeness(frame: Frame, other: Frame) -> float:
    a, b = (f.pattern.ravel().astype(np.float32) - 128 for f in (frame, other))
    return float(a @ b / (np.sqrt((a @ a) * (b @ b)) + 1))


def _track(frame: Frame, key: Frame, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """The corners of `key`'s squares that can be followed, and where they are in `frame`."""
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
    moved, found, error = cv2.calcOpticalFlowPyrLK(
        key.pattern, frame.pattern, _LATTICE, None, winSize=(11, 11), maxLevel=levels, criteria=stop
    )
    good = (found.ravel() == 1) & (error.ravel() < 18)
    return _LATTICE[good], moved[good]


def _is_still(before: np.ndarray, after: np.ndarray, slack: float = 1) -> bool:
    still = np.linalg.norm(after - before, axis=1) < _STILL * slack
    if still.sum() < max(_FEWEST_CORNERS, 0.5 * len(before)):
        return False
    # The corners around the point that a board has turned about are still too.
    return bool(np.ptp(before[still], axis=0).min() >= 4 * CELL)


def _aligned(picture: Pyramid, frame: Frame, first: Frame, last: Frame) -> Frame:
    for keys, levels, tolerance in (((last,), 1, 1.0), ((first, last), 0, 0.6)):
        for key in keys:
            before, after = _track(frame, key, levels)
            if len(before) < _FEWEST_CORNERS:
                continue
            shift, agree = cv2.findHomography(before, after, cv2.RANSAC, tolerance, maxIters=200)
            needed = _FEWEST_CORNERS if key is last else 2 * _FEWEST_CORNERS
            if shift is not None and agree.sum() >= needed:
                sampler = frame.sampler
                on_board = sampler.to_board @ shift @ np.linalg.inv(sampler.to_board)
                grid = Grid(sampler.grid.matrix @ on_board, sampler.grid.bend)
                if grid.is_plausible:
                    frame = Frame.of(picture, sampler.on(grid))
                break
    return frame


def _slid(picture: Pyramid, last: Frame) -> Grid:
    """The last grid, slid by up to a few squares to where the board now matches best."""
    grid, to_board = last.sampler.grid, last.sampler.to_board
    pad, zoom = _SLIDE_REACH * CELL, CELL / _SLIDE_CELL
    side = len(last.pattern) + 2 * pad
    wide = cv2.warpPerspective(
        picture.level(last.sampler.halvings),
        _reducing(last.sampler.halvings) @ grid.matrix @ to_board @ _translation(-pad, -pad),
        (side, side),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
    )
    now, before = (
        _pattern(
            cv2.resize(p, None, fx=1 / zoom, fy=1 / zoom, interpolation=cv2.INTER_AREA), _SLIDE_CELL
        )
        for p in (wide, last.view[0])
    )
    x, y = cv2.minMaxLoc(cv2.matchTemplate(now, before, cv2.TM_CCOEFF_NORMED))[3]
    slide = to_board @ _translation(x * zoom - pad, y * zoom - pad) @ np.linalg.inv(to_board)
    return Grid(grid.matrix @ slide, grid.bend)


def _reducing(halvings: int) -> np.ndarray:
    """From a picture's pixels to those of the picture halved so many times."""
    scale = 0.5**halvings
    return _translation(-0.5, -0.5) @ np.diag([scale, scale, 1]) @ _translation(0.5, 0.5)


def _translation(x: float, y: float) -> np.ndarray:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def _with_new_viewpoint(picture: Pyramid, frame: Frame, first: Frame) -> Frame:
    """Small changes in the camera's apparent place are noise, and would shift every piece's top."""
    sampler = frame.sampler
    now, then = (camera_position(f.sampler.grid, f.size) for f in (frame, first))
    travel = now - then
    camera = np.maximum(first.sampler.camera + travel, [-np.inf, -np.inf, LOWEST_CAMERA])
    old, new = (c - np.array([4, 4, 0]) for c in (sampler.camera, camera))
    if old @ new > np.cos(_NEW_VIEWPOINT) * np.linalg.norm(old) * np.linalg.norm(new):
        return frame
    return Frame.of(picture, Sampler(sampler.grid, camera, sampler.side))
