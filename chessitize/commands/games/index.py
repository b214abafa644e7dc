"""The lines of `chessitize games`, kept so that years of games need not all be opened again."""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from chessitize.codec import parse_object
from chessitize.journal import files
from upload.files import is_settled

VERSION = 1
WORTH_SAVING = 200
"""So many games, read afresh. A clock with fewer never has the file."""
_NAME = "index.jsonl"


class Index:
    """A line is used only while the files that it came from are as they were."""

    def __init__(self, state: Path) -> None:
        self._path = state / _NAME
        self._may_save = True
        self._old, self._new = self._load(), dict[str, Any]()
        self._fresh = 0

    def get(self, stamp: str | None) -> dict[str, Any] | None:
        if stamp and (line := self._old.get(stamp)):
            self._new[stamp] = line
            return line
        return None

    def put(self, stamp: str | None, line: dict[str, Any]) -> None:
        if stamp:
            self._new[stamp] = line
            self._fresh += 1

    def save(self) -> None:
        if self._may_save and self._fresh >= WORTH_SAVING:
            body = json.dumps(self._new, separators=(",", ":")).encode()
            head = json.dumps({"version": VERSION, "crc": zlib.crc32(body)}).encode()
            with suppress(OSError):  # The list is only slower without it.
                files.overwrite(self._path, head + b"\n" + body)

    def _load(self) -> dict[str, Any]:
        with suppress(OSError):
            first, _, body = self._path.read_bytes().partition(b"\n")
            head = parse_object(first) or {}
            if head == {"version": VERSION, "crc": zlib.crc32(body)}:
                return parse_object(body) or {}
            self._may_save = head.get("version", VERSION) == VERSION
        return {}


def discard(state: Path) -> None:
    """So that no trace of a deleted game stays behind."""
    (state / _NAME).unlink(missing_ok=True)


def stamp_of(game_id: str, *paths: str) -> str | None:
    """Changes when any of the files does. None if one is missing, or has only just changed."""
    stamp = game_id
    for path in paths:
        try:
            stat = os.stat(path)  # noqa: PTH116
        except OSError:
            return None
        if not is_settled(stat.st_ctime_ns):
            return None
        stamp += f" {stat.st_ino} {stat.st_ctime_ns}"
    return stamp
