"""Fitting a grid to sightings of its lines, with only as much bend as they call for."""

from functools import cache

import numpy as np

from vision.finder.edges import Sightings
from vision.finder.view import inverted
from vision.grid import BEND_TERMS, Grid, bend_terms, transform

NOISE_SQUARES, NOISE_PIXELS = 0.016, 0.45
LENS = 0.08  # The usual radial distortion, as a share of the distance to the picture's corner
CURLS = (0.015, 0.06)  # Sizes of the bend's terms to try, in squares
SHRINKAGE = 0.05  # Lines between the squares, and blur, make those of one colour look smaller.
BEND_COST = 5.0  # The log odds by which a bent grid must beat a flat one
_TO_UNIT = np.array([[0.25, 0, -1], [0, 0.25, -1], [0, 0, 1]])
_NODES = np.mgrid[0:9, 0:9].reshape(2, -1).T.astype(float)
_NODE_SOLVER = np.linalg.pinv(bend_terms(_NODES))


def fit_grid(grid: Grid, seen: Sightings, size: np.ndarray, slack: float) -> Grid:
    """Improve `grid`, which is right to about `slack` squares, in a picture of that size."""
    each = np.arange(len(seen.axes)), seen.axes
    places = transform(inverted(grid.matrix), seen.points)
    targets = (places - seen.places)[each]
    rows = np.concatenate([_homography_fields(seen.places), _bend_fields(seen.places)], 2)[each]
    rows = np.column_stack([rows, seen.signs])
    noise = np.hypot(NOISE_SQUARES, NOISE_PIXELS / _pixels_across(grid, seen))
    errors = (places - grid.bent(seen.places))[each]
    priors = _priors(grid, size)
    for spread in (slack, slack / 2, slack / 4):
        weights = seen.weights / noise**2 / (1 + (errors / np.maximum(spread, 2 * noise)) ** 2) ** 2
        solution = _likeliest(rows, targets, weights, priors)
        errors = targets - rows @ solution
    change = np.eye(3) + np.append(solution[:8], 0).reshape(3, 3) / 4
    matrix = grid.matrix @ np.linalg.inv(_TO_UNIT) @ change @ _TO_UNIT
    return Grid(matrix, solution[8:-1].reshape(2, BEND_TERMS).T)


def shifted(grid: Grid, origin: np.ndarray) -> Grid:
    """The same lattice, with the board's first corner moved to `origin`."""
    bend = _bend_of(bend_terms(_NODES + origin) @ grid.bend)
    return Grid(grid.matrix @ np.array([[1, 0, origin[0]], [0, 1, origin[1]], [0, 0, 1]]), bend)


def _bend_of(moves: np.ndarray) -> np.ndarray:
    """The bend that comes nearest to moving each of the board's nodes so."""
    return _NODE_SOLVER @ moves


def _likeliest(
    rows: np.ndarray, targets: np.ndarray, weights: np.ndarray, priors: list[np.ndarray]
) -> np.ndarray:
    """Bayesian least squares under whichever prior explains the targets best."""
    normal, moment = rows.T * weights @ rows, rows.T * weights @ targets
    fits = []
    for index, prior in enumerate(priors):
        system = prior.T @ normal @ prior + np.eye(prior.shape[1])
        solution = prior @ np.linalg.solve(system, prior.T @ moment)
        evidence = (moment @ solution - np.linalg.slogdet(system)[1]) / 2
        fits.append((evidence - BEND_COST * bool(index), solution))
    return max(fits, key=lambda fit: fit[0])[1]


def _priors(grid: Grid, size: np.ndarray) -> list[np.ndarray]:
    """Square roots of the covariances for a flat board, a bending lens, and curled boards."""
    flat = np.eye(8 + 2 * BEND_TERMS, 8)
    bends = np.vstack([np.zeros((8, 2 * BEND_TERMS)), _true_bends()])
    lens = np.column_stack([flat, LENS * bends @ _lens_bend(grid, size)])
    priors = [flat, lens, *(np.hstack([lens, curl * bends]) for curl in CURLS)]
    return list(map(_with_shrinkage, priors))


def _with_shrinkage(prior: np.ndarray) -> np.ndarray:
    wider = np.zeros((prior.shape[0] + 1, prior.shape[1] + 1))
    wider[:-1, :-1], wider[-1, -1] = prior, SHRINKAGE
    return wider


def _lens_bend(grid: Grid, size: np.ndarray) -> np.ndarray:
    """The bend of one unit of radial distortion about the picture's centre."""
    pixels = transform(grid.matrix, _NODES)
    outward = pixels - size / 2
    radii = np.minimum((outward**2).sum(1, keepdims=True) / (size @ size / 4), 1.5)
    moved = transform(inverted(grid.matrix), pixels + 1e-3 * outward * radii)
    return _bend_of((moved - _NODES) / 1e-3).T.ravel()


@cache
def _true_bends() -> np.ndarray:
    """Removes from a bend whatever a homography could do instead."""
    flat = _homography_fields(_NODES).reshape(-1, 8)
    bends = _bend_fields(_NODES).reshape(-1, 2 * BEND_TERMS)
    return np.linalg.pinv(bends) @ (bends - flat @ np.linalg.pinv(flat) @ bends)


def _homography_fields(places: np.ndarray) -> np.ndarray:
    """[place, axis, term]: how a small change in each term of the matrix moves each place."""
    unit = places / 4 - 1
    fields = np.zeros((len(places), 2, 8))
    fields[:, 0, :3] = fields[:, 1, 3:6] = np.column_stack([unit, np.ones(len(places))])
    fields[:, :, 6:] = -unit[:, :, None] * unit[:, None]
    return fields


def _bend_fields(places: np.ndarray) -> np.ndarray:
    fields = np.zeros((len(places), 2, 2 * BEND_TERMS))
    fields[:, 0, :BEND_TERMS] = fields[:, 1, BEND_TERMS:] = bend_terms(places)
    return fields


def _pixels_across(grid: Grid, seen: Sightings) -> np.ndarray:
    """The pixels to a square, at right angles to each sighted line."""
    here = transform(grid.matrix, seen.places)
    across = transform(grid.matrix, seen.places + 0.1 * np.eye(2)[seen.axes]) - here
    along = transform(grid.matrix, seen.places + 0.1 * np.eye(2)[1 - seen.axes]) - here
    area = np.abs(across[:, 0] * along[:, 1] - across[:, 1] * along[:, 0])
    return 10 * area / (np.linalg.norm(along, axis=1) + 1e-9) + 1e-9
