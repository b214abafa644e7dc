"""Reads a game played on the clock: presses are the game, and looks only add to it."""

import copy
import dataclasses
from collections.abc import Callable

import chess
import numpy as np

from chessitize.errors import BoardError
from chessitize.reading.looks import Looks
from chessitize.reading.next_game import NextGame
from chessitize.reading.reader import GameReader, Glance
from chessitize.reading.track import Track
from tracker.reading import DOUBTFUL_BELOW, Reading
from tracker.starts.unstated import Start
from tracker.unpressed import CLEARED, IN_QUESTION, last_mover, made_after, moves_of
from vision.grid import Grid

MakeReader = Callable[[Start, list[list[float]] | None], GameReader]
_Box = tuple[int, int, int, int]

_TAKEN_BACK = "Moves were taken back, and play did not go on from there."
_NOT_SHOWN = "The pictures do not show the moves of the last presses."
_NEXT_GAME = "The pieces were set up again, and play went on."


class ClockReader:
    """Give it the start picture, then presses and looks in order. See docs/clock.md."""

    def __init__(
        self,
        board: Start,
        corners: list[list[float]] | None,
        make_reader: MakeReader = GameReader,
    ) -> None:
        reader = make_reader(board, corners)
        reader.on_clock = True
        self.trouble: BoardError | None = None
        """Why the latest picture showed no board."""
        self.knows_sides = True
        """Whether the clock can tell which button is White's."""
        self._looks = Looks(Track.of(reader), 0)
        self._latest = reader
        """It has seen the latest picture that showed the board."""
        self._next_game = NextGame()
        self._taken_back: Track | None = None
        """Where the last press left the pieces, if moves were taken back and none followed."""
        self._number = -1
        self._last_press = 0
        self._problem: str | None = None
        self._box: _Box | None = None

    @property
    def grid(self) -> Grid | None:
        """Where the board was last seen."""
        return self._latest.grid

    @property
    def corners(self) -> np.ndarray | None:
        """In the first picture in which the board was found."""
        return self._latest.corners

    @property
    def misplaced(self) -> tuple[chess.Square, ...]:
        """Squares that seemed not to hold the start position's pieces in that picture."""
        return self._latest.misplaced

    def add(
        self, picture: np.ndarray | None, *, mover: chess.Color | None = None, pressed: bool = True
    ) -> None:
        """None is a missed picture. `mover` pressed the clock; `pressed` is false for a look."""
        self._number += 1
        mover = mover if self.knows_sides else None
        if self.corners is None:
            track = self._begin(picture, mover, pressed=pressed)
        elif self._next_game.has_begun:
            track = self._looks.game.then(self._number, picture)
        elif pressed:
            track = self._press(picture, mover)
            trail = self._looks.trail or self._taken_back
            self._taken_back = trail if self._problem == _TAKEN_BACK else None
        elif picture is not None:
            track = self._look(picture)
        else:
            return
        if pressed:
            self._last_press = self._number
        self.trouble = track.reader.trouble
        if picture is not None and self.trouble is None:
            self._latest = track.reader
            self._box = _around(self._box, track.reader.surroundings())

    @property
    def fitted(self) -> bool:
        return self._latest.fitted

    def unexplained(self) -> tuple[chess.Square, ...] | None:
        """Where the latest picture differs from what was made of it. None if it is not clear."""
        return None if self.trouble or self.corners is None else self._latest.differences()

    def fork(self) -> "ClockReader":
        """A reader that goes on from here by itself."""
        fork = copy.copy(self)
        fork._looks, fork._next_game = copy.copy(self._looks), copy.copy(self._next_game)
        return fork

    def glance(self, picture: np.ndarray, search: bool = True) -> Glance:
        """What a picture shows, with change measured from the latest picture, look or press."""
        return self._latest.glance(picture, search=search)

    def differences(self, picture: np.ndarray) -> tuple[chess.Square, ...] | None:
        """The squares on which a picture plainly differs from the position of `reading`.

        None if the board cannot be seen or a hand is over it. Nothing is remembered.
        """
        return self._looks.position.reader.differences(picture)

    def fix(self, ply: int, move: chess.Move) -> None:
        """Ply number `ply`, from 0, was `move`. Raises ValueError if it cannot have been.

        The unpressed plies count on from the game's. Those up to this one become part of it.
        """
        looks, game = self._looks, self._looks.game
        if ply < looks.firm or (not looks.seen and (looks.unread or not game.reading.complete)):
            game = game.fixed(ply, move)
        else:
            seen = (looks.seen or game).reading.plies
            if ply > len(seen):
                raise ValueError(f"{move.uci()} cannot be ply {ply + 1} of this game")
            moves = [*(each.move for each in seen[:ply]), move]
            for index in range(looks.firm, ply + 1):
                if index >= looks.firm + looks.unread:
                    # A move that was not pressed needs a picture of its own to be made in.
                    game = game.then(seen[index].picture if seen[index:] else self._number, None)
                game = game.fixed(index, moves[index])
        self._looks = looks.with_game(game, ply, move)

    def reading(self) -> Reading:
        """The best game so far."""
        looks = self._looks
        return self._whole(looks.game.reading, looks.seen.reading if looks.seen else None)

    def finish(self, result: str | None = None) -> Reading:
        """The best game if it is over, with a known result as evidence. `add` may still follow."""
        looks = self._looks
        return self._whole(looks.game.finish(result), looks.finish(result))

    def surroundings(self) -> _Box | None:
        """The x, y, width and height that held the board and its pieces in every picture."""
        return self._box

    def _whole(self, game: Reading, seen: Reading | None) -> Reading:
        looks = self._looks
        reading = looks.added_to(game, seen)
        unshown = min(looks.unread, looks.firm + looks.unread - len(reading.plies))
        problem = self._problem or (_NOT_SHOWN if unshown > 1 and reading.complete else None)
        if problem is None:
            return reading
        confidence = min(reading.confidence, IN_QUESTION)
        return dataclasses.replace(reading, problem=problem, confidence=confidence)

    def _begin(
        self, picture: np.ndarray | None, mover: chess.Color | None, *, pressed: bool
    ) -> Track:
        """Until the board is found, every picture counts."""
        track = self._looks.game.then(self._number, picture, mover, pressed=pressed)
        self._looks = Looks(track, len(track.reading.plies))
        if track.reader.corners is not None and not track.reading.plies:
            self._next_game.start = track.reader
        return track

    def _look(self, picture: np.ndarray) -> Track:
        track = self._looks.add(self._number, picture)
        self._next_game.note(self._looks, track, picture)
        return track

    def _press(self, picture: np.ndarray | None, mover: chess.Color | None) -> Track:
        looks = self._looks
        direct = looks.game.then(self._number, picture, mover, pressed=True)
        # Where this picture is not clear, the looks know better what stands on the board.
        ahead = looks.ahead if looks.ahead and direct.differences is None else None
        if not ahead and self._is_next_ply(direct):
            self._play(direct)
            return direct
        picture = None if direct.reader.trouble else picture
        trail = looks.follow(self._number, picture, mover, pressed=True)
        if self._taken_back and not ahead and not (trail and trail.shows_its_position):
            trail = self._taken_back.then(self._number, picture, mover, pressed=True)
        self._next_game.presses_away += 1
        if picture is not None:
            self._next_game.note(looks, direct, picture)
        if ahead and trail and not self._next_game.is_set_up:
            self._press_after_looks(ahead, trail, mover)
        elif played := self._played_on(direct, trail, mover):
            self._play(played)
        elif picture is None or direct.differences is None:
            self._press_unseen(direct, trail)
        elif self._next_game.claims(direct, picture):
            self._problem = _NEXT_GAME
        else:
            self._press_with_no_move(direct, trail)
        return direct

    def _is_next_ply(self, track: Track) -> bool:
        reading, before = track.reading, self._looks.game.reading
        if not reading.complete or len(reading.plies) != len(before.plies) + 1:
            return False
        last = reading.plies[-1]
        sure = last.picture == self._number and not last.doubtful
        return sure and not self._looks.unread and self._keeps_the_game(track)

    def _keeps_the_game(self, track: Track) -> bool:
        """Whether nothing pressed was taken back, though a move may now be read otherwise."""
        looks, reading = self._looks, track.reading
        kept = len(reading.plies) - made_after(reading, looks.game.numbers[-1])
        return kept >= looks.firm or looks.is_extended_by(track)

    def _played_on(
        self, direct: Track, trail: Track | None, mover: chess.Color | None
    ) -> Track | None:
        """The better of these, if this press adds a ply to it. `trail` has seen the looks."""
        looks = self._looks
        if trail and self._adds_a_ply(trail):
            new = len(direct.reading.plies) - looks.firm
            is_plain = self._keeps_the_game(direct) and direct.reading.complete and new <= 1
            is_plain &= direct.differences is None or direct.shows_its_position
            if mover not in (None, last_mover(trail.reading)):
                is_better = not self._adds_a_ply(direct) and looks.is_extended_by(trail)
            elif is_plain and len(trail.reading.plies) != looks.firm + 1:
                is_better = looks.unread > 0 and looks.is_extended_by(trail)
            else:
                least = DOUBTFUL_BELOW * direct.reading.confidence
                is_better = not self._adds_a_ply(direct) or trail.reading.confidence > least
            if is_better:
                return trail.pressed_at(self._number)
        return direct if self._adds_a_ply(direct) else None

    def _adds_a_ply(self, track: Track) -> bool:
        looks, reading = self._looks, track.reading
        if not reading.complete or reading.ending in CLEARED:
            return False
        if self._keeps_the_game(track):
            return len(reading.plies) > looks.firm
        # More plies after a takeback than presses may be analysis, until another press follows.
        new = made_after(reading, self._last_press)
        is_play = new <= 1 + looks.unread + looks.is_unconfirmed or self._taken_back is not None
        return new > 0 and is_play and not self._next_game.is_set_up

    def _play(self, track: Track) -> None:
        looks, plies = self._looks, track.reading.plies
        if not plies or not plies[-1].doubtful or track.differences is not None:
            self._looks = Looks(track, len(plies))
        elif self._keeps_the_game(track):
            self._looks = Looks(track, looks.firm, max(looks.unread + 1, len(plies) - looks.firm))
        else:
            self._looks = Looks(track, len(plies) - 1, 1)
        self._problem, self._next_game = None, NextGame(self._next_game.start)

    def _press_after_looks(self, ahead: Track, trail: Track, mover: chess.Color | None) -> None:
        """The picture is not clear, and looks have seen moves made. `trail` has seen both."""
        seen = len(ahead.reading.plies)
        if trail.shows_its_position:
            self._play(trail)
        elif mover in (None, last_mover(ahead.reading)):
            self._play(ahead.pressed_at(self._number))
            self._looks.is_unconfirmed = True
        elif not self._looks.is_over:
            self._looks = Looks(trail, min(seen, len(trail.reading.plies)), 1)

    def _press_unseen(self, direct: Track, trail: Track | None) -> None:
        """The picture is missing or not clear, and shows no move."""
        looks = self._looks
        if looks.is_over or looks.is_cleared:
            looks.trail = trail or looks.trail
        elif direct.reading.complete and not self._keeps_the_game(direct):
            self._problem, looks.trail = _TAKEN_BACK, trail or direct
        else:
            self._leave_unread(direct, trail)

    def _press_with_no_move(self, direct: Track, trail: Track | None) -> None:
        looks, reading, before = self._looks, direct.reading, self._looks.game.reading
        taken_back = reading.complete and not self._keeps_the_game(direct)
        if reading.ending in CLEARED:
            # Unless a look saw the clearing first, it may have hidden this press's move.
            changes_nothing = looks.is_cleared or reading.complete
        else:
            same = reading.complete and moves_of(reading) == moves_of(before)
            as_sure = reading.confidence > DOUBTFUL_BELOW * before.confidence
            changes_nothing = same and as_sure and not looks.unread
        if taken_back and (not looks.is_over or made_after(reading, self._last_press)):
            self._problem = _TAKEN_BACK
        if taken_back or changes_nothing or looks.is_over:
            track = looks.take(direct, trail, prefer_trail=taken_back)
            if track.shows_its_position and looks.is_extended_by(track):
                self._problem = None
        elif reading.complete:
            self._play(direct)
        else:
            self._leave_unread(direct, trail)
            self._looks.end = reading if reading.ending in CLEARED else None

    def _leave_unread(self, direct: Track, trail: Track | None) -> None:
        looks = self._looks
        self._looks = Looks(direct, min(looks.firm, len(direct.reading.plies)), looks.unread + 1)
        if looks.trail and not looks.is_extended_by(looks.trail):
            self._looks.trail = trail


def _around(box: _Box | None, other: _Box | None) -> _Box | None:
    if box is None or other is None:
        return box or other
    left, top = min(box[0], other[0]), min(box[1], other[1])
    right, bottom = (max(b[i] + b[i + 2] for b in (box, other)) for i in (0, 1))
    return left, top, right - left, bottom - top
