"""The live game for any number of watchers, at one cost to the daemon."""

import secrets
import threading
import time
from collections.abc import Callable
from typing import Any

from chessitize.errors import ChessitizeError

POLL_SECONDS = 0.1
HOLD_SECONDS = 15.0
MOST_HELD = 40
_DRIFT_MS = 150

Live = dict[str, Any]


def times_after(live: Live, seconds: float) -> list[int]:
    """Both clocks, if nothing happens meanwhile."""
    times, running = list(live["ms"]), live["turn"] == "black"
    times[running] = max(0, times[running] + round(live["rate"] * seconds * 1000))
    return times


class Feed:
    """A watcher's request is held until there is news. Browsers run the clocks in between."""

    def __init__(self, look: Callable[[], Live], now: Callable[[], float] = time.monotonic) -> None:
        self._look, self._now = look, now
        self._live: Live = {}
        self._at = self._looked = -POLL_SECONDS
        self._held = 0
        self._changed = threading.Condition()

    def after(self, seen: str, patience: float = HOLD_SECONDS) -> Live:
        """The game, once its `mark` is not `seen`. One of the watchers looks for them all."""
        deadline = self._now() + patience
        with self._changed:
            self._held += 1
            try:
                crowded = self._held > MOST_HELD
                self._freshen()
                while self._live["mark"] == seen and not crowded and self._now() < deadline:
                    self._changed.wait(POLL_SECONDS)
                    self._freshen()
            finally:
                self._held -= 1
            return self._live | {"ms": times_after(self._live, self._now() - self._at)}

    def _freshen(self) -> None:
        if self._live and self._now() - self._looked < POLL_SECONDS:
            return
        try:
            live = self._look()
        except ChessitizeError:
            self._live = {}
            raise
        self._looked = self._now()
        if self._is_news(live):
            self._live, self._at = live | {"mark": secrets.token_hex(4)}, self._looked
            self._changed.notify_all()

    def _is_news(self, live: Live) -> bool:
        if any(self._live.get(key, ()) != live[key] for key in live if key != "ms"):
            return True
        expected = times_after(self._live, self._looked - self._at)
        allowed = _DRIFT_MS if live["rate"] else 0
        return any(abs(a - b) > allowed for a, b in zip(expected, live["ms"], strict=True))
