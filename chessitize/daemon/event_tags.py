"""Games played while a key of [event] was mistyped get its tag once the settings are mended."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from chessitize.config import Config
from chessitize.errors import ChessitizeError
from chessitize.journal import files
from chessitize.journal.events import Amend
from chessitize.journal.store import GameStore

VERSION = 1
_TAGS = {"name": "Event", "site": "Site", "round": "Round", "board": "Board"}


@dataclass(frozen=True)
class _Owed:
    version: int
    after: dict[str, str]
    """For each tag, the newest game before its key came into doubt."""
    given: dict[str, str] = field(default_factory=dict)
    """What the faulty file gave for each. A game with another value had it set on the clock."""


class OwedTags:
    def __init__(self, state: Path, config: Config) -> None:
        self._path, self._store, self._config = state / "owed-tags.json", GameStore(state), config
        self._after: dict[str, str] = {}
        self._given: dict[str, str] = {}
        with suppress(OSError, ValueError, msgspec.DecodeError):
            owed = msgspec.json.decode(self._path.read_bytes(), type=_Owed)
            if owed.version == VERSION:
                self._after, self._given = owed.after, owed.given

    def amendments(self) -> Iterator[tuple[str, Amend]]:
        """As the daemon starts, for each game that is owed a tag and has not been sent."""
        mended = self._config.event.tags()
        due = {tag: after for tag, after in self._after.items() if tag not in self._in_doubt()}
        for game_id in self._store.ids() if due else ():
            tags = {tag: mended[tag] for tag in due if game_id > due[tag] and tag in mended}
            with suppress(ChessitizeError, OSError):
                record = self._store.game(game_id).record() if tags else None
                if record and not (record.publication.sent or record.guided):
                    tags = {k: v for k, v in tags.items() if self._is_owed(k, record.tags)}
                    if tags.items() - record.tags.items():
                        yield game_id, Amend(tags)

    def _is_owed(self, tag: str, tags: Mapping[str, str]) -> bool:
        return tag not in self._given or self._given[tag] == tags.get(tag, "")

    def save(self, newest: str) -> None:
        """Once the journals have the amendments. `newest` is the last game before this start."""
        after = {tag: self._after.get(tag, newest) for tag in self._in_doubt()}
        if after:
            given = {tag: self._config.event.tags().get(tag, "") for tag in after}
            files.replace(self._path, msgspec.json.encode(_Owed(VERSION, after, given)))
        elif self._after:
            self._path.unlink(missing_ok=True)

    def _in_doubt(self) -> list[str]:
        return [tag for key, tag in _TAGS.items() if ("event", key) in self._config.doubts]
