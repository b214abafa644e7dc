"""From a picture to the placements of the board."""

import itertools
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from vision.finder.attempts import attempts
from vision.finder.diagrams import is_diagram
from vision.finder.edges import Edges, Sightings
from vision.finder.fit import fit_grid, shifted
from vision.finder.lattice import Lattice
from vision.finder.placement import judge_placements
from vision.finder.view import View, by_colour, inverted
from vision.grid import OUTLINE, Grid, transform

MAX_BOARDS = 3
MAX_GRIDS = 4
MAX_LATTICES = 3
MAX_SHIFT = 3  # squares, from the middle of a lattice to the middle of the board
MIN_SUPPORT, SURE_SUPPORT = 35.0, 60.0
CLOSE_MERIT = 15.0
OTHER_SUPPORT = 45.0  # of a board that is not the first to be found
OTHER_NODES = 12  # of a lattice that is a sign of another board
MIN_SIGHTINGS = 30
MIN_SQUARE = 5  # pixels of the view, across a middle square's narrower way
MIN_CRISPNESS = 33.0
SAME_LINE = 0.3  # squares
MAX_MOVE = 0.65  # squares, of a corner that is being refined


class Candidate(NamedTuple):
    grid: Grid
    support: float
    merit: float


def find_grids(picture: np.ndarray) -> list[Grid]:
    """The clearest board's plausible placements, best first, each in any of its four turns."""
    return next(find_boards(picture), [])


def find_boards(picture: np.ndarray, *, quick: bool = False) -> Iterator[list[Grid]]:
    """The placements of each board in view, the clearest board first.

    If `quick`, only the first attempt is made, which finds all but crowded or ruled boards.
    """
    view = View.of(picture)
    tries = itertools.islice(attempts(view), 1 if quick else None)
    first, *others = itertools.tee(tries, MAX_BOARDS)
    found, taken, all_diagrams = _candidates(view, first), [], True
    while found:
        grids = [view.grid_in_picture(each.grid) for each in found]
        yield grids
        taken.append(found[0].grid)
        # Beside a diagram there is likely a real board, which is worth every attempt.
        all_diagrams = all_diagrams and is_diagram(picture, grids[0])
        found = _another(view, others.pop(), taken, keen=all_diagrams) if others else []


def refine(picture: np.ndarray, grid: Grid) -> Grid:
    """Snap a grid that is roughly right to the board's lines; `grid` itself if that is unsure."""
    return next((each for each in mend(picture, grid) if is_near(each, grid)), grid)


def mend(picture: np.ndarray, grid: Grid) -> list[Grid]:
    """The placements that may be meant by this one, likeliest first, and turned as it is."""
    if grid.is_mirrored:
        return [each.mirrored() for each in _mended(picture, grid.mirrored())]
    return _mended(picture, grid)


def is_near(grid: Grid, other: Grid, squares: float = MAX_MOVE) -> bool:
    return _distance(other, grid) < squares


def _mended(picture: np.ndarray, grid: Grid) -> list[Grid]:
    if found := _meant(View.of(picture), grid):
        return found
    coloured = by_colour(picture, grid)
    return [] if coloured is None else _meant(View.of(coloured), grid)


def _meant(view: View, grid: Grid) -> list[Grid]:
    given = view.grid_in_view(grid)
    snapped = _judged(view, _snap(view, given, (0.35, 0.3, 0.2, 0.15)))
    options = [snapped]
    # Half of a grid with one corner astray still snaps to the lines, so the board is sought too.
    for found in _candidates(view, (_lattices_on(given, each) for each in attempts(view))):
        turns = (found.grid.turned(quarters) for quarters in range(4))
        options.append(found._replace(grid=min(turns, key=partial(_spread, given))))
    best = [each.grid for each in _best(options)]
    # Which ranks of the lattice are the board's, the user may know better. Not where its lines are.
    near = [each.grid for each in _best([c for c in options if is_near(c.grid, given)])]
    near = [each for each in near if not best or _shares_lines(each, best[0])][:1]
    others = [each for each in best if not (near and is_near(each, given))]
    grids = near + others if len(others) < len(best) else others + near
    return [view.grid_in_picture(each) for each in grids]


def _another(
    view: View, tries: Iterator[list[Lattice]], taken: list[Grid], *, keen: bool
) -> list[Candidate]:
    rest: Iterable[list[Lattice]] = (_lattices_off(taken, lattices) for lattices in tries)
    if not keen:
        rest = [[each for each in next(iter(rest)) if len(each.nodes) >= OTHER_NODES]]
    found = _best(_candidates(view, rest), OTHER_SUPPORT)
    return [each for each in found if not any(map(each.grid.overlaps, taken))]


def _candidates(view: View, tries: Iterable[list[Lattice]]) -> list[Candidate]:
    found: list[Candidate] = []
    tried: list[Lattice] = []
    for every in tries:
        # Each attempt finds again what shows of a board behind a hand.
        lattices = [each for each in every if found or not any(map(each.repeats, tried))]
        tried += lattices[:MAX_LATTICES]
        rough, snapped = _rough_and_snapped(view, lattices)
        if rough and rough[0].support > SURE_SUPPORT and not _best(snapped):
            # A chequer that is no board, such as one out of focus, must not hide a fainter board.
            _, snapped = _rough_and_snapped(view, _lattices_off([rough[0].grid], lattices))
        found = _best(found + snapped)
        if found and found[0].support > SURE_SUPPORT and _is_in_view(view, found[0].grid):
            break
    return found


def _rough_and_snapped(
    view: View, lattices: list[Lattice]
) -> tuple[list[Candidate], list[Candidate]]:
    rough = _best(_rough_candidates(view, lattices), MIN_SUPPORT * 0.7)
    snapped: list[Candidate] = []
    for each in rough:
        if each.support < MIN_SUPPORT and snapped and not _best(snapped, MIN_SUPPORT * 0.7):
            continue  # A better placement than this has come to nothing.
        snapped.append(_judged(view, _snap(view, each.grid, (0.25, 0.2, 0.15))))
    return rough, snapped


def _lattices_on(grid: Grid, lattices: list[Lattice]) -> list[Lattice]:
    return [each for each in lattices if grid.covers(each.points).mean() > 0.3]


def _lattices_off(grids: list[Grid], lattices: list[Lattice]) -> list[Lattice]:
    return [each for each in lattices if all(g.covers(each.points).mean() < 0.3 for g in grids)]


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
    corners = transform(inverted(grid.matrix), np.roll(other.corners, turn, 0))
    return float(np.abs(corners - grid.bent(OUTLINE)).max())


def _spread(grid: Grid, other: Grid) -> float:
    """How far apart two grids' corners lie in all, in pixels."""
    return float(np.linalg.norm(grid.corners - other.corners, axis=1).sum())


def _shares_lines(grid: Grid, other: Grid) -> bool:
    shifts = transform(inverted(grid.matrix), other.corners) - grid.bent(OUTLINE)
    return bool(np.abs(shifts - shifts.mean(0).round()).max() < SAME_LINE)


def _is_same(grid: Grid, other: Grid) -> bool:
    return min(_distance(grid, other, turn) for turn in range(4)) < 0.5
