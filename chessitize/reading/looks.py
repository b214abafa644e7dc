"""What has been seen on the board since the last pressed move."""

import dataclasses
from contextlib import suppress

import chess
import numpy as np

from chessitize.reading.track import Track
from tracker import unpressed
from tracker.reading import Ending, Reading
from tracker.unpressed import CLEARED, follows, is_over, made_after, moves_of, stood_before

_MOST_IDLE = 20
"""A trail is given up once it holds so many more looks than plies, since each is kept."""


class Looks:
    """They add to the pressed game, and take nothing from it."""

    def __init__(self, game: Track, firm: int, unread: int = 0) -> None:
        self.game = game
        self.firm = firm
        """How many of its plies came before the `unread` presses."""
        self.unread = unread
        """How many of the last presses had a picture that did not show their move."""
        self.trail: Track | None = None
        """Follows the pieces wherever they go, back or forth, in case play goes on from there."""
        self.seen: Track | None = None
        """The longest line that has followed on from the game."""
        self.end: Reading | None = None
        """One whose ending is that of the kings, or of a board that is now cleared."""
        self.is_unconfirmed = False
        """Whether the last ply was only seen before its press, so may have been changed."""
        self._is_disputed = False
        """Whether the next look showed another move in its place."""
        self._is_on_trail = False
        """Whether the latest clear picture shows the trail's position."""
        self._is_analysis = False
        """Whether no line that is seen can be the game's end, short of a press."""

    @property
    def is_over(self) -> bool:
        added = None if self._is_analysis else self.seen
        readings = (self.game.reading, added and added.reading, self.end)
        return any(reading and is_over(reading) for reading in readings)

    @property
    def is_cleared(self) -> bool:
        return self.end is not None and self.end.ending in CLEARED

    @property
    def position(self) -> Track:
        """The track that ends in the position of the reading."""
        return self.seen if self.seen and not self._is_analysis else self.game

    @property
    def ahead(self) -> Track | None:
        """The line that stands on the board, if it goes beyond the presses."""
        trail = self.trail
        return trail if trail and self._is_on_trail and self._extra(trail) > 0 else None

    def is_extended_by(self, track: Track) -> bool:
        return follows(track.reading, self.game.reading, self.firm)

    def follow(
        self,
        number: int,
        picture: np.ndarray | None,
        mover: chess.Color | None = None,
        *,
        pressed: bool = False,
    ) -> Track | None:
        """The trail, once it has seen this picture too."""
        trail = self.trail
        if trail is None:
            return None
        looks = len(trail.numbers) - len(self.game.numbers)
        if not pressed and looks - made_after(trail.reading, self.game.numbers[-1]) >= _MOST_IDLE:
            return None
        return trail.then(number, picture, mover, pressed=pressed)

    def add(self, number: int, picture: np.ndarray) -> Track:
        """Take in a look. The track that is returned has seen it."""
        trail = self.follow(number, picture)
        if trail and (trail.reader.trouble or (self._is_further(trail) and self._take(trail))):
            return trail
        direct = self.game.then(number, picture)
        # The shortest way to the position is the likeliest, unless it starts with a takeback.
        return self.take(direct, trail, prefer_trail=not self.is_extended_by(direct))

    def take(self, direct: Track, trail: Track | None, *, prefer_trail: bool) -> Track:
        """As `add`, given the game and the trail once they have seen the picture."""
        for track in (trail, direct) if prefer_trail else (direct, trail):
            if track and self._take(track):
                return track
        if direct.differences is not None:
            self._is_on_trail = False
            self._note_end(direct.reading)
            self._is_analysis |= self.is_cleared and not self.seen
        return direct

    def with_game(self, game: Track, ply: int, move: chess.Move) -> "Looks":
        """These looks, now that a correction has made the game this."""
        length = len(game.reading.plies)
        if game.reading.complete and (not self.unread or ply >= self.firm + self.unread - 1):
            looks = Looks(game, length)
        else:
            firm = min(max(self.firm, ply + 1), length)
            looks = Looks(game, firm, max(self.unread - max(firm - self.firm, 0), 0))
        looks.end, looks._is_disputed = self.end, self._is_disputed and ply < self.firm - 1
        seen, looks.trail = (_corrected(track, ply, move) for track in (self.seen, self.trail))
        looks._is_on_trail = self._is_on_trail
        for track in (seen, looks.trail):
            if track and not looks.seen and track.reading.complete and looks._extra(track) > 0:
                looks.seen, looks._is_analysis = track, self._is_analysis or looks._extra(track) > 1
        return looks

    def finish(self, result: str | None) -> Reading | None:
        """The final reading of `seen`. A result says nothing about analysis."""
        if self.seen is None:
            return None
        final = self.seen.finish(None if self._is_analysis else result)
        is_whole = final.complete and len(final.plies) == len(self.seen.reading.plies)
        return final if is_whole else self.seen.reading

    def added_to(self, game: Reading, seen: Reading | None) -> Reading:
        """The whole reading, from those of `game` and `seen`."""
        if self.seen and seen:
            pressed = self.firm + self.unread
            if not follows(seen, game, self.firm):
                # The final pass has its doubts about what the looks were taken to show.
                game = unpressed.set_apart(self.game.reading, self.seen.reading, self.firm, pressed)
            elif self._is_analysis:
                game = unpressed.set_apart(game, seen, self.firm, pressed)
            else:
                # A move that repeats a position looks just like going back to it.
                sure = self._stands and not stood_before(seen, game)
                game = unpressed.joined(game, seen, self.firm, pressed, sure=sure)
        if self._is_disputed:
            game = unpressed.in_question(game, self.firm - 1)
        if self.end is None or game.ending not in (None, *CLEARED):
            return game
        end = self.end
        return dataclasses.replace(
            game, ending=end.ending, ending_confidence=end.ending_confidence, result=end.result
        )

    @property
    def _stands(self) -> bool:
        """Whether the latest clear picture shows the end of `seen`."""
        ahead, seen = self.ahead, self.seen
        return bool(ahead and seen and moves_of(ahead.reading) == moves_of(seen.reading))

    def _take(self, track: Track) -> bool:
        if not track.shows_its_position or self._doubles_back(track):
            return False
        if track.reading.ending is Ending.KINGS and self._stands and not self.is_over:
            # What seemed the last move may have been the first king going to the centre.
            self.seen, self._is_analysis = None, False
        if self.is_unconfirmed:
            is_other = not self.is_extended_by(track) and len(track.reading.plies) >= self.firm
            self.is_unconfirmed = self._is_disputed = is_other
        self.trail, self._is_on_trail = track, True
        if not self.is_over:
            self._note_line(track)
        self._note_end(track.reading)
        return True

    def _extra(self, track: Track) -> int:
        """How many of its plies follow those that were pressed."""
        pressed = self.firm + self.unread
        return len(track.reading.plies) - pressed if self.is_extended_by(track) else -pressed - 2

    def _is_further(self, track: Track) -> bool:
        if track.reading.ending is Ending.KINGS:
            return True
        return self._extra(track) >= (self._extra(self.seen) if self.seen else 1)

    def _doubles_back(self, track: Track) -> bool:
        """Whether pieces that were put back have been read as retreating, a ply each."""
        moved = made_after(track.reading, self.game.numbers[-1]) - self.unread
        return moved > 1 and stood_before(track.reading, self.game.reading)

    def _note_line(self, track: Track) -> None:
        extra, seen = self._extra(track), self.seen
        if extra > 0 and (not seen or extra >= self._extra(seen)):
            is_another = bool(seen) and not self._stands and not is_over(track.reading)
            self.seen, self._is_analysis = track, self._is_analysis or extra > 1 or is_another
        elif self.unread and extra in (-1, 0) and not seen:
            self._settle(track)
        elif not seen and not self.is_extended_by(track):
            # Whoever goes back over the game may well go on beyond its end.
            self._is_analysis = True

    def _settle(self, track: Track) -> None:
        """A look has shown what the unread presses did not."""
        if made_after(track.reading, self.game.numbers[-1]):
            track = track.pressed_at(self.game.numbers[-1])
        self.game, self.firm, self.unread, self.trail = track, len(track.reading.plies), 0, None

    def _note_end(self, reading: Reading) -> None:
        if not (self.end and is_over(self.end)):
            self.end = reading if reading.ending in (Ending.KINGS, *CLEARED) else None


def _corrected(track: Track | None, ply: int, move: chess.Move) -> Track | None:
    with suppress(ValueError):
        return track.fixed(ply, move) if track else None
    return None
