"""lichess's two rules for clients: one request at a time, and a minute's silence after a 429."""

import math
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from upload import files
from upload.errors import DamagedFile, Limited

MINUTE = 60.0
LONGEST_PAUSE = 3600.0
SPREAD = 15.0  # Clocks that share an address must not all come back in the same second.


class Gate:
    """Shared, through two files, by every process that uses the state folder.

    A Pi's date jumps, so the pause ends at a monotonic time. That time starts again at each boot,
    which can only make the deadline later than it was; the pause's length caps it.
    """

    def __init__(
        self,
        folder: Path,
        now: Callable[[], float] = time.monotonic,
        rng: random.Random | None = None,
    ) -> None:
        self._path = folder / "pause.json"
        self._now = now
        self._rng = rng or random.Random()
        self._until = -math.inf  # Holds even if the disk is full.
        self._in_a_row = 0

    def seconds_left(self) -> float:
        until, length = self._stored()
        return max(0.0, self._until - self._now(), min(until - self._now(), length))

    def is_open(self) -> bool:
        """Whether a request may go. This keeps the pause's file up to date."""
        if self._path.exists():
            with files.locked(self._path.with_suffix(".lock")):
                self._renew()
        return not self.seconds_left()

    @contextmanager
    def request(self) -> Iterator[None]:
        with files.locked(self._path.with_suffix(".lock")):
            self._renew()
            if seconds := self.seconds_left():
                raise Limited(f"lichess has asked for a pause. Try again in {seconds:.0f} s.")
            yield
            self._in_a_row = 0

    def pause(self, asked: float = 0.0) -> None:
        """Call within `request`, after a 429. Some limits last longer, so repeated pauses grow."""
        length = max(MINUTE * 2 ** min(self._in_a_row // 2, 3), min(asked, LONGEST_PAUSE))
        self._in_a_row += 1
        self._begin(length + self._rng.uniform(1, SPREAD))

    def _renew(self) -> None:
        until, length = self._stored()
        if until <= self._now():
            self._path.unlink(missing_ok=True)
        elif until > self._now() + length:
            self._begin(length)

    def _begin(self, length: float) -> None:
        self._until = self._now() + length
        with suppress(OSError):
            files.write_json(self._path, {"until": self._until, "length": length})

    def _stored(self) -> tuple[float, float]:
        try:
            fields = files.read_json(self._path) or {"until": -math.inf, "length": 0}
            return float(fields["until"]), float(fields["length"])
        except (DamagedFile, KeyError, TypeError, ValueError):
            return math.inf, MINUTE
