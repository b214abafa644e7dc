"""The moves of a guided game, which its journal holds as facts, and what they do to its clocks."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from chessitize.journal import events
from clock.guidance import LEVELS, PAWN_GAMES, Terms
from clock.timing import Clock, Correct

_UCI = re.compile("([a-h][1-8]){2}[nbrq]?")
_FREE_PLIES = 2
"""lichess starts the clocks once each side has moved."""


class GuidedPly(NamedTuple):
    move: events.Move
    press: int
    """How many presses there had been."""
    ms: int
    """On the mover's clock afterwards."""
    before: Clock
    """As the turn began."""


@dataclass(frozen=True)
class Guided:
    terms: Terms
    turn_began: Clock
    plies: tuple[GuidedPly, ...] = ()
    heard: int = 0
    """How many of them lichess has."""
    awaited: str | None = None
    """The opponent's reply, until it has been made."""
    behind: bool = False
    """The pieces have yet to follow a reply or a takeback."""
    pending: int = 0
    """The press whose move has yet to be read."""
    queued: int = 0
    """The other person's press, if it came meanwhile."""
    version: int = 0
    """Rises whenever the moves change."""
    vouched: int = 0
    """How often the player has said that the board is right as it stands."""

    @classmethod
    def begin(cls, terms: Terms, clock: Clock) -> tuple[Guided, Clock]:
        """Raises ValueError."""
        is_computer = terms.opponent and not terms.lichess
        if terms.pawns not in (0, *PAWN_GAMES) or (is_computer and terms.level not in LEVELS):
            raise ValueError("those are no terms")
        return cls(terms, replace(clock, history=()))._with(clock)

    @property
    def moves(self) -> tuple[str, ...]:
        return tuple(ply.move.uci for ply in self.plies)

    @property
    def turn(self) -> bool:
        return self.turn_began.turn

    @property
    def is_opponents_turn(self) -> bool:
        return self.turn in self.terms.opponent

    @property
    def stays_here(self) -> bool:
        """It is not chess, or lichess has it already."""
        return bool(self.terms.pawns or self.terms.lichess)

    def pressed(self, color: bool, clock: Clock) -> tuple[Guided, Clock]:
        """A player who is alone may use either button. The clocks switch once the move is read."""
        clock = clock.with_press()
        is_stopped = clock.paused or clock.frozen
        is_due = not self.is_opponents_turn and (self.terms.opponent or color == self.turn)
        if is_due and not is_stopped:
            return replace(self, pending=clock.presses, queued=0)._with(clock)
        if self.pending and not is_stopped:
            return replace(self, queued=clock.presses)._with(clock)
        return self._with(clock)

    def apply(self, event: events.Guiding, clock: Clock) -> tuple[Guided, Clock]:
        """Raises ValueError."""
        clock = clock.at(event.at)
        match event:
            case events.Move(uci=uci) if _UCI.fullmatch(uci):
                return self._moved(event, clock)
            case events.Takeback(plies=plies) if 0 <= plies < len(self.plies):
                return self._taken_back(plies, clock)
            case events.Made(asked=asked):
                made = replace(self, awaited=None, behind=False, vouched=self.vouched + asked)
                return made._with(clock)
            case events.NoMove():
                return replace(self, pending=0, queued=0)._with(clock)
            case events.Heard():
                return self._timed(event, clock)
        raise ValueError("that cannot happen in this game")

    def _moved(self, move: events.Move, clock: Clock) -> tuple[Guided, Clock]:
        after = clock.with_move()
        ply = GuidedPly(move, clock.presses, after.ms(self.turn), self.turn_began)
        return replace(
            self,
            turn_began=replace(after, history=()),
            plies=(*self.plies, ply),
            awaited=move.uci if self.is_opponents_turn else None,
            behind=not move.made,
            pending=self.queued,
            queued=0,
            version=self.version + 1,
        )._with(after)

    def _taken_back(self, plies: int, clock: Clock) -> tuple[Guided, Clock]:
        began = self.plies[plies].before
        clock = replace(began, now=clock.now, paused=clock.paused, history=clock.history)
        kept, heard = self.plies[:plies], min(self.heard, plies)
        earlier = Guided(self.terms, began, kept, heard, behind=True, version=self.version + 1)
        return earlier._with(clock)

    def _timed(self, heard: events.Heard, clock: Clock) -> tuple[Guided, Clock]:
        clock, plies = clock.apply(Correct(heard.at, heard.white_ms, heard.black_ms)), self.plies
        if len(plies) > self.heard:
            plies = (*plies[:-1], plies[-1]._replace(ms=clock.ms(not self.turn)))
        return replace(self, plies=plies, heard=len(plies))._with(clock)

    def _with(self, clock: Clock) -> tuple[Guided, Clock]:
        is_free = self.behind or bool(self.pending)
        held = len(self.plies) < _FREE_PLIES if self.terms.lichess else is_free
        return self, replace(clock, held=held)
