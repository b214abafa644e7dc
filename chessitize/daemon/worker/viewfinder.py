"""The camera's view for the page, with advice on how to better it."""

import cv2
import numpy as np

from chessitize.daemon.messages import Frame
from vision.grid import Grid
from vision.overlay import draw_overlay

WIDTH = 800
_DARK, _BLOWN = 45, 250
_MOST_GLARE = 0.15
_SMALLEST_SQUARE = 20
_FLATTEST = 0.3


def frame_of(picture: np.ndarray, corners: np.ndarray | None, grid: Grid | None) -> Frame:
    height, width = picture.shape[:2]
    shown = picture if grid is None else draw_overlay(picture, grid, None)
    scale = min(1, WIDTH / shown.shape[1])
    small = cv2.resize(shown, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()
    found = None if corners is None else corners.round(1).tolist()
    return Frame(jpeg, (width, height), found, advice_on(picture, corners))


def advice_on(picture: np.ndarray, corners: np.ndarray | None) -> tuple[str, ...]:
    grey = cv2.cvtColor(np.ascontiguousarray(picture[::4, ::4]), cv2.COLOR_BGR2GRAY)
    mask = np.full_like(grey, corners is None)
    if corners is not None:
        cv2.fillConvexPoly(mask, (corners / 4).astype(np.int32), 1)
    levels, advice = grey[mask > 0], []
    if levels.size and levels.mean() < _DARK:
        advice.append("The view is dark. Switch on a lamp.")
    if levels.size and (levels >= _BLOWN).mean() > _MOST_GLARE:
        advice.append("There is glare. Move the lamp or the camera to one side.")
    if corners is not None:
        across = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).max()
        if across < 8 * _SMALLEST_SQUARE:
            advice.append("The board is small in the picture. Bring the camera closer.")
        if cv2.contourArea(corners.astype(np.float32)) < _FLATTEST * across**2:
            advice.append("The camera is low, so pieces hide one another. Raise it.")
    return tuple(advice)
