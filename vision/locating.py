"""Finds the board in a game's first picture, which side is White's, and whether all is in place."""

import functools
from dataclasses import dataclass
from typing import Literal

import chess
import numpy as np

from tracker.evidence import TURNS, Evidence, contents_of
from vision.finder import find_grids, refine
from vision.grid import CENTRES, Grid
from vision.squares import read_squares
from vision.view import Sampler, camera_position, facing, normalised

Trouble = Literal["no board", "out of view", "wrong position"]

_SQUARES = np.arange(64)
_RANK_COST = 6.0
"""How much better the pieces must fit each next of the finder's placements, in log likelihood."""
_SURELY_NOT = 0.03
_MOST_MISPLACED = 4
_MOST_MISREAD = 10
_MOST_PLIES = 8
_MOST_NAMED = 6


class NotFound(Exception):
    def __init__(self, kind: Trouble, message: str) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(frozen=True, eq=False)
class Location:
    sampler: Sampler
    misplaced: tuple[chess.Square, ...]
    """The few squares that plainly do not hold what they should."""


def locate(
    picture: np.ndarray, board: chess.BaseBoard, given: Grid | None = None, plies: int = 0
) -> Location:
    """The board, at most `plies` on from this position, at `given` if that is known.

    Raises NotFound.
    """
    expected = contents_of(board)
    options = []
    for rank, grid in enumerate([refine(picture, given)] if given else find_grids(picture)):
        seen = _look(picture, grid)
        for quarters, order in enumerate(TURNS[:1] if given else TURNS):
            fit = np.log(borne_out(seen, order, expected) + 0.02).sum() - _RANK_COST * rank
            agreement = seen.content[order, expected]
            agreement += (1 - agreement) * seen.hidden[order]
            options.append((fit, grid.turned(quarters) if quarters else grid, agreement, seen))
    if not options:
        raise NotFound(
            "no board",
            "No chessboard is in view. Aim the camera at the whole board, in good light.",
        )
    _, grid, agreement, seen = max(options, key=lambda option: option[0])
    _check_in_view(picture, grid)
    if seen.hidden.mean() > 0.4:
        raise NotFound("out of view", "Something covers the board. Keep hands clear of it.")
    misplaced = tuple(np.flatnonzero(agreement < _SURELY_NOT).tolist())
    allowed = _MOST_MISPLACED + 2 * min(plies, _MOST_PLIES)
    if len(misplaced) > allowed or (agreement < 0.3).sum() > allowed + _MOST_MISREAD:
        doubted = np.argsort(agreement)[: (agreement < 0.3).sum()].tolist()
        raise NotFound("wrong position", describe_misplaced(tuple(doubted), given is not None))
    sampler = _sampler(picture, grid)
    if _is_straightened(picture, grid):
        sampler = _best_viewpoint(picture, sampler, board)
    return Location(sampler, misplaced)


def borne_out(seen: Evidence, order: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """How far each square shows what is expected, with the squares in that order.

    A hidden one counts for little: the table beside a misplaced grid also looks like an arm.
    """
    hidden = seen.hidden[order]
    return (1 - hidden) * seen.content[order, expected] + hidden / 3


def describe_misplaced(squares: tuple[chess.Square, ...], corners_given: bool = False) -> str:
    names = ", ".join(sorted(map(chess.square_name, squares[:_MOST_NAMED])))
    more = f" and {len(squares) - _MOST_NAMED} more" if len(squares) > _MOST_NAMED else ""
    corners = ", or check that the corners are in the order a1, h1, h8, a8" if corners_given else ""
    return (
        f"The pieces are not in the start position (see {names}{more}). "
        f"Set them up, or give the position as a FEN{corners}."
    )


def _sampler(picture: np.ndarray, grid: Grid) -> Sampler:
    camera = camera_position(grid, (picture.shape[1], picture.shape[0]))
    return Sampler(grid, camera, facing(camera))


def _is_straightened(picture: np.ndarray, grid: Grid) -> bool:
    """Whether the picture was warped to a square board before we got it, losing the pose."""
    sides = np.linalg.norm(grid.corners - np.roll(grid.corners, 1, axis=0), axis=1)
    return bool(sides.min() > 0.94 * sides.max() and sides.min() > 0.75 * max(picture.shape[:2]))


def _best_viewpoint(picture: np.ndarray, sampler: Sampler, board: chess.BaseBoard) -> Sampler:
    """The camera place, of a few, from which the known pieces are best recognised."""
    kinds = {square: piece.piece_type - 1 for square, piece in board.piece_map().items()}
    expected = contents_of(board)

    def fit(option: Sampler) -> float:
        seen = read_squares(normalised(option.view(picture)), None, option.side, 0)
        content, kind = (
            seen.content[_SQUARES, expected],
            seen.kind[list(kinds), list(kinds.values())],
        )
        return float(np.log(content + 0.01).sum() + np.log(kind + 0.02).sum())

    bearings = np.arange(8) * np.pi / 4 + 0.01
    cameras = [(4, 4, 14), *((4 + 6 * np.cos(b), 4 + 6 * np.sin(b), 12.5) for b in bearings)]
    options = [Sampler(sampler.grid, np.array(c, float), facing(np.array(c))) for c in cameras]
    return max(options, key=fit)


def _look(picture: np.ndarray, grid: Grid) -> Evidence:
    sampler = _sampler(picture, grid)
    return read_squares(normalised(sampler.view(picture)), None, sampler.side, 0)


@functools.lru_cache(1)
def outside(size: tuple[int, int], grid: Grid) -> np.ndarray:
    """For each square, whether its middle is beyond a picture of this width and height."""
    x, y = grid.project(CENTRES).T
    return (x < 0) | (y < 0) | (x >= size[0]) | (y >= size[1])


def _check_in_view(picture: np.ndarray, grid: Grid) -> None:
    if missing := int(outside((picture.shape[1], picture.shape[0]), grid).sum()):
        raise NotFound(
            "out of view",
            f"The board is partly out of view ({missing} of its squares). "
            "Move the camera back, or turn it, until all four corners show.",
        )
