"""The page's own small files."""

import json
from pathlib import Path
from typing import Any

from chessitize.journal import events, files

VERSION = 1


def load(path: Path) -> dict[str, Any]:
    """Nothing if the file is missing or damaged. Raises NewerFormat."""
    try:
        content = events.parse_object(path.read_bytes()) or {}
    except FileNotFoundError:
        return {}
    events.refuse_newer(path, content, VERSION)
    return content


def update(path: Path, **changes: Any) -> None:
    files.replace(path, json.dumps(load(path) | changes | {"version": VERSION}).encode())
