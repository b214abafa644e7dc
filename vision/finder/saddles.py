"""Saddles, the points where four squares meet, and trios of them that span one square."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.finder.view import sample

RING_RADIUS = 3.6
PEAKS, KEPT, NEIGHBOURS, SEEDS = 2000, 500, 16, 600  # at each scale
MIN_STRENGTH = 0.3
STARK = 10.0  # a seed's contrast times its diagonal in pixels, over the noise
# Two places astride each edge that leaves a node. The first is coloured like the square at +x, +y.
ACROSS_EDGES = (
    np.array([[[2, 1], [2, -1]], [[1, 2], [-1, 2]], [[-2, -1], [-2, 1]], [[-1, -2], [1, -2]]]) / 2
)
_RING = np.exp(2j * np.pi * np.arange(16) / 16)


@dataclass(frozen=True, eq=False)
class _Saddles:
    points: np.ndarray
    axes: np.ndarray  # Unit complex numbers at twice the angle of the light squares' bisector
    contrasts: np.ndarray


@dataclass(frozen=True, eq=False)
class Seed:
    """Three corners of a square, in order."""

    points: np.ndarray
    contrast: float  # by which the square is lighter than its neighbours
    strength: float


def find_saddles(levels: list[np.ndarray], noise: float) -> tuple[np.ndarray, list[Seed]]:
    """The saddles' pixels at every scale, and the seeds that are no mere noise, best first."""
    parts, seeds = [], list[Seed]()
    for level, smooth in enumerate(levels):
        found = _symmetric(smooth, _peaks(smooth))
        parts.append(found.points * 2**level)
        if len(found.points) < 3:
            continue
        trios = _trios(found.points, _links(smooth, found))
        contrasts, strengths = _chequering(smooth, trios)
        trios = trios * 2**level
        sizes = np.linalg.norm(trios[:, 0] - trios[:, 2], axis=1)
        best = np.argsort(-strengths)[:SEEDS]
        best = best[((strengths > MIN_STRENGTH) & (abs(contrasts) * sizes > STARK * noise))[best]]
        seeds += map(Seed, trios[best], contrasts[best].tolist(), strengths[best].tolist())
    return np.concatenate(parts), sorted(seeds, key=lambda seed: -seed.strength)


def _peaks(smooth: np.ndarray) -> np.ndarray:
    """Where the brightness curves up one way and down the other, to a fraction of a pixel."""
    response, across = cv2.Sobel(smooth, cv2.CV_32F, 1, 1), cv2.Sobel(smooth, cv2.CV_32F, 2, 0)
    response *= response
    across *= cv2.Sobel(smooth, cv2.CV_32F, 0, 2)
    response -= across
    peak = (response >= cv2.dilate(response, np.ones((5, 5), np.uint8), across)) & (response > 1e-5)
    peak[:2] = peak[-2:] = peak[:, :2] = peak[:, -2:] = False
    places = np.flatnonzero(peak)
    y, x = np.divmod(places[np.argsort(-response.ravel()[places])[:PEAKS]], peak.shape[1])
    dx = vertex(response[y, x - 1], response[y, x], response[y, x + 1])
    dy = vertex(response[y - 1, x], response[y, x], response[y + 1, x])
    return np.stack([x + dx, y + dy], 1)


def vertex(before: np.ndarray, peak: np.ndarray, after: np.ndarray) -> np.ndarray:
    """How far the top of a parabola through three samples lies from the middle one."""
    return np.clip((after - before) / np.maximum(4 * peak - 2 * (before + after), 1e-9), -0.5, 0.5)


def squared_distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    a, b = points.astype(np.float32), others.T.astype(np.float32, order="C")
    across, down = a[:, :1] - b[0], a[:, 1:] - b[1]
    across *= across
    down *= down
    across += down
    return across


def _symmetric(smooth: np.ndarray, points: np.ndarray) -> _Saddles:
    """Keep the points that look the same after a half turn, as a corner does from any view."""
    ring = sample(smooth, points[:, None] + RING_RADIUS * np.stack([_RING.real, _RING.imag], 1))
    wave = ring @ _RING**2 / 8
    lopsided = (ring[:, :8] - ring[:, 8:]).std(1) / 2 + np.abs(ring @ _RING) / 16
    ridge = np.abs(sample(smooth, points) - ring.mean(1))  # A thin line is symmetric too.
    merit = np.abs(wave) - lopsided - 0.4 * ridge
    best = np.argsort(-merit)[:KEPT]
    best = best[merit[best] > 0.004]
    return _Saddles(points[best], wave[best] / np.abs(wave[best]), 2 * np.abs(wave[best]))


def _links(smooth: np.ndarray, saddles: _Saddles) -> np.ndarray:
    """[a, b]: whether one edge runs from a to b with the lighter square on its right."""
    points = saddles.points
    distances = np.sqrt(squared_distances(points, points))
    count = min(NEIGHBOURS + 1, len(points))
    nearest = np.argpartition(distances, count - 1, 1)[:, :count]
    a, b = np.repeat(np.arange(len(points)), nearest.shape[1]), nearest.ravel()
    opposed = ((saddles.axes[a] * saddles.axes[b].conj()).real < -0.5) & (distances[a, b] > 4)
    a, b = a[opposed], b[opposed]
    along = points[b] - points[a]
    stops = points[a, None] + np.linspace(0.2, 0.8, 6)[:, None] * along[:, None]
    aside = (along[:, ::-1] * [-1, 1] * (0.07 + 1.5 / distances[a, b, None]))[:, None]
    steps = sample(smooth, stops + aside) - sample(smooth, stops - aside)
    steps = (steps[:, ::2] + steps[:, 1::2]) / 2
    expected = np.maximum(saddles.contrasts[a], saddles.contrasts[b])
    links = np.zeros(distances.shape, bool)
    for start, end, step in ((a, b, steps.min(1)), (b, a, -steps.max(1))):
        clear = step > 0.2 * expected
        links[start[clear], end[clear]] = True
    return links


def _trios(points: np.ndarray, links: np.ndarray) -> np.ndarray:
    """Each pair of links that could be two sides of a square."""
    a, b = np.divmod(np.flatnonzero(links), len(links))
    pair, c = np.divmod(np.flatnonzero(links[b]), len(links))
    trios = points[np.stack([a[pair], b[pair], c], 1)]
    u, v = trios[:, 0] - trios[:, 1], trios[:, 2] - trios[:, 1]
    lengths = np.linalg.norm([u, v], axis=2)
    area = np.abs(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0])
    return trios[area > np.maximum(0.25 * lengths.prod(0), lengths.max(0) ** 2 / 8)]


def _chequering(smooth: np.ndarray, trios: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each square's contrast, and how nearly it and its neighbours make an even chequer."""
    sides = trios[:, [0, 2]] - trios[:, [1]]
    nodes = np.array([[0, 0], [1, 1], [0, 1], [1, 0]])
    places = (nodes[:, None, None] + 0.35 * ACROSS_EDGES).reshape(-1, 2)
    values = sample(smooth, trios[:, [1]] + places @ sides).reshape(-1, 4, 4, 2)
    steps = ((values[..., 0] - values[..., 1]) * [[1], [1], [-1], [-1]]).reshape(-1, 16)
    contrasts = np.sort(steps, 1)[:, 7:9].sum(1) / 2  # The median, which numpy is slow to find
    misfits = steps / (contrasts[:, None] + np.copysign(0.01, contrasts[:, None])) - 1
    return contrasts, np.exp(-((misfits / 0.5) ** 2)).mean(1)
