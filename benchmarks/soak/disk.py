"""The disk as the clock's processes meet it: it fills up, and loses what was not synced."""

import errno
import os
import random
import sys
from pathlib import Path
from typing import Any

from benchmarks.soak.table import Table
from chessitize.journal import files
from chessitize.journal.store import GameStore


def watch(table: Table, state: Path) -> None:
    """In each of the clock's processes. Writes themselves fail through RLIMIT_FSIZE."""

    def refuse_new_files(event: str, arguments: tuple[Any, ...]) -> None:
        creates = event == "os.mkdir" or (event == "open" and arguments[2] & os.O_CREAT)
        if creates and table.no_new_files:
            path = str(arguments[0])
            if path.startswith(str(state)) and not Path(path).exists():
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

    def fsync(descriptor: Any, really: Any = os.fsync) -> None:
        path, size = Path(f"/proc/self/fd/{descriptor}").readlink(), os.fstat(descriptor).st_size
        really(descriptor)
        if path.suffix == ".jsonl":
            table.synced[int(path.parent.name[:6])] = size

    def counted(write: Any) -> Any:
        def attempt(path: Path, data: bytes) -> None:
            try:
                write(path, data)
            except OSError:
                table.refused_writes += 1
                raise

        return attempt

    sys.addaudithook(refuse_new_files)
    files.replace, files.append_lines = counted(files.replace), counted(files.append_lines)
    os.fsync = fsync  # type: ignore[assignment]


def lose_unsynced(table: Table, state: Path, chance: random.Random) -> None:
    """After a power cut, a journal has what was synced and any part of the rest."""
    for game in GameStore(state).newest_first():
        journal, number = game.folder / "journal.jsonl", int(game.id[:6])
        size = journal.stat().st_size if journal.exists() else 0
        if size > table.synced[number]:
            size = chance.randint(table.synced[number], size)
            os.truncate(journal, size)
        table.synced[number] = size
