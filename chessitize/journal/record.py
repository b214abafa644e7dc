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
from chessitize.journal.guided import Guided
from chessitize.journal.publication import Publication
from chessitize.journal.repairs import Repairs
from chessitize.journal.shots import Shot
from clock.control import TimeControl
from clock.keys import Side
from clock.timing import Clock, Correct, Penalty, Press

UNKNOWN_DATE = "????.??.??"
_MOST_MOVES = 10_000
_FEN = re.compile(
    r"([1-8pnbrqkPNBRQK/]+) [wb] (-|[KQA-H]{0,2}[kqa-h]{0,2}) (-|[a-h][36]) [0-9]+ [0-9]+"
)
_SIDES = ("White", "Black")
_DETAILS = {s + each: (s, each) for s in _SIDES for each in ("Elo", "FideId", "Team", "Title")}
_TAG_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_+#=:-]*")


class Pressed(NamedTuple):
    color: bool
    at: int
    switched: bool
    """It was in turn, so the other clock started."""
    paused: bool = False
    undone: bool = False


@dataclass(frozen=True)
class Record:
    start: Start
    clock: Clock
    last_at: int
    """The latest instant at which the clock is known to have been on."""
    own_tags: Mapping[str, str] = field(default_factory=dict)
    """With the names that it started with."""
    entrants: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By name, a player's rating and the like. They go with the name, and not with the colour."""
    names: tuple[str, ...] = ()
    """All that its players have ever been called."""
    pressed: tuple[Pressed, ...] = ()
    either_may_move: bool = False
    """The position was scanned, and nobody has yet shown whose move it is."""
    flag_noted: bool = False
    last_end: End | None = None
    """Of all that the journal holds, which may be more than one game."""
    end_clock: Clock | None = None
    sequel: events.Split | None = None
    """Where the clock saw the next game begin."""
    repairs: Repairs = field(default_factory=Repairs)
    undone: tuple[tuple[Shot, int], ...] = ()
    """For each time that an arbiter went back: the last shot kept, and the last press undone."""
    publication: Publication = field(default_factory=Publication)
    skipped_at: int = 0
    """How many presses there had been when its upload was last skipped."""
    reading_version: int = 0
    """Rises with each event after which the pictures need a new final reading."""
    pgn_version: int = 0
    """Rises with each event after which the PGN needs writing again."""
    guided: Guided | None = None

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
        tags, names = _usable(start.tags), _names_in(start.tags)
        entrants = _entrants({}, start.tags, start.tags)
        record = cls(start, clock, start.at, tags, entrants, names, either_may_move=start.scan)
        return record._guide(*Guided.begin(start.terms, clock)) if start.terms else record

    @property
    def fen(self) -> str | None:
        """The start position, if a person has stated it. The reading has the one that counts."""
        return self.repairs.fen or self.start.fen

    @property
    def first_mover(self) -> bool:
        return self.fen is None or " w " in self.fen

    @property
    def tags(self) -> Mapping[str, str]:
        tags = {**self.own_tags, **self.repairs.names}
        for side in _SIDES:
            about = self.entrants.get(tags.get(side, "?"), {})
            tags |= {side + detail: text for detail, text in about.items()}
        return tags

    @property
    def fixes(self) -> tuple[tuple[int, str], ...]:
        return self.repairs.fixes

    @property
    def splits(self) -> list[events.Split]:
        """In the order of their presses."""
        found = filter(None, (self.sequel, *self.repairs.splits))
        return sorted(found, key=lambda split: split.press)

    @property
    def end(self) -> End | None:
        first = next(iter(self.splits), None)
        if first and not (self.end_clock and self.end_clock.presses < first.press):
            return End(self.pressed[first.press - 1].at, first.result, first.cause)
        return self.last_end

    @property
    def is_forfeit(self) -> bool:
        if self.repairs.result:
            return self.repairs.forfeit
        return bool(self.end and self.end.cause is events.Cause.FORFEIT)

    @property
    def may_reopen(self) -> bool:
        return bool(self.end and self.end.provisional and not (self.splits or self.guided))

    @property
    def stays_here(self) -> bool:
        """It is never sent to lichess."""
        return bool(self.guided and self.guided.stays_here)

    @property
    def presses(self) -> int:
        return len(self.pressed)

    @property
    def presses_in_game(self) -> int:
        """Presses after the end belong to the game only if it reopens."""
        return min([(self.end_clock or self.clock).presses, *(s.press - 1 for s in self.splits)])

    @property
    def presses_before_flag(self) -> int | None:
        """None if no flag is down."""
        clock = self.end_clock or self.clock
        if clock.flag is None:
            return None
        fallen = (n for n, after in enumerate(clock.history) if after.flag_at == clock.flag_at)
        return next(fallen, len(clock.history)) - 1

    @property
    def result(self) -> str:
        """As given at the end, or corrected since."""
        return self.repairs.result or (self.end.result if self.end else "*")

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
            case events.Send() if self.stays_here:
                raise ValueError("there is nothing to send: it is a pawn game, or is on lichess")
            case _ if self.guided and _doubts_the_moves(event):
                raise ValueError("the clock kept every move as it was played, so none can change")
            case Press(at, color) if self.guided:
                pressed = Pressed(color, at, False, self.clock.paused)
                record = replace(record, pressed=(*self.pressed, pressed))
                return record._guide(*self.guided.pressed(color, self.clock.at(at)))
            case _ if isinstance(event, events.Guiding):
                if self.last_end or not self.guided:
                    raise ValueError("no guided game is in progress")
                return record._guide(*self.guided.apply(event, self.clock))
            case events.Rewind():
                return record._time(event)._undo(event)
            case _ if isinstance(event, events.Timing):
                return record._time(event)
            case events.Swap():
                return record._swapped()
            case events.Flag():
                return replace(record, flag_noted=True)
            case End():
                return replace(record, last_end=event, end_clock=self.clock.at(event.at))._reread()
            case events.Reopen():
                repairs = self.repairs.kept_to(_MOST_MOVES)
                record = replace(record, publication=replace(self.publication, vouched=False))
                return replace(record, last_end=None, end_clock=None, repairs=repairs)._reread()
            case events.Split(press) if not 0 < press <= self.presses:
                raise ValueError(f"there is no press {press}")
            case events.Position(fen) | events.Split(fen=str(fen)) if not is_fen(fen):
                raise ValueError("that is no position")
            case events.Split(by_hand=False):
                return self._changed_to(replace(record, sequel=event))
            case events.Reread():
                return record._reread()
            case _ if isinstance(event, events.Repair):
                return self._changed_to(record._repair(event))._revised()
            case _ if isinstance(event, events.Publishing):
                record = replace(record, publication=self.publication.apply(event))
                if isinstance(event, events.Skip):
                    record = replace(record, skipped_at=self.presses)
                is_judged_again = isinstance(event, events.Skip | events.Send | events.Queued)
                return record._revised() if is_judged_again else record
        return record

    def _guide(self, guided: Guided, clock: Clock) -> Record:
        noted = self.flag_noted and clock.flag is not None
        return replace(self, guided=guided, clock=clock, flag_noted=noted)

    def _time(self, event: events.Timing) -> Record:
        counts = (event.white_moves, event.black_moves) if isinstance(event, Correct) else ()
        if any(count and count > _MOST_MOVES for count in counts):
            raise ValueError("the periods of so many moves would take for ever to count")
        clock, pressed = self.clock.apply(event), self.pressed
        if isinstance(event, Press):
            pressed += (
                Pressed(event.color, event.at, clock.turn != self.clock.turn, clock.paused),
            )
        noted = self.flag_noted and clock.flag is not None
        is_told = isinstance(event, Correct | Penalty) or clock.turn != self.clock.turn
        either = self.either_may_move and not is_told
        return replace(self, clock=clock, pressed=pressed, flag_noted=noted, either_may_move=either)

    def _swapped(self) -> Record:
        if self.end:
            raise ValueError("the game has ended")
        start = replace(self.start, white_side=self.start.white_side.other)
        if self.guided:  # Its clocks follow the moves, whichever button was pressed.
            return replace(self, start=start)
        return replace(
            self,
            start=start,
            clock=self.clock.swapped(),
            pressed=tuple(each._replace(color=not each.color) for each in self.pressed),
        )._revised()

    def _undo(self, event: events.Rewind) -> Record:
        later = (each._replace(undone=True) for each in self.pressed[event.press :])
        return replace(
            self,
            pressed=(*self.pressed[: event.press], *later),
            repairs=self.repairs.kept_to(event.ply),
            undone=(*self.undone, (event.shot, self.presses)),
        )._reread()

    def _repair(self, event: events.Repair) -> Record:
        tags = (event.tags or {}) if isinstance(event, events.Amend) else {}
        others = {k: v for k, v in _usable(tags).items() if k not in ("White", "Black")}
        record = replace(
            self,
            repairs=self.repairs.apply(event),
            own_tags={**self.own_tags, **others},
            entrants=_entrants(self.entrants, tags, {**self.tags, **tags}),
            names=self.names + _names_in(tags),
        )
        if record.end != self.end and isinstance(event, events.Split):
            # The result that was given is the second game's.
            record = replace(record, repairs=replace(record.repairs, result=None))
        if (record._moves_rest_on, record.repairs.cut) != (self._moves_rest_on, self.repairs.cut):
            # Whoever asked for it to be sent had other moves in mind.
            record = replace(record, publication=replace(self.publication, vouched=False))
        return record

    @property
    def _moves_rest_on(self) -> object:
        return self.fen, self.fixes, self.end, self.presses_in_game

    def _changed_to(self, record: Record) -> Record:
        return record if record._moves_rest_on == self._moves_rest_on else record._reread()

    def _revised(self) -> Record:
        return replace(self, pgn_version=self.pgn_version + 1)

    def _reread(self) -> Record:
        return replace(self, reading_version=self.reading_version + 1)._revised()


def _doubts_the_moves(event: Event) -> bool:
    by_hand = isinstance(event, events.Split) and (event.by_hand or not event.into)
    return by_hand or isinstance(event, events.Fix | events.Unfix | events.Position | events.Rewind)


def _usable(tags: Mapping[str, str]) -> dict[str, str]:
    return {k: text for k, text in tags.items() if _TAG_NAME.fullmatch(k) and k not in _DETAILS}


def _entrants(
    known: Mapping[str, Mapping[str, str]], given: Mapping[str, str], names: Mapping[str, str]
) -> Mapping[str, Mapping[str, str]]:
    """Two players of one name cannot be told apart."""
    for tag, (side, detail) in _DETAILS.items():
        name = names.get(side, "?")
        if tag in given and name != "?" and names.get("White") != names.get("Black"):
            known = {**known, name: {**known.get(name, {}), detail: given[tag]}}
    return known


def _names_in(tags: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(tags[side] for side in ("White", "Black") if side in tags)


def is_fen(text: str) -> bool:
    """Whether it has the form that `chess` writes, which the clock's process does not import."""
    found = len(text) < 4000 and _FEN.fullmatch(text)
    if not found or re.search("[1-8]{2}", found[1]):
        return False
    widths = [sum(int(c) if c.isdigit() else 1 for c in rank) for rank in found[1].split("/")]
    return widths == [8] * 8
