"""The real reader and tracker on toy pictures, so that any game can be played, and quickly."""

import copy

import numpy as np

from chessitize.reading.reader import GameReader
from tests.chessitize import toy
from tracker.evidence import Evidence
from tracker.line import CONTENT_OF_CODE


class _Watcher:
    """Sees every square perfectly. A hand hides the middle four files."""

    grid = None

    def __init__(self):
        self._clear, self._since = None, 0

    def fork(self):
        return copy.copy(self)

    def see(self, picture, covered=None, *, skip_blocked=False):
        evidence, codes = self._read(picture and picture.full)
        if evidence and not evidence.hidden.any():
            self._clear, self._since = codes, 0
        self._since += 1
        return evidence

    def inspect(self, picture):
        return self._read(picture)[0]

    def _read(self, picture):
        position, mark = toy.see(picture)
        if position is None:
            return None, None
        codes = np.array([toy.SYMBOLS.index(symbol) for symbol in position])
        content = np.full((64, 3), 0.0002)
        content[np.arange(64), CONTENT_OF_CODE[codes]] = 0.9996
        change = np.where(codes != (codes if self._clear is None else self._clear), 10.0, -6.0)
        hidden = np.isin(np.arange(64) % 8, (2, 3, 4, 5)) * float(mark == "hand")
        return Evidence(content, change, hidden, np.full((64, 6), 1 / 6), self._since), codes


class SketchedReader(GameReader):
    corners = None

    def _begin(self, picture):
        self._watcher, self.corners = _Watcher(), toy.CORNERS
        evidence, self._watcher._clear = self._watcher._read(picture)
        self._watcher._since = 1
        return evidence

    def _grow_extent(self, size):
        """Toy pictures have no camera."""
