"""Saddles, the points where four squares meet, and trios of them that span one square."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.finder.view import sample

BLUR = 1.3
RING_RADIUS = 3.6
PEAKS, KEPT, NEIGHBOURS = 900, 160, 14
_RING = np.exp(2j * np.pi * np.arange(16) / 16)


@dataclass(frozen=True, eq=False)
class Saddles:
    points: np.ndarray
    axes: np.ndarray  # Unit complex numbers at twice the angle of the light squares' bisector
    contrasts: np.ndarray

    @classmethod
    def joined(cls, parts: list["Saddles"]) -> "Saddles":
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))


@dataclass(frozen=True, eq=False)
class Seed:
    """Three corners of a square, in order."""

    points: np.ndarray
    strength: float


def find_saddles(levels: list[np.ndarray]) -> tuple[Saddles, list[Seed]]:
    """The saddles at every scale, and the seeds, best first."""
    parts, seeds = [], []
    for level, image in enumerate(levels):
        smooth = cv2.GaussianBlur(image, (0, 0), BLUR)
        found = _symmetric(smooth, _peaks(smooth))
        parts.append(Saddles(found.points * 2**level, found.axes, found.contrasts))
        seeds += [Seed(points * 2**level, strength) for points, strength in _trios(smooth, found)]
    return Saddles.joined(parts), sorted(seeds, key=lambda seed: -seed.strength)


def _peaks(smooth: np.ndarray) -> np.ndarray:
    """Where the brightness curves up one way and down the other, to a fraction of a pixel."""
    xx = cv2.Sobel(smooth, cv2.CV_32F, 2, 0)
    yy = cv2.Sobel(smooth, cv2.CV_32F, 0, 2)
    xy = cv2.Sobel(smooth, cv2.CV_32F, 1, 1)
    response = xy * xy - xx * yy
    peak = (response >= cv2.dilate(response, np.ones((5, 5), np.uint8))) & (response > 1e-5)
    y, x = np.nonzero(peak[2:-2, 2:-2])
    best = np.argsort(-response[y + 2, x + 2])[:PEAKS]
    y, x = y[best] + 2, x[best] + 2
    dx = vertex(response[y, x - 1], response[y, x], response[y, x + 1])
    dy = vertex(response[y - 1, x], response[y, x], response[y + 1, x])
    return np.stack([x + dx, y + dy], 1)


def vertex(before: np.ndarray, peak: np.ndarray, after: np.ndarray) -> np.ndarray:
    """How far the top of a parabola through three samples lies from the middle one."""
    return np.clip((after - before) / np.maximum(4 * peak - 2 * (before + after), 1e-9), -0.5, 0.5)


def _symmetric(smooth: np.ndarray, points: np.ndarray) -> Saddles:
    """Keep the points that look the same after a half turn, as a corner does from any view."""
    ring = sample(smooth, points[:, None] + RING_RADIUS * np.stack([_RING.real, _RING.imag], 1))
    wave = ring @ _RING**2 / 8
    lopsided = (ring[:, :8] - ring[:, 8:]).std(1) / 2 + np.abs(ring @ _RING) / 16
    merit = np.abs(wave) - 1.2 * lopsided
    best = np.argsort(-merit)[:KEPT]
    best = best[merit[best] > 0]
    return Saddles(points[best], wave[best] / np.abs(wave[best]), 2 * np.abs(wave[best]))


def _links(smooth: np.ndarray, saddles: Saddles) -> np.ndarray:
    """[a, b]: how clearly one edge runs from a to b with the lighter square on its right."""
    points = saddles.points
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    nearest = np.argsort(distances, 1)[:, 1 : NEIGHBOURS + 1]
    a, b = np.repeat(np.arange(len(points)), nearest.shape[1]), nearest.ravel()
    opposed = ((saddles.axes[a] * saddles.axes[b].conj()).real < -0.5) & (distances[a, b] > 4)
    a, b = a[opposed], b[opposed]
    along = points[b] - points[a]
    stops = points[a, None] + np.linspace(0.2, 0.8, 6)[:, None] * along[:, None]
    aside = (along[:, ::-1] * [-1, 1] * (0.05 + 1.5 / distances[a, b, None]))[:, None]
    steps = sample(smooth, stops + aside) - sample(smooth, stops - aside)
    steps = (steps[:, ::2] + steps[:, 1::2]) / 2
    expected = np.maximum(saddles.contrasts[a], saddles.contrasts[b])
    links = np.zeros_like(distances)
    for start, end, step in ((a, b, steps.min(1)), (b, a, -steps.max(1))):
        clear = step > 0.25 * expected
        links[start[clear], end[clear]] = np.minimum(step, expected)[clear]
    return links


def _trios(smooth: np.ndarray, saddles: Saddles) -> list[tuple[np.ndarray, float]]:
    if len(saddles.points) < 3:
        return []
    points, links = saddles.points, _links(smooth, saddles)
    linked = links > 0
    a, b = np.nonzero(linked)
    pair, c = np.nonzero(linked[b])
    a, b = a[pair], b[pair]
    u, v = points[a] - points[b], points[c] - points[b]
    lengths = np.linalg.norm(u, axis=1), np.linalg.norm(v, axis=1)
    area = np.abs(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0])
    shapely = area > np.maximum(0.25 * lengths[0] * lengths[1], np.maximum(*lengths) ** 2 / 8)
    closed = (linked[c] & linked.T[a]).any(1)
    degree = np.minimum(linked.sum(0), 2) + np.minimum(linked.sum(1), 2)
    strength = np.minimum(links[a, b], links[b, c]) ** 0.5 * (degree[a] + degree[b] + degree[c])
    strength *= (1 + 2 * closed) * shapely
    best = np.argsort(-strength)[:150]
    return [(points[[a[i], b[i], c[i]]], float(strength[i])) for i in best if shapely[i]]
