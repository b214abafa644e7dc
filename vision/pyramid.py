"""A picture at each halving of its size. Decoding a JPEG at half size takes half the time."""

from collections.abc import Callable

import cv2
import numpy as np


class Pyramid:
    """Each size is made when it is first asked for."""

    def __init__(
        self,
        picture: np.ndarray,
        halvings: int = 0,
        load: Callable[[], np.ndarray | None] = lambda: None,
    ) -> None:
        """`picture` has been halved that many times already, and `load` gives it at full size."""
        self.size = picture.shape[1] << halvings, picture.shape[0] << halvings
        """The full width and height, but for rounding."""
        self._given, self._load = picture, load
        self._levels = {halvings: picture}

    @classmethod
    def of(cls, picture: "np.ndarray | Pyramid") -> "Pyramid":
        return picture if isinstance(picture, Pyramid) else cls(picture)

    @property
    def full(self) -> np.ndarray:
        return self.level(0)

    def level(self, halvings: int) -> np.ndarray:
        if halvings not in self._levels:
            self._levels[halvings] = halved(self.level(halvings - 1)) if halvings else self._whole()
        return self._levels[halvings]

    def _whole(self) -> np.ndarray:
        picture = self._load()
        return cv2.resize(self._given, self.size) if picture is None else picture


def halved(picture: np.ndarray) -> np.ndarray:
    height, width = picture.shape[0] // 2, picture.shape[1] // 2
    even = picture[: 2 * height, : 2 * width]
    return cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
