"""From a picture to the placements of the board."""

import numpy as np

from vision.finder.attempts import attempts
from vision.finder.edges import Edges, Sightings
from vision.finder.fit import fit_grid
from vision.finder.lattice import Lattice
from vision.finder.placement import score_placements
from vision.finder.view import View
from vision.grid import OUTLINE, Grid, bend_terms, transform

MAX_GRIDS = 4
MAX_LATTICES = 3
MIN_SCORE = 40.0
SURE_SCORE = 65.0
CLOSE_SCORE = 12.0
MAX_SHIFT = 3
MIN_SIGHTINGS = 30


def find_grids(picture: np.ndarray) -> list[Grid]:
    """The plausible placements of the playing area, best first, each in any of its four turns."""
    view = View.of(picture)
    return [view.grid_in_picture(grid) for _, grid in _ranked(view)]


def refine(picture: np.ndarray, grid: Grid) -> Grid:
    """Snap a grid that is roughly right to the board's lines; `grid` itself if that is unsure."""
    view = View.of(picture)
    given = view.grid_in_view(grid)
    snapped = _snap(view, given, (0.3, 0.3, 0.2, 0.12))
    if _distance(given, snapped) > 0.75 or _score(view, snapped) < max(
        MIN_SCORE, _score(view, given) - 1
    ):
        return grid
    return view.grid_in_picture(snapped)


def _ranked(view: View) -> list[tuple[float, Grid]]:
    rough: list[tuple[float, Grid]] = []
    for lattices in attempts(view):
        for lattice in lattices[:MAX_LATTICES]:
            if rough and max(s for s, _ in rough) > SURE_SCORE and len(lattice.nodes) < 12:
                break
            rough += _placements(view, lattice)
        if any(score > SURE_SCORE for score, _ in rough):
            break
    snapped = [_snap(view, grid, (0.25, 0.2, 0.12)) for _, grid in _best(rough, MIN_SCORE / 2)]
    return _best([(_score(view, grid), grid) for grid in snapped], MIN_SCORE)


def _best(scored: list[tuple[float, Grid]], least: float) -> list[tuple[float, Grid]]:
    """The few distinct grids that score nearly as well as the best."""
    kept: list[tuple[float, Grid]] = []
    for score, grid in sorted(scored, key=lambda pair: -pair[0]):
        if score < least or len(kept) == MAX_GRIDS:
            break
        if _is_in_front(grid) and not any(_is_same(grid, other) for _, other in kept):
            kept.append((score, grid))
            least = max(least, score - CLOSE_SCORE)
    return kept


def _placements(view: View, lattice: Lattice) -> list[tuple[float, Grid]]:
    origin = ((lattice.nodes.min(0) + lattice.nodes.max(0)) / 2).round() - 4
    places = np.repeat(lattice.nodes - origin, 2, 0)
    axes = np.arange(len(places)) % 2
    corners = Sightings(
        places, np.repeat(lattice.points, 2, 0), axes, np.full(len(axes), 0.5), 0 * axes
    )
    grid = fit_grid(_shifted(Grid(lattice.matrix), origin), corners, view.size, 0.3)
    grid = _snap(view, grid, (0.25,))
    edges = Edges(view, grid, MAX_SHIFT + 1)
    if edges.is_striped():
        return []
    scores = score_placements(edges)
    best = np.argsort(-scores, axis=None)[:MAX_GRIDS]
    return [
        (scores[y, x], _shifted(grid, np.array([x, y]) - MAX_SHIFT))
        for y, x in zip(*np.unravel_index(best, scores.shape), strict=True)
    ]


def _snap(view: View, grid: Grid, reaches: tuple[float, ...]) -> Grid:
    for reach in reaches:
        seen = Edges(view, grid, 0).sightings(reach)
        if len(seen.axes) < MIN_SIGHTINGS:
            break
        grid = fit_grid(grid, seen, view.size, reach)
    return grid


def _score(view: View, grid: Grid) -> float:
    edges = Edges(view, grid, 1)
    return 0.0 if edges.is_striped() else float(score_placements(edges)[0, 0])


def _shifted(grid: Grid, origin: np.ndarray) -> Grid:
    """The same lattice, with the board's first corner moved to `origin`."""
    nodes = np.mgrid[0:9:2, 0:9:2].reshape(2, -1).T.astype(float)
    bend = np.linalg.pinv(bend_terms(nodes)) @ bend_terms(nodes + origin) @ grid.bend
    return Grid(grid.matrix @ np.array([[1, 0, origin[0]], [0, 1, origin[1]], [0, 0, 1]]), bend)


def _is_in_front(grid: Grid) -> bool:
    depths = OUTLINE @ grid.matrix[2, :2] + grid.matrix[2, 2]
    return bool(depths.min() * depths.max() > 0)


def _distance(grid: Grid, other: Grid, turn: int = 0) -> float:
    """How far apart two grids' corners lie at most, in squares."""
    inverse = np.linalg.pinv(grid.matrix)
    gaps = transform(inverse, np.roll(other.corners, turn, 0)) - grid.bent(OUTLINE)
    return float(np.linalg.norm(gaps, axis=1).max())


def _is_same(grid: Grid, other: Grid) -> bool:
    return min(_distance(grid, other, turn) for turn in range(4)) < 0.5
