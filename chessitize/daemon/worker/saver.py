"""The worker's writes, kept and tried again for as long as the disk refuses them."""

import threading
import time
from collections.abc import Callable, Hashable

from chessitize.daemon import messages
from chessitize.journal.events import NewerFormat
from chessitize.journal.writer import describe

RETRY_SECONDS = 2.0


class Saver:
    def __init__(self, send: Callable[[object], None]) -> None:
        self.trouble: str | None = None
        self._send = send
        self._refused: dict[Hashable, Callable[[], object]] = {}
        self._retry_at = 0.0
        self._lock = threading.Lock()

    def attempt(self, key: Hashable, write: Callable[[], object]) -> None:
        """A later write with the same key takes the place of one that was refused."""
        trouble = None
        try:
            write()
        except NewerFormat as error:
            self._send(messages.Trouble(str(error)))
        except OSError as error:
            trouble = describe(error)
        with self._lock:
            if trouble:
                self._refused[key] = write
            else:
                self._refused.pop(key, None)
            trouble = trouble or (self.trouble if self._refused else None)
            if trouble != self.trouble:
                self.trouble = trouble
                self._send(messages.DiskNews(trouble))

    def holds(self, key: Hashable) -> bool:
        return key in self._refused

    def retry(self) -> None:
        if time.monotonic() >= self._retry_at:
            for key, write in self._refused.copy().items():
                self.attempt(key, write)
            self._retry_at = time.monotonic() + RETRY_SECONDS
