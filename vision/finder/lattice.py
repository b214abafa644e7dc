"""Growing a lattice of saddles outwards from one square."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.finder.saddles import ACROSS_EDGES, Seed, squared_distances
from vision.finder.view import inverted, sample
from vision.grid import transform

TOLERANCE = 0.17  # squares
MAX_GROWN, MAX_STEPS = 12, 30
MIN_NODES, MANY_NODES = 5, 20
MORE_NODES = 1.3  # times as many, for a lattice to be worth trying again
RIVAL_STRENGTH = 0.6  # of a seed that is still worth growing after a lattice of many nodes
_RIDGE = np.diag([1e-9] * 6 + [0.1] * 2)


@dataclass(frozen=True, eq=False)
class Lattice:
    nodes: np.ndarray  # whole board coordinates, from any origin
    points: np.ndarray
    matrix: np.ndarray

    def count_edges(self) -> int:
        """The pairs of neighbouring nodes. A lattice that grew by chance has gaps."""
        return int((squared_distances(self.nodes, self.nodes) == 1).sum()) // 2

    def repeats(self, other: "Lattice") -> bool:
        """Whether it is hardly larger than the other, and mostly made of the same saddles."""
        if len(self.nodes) > MORE_NODES * len(other.nodes):
            return False
        places = transform(inverted(other.matrix), self.points)
        return bool((squared_distances(places, other.nodes).min(1) < 0.3**2).mean() > 0.6)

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
    places = _complex(transform(inverted(lattice.matrix), corners))
    nodes = places.round()
    covered = (np.abs(places - nodes) < 0.3).all(1) & (np.abs(np.diff(places)) < 1.2).all(1)
    covered[covered] = (nodes[covered][..., None] == _complex(lattice.nodes)).any(2).all(1)
    return covered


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
        if len(nodes) > len(lattice.nodes) and _is_spread(nodes):
            lattice, reach = _fitted(nodes, points), 1
        elif reach == 1 and len(nodes) > 3:
            reach = 2
        else:
            break
    return lattice


def _is_spread(nodes: np.ndarray) -> bool:
    """Whether they lie on more than one line."""
    offsets = nodes - nodes.sum(0) / len(nodes)
    return cv2.determinant(offsets.T @ offsets / (len(nodes) - 1)) > 0.01


def _matches(saddles: np.ndarray, lattice: Lattice, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """The saddle nearest to each node within `reach` of the lattice."""
    inverse = inverted(lattice.matrix)
    places = transform(inverse, saddles)
    low, high = lattice.nodes.min(0) - reach - 0.5, lattice.nodes.max(0) + reach + 0.5
    x, y = places.T
    index = np.flatnonzero((x > low[0]) & (x < high[0]) & (y > low[1]) & (y < high[1]))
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
    origin, centre = nodes.sum(0) / len(nodes), points.sum(0) / len(nodes)
    board, pixels = nodes - origin, points - centre
    scale = np.sqrt(np.square(pixels).sum(0) / len(nodes)).sum() / 2 + 1e-6
    pixels /= scale
    rows: np.ndarray = np.zeros((len(nodes), 2, 8))
    rows[:, 0, :2] = rows[:, 1, 3:5] = board
    rows[:, 0, 2] = rows[:, 1, 5] = 1
    rows[:, :, 6:] = -pixels[:, :, None] * board[:, None]
    rows = rows.reshape(-1, 8)
    matrix = np.append(np.linalg.solve(rows.T @ rows + _RIDGE, rows.T @ pixels.ravel()), 1)
    before = np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, 1]])
    after = np.array([[scale, 0, centre[0]], [0, scale, centre[1]], [0, 0, 1]])
    return Lattice(nodes, points, after @ matrix.reshape(3, 3) @ before)


def _complex(points: np.ndarray) -> np.ndarray:
    return points[..., 0] + 1j * points[..., 1]
