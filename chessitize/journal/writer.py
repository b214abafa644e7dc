"""The thread that puts the loop's events on the disk."""

import errno
import threading

from chessitize.errors import ChessitizeError
from chessitize.journal.events import Event
from chessitize.journal.store import GameStore

RETRY_SECONDS = 1.0


def describe(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full; free some space, or lower [storage] pictures_mb"
    return f"the disk cannot be written ({error.strerror}); check the card and its permissions"


class Writer:
    """Events that the disk refuses wait in memory, in order, and are tried again."""

    def __init__(self, store: GameStore) -> None:
        self.trouble: str | None = None
        self._store = store
        self._waiting: list[tuple[str, Event]] = []
        self._written = 0
        self._refused = 0
        self._fresh = False
        self._closing = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="writer", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._closing = self._fresh = True
            self._changed.notify_all()
        self._thread.join(5)

    def append(self, game_id: str, event: Event) -> None:
        with self._changed:
            if not (self.trouble and event["kind"] == "tick"):
                self._waiting.append((game_id, event))
                self._fresh = True
                self._changed.notify_all()

    def wait(self, timeout: float = 15) -> None:
        """Return once all that was appended is on the disk."""
        with self._changed:
            goal = self._written + len(self._waiting)
            self._changed.wait_for(lambda: self._written >= goal or self._refused >= goal, timeout)
            if self._written < goal:
                cause = self.trouble or "the disk does not answer"
                raise ChessitizeError(f"the clock has taken that, but it is not saved: {cause}")

    def retry(self) -> None:
        """As `wait`, but what the disk has refused is first tried again."""
        with self._changed:
            if self.trouble:
                self._refused, self._fresh = 0, True
                self._changed.notify_all()
        self.wait()

    def write_waiting(self) -> None:
        """Write until all is written or the disk refuses. A game's events stand together."""
        while waiting := self._waiting.copy():
            game_id = waiting[0][0]
            batch = [event for each, event in waiting if each == game_id]
            try:
                self._store.game(game_id).append(*batch)
            except OSError as error:
                with self._changed:
                    self.trouble, self._refused = describe(error), self._written + len(waiting)
                    self._changed.notify_all()
                return
            with self._changed:
                del self._waiting[: len(batch)]
                self.trouble, self._written = None, self._written + len(batch)
                self._changed.notify_all()

    def _run(self) -> None:
        closing = False
        while not closing:
            with self._changed:
                self._changed.wait_for(lambda: self._fresh, RETRY_SECONDS if self.trouble else None)
                closing, self._fresh = self._closing, False
            self.write_waiting()
