"""Versioned JSON files that survive a power cut, and locks between processes."""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from upload.errors import DamagedFile, UploadError

VERSION = 1
_SETTLING_NS = 2_500_000_000


def is_settled(changed_ns: int) -> bool:
    """A file's time is coarse, so just after one change another may not alter it."""
    return abs(time.time_ns() - changed_ns) > _SETTLING_NS


def read_json(path: Path | str) -> dict[str, Any] | None:
    """The file's fields, or None if there is no such file."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            fields = json.loads(file.read())
        version = fields.pop("version")
        newer = version > VERSION
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DamagedFile(f"{path} is damaged.") from error
    if newer:
        raise UploadError(f"{path} was written by a newer chessitize. Upgrade to use it.")
    return fields


def write_json(path: Path, fields: dict[str, Any], *, secret: bool = False) -> None:
    """Replace the file in one step. Hold a lock that keeps other writers out."""
    make_folder(path.parent)
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    try:
        descriptor = os.open(
            draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if secret else 0o666
        )
        with os.fdopen(descriptor, "w", encoding="ascii") as file:
            _give_to_owner(descriptor, path.parent)
            json.dump({"version": VERSION, **fields}, file, indent=1)
            file.flush()
            # Readers tell versions apart by this time, and the kernel's own is too coarse.
            os.utime(descriptor, ns=(time.time_ns(),) * 2)
            os.fsync(descriptor)
    except OSError:
        draft.unlink(missing_ok=True)
        raise
    move(draft, path)


def move(source: Path, target: Path) -> None:
    make_folder(target.parent)
    source.replace(target)
    _sync(target.parent)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _give_to_owner(folder, folder.parent)
        _sync(folder.parent)


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[int]:
    """Hold the lock file, giving its descriptor. Without `wait`, BlockingIOError if it is held."""
    make_folder(path.parent)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    try:
        _give_to_owner(descriptor, path.parent)
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield descriptor
    finally:
        os.close(descriptor)


def explain(error: OSError | UploadError) -> str:
    """The error as a sentence with its remedy."""
    if isinstance(error, UploadError):
        return str(error)
    if isinstance(error, PermissionError):
        return (
            f"No permission to use {error.filename}. Run the command as the service's user: "
            "sudo -u chessitize chessitize ..."
        )
    return f"Cannot use {error.filename or 'the outbox'}: {error.strerror}. Check the free space."


def _give_to_owner(file: int | Path, folder: Path) -> None:
    """What a command run with sudo leaves behind must stay usable by the service."""
    if os.geteuid() == 0 and (owner := folder.stat()).st_uid != 0:
        with suppress(PermissionError):
            os.chown(file, owner.st_uid, owner.st_gid)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
