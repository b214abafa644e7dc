"""Draws what was seen in a picture."""

import cv2
import numpy as np

from tracker.evidence import BLACK, WHITE, Evidence
from vision.grid import Grid

_GRID, _CHANGED, _HIDDEN, _UNSURE = (0, 220, 0), (0, 140, 255), (255, 0, 255), (0, 0, 255)
_SQUARE = np.array([[0.08, 0.08], [0.92, 0.08], [0.92, 0.92], [0.08, 0.92]])
_NARROWEST = 800


def draw_overlay(
    picture: np.ndarray, grid: Grid | None, evidence: Evidence | None, caption: str = ""
) -> np.ndarray:
    """The grid, a disc for each piece, changed squares outlined and hidden ones crossed."""
    zoom = max(1, _NARROWEST / picture.shape[1])
    canvas = cv2.resize(picture, None, fx=zoom, fy=zoom)
    if grid is not None:
        zoomed = Grid(np.diag([zoom, zoom, 1]) @ grid.matrix, grid.bend)
        _draw_grid(canvas, zoomed)
        for square in range(64) if evidence else ():
            assert evidence is not None
            _draw_square(canvas, zoomed, evidence, square)
    _write(canvas, caption, (10, 28))
    return canvas


def _pixels(grid: Grid, points: np.ndarray) -> np.ndarray:
    return grid.project(points).clip(-1e5, 1e5).round().astype(np.int32)


def _draw_grid(canvas: np.ndarray, grid: Grid) -> None:
    lattice = _pixels(grid, np.mgrid[0:9, 0:9].transpose(1, 2, 0).astype(float))
    lines = [*lattice, *lattice.transpose(1, 0, 2).copy()]
    cv2.polylines(canvas, lines, False, _GRID, 1, cv2.LINE_AA)
    for name, point in (("a1", (0.2, 0.2)), ("h8", (7.8, 7.8))):
        x, y = _pixels(grid, np.array(point)).tolist()
        _write(canvas, name, (x - 12, y + 6))


def _draw_square(canvas: np.ndarray, grid: Grid, evidence: Evidence, square: int) -> None:
    outline = _pixels(grid, _SQUARE + np.array([square % 8, square // 8]))
    if evidence.hidden[square] > 0.5:
        cv2.polylines(canvas, [outline[::2].copy(), outline[1::2].copy()], False, _HIDDEN, 2)
        return
    if evidence.since and evidence.change[square] > 3:
        cv2.polylines(canvas, [outline], True, _CHANGED, 2, cv2.LINE_AA)
    middle, radius = outline.mean(axis=0).astype(int).tolist(), canvas.shape[1] // 130
    content = evidence.content[square].argmax()
    if content in (WHITE, BLACK):
        shade = 255 * int(content == WHITE)
        cv2.circle(canvas, middle, radius + 2, (255 - shade,) * 3, -1, cv2.LINE_AA)
        cv2.circle(canvas, middle, radius, (shade,) * 3, -1, cv2.LINE_AA)
    if evidence.content[square].max() < 0.8:
        cv2.circle(canvas, middle, radius + 4, _UNSURE, 2, cv2.LINE_AA)


def _write(canvas: np.ndarray, text: str, corner: tuple[int, int]) -> None:
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.6, 1)
    if text:
        x, y = corner
        cv2.rectangle(canvas, (x - 3, y - height - 3), (x + width + 3, y + 6), (0, 0, 0), -1)
        cv2.putText(canvas, text, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255,) * 3, 1, cv2.LINE_AA)
