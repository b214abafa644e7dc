"""Reads the board of a guided game against the last picture in which it stood as it should."""

from dataclasses import dataclass

import chess
import numpy as np

from chessitize.errors import BoardError
from chessitize.reading.reader import Glance, find_position, glance_with
from tracker.evidence import Evidence
from tracker.fit import Sight
from tracker.known import Comparison
from vision.grid import Grid
from vision.watcher import Watcher, is_clear

_MOST_PLIES = 2
"""A board that has yet to be found may be a reply and a move away from its position."""


@dataclass(frozen=True)
class Seen:
    watcher: Watcher
    sight: Sight
    comparison: Comparison

    @property
    def evidence(self) -> Evidence:
        return self.sight.evidence

    @property
    def is_clear(self) -> bool:
        return is_clear(self.evidence)


def _is_turned(grid: Grid, before: Grid) -> bool:
    """Its first corner now points more nearly as another did."""
    now, then = (each.corners - each.corners.mean(axis=0) for each in (grid, before))
    return bool(np.linalg.norm(then - now[0], axis=1).argmin())


class GuidedReader:
    def __init__(self, corners: list[list[float]] | None) -> None:
        self.trouble: BoardError | None = None
        """Why the latest picture showed no board."""
        self.misplaced: tuple[chess.Square, ...] = ()
        """Squares that seemed not to be set up when the board was found."""
        self._given = None if corners is None else Grid.from_corners(corners)
        self._trusted: tuple[Seen, chess.Board] | None = None
        self._latest: Watcher | None = None
        self._lost: Watcher | None = None
        """The trusted one, with what it has learnt of seeking the board since that went missing."""

    @property
    def grid(self) -> Grid | None:
        return self._latest.grid if self._latest else None

    @property
    def corners(self) -> np.ndarray | None:
        return self._latest.grid.corners if self._latest else None

    def glance(self, picture: np.ndarray, search: bool = True) -> Glance:
        return glance_with(self._trusted and self._trusted[0].watcher, picture, search=search)

    def find(self, picture: np.ndarray, board: chess.Board) -> None:
        """Begin afresh from this picture, if it shows much that position."""
        if seen := self._locate(picture, board, 0):
            self._trusted = seen, board.copy(stack=False)

    def see(self, picture: np.ndarray, board: chess.Board) -> Seen | None:
        """None if it does not show the board. Nothing is learnt from it until it is trusted."""
        if self._trusted is None:
            return self._locate(picture, board, _MOST_PLIES)
        trusted, before = self._trusted
        watcher = (self._lost or trusted.watcher).fork()
        evidence = watcher.see(picture, skip_blocked=True)
        self._lost = None if evidence else watcher
        if evidence is None:
            advice = "The board cannot be seen. Clear the camera's view of it."
            self.trouble = BoardError("no board", advice)
            return None
        if _is_turned(watcher.grid, trusted.watcher.grid) and is_clear(evidence):
            # As on learning one's colour. The pieces now hide other squares, so it starts afresh.
            self._trusted, self._given = None, self._given and watcher.grid
            return self._locate(picture, board, _MOST_PLIES)
        self.trouble, self._latest, sight = None, watcher, Sight.of(evidence, trusted.sight)
        return Seen(watcher, sight, Comparison(sight, before))

    def trust(self, seen: Seen, board: chess.Board) -> None:
        """That picture shows this position. Change is measured from it."""
        if seen.is_clear:
            self._trusted, self._lost = (seen, board.copy(stack=False)), None

    @property
    def has_trusted(self) -> bool:
        return self._trusted is not None

    def _locate(self, picture: np.ndarray, board: chess.Board, plies: int) -> Seen | None:
        try:
            location = find_position(picture, board, self._given, plies)
        except BoardError as trouble:
            self.trouble = trouble
            return None
        watcher = self._latest = Watcher(picture, location.sampler, location.others)
        self.trouble, self.misplaced = None, location.misplaced
        sight = Sight.of(watcher.first_evidence, None, is_start=not plies)
        return Seen(watcher, sight, Comparison(sight, board, has_change=False))
