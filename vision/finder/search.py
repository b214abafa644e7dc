"""From a picture to the placements of the board."""

from functools import partial
from typing import NamedTuple

import numpy as np

from vision.finder.attempts import attempts
from vision.finder.edges import Edges, Sightings
from vision.finder.fit import fit_grid, shifted
from vision.finder.lattice import Lattice
from vision.finder.placement import judge_placements
from vision.finder.view import View
from vision.grid import OUTLINE, Grid, transform

MAX_GRIDS = 4
MAX_LATTICES = 3
MAX_SHIFT = 3  # squares, from the middle of a lattice to the middle of the board
MIN_SUPPORT, SURE_SUPPORT = 35.0, 60.0
CLOSE_MERIT = 15.0
MIN_SIGHTINGS = 30
MIN_SQUARE = 5  # pixels of the view, across a middle square's narrower way
MIN_CRISPNESS = 33.0
MAX_MOVE = 0.65  # squares, of a corner that is being refined


class Candidate(NamedTuple):
    grid: Grid
    support: float
    merit: float


def find_grids(picture: np.ndarray) -> list[Grid]:
    """The plausible placements of the playing area, best first, each in any of its four turns."""
    view = View.of(picture)
    return [view.grid_in_picture(found.grid) for found in _candidates(view)]


def refine(picture: np.ndarray, grid: Grid) -> Grid:
    """Snap a grid that is roughly right to the board's lines; `grid` itself if that is unsure."""
    view = View.of(picture)
    given = view.grid_in_view(grid)
    options = [_judged(view, _snap(view, given, (0.35, 0.3, 0.2, 0.15)))]
    if _distance(given, options[0].grid) > 0.2 or options[0].support < SURE_SUPPORT:
        # From so far off, some lines may have snapped to pieces.
        for found in _candidates(view):
            turns = (found.grid.turned(quarters) for quarters in range(4))
            options.append(found._replace(grid=min(turns, key=partial(_distance, given))))
    near = _best([option for option in options if _distance(given, option.grid) < MAX_MOVE])
    return view.grid_in_picture(near[0].grid) if near else grid


def _candidates(view: View) -> list[Candidate]:
    found: list[Candidate] = []
    for lattices in attempts(view):
        rough = _best(_rough_candidates(view, lattices), MIN_SUPPORT * 0.7)
        snapped = [_judged(view, _snap(view, c.grid, (0.25, 0.2, 0.15))) for c in rough]
        found = _best(found + snapped)
        if found and found[0].support > SURE_SUPPORT and _is_in_view(view, found[0].grid):
            break
    return found


def _rough_candidates(view: View, lattices: list[Lattice]) -> list[Candidate]:
    found: list[Candidate] = []
    largest_board = 0
    for lattice in lattices[:MAX_LATTICES]:
        if 2 * len(lattice.nodes) < largest_board:
            break
        placements = _placements(view, lattice)
        if placements and placements[0].support > SURE_SUPPORT:
            largest_board = max(largest_board, len(lattice.nodes))
        found += placements
    return found


def _best(candidates: list[Candidate], least_support: float = MIN_SUPPORT) -> list[Candidate]:
    """The few distinct ones that are nearly as good as the best, if any has enough support."""
    supported = (c for c in candidates if c.support > least_support * 0.7 and _is_plausible(c.grid))
    kept: list[Candidate] = []
    for candidate in sorted(supported, key=lambda c: -c.merit):
        if kept and (len(kept) == MAX_GRIDS or candidate.merit < kept[0].merit - CLOSE_MERIT):
            break
        if not any(_is_same(candidate.grid, other.grid) for other in kept):
            kept.append(candidate)
    return kept if any(c.support >= least_support for c in kept) else []


def _placements(view: View, lattice: Lattice) -> list[Candidate]:
    origin = ((lattice.nodes.min(0) + lattice.nodes.max(0)) / 2).round() - 4
    corners = Sightings.of_corners(lattice.nodes - origin, lattice.points)
    grid = fit_grid(shifted(Grid(lattice.matrix), origin), corners, view.size, 0.3)
    grid = _snap(view, grid, (0.25,) if len(lattice.nodes) > 20 else (0.3, 0.25, 0.25))
    edges = Edges(view, grid, MAX_SHIFT + 1)
    if edges.is_striped():
        return []
    supports, merits = judge_placements(edges)
    best = np.unravel_index(np.argsort(-merits, axis=None)[:MAX_GRIDS], merits.shape)
    return [
        Candidate(shifted(grid, np.array([x, y]) - MAX_SHIFT), supports[y, x], merits[y, x])
        for y, x in zip(*best, strict=True)
    ]


def _snap(view: View, grid: Grid, reaches: tuple[float, ...]) -> Grid:
    for reach in reaches:
        seen = Edges(view, grid, 0).sightings(reach)
        if len(seen.axes) < MIN_SIGHTINGS:
            break
        grid = fit_grid(grid, seen, view.size, reach)
    return grid


def _judged(view: View, grid: Grid) -> Candidate:
    edges = Edges(view, grid, 1)
    support, merit = judge_placements(edges)
    is_board = not edges.is_striped() and Edges(view, grid, 0).crispness() > MIN_CRISPNESS
    return Candidate(grid, support.item() * is_board, merit.item())


def _is_plausible(grid: Grid) -> bool:
    """The board is wholly before the camera, seen from above, and not too thin to judge."""
    depths = OUTLINE @ grid.matrix[2, :2] + grid.matrix[2, 2]
    if not (depths * np.linalg.det(grid.matrix) < 0).all():
        return False
    sides = np.diff(grid.project(np.array([[4, 5], [4, 4], [5, 4.0]])), axis=0)
    return bool(abs(np.linalg.det(sides)) > MIN_SQUARE * np.linalg.norm(sides, axis=1).max())


def _is_in_view(view: View, grid: Grid) -> bool:
    middles = grid.project(0.5 + OUTLINE * 7 / 8)
    return bool(((middles >= 0) & (middles < view.size)).all())


def _distance(grid: Grid, other: Grid, turn: int = 0) -> float:
    """How far apart two grids' corners lie at most, in ranks or files."""
    corners = transform(np.linalg.pinv(grid.matrix), np.roll(other.corners, turn, 0))
    return float(np.abs(corners - grid.bent(OUTLINE)).max())


def _is_same(grid: Grid, other: Grid) -> bool:
    return min(_distance(grid, other, turn) for turn in range(4)) < 0.5
