"""What a game's events add up to. Records are immutable, so any thread may look at one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any, TypeVar

from chessitize.journal.events import DamagedGame, Event
from chessitize.journal.shots import Shot
from clock import timing
from clock.control import TimeControl
from clock.keys import Side
from clock.timing import Clock

RESULTS = ("1-0", "0-1", "1/2-1/2", "*")
UNKNOWN_DATE = "????.??.??"
_MALFORMED = (KeyError, TypeError, ValueError, AttributeError, OverflowError)
_LARGEST, _MOST_MOVES = 2**53, 10_000
_FEN = re.compile(r"([1-8pnbrqkPNBRQK/]+) [wb] (-|[KQ]{0,2}[kq]{0,2}) (-|[a-h][36]) [0-9]+ [0-9]+")
_TAG_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_+#=:-]*")

_T = TypeVar("_T")


class Cause(StrEnum):
    """Who or what ended a game."""

    DECLARED = "declared"
    RESIGNATION = "resignation"
    AGREEMENT = "agreement"
    CLAIM = "claim"  # The result was declared against a fallen flag.
    BOARD = "board"
    TIME = "time"
    CLEARED = "cleared"


@dataclass(frozen=True)
class End:
    at: int
    result: str
    cause: Cause
    clock: Clock

    @property
    def provisional(self) -> bool:
        """No player said that the game was over, so a later move reopens it."""
        return self.cause in (Cause.BOARD, Cause.TIME, Cause.CLEARED)


@dataclass(frozen=True)
class Record:
    clock: Clock
    started_at: int
    last_at: int
    """The latest instant at which the clock is known to have been on."""
    boot: str = ""
    white_side: Side = Side.LEFT
    fen: str | None = None
    corners: list[list[float]] | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    pressers: tuple[bool, ...] = ()
    flag_noted: bool = False
    end: End | None = None
    fixes: tuple[tuple[int, str], ...] = ()
    undone: tuple[tuple[Shot, int], ...] = ()
    """For each time that an arbiter went back: the last shot kept, and the last press undone."""
    amended_result: str | None = None
    skip_upload: bool = False
    reading_version: int = 0
    """Rises with each event after which the pictures need a new final reading."""
    revision: int = 0
    """Rises with each event after which the PGN needs writing again."""

    @classmethod
    def replay(cls, events: Iterable[Event]) -> Record:
        """Raises DamagedGame if there is no start. Other malformed events are passed over."""
        rest = iter(events)
        try:
            record = cls._start(next(rest))
        except (StopIteration, *_MALFORMED):
            raise DamagedGame("its journal has lost its first line") from None
        for event in rest:
            with suppress(*_MALFORMED):
                record = record.apply(event)
        return record

    @classmethod
    def _start(cls, event: Event) -> Record:
        at, fen, corners = _as(int, event["at"]), event.get("fen"), event.get("corners")
        if fen is not None and not is_fen(fen):
            raise ValueError(f"{fen!r} is not a position")
        turn = fen is None or " w " in fen
        control = TimeControl.parse(event["time"])
        return cls(
            clock=Clock.start(control, at, turn=turn, freeze=bool(event.get("freeze"))),
            started_at=at,
            last_at=at,
            boot=_as(str, event.get("boot", "")),
            white_side=Side(event.get("white_side", "left")),
            fen=fen,
            corners=corners and [[float(x), float(y)] for x, y in corners],
            tags=_tags(event),
        )

    @property
    def presses(self) -> int:
        return len(self.pressers)

    @property
    def presses_in_game(self) -> int:
        """Presses after the end belong to the game only if it reopens."""
        return self.end.clock.presses if self.end else self.presses

    @property
    def result(self) -> str:
        """As given at the end, or corrected since."""
        return self.amended_result or (self.end.result if self.end else "*")

    def side_of(self, color: bool) -> Side:
        return self.white_side if color else self.white_side.other

    def is_undone(self, shot: Shot) -> bool:
        return any(kept < shot and shot.press <= press for kept, press in self.undone)

    def clock_at(self, now: int) -> Clock:
        """What the displays show."""
        return self.end.clock if self.end else self.clock.at(now)

    def apply(self, event: Event) -> Record:
        kind = event["kind"]
        record = replace(self, last_at=_as(int, event["at"])) if "at" in event else self
        if kind == "rewind" and "shot" in event:
            record = record._undo(event)
        if kind in timing.EVENTS:
            return record._time(timing.EVENTS[kind], event)
        match kind:
            case "flag":
                return replace(record, flag_noted=True)
            case "end":
                return record._end(event)._reread()
            case "reopen":
                return replace(record, end=None, amended_result=None)._reread()
            case "fix":
                fix = _as(int, event["ply"]), _as(str, event["move"])
                return replace(record, fixes=(*self.fixes, fix))._reread()
            case "amend":
                result = _result(event["result"]) if "result" in event else self.amended_result
                tags = {**self.tags, **_tags(event)}
                return replace(record, tags=tags, amended_result=result)._revised()
            case "skip":
                return replace(record, skip_upload=_as(bool, event["skip"]))._revised()
        return record

    def _time(self, kind: type[timing.Event], event: Event) -> Record:
        names = (each.name for each in fields(kind) if event.get(each.name) is not None)
        given: dict[str, Any] = {name: _as(int, event[name]) for name in names}
        if max(given.get("white_moves", 0), given.get("black_moves", 0)) > _MOST_MOVES:
            raise ValueError("the periods of so many moves would take for ever to count")
        clock = self.clock.apply(kind(**given))
        pressed = (_as(bool, event["color"]),) if kind is timing.Press else ()
        noted = self.flag_noted and clock.flag is not None
        return replace(self, clock=clock, pressers=self.pressers + pressed, flag_noted=noted)

    def _undo(self, event: Event) -> Record:
        kept = Shot(*(_as(int, number) for number in event["shot"]))
        fixes = tuple(fix for fix in self.fixes if fix[0] < _as(int, event["ply"]))
        return replace(self, fixes=fixes, undone=(*self.undone, (kept, self.presses)))._reread()

    def _end(self, event: Event) -> Record:
        at = event["at"]
        end = End(at, _result(event["result"]), Cause(event["cause"]), self.clock.at(at))
        return replace(self, end=end)

    def _revised(self) -> Record:
        return replace(self, revision=self.revision + 1)

    def _reread(self) -> Record:
        return replace(self, reading_version=self.reading_version + 1)._revised()


def is_correction(event: Any) -> bool:
    """Whether it is a well-formed fix or amendment."""
    with suppress(*_MALFORMED):
        Record._start({"at": 0, "time": "1"}).apply(event)
        return event["kind"] in ("fix", "amend")
    return False


def is_fen(text: object) -> bool:
    """Whether it has the form that `chess` writes, which the clock's process does not import."""
    found = isinstance(text, str) and len(text) < 4000 and _FEN.fullmatch(text)
    if not found or re.search("[1-8]{2}", found[1]):
        return False
    widths = [sum(int(c) if c.isdigit() else 1 for c in rank) for rank in found[1].split("/")]
    return widths == [8] * 8


def _as(kind: type[_T], value: Any) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is not {kind.__name__}")
    if isinstance(value, int) and abs(value) > _LARGEST:
        raise ValueError("that is no time or count")
    return value


def _tags(event: Event) -> dict[str, str]:
    tags = event.get("tags", {}).items()
    return {name: _as(str, value) for name, value in tags if _TAG_NAME.fullmatch(name)}


def _result(value: Any) -> str:
    return RESULTS[RESULTS.index(value)]
