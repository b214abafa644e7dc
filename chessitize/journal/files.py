"""Writes that survive a power cut: each is on the disk, with its name, when the call returns."""

import json
import os
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from chessitize import codec
from chessitize.errors import ChessitizeError
from upload.files import locked, make_folder, overwrite, sync_folder


class Busy(ChessitizeError):
    """Another process holds the state folder."""


def lock_folder(state: Path, tries: int = 40) -> ExitStack:
    """The right to write journals, held until it is closed or the process dies."""
    held = ExitStack()
    try:
        for _ in range(tries):  # A daemon killed just now, or a command, soon lets go.
            with suppress(BlockingIOError):
                held.enter_context(locked(state / "lock", wait=False))
                return held
            time.sleep(0.05)
    except OSError as error:
        remedy = "set CHESSITIZE_STATE_DIR to a folder that you can write to"
        raise ChessitizeError(f"cannot use {state}: {error.strerror}; {remedy}") from None
    remedy = "stop it, or set CHESSITIZE_STATE_DIR to another folder"
    raise Busy(f"another daemon is already running in {state}; {remedy}")


def replace(path: Path, data: bytes) -> None:
    """Leave either the old file or the new one, never a mixture."""
    make_folder(path.parent)
    overwrite(path, data)


def update(path: Path, **changes: object) -> None:
    """Change some fields of a small JSON file of format 1."""
    replace(path, json.dumps(codec.load(path) | changes | {"version": 1}).encode())


def append_lines(path: Path, lines: bytes) -> None:
    """Add all of the lines or, on an error, none, so that trying again repeats nothing."""
    make_folder(path.parent)
    with path.open("a+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
            lines = b"\n" + lines  # A power cut tore the last line: leave it on its own.
        try:
            while lines:
                lines = lines[os.write(file.fileno(), lines) :]
            os.fsync(file.fileno())
            if not size:
                sync_folder(path.parent)
        except OSError:
            file.truncate(size)
            raise
