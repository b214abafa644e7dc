"""Growing a lattice of saddles outwards from one square."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vision.finder.saddles import ACROSS_EDGES, Seed, squared_distances
from vision.finder.view import sample
from vision.grid import transform

TOLERANCE = 0.17  # squares
MAX_GROWN, MAX_STEPS = 12, 30
MIN_NODES, MANY_NODES = 5, 20
RIVAL_STRENGTH = 0.6  # of a seed that is still worth growing after a lattice of many nodes


@dataclass(frozen=True, eq=False)
class Lattice:
    nodes: np.ndarray  # whole board coordinates, from any origin
    points: np.ndarray
    matrix: np.ndarray

    def count_edges(self) -> int:
        """The pairs of neighbouring nodes. A lattice that grew by chance has gaps."""
        return int((squared_distances(self.nodes, self.nodes) == 1).sum()) // 2

    def mapped(self, matrix: np.ndarray) -> "Lattice":
        return Lattice(self.nodes, transform(matrix, self.points), matrix @ self.matrix)


def grow_lattices(smooth: np.ndarray, saddles: np.ndarray, seeds: list[Seed]) -> Iterator[Lattice]:
    """A lattice from each seed that is not part of an earlier one."""
    corners = np.array([seed.points for seed in seeds]).reshape(-1, 3, 2)
    strengths = np.array([seed.strength for seed in seeds])
    waiting = np.arange(len(seeds))
    for _ in range(MAX_GROWN):
        if not len(waiting):
            return
        lattice = _grow(smooth, saddles, seeds[waiting[0]])
        waiting = waiting[1:][~_covered(lattice, corners[waiting[1:]])]
        if len(lattice.nodes) >= MIN_NODES and not _is_floor(lattice):
            yield lattice
            if len(lattice.nodes) >= MANY_NODES:
                waiting = waiting[strengths[waiting] > RIVAL_STRENGTH]


def _is_floor(lattice: Lattice) -> bool:
    """It has more lines than a board's nine, counting those with several nodes."""
    return any((np.unique(axis, return_counts=True)[1] > 1).sum() > 9 for axis in lattice.nodes.T)


def _covered(lattice: Lattice, corners: np.ndarray) -> np.ndarray:
    """Which seeds are squares of this lattice."""
    if not len(corners):
        return np.zeros(0, bool)
    places = _complex(transform(np.linalg.pinv(lattice.matrix), corners))
    nodes = places.round()
    on_nodes = (np.abs(places - nodes) < 0.3) & np.isin(nodes, _complex(lattice.nodes))
    return on_nodes.all(1) & (np.abs(np.diff(places)) < 1.2).all(1)


def _grow(smooth: np.ndarray, saddles: np.ndarray, seed: Seed) -> Lattice:
    corners = seed.points
    u, v = corners[0] - corners[1], corners[2] - corners[1]
    # Seen from above, x turns anticlockwise to y.
    anticlockwise = u[0] * v[1] - u[1] * v[0] < 0
    nodes = np.array([[1.0, 0], [0, 0], [0, 1]])
    lattice = _fitted(nodes, corners if anticlockwise else corners[::-1])
    reach = 1
    for _ in range(MAX_STEPS):
        nodes, points = _matches(saddles, lattice, reach)
        if len(nodes) < 3:
            break
        good = _chequered(smooth, Lattice(nodes, points, lattice.matrix), seed.contrast)
        nodes, points = nodes[good], points[good]
        if len(nodes) > len(lattice.nodes) and np.linalg.det(np.cov(nodes.T)) > 0.01:
            lattice, reach = _fitted(nodes, points), 1
        elif reach == 1 and len(nodes) > 3:
            reach = 2
        else:
            break
    return lattice


def _matches(saddles: np.ndarray, lattice: Lattice, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """The saddle nearest to each node within `reach` of the lattice."""
    inverse = np.linalg.pinv(lattice.matrix)
    places = transform(inverse, saddles)
    low, high = lattice.nodes.min(0) - reach - 0.5, lattice.nodes.max(0) + reach + 0.5
    index = np.flatnonzero(((places > low) & (places < high)).all(1))
    places = places[index]
    # Lenses and curled boards leave the homography, so follow the nearby nodes' errors.
    gaps = squared_distances(places, lattice.nodes)
    weights = np.square(np.maximum(1 - gaps / 5, 0))
    errors = transform(inverse, lattice.points) - lattice.nodes
    places -= weights @ errors.astype(np.float32) / (weights.sum(1, keepdims=True) + 0.3)
    nodes = places.round()
    misses = np.linalg.norm(places - nodes, axis=1)
    good = (misses < TOLERANCE) & (gaps.min(1) < (reach + 0.6) ** 2)
    order = np.flatnonzero(good)[np.argsort(misses[good])]
    chosen = order[np.unique(_complex(nodes[order]), return_index=True)[1]]
    return nodes[chosen], saddles[index[chosen]]


def _chequered(smooth: np.ndarray, lattice: Lattice, contrast: float) -> np.ndarray:
    """Which nodes have light and dark squares around them in the right places."""
    nodes, matrix = lattice.nodes[:, None], lattice.matrix
    places = nodes + 0.25 * ACROSS_EDGES.reshape(-1, 2)
    around = transform(matrix, places) - transform(matrix, nodes)
    values = sample(smooth, lattice.points[:, None] + around)
    steps = (values[:, ::2] - values[:, 1::2]) * (-1.0) ** nodes.sum(2) / contrast
    return np.minimum(steps, 0.6).mean(1) > 0.3


def _fitted(nodes: np.ndarray, points: np.ndarray) -> Lattice:
    """The homography by least squares, leaning to no perspective while the nodes are few."""
    origin, centre, scale = nodes.mean(0), points.mean(0), points.std(0).mean() + 1e-6
    board, pixels = nodes - origin, (points - centre) / scale
    rows: np.ndarray = np.zeros((len(nodes), 2, 8))
    rows[:, 0, :3] = rows[:, 1, 3:6] = np.column_stack([board, np.ones(len(nodes))])
    rows[:, :, 6:] = -pixels[:, :, None] * board[:, None]
    rows = rows.reshape(-1, 8)
    ridge = np.diag([1e-9] * 6 + [0.1] * 2)
    matrix = np.append(np.linalg.solve(rows.T @ rows + ridge, rows.T @ pixels.ravel()), 1)
    before = np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, 1]])
    after = np.array([[scale, 0, centre[0]], [0, scale, centre[1]], [0, 0, 1]])
    return Lattice(nodes, points, after @ matrix.reshape(3, 3) @ before)


def _complex(points: np.ndarray) -> np.ndarray:
    return points[..., 0] + 1j * points[..., 1]
