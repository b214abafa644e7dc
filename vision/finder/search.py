"""From a picture to the placements of the board."""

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
MIN_SUPPORT, SURE_SUPPORT = 38.0, 60.0
CLOSE_MERIT = 15.0
MIN_SIGHTINGS = 30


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
    given = _judged(view, view.grid_in_view(grid))
    snapped = _judged(view, _snap(view, given.grid, (0.35, 0.35, 0.25, 0.15)))
    if snapped.support < max(MIN_SUPPORT, given.support - 2):
        return grid
    return view.grid_in_picture(snapped.grid) if _distance(given.grid, snapped.grid) < 0.8 else grid


def _candidates(view: View) -> list[Candidate]:
    rough = _best(_rough_candidates(view), MIN_SUPPORT * 0.7)
    snapped = (_snap(view, found.grid, (0.25, 0.2, 0.15)) for found in rough)
    return _best([_judged(view, grid) for grid in snapped], MIN_SUPPORT)


def _rough_candidates(view: View) -> list[Candidate]:
    found: list[Candidate] = []
    for lattices in attempts(view):
        sure = 0
        for lattice in lattices[:MAX_LATTICES]:
            if 2 * len(lattice.nodes) < sure:
                break
            placements = _placements(view, lattice)
            if any(placement.support > SURE_SUPPORT for placement in placements):
                sure = max(sure, len(lattice.nodes))
            found += placements
        if sure:
            break
    return found


def _best(candidates: list[Candidate], least_support: float) -> list[Candidate]:
    """The few distinct ones that are nearly as good as the best."""
    supported = (c for c in candidates if c.support >= least_support and _is_in_front(c.grid))
    kept: list[Candidate] = []
    for candidate in sorted(supported, key=lambda c: -c.merit):
        if kept and (len(kept) == MAX_GRIDS or candidate.merit < kept[0].merit - CLOSE_MERIT):
            break
        if not any(_is_same(candidate.grid, other.grid) for other in kept):
            kept.append(candidate)
    return kept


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
    return Candidate(grid, 0.0 if edges.is_striped() else support.item(), merit.item())


def _is_in_front(grid: Grid) -> bool:
    """The board is wholly before the camera, and seen from above."""
    depths = OUTLINE @ grid.matrix[2, :2] + grid.matrix[2, 2]
    return bool((depths * np.linalg.det(grid.matrix) < 0).all())


def _distance(grid: Grid, other: Grid, turn: int = 0) -> float:
    """How far apart two grids' corners lie at most, in squares."""
    corners = transform(np.linalg.pinv(grid.matrix), np.roll(other.corners, turn, 0))
    return float(np.linalg.norm(corners - grid.bent(OUTLINE), axis=1).max())


def _is_same(grid: Grid, other: Grid) -> bool:
    return min(_distance(grid, other, turn) for turn in range(4)) < 0.5
