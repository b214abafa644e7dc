"""Who may use the page: the paired phones, and whether anybody else may watch."""

import hashlib
import secrets
import threading
from pathlib import Path

from chessitize import codec
from chessitize.journal import files

MOST_PHONES = 200


class Phones:
    """Only a digest of each phone's key is kept."""

    def __init__(self, state: Path) -> None:
        self._path = state / "page.json"
        self._lock = threading.Lock()

    @property
    def spectators(self) -> bool:
        return codec.load(self._path).get("spectators") is True

    def allow_spectators(self, allowed: bool) -> None:
        with self._lock:
            files.update(self._path, spectators=allowed)

    def __len__(self) -> int:
        return len(self._digests())

    def knows(self, key: str) -> bool:
        return bool(key) and _digest(key) in self._digests()

    def pair(self) -> str:
        """The new phone's key."""
        key = secrets.token_urlsafe(32)
        with self._lock:
            files.update(self._path, phones=[*self._digests(), _digest(key)][-MOST_PHONES:])
        return key

    def keep_only(self, key: str) -> None:
        with self._lock:
            files.update(self._path, phones=[d for d in self._digests() if d == _digest(key)])

    def _digests(self) -> list[str]:
        digests = codec.load(self._path).get("phones")
        return digests if isinstance(digests, list) else []


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
