"""Finds the board in a game's first picture, which side is White's, and whether all is in place."""

from dataclasses import dataclass
from typing import Literal

import chess
import numpy as np

from tracker.evidence import EMPTY, TURNS, Evidence, contents_of
from vision.choosing import boards_in, is_rival
from vision.expecting import Expected, Position, Verdict, borne_out, homeliness
from vision.finder import is_diagram, is_near, mend
from vision.grid import Grid
from vision.network import Shares
from vision.squares import read_squares
from vision.view import CELL, MARGIN, Sampler, camera_position, facing, squares_in_view

Trouble = Literal["no board", "out of view", "wrong position"]

MIRROR = np.arange(64) ^ 7
"""The order of the squares with the a-file for the h-file."""
_SQUARES = np.arange(64)
_DARK = (_SQUARES // 8 + _SQUARES) % 2 == 0
_RANK_COST = 6.0
"""How much better the pieces must fit each next of the finder's placements, in log likelihood."""
_BLIND_RANK_COST = 1.0
"""The same with no position to fit, when the pieces say far less."""
_NO_LINES_COST = 25.0
"""The same for corners at which no lines show, when some show elsewhere."""
_MOST_NAMED = 6
_OFF_THE_SQUARES = (
    "The corners do not lie on a board's squares. Mark the playing area's outer corners again, "
    "or leave them out, and keep the board clear and lit."
)
_MIRRORED = (
    "The picture is a mirror image of the start position. Flip it left to right, or turn off "
    "the camera's mirroring. If you gave corners, check that their order is a1, h1, h8, a8."
)


class NotFound(Exception):
    def __init__(self, kind: Trouble, message: str) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(frozen=True, eq=False)
class Location:
    sampler: Sampler
    misplaced: tuple[chess.Square, ...]
    """The few squares that plainly do not hold what they should."""
    has_dark_a1: bool
    is_diagram: bool
    others: tuple[Grid, ...]
    """Other boards that the picture shows."""
    rivals: int
    """How many of those are real, and wholly in view."""


def locate(
    picture: np.ndarray,
    start: chess.BaseBoard | Expected,
    given: Grid | None = None,
    plies: int = 0,
    choice: int = 0,
) -> Location:
    """The board, at most `plies` on from this start, at `given` if that is known.

    A `choice` above 0 is for one of its rivals. Raises NotFound.
    """
    expected = Position(start) if isinstance(start, chess.BaseBoard) else start
    grids, *others = [_meant(picture, given)] if given else boards_in(picture) or [[]]
    rivals = [each for each in others if is_rival(picture, each)]
    if choice and not given:
        others, grids = [grids, *others], rivals[choice - 1] if choice <= len(rivals) else []
    if not grids:
        raise NotFound(
            "no board",
            "No chessboard is in view. Aim the camera at the whole board, in good light.",
        )
    grid, seen = _likeliest(picture, grids, expected.board, given)
    verdict, is_covered = expected.judge(seen, plies), seen.hidden.mean() > 0.4
    _check_in_view(picture, grid, is_unconfirmed=grid is given)
    if grid is given and (verdict.refused or is_covered):
        raise NotFound("no board", _OFF_THE_SQUARES)
    if is_covered:
        raise NotFound("out of view", "Something covers the board. Keep hands clear of it.")
    if verdict.refused and _is_mirror_image(seen, expected):
        raise NotFound("wrong position", _MIRRORED)
    if verdict.refused:
        raise NotFound("wrong position", describe_misplaced(verdict.misplaced, given is not None))
    sampler = _sampler(picture, grid)
    if _is_straightened(picture, grid):
        sampler = _best_viewpoint(picture, sampler, expected.board)
    elsewhere = tuple(each[0] for each in others if each is not grids)
    looks = _has_dark_a1(picture, sampler), is_diagram(picture, grid)
    return Location(sampler, verdict.misplaced, *looks, elsewhere, len(rivals))


def _likeliest(
    picture: np.ndarray, grids: list[Grid], board: chess.BaseBoard | None, given: Grid | None
) -> tuple[Grid, Evidence]:
    """The placement that the pieces bear out best, with White's side first, and what it shows."""
    options = []
    for rank, grid in enumerate(grids):
        seen = _look(picture, grid)
        quarters = 0 if given else _whites_side(picture, grid, seen, board)
        seen = seen.reordered(TURNS[quarters])
        fit = _fit(seen, board) - (_RANK_COST if board or given else _BLIND_RANK_COST) * rank
        fit -= _NO_LINES_COST * (grid is given)
        if board is None:
            # A placement that is a rank out loses that rank's pieces, and takes in the frame.
            fit += (seen.content[:, EMPTY] < 0.2).sum() - 2 * seen.hidden.sum()
        options.append((fit, grid.turned(quarters) if quarters else grid, seen))
    return max(options, key=lambda option: option[0])[1:]


def _meant(picture: np.ndarray, given: Grid) -> list[Grid]:
    """If no lines show there, `given` itself comes last: the pieces may still bear it out."""
    grids = mend(picture, given)
    return grids if any(is_near(grid, given) for grid in grids) else [*grids, given]


def _is_mirror_image(seen: Evidence, expected: Expected) -> bool:
    plain, mirrored = (
        any(expected.judge(seen.reordered(turn[order]), 0) == Verdict() for turn in TURNS)
        for order in (_SQUARES, MIRROR)
    )
    return mirrored and not plain


def _has_dark_a1(picture: np.ndarray, sampler: Sampler) -> bool:
    """Whether the board lies the right way round for this grid."""
    board = sampler.view(picture)[0, MARGIN:-MARGIN, MARGIN:-MARGIN].mean(axis=2)
    shades = np.median(board.reshape(8, CELL, 8, CELL), axis=(1, 3))
    dark = _DARK[squares_in_view(sampler.side)]
    return bool(np.median(shades[dark]) < np.median(shades[~dark]))


def _fit(seen: Evidence, board: chess.BaseBoard | None) -> float:
    return float(np.log(borne_out(seen, board) + 0.02).sum())


def _whites_side(
    picture: np.ndarray, grid: Grid, seen: Evidence, board: chess.BaseBoard | None
) -> int:
    """By how many quarters the grid must be turned."""
    if board is not None:
        return max(range(4), key=lambda quarters: _fit(seen.reordered(TURNS[quarters]), board))
    turns = (0, 2) if _has_dark_a1(picture, _sampler(picture, grid)) else (1, 3)
    return max(turns, key=lambda quarters: homeliness(seen.reordered(TURNS[quarters])))


def describe_misplaced(squares: tuple[chess.Square, ...], corners_given: bool = False) -> str:
    if not squares:
        return "No pieces are on the board. Set them up."
    names = ", ".join(sorted(map(chess.square_name, squares[:_MOST_NAMED])))
    more = f" and {len(squares) - _MOST_NAMED} more" if len(squares) > _MOST_NAMED else ""
    corners = ", or check that the corners are in the order a1, h1, h8, a8" if corners_given else ""
    return (
        f"The pieces are not in the start position (see {names}{more}). "
        f"Set them up, or give the position as a FEN{corners}."
    )


def _size(picture: np.ndarray) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def _sampler(picture: np.ndarray, grid: Grid) -> Sampler:
    camera = camera_position(grid, _size(picture))
    return Sampler(grid, camera, facing(camera))


def _is_straightened(picture: np.ndarray, grid: Grid) -> bool:
    """Whether the picture was warped to a square board before we got it, losing the pose."""
    sides = np.linalg.norm(grid.corners - np.roll(grid.corners, 1, axis=0), axis=1)
    return bool(sides.min() > 0.94 * sides.max() and sides.min() > 0.75 * max(picture.shape[:2]))


def _best_viewpoint(
    picture: np.ndarray, sampler: Sampler, board: chess.BaseBoard | None
) -> Sampler:
    """The camera place, of a few, from which the known pieces are best recognised."""

    def fit(option: Sampler) -> float:
        seen = read_squares(Shares(option.view(picture)), None, option.side, 0)
        if board is None:
            return _fit(seen, None)
        kinds = {square: piece.piece_type - 1 for square, piece in board.piece_map().items()}
        content = seen.content[_SQUARES, contents_of(board)]
        kind = seen.kind[list(kinds), list(kinds.values())]
        return float(np.log(content + 0.01).sum() + np.log(kind + 0.02).sum())

    bearings = np.arange(8) * np.pi / 4 + 0.01
    cameras = [(4, 4, 14), *((4 + 6 * np.cos(b), 4 + 6 * np.sin(b), 12.5) for b in bearings)]
    options = [Sampler(sampler.grid, np.array(c, float), facing(np.array(c))) for c in cameras]
    return max(options, key=fit)


def _look(picture: np.ndarray, grid: Grid) -> Evidence:
    sampler = _sampler(picture, grid)
    return read_squares(Shares(sampler.view(picture)), None, sampler.side, 0)


def _check_in_view(picture: np.ndarray, grid: Grid, *, is_unconfirmed: bool) -> None:
    if missing := int(grid.outside(_size(picture)).sum()):
        remedy = "Check the corners, or move" if is_unconfirmed else "Move"
        raise NotFound(
            "out of view",
            f"The board is partly out of view ({missing} of its squares). "
            f"{remedy} the camera back, or turn it, until all four corners show.",
        )
