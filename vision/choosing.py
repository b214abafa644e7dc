"""Chooses the board that the camera is aimed at, when a picture shows more than one."""

import numpy as np

from vision.finder import find_boards, is_diagram
from vision.finder.notes import notes_on
from vision.grid import CENTRES, Grid

_OFF_CENTRE = 0.3
"""As a share of the picture's diagonal. A board so far out counts as about a third of its size."""


def boards_in(picture: np.ndarray, *, quick: bool = False) -> list[list[Grid]]:
    """Each board's placements. Real boards come before diagrams; then large, central ones."""
    notes = notes_on(picture)
    if (key := ("boards", quick)) not in notes:
        notes[key] = _boards_in(picture, quick)
    return [list(grids) for grids in notes[key]]


def _boards_in(picture: np.ndarray, quick: bool) -> list[list[Grid]]:
    size = picture.shape[1], picture.shape[0]
    boards = list(find_boards(picture, quick=quick))
    if len(boards) < 2:
        return boards
    diagrams = [grids for grids in boards if is_diagram(picture, grids[0])]
    real = [grids for grids in boards if grids not in diagrams]
    for group in (real, diagrams):
        group.sort(key=lambda grids: -_prominence(size, grids[0]))
    # A corner of some chequered thing is no reason to pass over a diagram.
    return real + diagrams if any(is_rival(picture, grids) for grids in real) else diagrams + real


def is_rival(picture: np.ndarray, grids: list[Grid]) -> bool:
    """Whether a game could be read on this board: it is real, and wholly in view."""
    is_whole = not grids[0].outside((picture.shape[1], picture.shape[0])).any()
    return is_whole and not is_diagram(picture, grids[0])


def _prominence(size: tuple[int, int], grid: Grid) -> float:
    """About the area in view, with what is far from the picture's middle counting for less."""
    middles = grid.project(CENTRES)
    across, up = (grid.project(CENTRES + step) - middles for step in 0.1 * np.eye(2))
    areas = abs(across[:, 0] * up[:, 1] - across[:, 1] * up[:, 0])
    offsets = np.linalg.norm(middles - np.array(size) / 2, axis=1) / np.hypot(*size)
    return float((areas * np.exp(-((offsets / _OFF_CENTRE) ** 2)))[~grid.outside(size)].sum())
