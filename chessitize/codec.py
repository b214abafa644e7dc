"""The one codec between typed values and the JSON of files and of the control socket."""

import json
from typing import Any, TypeVar

import msgspec

from chessitize.errors import NewerFormat

_T = TypeVar("_T")

to_data = msgspec.to_builtins


def from_data(kind: type[_T], data: object) -> _T:
    """Raises ValueError if the data does not fit the type. Unknown keys are passed over."""
    return msgspec.convert(data, kind)


def parse_object(data: bytes) -> dict[str, Any] | None:
    """A JSON object, or None for anything else, such as what a power cut leaves."""
    try:
        parsed = json.loads(data.strip(b"\0"))
    except (ValueError, RecursionError):
        return None
    return parsed if isinstance(parsed, dict) else None


def load(path: object, known: int = 1) -> dict[str, Any]:
    """A versioned file's fields, or nothing if it is missing or damaged. Raises NewerFormat."""
    try:
        with open(str(path), "rb", buffering=0) as file:  # noqa: PTH123
            content = parse_object(file.read()) or {}
    except FileNotFoundError:
        return {}
    refuse_newer(path, content.pop("version", None), known)
    return content


def refuse_newer(path: object, version: object, known: int) -> None:
    if isinstance(version, int) and version > known:
        raise NewerFormat(
            f"{path} has format {version}, and this chessitize reads up to {known}; "
            "upgrade chessitize to use it"
        )
