"""The journal file: one JSON object a line, the first of which starts the game."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from chessitize.errors import ChessitizeError
from chessitize.journal import files

VERSION = 1

Event = dict[str, Any]


class DamagedGame(ChessitizeError):
    """A stored game cannot be read."""


class NewerFormat(ChessitizeError):
    """A file was written by a later version, and is left as it is."""


def parse_object(data: bytes) -> dict[str, Any] | None:
    """A JSON object, or None for anything else, such as what a power cut leaves."""
    try:
        parsed = json.loads(data.strip(b"\0"))
    except (ValueError, RecursionError):
        return None
    return parsed if isinstance(parsed, dict) else None


def refuse_newer(path: Path | str, content: dict[str, Any], known: int) -> None:
    version = content.get("version")
    if isinstance(version, int) and version > known:
        raise NewerFormat(
            f"{path} has format {version}, and this chessitize reads up to {known}; "
            "upgrade chessitize to use it"
        )


def read_events(path: Path) -> list[Event]:
    """Every whole event. A torn line was never acknowledged, and is passed over."""
    try:
        lines = path.read_bytes().splitlines()
    except FileNotFoundError:
        return []
    events = [event for line in lines if (event := parse_object(line))]
    if events:
        refuse_newer(path, events[0], VERSION)
    return events


def append_events(path: Path, events: Iterable[Event]) -> None:
    lines = (json.dumps(event, separators=(",", ":")) + "\n" for event in events)
    files.append_lines(path, "".join(lines).encode())
