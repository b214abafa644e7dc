"""The games folder: listing, finding and deleting. Imports nothing heavy."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from chessitize.errors import ChessitizeError
from chessitize.journal import events, files
from chessitize.journal.events import DamagedGame, Event, NewerFormat
from chessitize.journal.record import UNKNOWN_DATE, Record

DERIVED_VERSION = 1
_ID = re.compile(r"[0-9]{6}-[0-9a-f]{4}")


@dataclass(frozen=True)
class Summary:
    """A game's line in a list."""

    id: str
    state: str
    """One of: finished, in progress, unread (finished but not yet written up), unreadable."""
    white: str = "?"
    black: str = "?"
    date: str = UNKNOWN_DATE
    result: str = "*"
    reason: str = ""
    plies: int = 0
    confidence: float = 0.0
    complete: bool = False
    doubtful: bool = False
    revision: int = 0

    @classmethod
    def of(cls, game_id: str, state: str, record: Record, **details: Any) -> Summary:
        white, black = (record.tags.get(tag, "?") for tag in ("White", "Black"))
        date = record.tags.get("Date", UNKNOWN_DATE)
        return cls(game_id, state, white, black, date, revision=record.revision, **details)


_SUMMARY_TYPES = [
    (int, float) if isinstance(value, float) else type(value)
    for value in vars(Summary("", "")).values()
]


@dataclass(frozen=True)
class StoredGame:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def pictures(self) -> Path:
        return self.folder / "pictures"

    @property
    def pgn_path(self) -> Path:
        return self.folder / "game.pgn"

    def events(self) -> list[Event]:
        return events.read_events(self.folder / "journal.jsonl")

    def append(self, *new: Event) -> None:
        events.append_events(self.folder / "journal.jsonl", new)

    def record(self) -> Record:
        try:
            return Record.replay(self.events())
        except DamagedGame as error:
            remedy = f"`chessitize transcribe {self.pictures}` may still read its pictures"
            raise DamagedGame(f"game {self.id} is damaged: {error}; {remedy}") from None

    def summary(self) -> Summary:
        """Never raises, so that one bad game does not hide the others."""
        try:
            return self.written_summary() or self._summary_from_journal()
        except (DamagedGame, NewerFormat, OSError) as error:
            return Summary(self.id, "unreadable", reason=str(error))

    def _summary_from_journal(self) -> Summary:
        record = self.record()
        state = "unread" if record.end else "in progress"
        return Summary.of(self.id, state, record, result=record.result)

    def written_summary(self) -> Summary | None:
        return _parse_summary(self.load("summary.json"), self.id)

    def written_pgn(self) -> str | None:
        """The stored PGN, unless it is missing or was cut short."""
        try:
            text = self.pgn_path.read_text("utf-8")
        except (FileNotFoundError, UnicodeDecodeError):
            return None
        return text if re.search(r"\s(1-0|0-1|1/2-1/2|\*)\s*\Z", text) else None

    def is_written_up(self, record: Record) -> bool:
        summary = self.written_summary()
        return bool(summary and summary.revision == record.revision and self.written_pgn())

    def write_up(self, summary: Summary, pgn: str) -> None:
        self.load("summary.json")  # Refuses a newer format.
        files.replace(self.pgn_path, pgn.encode("utf-8", "replace"))
        self.save("summary.json", asdict(summary))

    def retract_summary(self) -> None:
        """The game is in progress again."""
        (self.folder / "summary.json").unlink(missing_ok=True)

    def load(self, name: str) -> dict[str, Any]:
        """A derived JSON file, or nothing if it is missing or damaged."""
        return _load(f"{self.folder}/{name}")

    def save(self, name: str, content: dict[str, Any]) -> None:
        self.load(name)  # Refuses a newer format.
        text = json.dumps({"version": DERIVED_VERSION, **content})
        files.replace(self.folder / name, text.encode())

    def holds_nothing(self) -> bool:
        """As when the power failed before the start was saved: at most the first picture."""
        names = {path.name for path in self.folder.rglob("[!.]*")}
        return names <= {"journal.jsonl", "pictures", "000.jpg"} and not self.events()

    def delete(self) -> None:
        if self.summary().state == "in progress":
            raise ChessitizeError(f"game {self.id} is in progress; `chessitize end` it first")
        # Renamed first, so that a power cut cannot leave half a game in the list.
        shutil.rmtree(self.folder.rename(self.folder.with_name(f".{self.id}")))
        files.sync_folder(self.folder.parent)


class GameStore:
    def __init__(self, state: Path) -> None:
        self.folder = state / "games"

    def ids(self) -> list[str]:
        """Oldest first. Opens no game."""
        try:
            return sorted(filter(_ID.fullmatch, os.listdir(self.folder)))  # noqa: PTH208
        except FileNotFoundError:
            return []

    def game(self, game_id: str) -> StoredGame:
        return StoredGame(self.folder / game_id)

    def newest_first(self) -> Iterator[StoredGame]:
        return map(self.game, reversed(self.ids()))

    def summary(self, game_id: str) -> Summary:
        """That game's. Over thousands of games, pathlib would cost more than the reading."""
        try:
            summary = _parse_summary(_load(f"{self.folder}/{game_id}/summary.json"), game_id)
        except (NewerFormat, OSError):
            summary = None
        return summary or self.game(game_id).summary()

    def find(self, text: str) -> StoredGame:
        """By id, by number (12 for 000012-3fa9), or "last"."""
        ids = self.ids()
        named = [each for each in ids if text == each or text.zfill(6) == each[:6]]
        found = ids[-1:] if text == "last" else named
        if len(found) != 1:
            raise ChessitizeError(f"there is no game {text!r}; `chessitize games` lists the ids")
        return self.game(found[0])


def _load(path: str) -> dict[str, Any]:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            content = events.parse_object(file.read()) or {}
    except FileNotFoundError:
        return {}
    events.refuse_newer(path, content, DERIVED_VERSION)
    content.pop("version", None)
    return content


def _parse_summary(content: dict[str, Any], game_id: str) -> Summary | None:
    content["id"] = game_id
    try:
        summary = Summary(**content)
    except TypeError:
        return None
    return summary if all(map(isinstance, vars(summary).values(), _SUMMARY_TYPES)) else None


def next_id(previous: str | None) -> str:
    """Numbered, since the date may be unknown. The tail tells apart two clocks' games."""
    return f"{int(previous[:6]) + 1 if previous else 1:06}-{os.urandom(2).hex()}"
