"""What a game's events add up to. Records are immutable, so any thread may look at one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from chessitize.errors import DamagedGame
from chessitize.journal import events
from chessitize.journal.events import End, Event, Start
from chessitize.journal.publication import Publication
from chessitize.journal.shots import Shot
from clock.control import TimeControl
from clock.keys import Side
from clock.timing import Clock, Correct, Press

UNKNOWN_DATE = "????.??.??"
_MOST_MOVES = 10_000
_FEN = re.compile(r"([1-8pnbrqkPNBRQK/]+) [wb] (-|[KQ]{0,2}[kq]{0,2}) (-|[a-h][36]) [0-9]+ [0-9]+")
_TAG_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_+#=:-]*")


class Pressed(NamedTuple):
    color: bool
    at: int
    switched: bool
    """It was in turn, so the other clock started."""
    undone: bool = False


@dataclass(frozen=True)
class Record:
    start: Start
    clock: Clock
    last_at: int
    """The latest instant at which the clock is known to have been on."""
    tags: Mapping[str, str] = field(default_factory=dict)
    names: tuple[str, ...] = ()
    """All that its players have ever been called."""
    pressed: tuple[Pressed, ...] = ()
    flag_noted: bool = False
    end: End | None = None
    end_clock: Clock | None = None
    fixes: tuple[tuple[int, str], ...] = ()
    undone: tuple[tuple[Shot, int], ...] = ()
    """For each time that an arbiter went back: the last shot kept, and the last press undone."""
    amended_result: str | None = None
    publication: Publication = field(default_factory=Publication)
    reading_version: int = 0
    """Rises with each event after which the pictures need a new final reading."""
    pgn_version: int = 0
    """Rises with each event after which the PGN needs writing again."""

    @classmethod
    def replay(cls, journal: Iterable[Event]) -> Record:
        """Raises DamagedGame if there is no start. Events that cannot be are passed over."""
        rest = iter(journal)
        try:
            record = cls._begin(next(rest, None))
        except ValueError:
            raise DamagedGame("its journal has lost its first line") from None
        for event in rest:
            with suppress(ValueError):
                record = record.apply(event)
        return record

    @classmethod
    def _begin(cls, start: Event | None) -> Record:
        if not isinstance(start, Start) or not (start.fen is None or is_fen(start.fen)):
            raise ValueError("that is no start")
        if any(len(corner) != 2 for corner in start.corners or ()):
            raise ValueError("those are no corners")
        turn = start.fen is None or " w " in start.fen
        clock = Clock.start(TimeControl.parse(start.time), start.at, turn=turn, freeze=start.freeze)
        return cls(start, clock, start.at)._tagged(start.tags)

    @property
    def fen(self) -> str | None:
        return self.start.fen

    @property
    def presses(self) -> int:
        return len(self.pressed)

    @property
    def presses_in_game(self) -> int:
        """Presses after the end belong to the game only if it reopens."""
        return (self.end_clock or self.clock).presses

    @property
    def result(self) -> str:
        """As given at the end, or corrected since."""
        return self.amended_result or (self.end.result if self.end else "*")

    def side_of(self, color: bool) -> Side:
        return self.start.white_side if color else self.start.white_side.other

    def is_undone(self, shot: Shot) -> bool:
        return any(kept < shot and shot.press <= press for kept, press in self.undone)

    def clock_at(self, now: int) -> Clock:
        """What the displays show."""
        return self.end_clock or self.clock.at(now)

    def apply(self, event: Event) -> Record:
        """Raises ValueError if it cannot have happened."""
        record = replace(self, last_at=getattr(event, "at", self.last_at))
        match event:
            case events.Rewind():
                return record._time(event)._undo(event)
            case _ if isinstance(event, events.Timing):
                return record._time(event)
            case events.Flag():
                return replace(record, flag_noted=True)
            case End():
                return replace(record, end=event, end_clock=self.clock.at(event.at))._reread()
            case events.Reopen():
                return replace(record, end=None, end_clock=None, amended_result=None)._reread()
            case events.Fix(ply, move):
                return replace(record, fixes=(*self.fixes, (ply, move)))._reread()
            case events.Reread():
                return record._reread()
            case events.Amend(tags, result):
                amended = replace(record, amended_result=result or self.amended_result)
                return amended._tagged(tags or {})._revised()
            case _ if isinstance(event, events.Publishing):
                record = replace(record, publication=self.publication.apply(event))
                return record._revised() if isinstance(event, events.Skip) else record
        return record

    def _time(self, event: events.Timing) -> Record:
        counts = (event.white_moves, event.black_moves) if isinstance(event, Correct) else ()
        if any(count and count > _MOST_MOVES for count in counts):
            raise ValueError("the periods of so many moves would take for ever to count")
        clock, pressed = self.clock.apply(event), self.pressed
        if isinstance(event, Press):
            pressed += (Pressed(event.color, event.at, clock.turn != self.clock.turn),)
        noted = self.flag_noted and clock.flag is not None
        return replace(self, clock=clock, pressed=pressed, flag_noted=noted)

    def _undo(self, event: events.Rewind) -> Record:
        later = (each._replace(undone=True) for each in self.pressed[event.press :])
        return replace(
            self,
            pressed=(*self.pressed[: event.press], *later),
            fixes=tuple(fix for fix in self.fixes if fix[0] < event.ply),
            undone=(*self.undone, (event.shot, self.presses)),
        )._reread()

    def _tagged(self, tags: Mapping[str, str]) -> Record:
        usable = {name: text for name, text in tags.items() if _TAG_NAME.fullmatch(name)}
        names = (*self.names, *(tags[side] for side in ("White", "Black") if side in tags))
        return replace(self, tags={**self.tags, **usable}, names=names)

    def _revised(self) -> Record:
        return replace(self, pgn_version=self.pgn_version + 1)

    def _reread(self) -> Record:
        return replace(self, reading_version=self.reading_version + 1)._revised()


def is_fen(text: str) -> bool:
    """Whether it has the form that `chess` writes, which the clock's process does not import."""
    found = len(text) < 4000 and _FEN.fullmatch(text)
    if not found or re.search("[1-8]{2}", found[1]):
        return False
    widths = [sum(int(c) if c.isdigit() else 1 for c in rank) for rank in found[1].split("/")]
    return widths == [8] * 8
