"""Tells the presses of another game, begun with the pieces set up again, from a takeback."""

from dataclasses import dataclass

import chess
import numpy as np

from chessitize.reading.looks import Looks
from chessitize.reading.reader import GameReader
from chessitize.reading.track import Track
from tracker.evidence import TURNS
from tracker.irregularities import is_nonsense
from tracker.line import codes_of
from tracker.reading import Ending
from tracker.unpressed import CLEARED

_FALSE_START = 4
"""Up to so many plies, setting the pieces up again is a takeback, unless the game was over."""
_ONE_PLY, _FEW_PLIES = 2, 8
"""How many squares differ from the start position, at most."""


@dataclass
class NextGame:
    start: GameReader | None = None
    """It has seen only the start position."""
    is_set_up: bool = False
    """The start position has stood since the game's position last did."""
    presses_away: int = 0
    """How many presses there have been since the game's position last stood."""
    _presses: int = 0

    @property
    def has_begun(self) -> bool:
        """Whether it is so far on that no later picture can belong to the first game."""
        return self._presses > 1

    def note(self, looks: Looks, track: Track, picture: np.ndarray) -> None:
        """Take in a picture that has added no move to the game. `track` has seen it."""
        if looks.is_extended_by(track) and track.shows_its_position:
            self.is_set_up, self.presses_away, self._presses = False, 0, 0
        elif not self.is_set_up and (looks.firm > _FALSE_START or looks.is_over):
            self.is_set_up = self._starts_again(looks, track) or self._shows_start(track, picture)

    def claims(self, track: Track, picture: np.ndarray) -> bool:
        """Whether this press, once noted, is one of its moves."""
        if not self.is_set_up or track.differences is None:
            return False
        away = self._away(picture)
        if away == 0:
            return False
        self._presses += away <= _FEW_PLIES or self._presses > 0
        return self._presses > 0 or track.reading.ending not in CLEARED

    def _starts_again(self, looks: Looks, track: Track) -> bool:
        """Whether what is left after a takeback may all have been played at the last presses."""
        is_short = len(track.reading.plies) <= min(self.presses_away, _FALSE_START)
        return is_short and track.reading.complete and not looks.is_extended_by(track)

    def _shows_start(self, track: Track, picture: np.ndarray) -> bool:
        if track.differences is None:
            return False
        # A reader that has seen a mate says nothing of the pieces' being set up.
        if track.reading.ending is Ending.SET_UP:
            return True
        return self._may_be_start(track) and self._away(picture) <= _ONE_PLY

    def _may_be_start(self, track: Track) -> bool:
        """By what the track saw, with the board any way round. It saves a second reading."""
        if not (self.start and (seen := track.reader.seen)):
            return True
        codes = codes_of(self.start.board)
        return not all(is_nonsense(seen.reordered(turn), codes) for turn in TURNS)

    def _away(self, picture: np.ndarray) -> int:
        """On how many squares the picture differs from the start position."""
        differences = self.start.differences(picture) if self.start else None
        return len(chess.SQUARES if differences is None else differences)
