"""The ways of looking for lattices, the one that usually works first."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from vision.finder.lattice import Lattice, grow_lattices
from vision.finder.notes import notes_on
from vision.finder.saddles import find_saddles
from vision.finder.view import View, grain, halvings, rescaling

BLUR = 1.3
MIN_EDGES, MIN_EDGES_PER_NODE = 9, 0.55


def attempts(view: View) -> Iterator[list[Lattice]]:
    """Each attempt's lattices, largest first, in the view's pixels."""
    if view.is_blank:
        return
    made = notes_on(view.levels[0])
    for number, (prepare, squeeze) in enumerate(_ATTEMPTS):
        if number not in made:
            made[number] = _attempt(view, prepare, squeeze)
        yield made[number]


def _attempt(
    view: View, prepare: Callable[[np.ndarray], np.ndarray], squeeze: tuple[int, int]
) -> list[Lattice]:
    size = np.maximum(view.size // squeeze, 1)
    image = prepare(cv2.resize(view.levels[0], size.tolist(), interpolation=cv2.INTER_AREA))
    levels = [cv2.GaussianBlur(level, (0, 0), BLUR) for level in halvings(image)]
    grown = grow_lattices(levels[0], *find_saddles(levels, grain(image)))
    lattices = sorted(filter(_is_no_chance, grown), key=Lattice.count_edges, reverse=True)
    return [lattice.mapped(rescaling(view.size / size)) for lattice in lattices]


def _is_no_chance(lattice: Lattice) -> bool:
    """Any clutter has a few saddles in step, and to try a board on them is slow."""
    return lattice.count_edges() >= max(MIN_EDGES, MIN_EDGES_PER_NODE * len(lattice.nodes))


def _highlights(image: np.ndarray) -> np.ndarray:
    """Stress the light squares, so that dark lines merge with the dark squares."""
    power = cv2.exp(2 * (image - image.max()))
    return power / (2 * cv2.blur(power, (61, 61)))


def _without_dark_lines(image: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(image, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))


def _without_light_lines(image: np.ndarray) -> np.ndarray:
    return -_without_dark_lines(-image)


# Squeezing the picture makes squares that are seen from low down more nearly square again.
_ATTEMPTS: list[tuple[Callable[[np.ndarray], np.ndarray], tuple[int, int]]] = [
    (np.asarray, (1, 1)),
    (_highlights, (2, 1)),
    (_without_dark_lines, (2, 1)),
    (_highlights, (1, 2)),
    (_without_light_lines, (2, 1)),
]
