"""The page's own small files."""

import json
from pathlib import Path
from typing import Any

from chessitize import codec
from chessitize.journal import files

VERSION = 1


def update(path: Path, **changes: Any) -> None:
    files.replace(
        path, json.dumps(codec.load(path, VERSION) | changes | {"version": VERSION}).encode()
    )
