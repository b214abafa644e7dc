"""A game's events, and the journal file: one JSON object a line, of which `Start` is the first.

docs/storage.md says what each means. An event's `kind` is the name of its class, in lower case.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, fields
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, get_args

from chessitize import codec
from chessitize.journal import files
from chessitize.journal.shots import Shot
from clock import timing
from clock.guidance import Terms
from clock.keys import Side
from clock.timing import Correct, Penalty, Press, Resume
from upload.game import FORFEIT

VERSION = 2
"""That of a guided game. Any other is written as version 1, which earlier releases read."""
_LARGEST = 2**53

Result = Literal["1-0", "0-1", "1/2-1/2", "*"]
RESULTS: tuple[Result, ...] = get_args(Result)
Forfeit = Literal["+/-", "-/+", "0-0"]
Score = Literal[Result, "0-0"]
FORFEITS: dict[str, Score] = {"+/-": "1-0", "-/+": "0-1", "0-0": "0-0"}


class Cause(StrEnum):
    """Who or what ended a game."""

    DECLARED = "declared"
    RESIGNATION = "resignation"
    AGREEMENT = "agreement"
    CLAIM = "claim"  # The result was declared against a fallen flag.
    FORFEIT = "forfeit"
    BOARD = "board"
    TIME = "time"
    CLEARED = "cleared"
    LEFT = "left"  # The players went over the game, or on to the next, and gave no result.


def result_tags(result: str, reason: str) -> dict[str, str]:
    """PGN has no result for a double forfeit, and its readers would take 0-0 for castling."""
    if reason == Cause.FORFEIT:
        return {"Result": "*" if result == "0-0" else result, "Termination": FORFEIT}
    termination = "time forfeit" if reason == Cause.TIME else "normal"
    return {"Result": result, "Termination": "unterminated" if result == "*" else termination}


@dataclass(frozen=True)
class Origin:
    """The game in whose record this one began, and the press there that is press 0 here."""

    game: str
    press: int
    by_hand: bool = False


@dataclass(frozen=True, kw_only=True)
class Start:
    at: int
    boot: str = ""
    time: str
    freeze: bool = False
    white_side: Side = Side.LEFT
    fen: str | None = None
    corners: list[list[float]] | None = None
    moved: bool = False
    tags: dict[str, str] = field(default_factory=dict)
    origin: Origin | None = None
    chess960: int | None = None
    """The number of the array in `fen`, which the players were asked to set up."""
    scan: bool = False
    """With no `fen`, the game begins from any position, and not only from a lined-up one."""
    terms: Terms | None = None
    """Of a guided game."""


@dataclass(frozen=True)
class Pause(timing.Pause):
    restart: bool = False


@dataclass(frozen=True)
class Rewind(timing.Rewind):
    ply: int
    shot: Shot


@dataclass(frozen=True)
class Swap:
    """White has been sitting on the other side all along."""

    at: int


@dataclass(frozen=True)
class Move:
    """In a guided game, as are the next four."""

    at: int
    uci: str
    made: bool = False
    """It is on the board already."""
    asked: bool = False


@dataclass(frozen=True)
class NoMove:
    """The last press was for none."""

    at: int


@dataclass(frozen=True)
class Made:
    """The pieces stand as the moves have left them."""

    at: int
    asked: bool = False


@dataclass(frozen=True)
class Takeback:
    at: int
    plies: int
    """How many are kept."""


@dataclass(frozen=True)
class Heard:
    """lichess has these moves, and its clocks show this."""

    at: int
    white_ms: int | None = None
    black_ms: int | None = None


@dataclass(frozen=True)
class Tick:
    at: int


@dataclass(frozen=True)
class Flag:
    at: int
    color: bool
    fell_at: int | None


@dataclass(frozen=True)
class End:
    at: int
    result: Score
    cause: Cause

    @property
    def provisional(self) -> bool:
        """No player said that the game was over, so a later move reopens it."""
        return self.cause in (Cause.BOARD, Cause.TIME, Cause.CLEARED, Cause.LEFT)


@dataclass(frozen=True)
class Reopen:
    at: int


@dataclass(frozen=True)
class Fix:
    ply: int
    move: str
    asked: bool = False
    """It answers a question on the display."""


@dataclass(frozen=True)
class Unfix:
    """That ply is to be read from the pictures after all."""

    ply: int


@dataclass(frozen=True)
class Cut:
    """The game has just so many plies."""

    plies: int
    asked: bool = False


@dataclass(frozen=True)
class Position:
    """The game began here."""

    fen: str
    confirms: bool = False
    """It is the start that was read, in doubt. The corrections of moves stand."""
    asked: bool = False


@dataclass(frozen=True)
class Split:
    """From this press on, the record holds another game, which has the id `into`."""

    press: int
    into: str = ""
    moved: bool = False
    """That press was for the other game's first move, and did not just start its clock."""
    white_side: Side | None = None
    fen: str | None = None
    corners: list[list[float]] | None = None
    by_hand: bool = False
    result: Result = "*"
    """This game's, with `cause`, unless it had ended before that press."""
    cause: Cause = Cause.LEFT


@dataclass(frozen=True)
class Undo:
    """Takes back the latest repair that still stands."""


@dataclass(frozen=True)
class Amend:
    tags: dict[str, str] | None = None
    result: Score | None = None
    forfeit: bool = False
    """That result is by forfeit, and not by play."""


@dataclass(frozen=True)
class Reread:
    """The pictures are to be read afresh."""


@dataclass(frozen=True)
class Skip:
    skip: bool


@dataclass(frozen=True)
class Send:
    """A person has asked for the game to be sent as it stands."""


@dataclass(frozen=True)
class Private:
    player: str


@dataclass(frozen=True)
class Sent:
    """With no `link`, the request is about to leave."""

    destination: str
    revision: str = ""
    player: str = ""
    place: str = ""
    link: str = ""
    dialect: bool = False


@dataclass(frozen=True)
class Unsure:
    """What was sent cannot be told, because the outbox has lost its record."""

    restored: bool = False
    """Or else because the game comes from a backup."""


@dataclass(frozen=True)
class Queued:
    """From here on the outbox follows the journal. The fields hold what it alone knew till now."""

    skipped: bool = False
    private: str = ""
    requests: int = 0
    sent: tuple[Sent, ...] = ()
    unsure: bool = False


Repair = Fix | Unfix | Cut | Position | Split | Amend | Undo
Correction = Repair | Reread
Publishing = Skip | Send | Private | Sent | Unsure | Queued
Change = Correction | Publishing
"""What can befall a game besides its play."""
Timing = Press | Pause | Resume | Penalty | Correct | Rewind
Guiding = Move | NoMove | Made | Takeback | Heard
Event = Start | Timing | Guiding | Swap | Tick | Flag | End | Reopen | Change
_KINDS = {kind.__name__.lower(): kind for kind in get_args(Event)}


def encode(event: Event) -> dict[str, Any]:
    data = {"kind": type(event).__name__.lower(), **codec.to_data(event)}
    unset = [each.name for each in fields(event) if getattr(event, each.name) == each.default]
    if isinstance(event, Start):
        left_out = {"origin", "chess960", "scan", "terms"}.intersection(unset)
        version = VERSION if event.terms else 1
        return {"version": version} | {k: v for k, v in data.items() if k not in left_out}
    return data if isinstance(event, Correct) else {k: v for k, v in data.items() if k not in unset}


def decode(data: dict[str, Any]) -> Event:
    """Raises ValueError."""
    kind = _KINDS.get(str(data.get("kind")))
    if kind is None or any(type(n) is int and abs(n) > _LARGEST for n in data.values()):
        raise ValueError("that is no event of a game")
    event: Event = codec.from_data(kind, data)
    return event


def read_events(path: Path) -> list[Event]:
    """Every whole event. A torn line was never acknowledged, and is passed over."""
    try:
        lines = list(filter(None, map(codec.parse_object, path.read_bytes().splitlines())))
    except FileNotFoundError:
        return []
    codec.refuse_newer(path, lines and lines[0].get("version"), VERSION)
    events = []
    for line in lines:
        with suppress(ValueError):
            events.append(decode(line))
    return events


def append_events(path: Path, events: Iterable[Event]) -> None:
    lines = (json.dumps(encode(event), separators=(",", ":")) + "\n" for event in events)
    files.append_lines(path, "".join(lines).encode())
