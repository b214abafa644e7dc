"""When each thing that has failed may be tried again."""

import random
from collections.abc import Callable, Collection, Hashable

FIRST_WAIT = 2.0


class Backoff:
    """Waits double from two seconds. They are not stored: a restart tries everything at once."""

    def __init__(self, now: Callable[[], float], rng: random.Random) -> None:
        self._now = now
        self._rng = rng
        self._failed: dict[Hashable, tuple[int, float]] = {}

    def is_due(self, key: Hashable) -> bool:
        return key not in self._failed or self._failed[key][1] <= self._now()

    def failures(self, key: Hashable) -> int:
        return self._failed.get(key, (0, 0.0))[0]

    def fail(self, key: Hashable, longest: float) -> None:
        failures = self.failures(key)
        wait = min(FIRST_WAIT * 2 ** min(failures, 20), longest) * self._rng.uniform(0.75, 1)
        self._failed[key] = (failures + 1, self._now() + wait)

    def clear(self, key: Hashable) -> None:
        self._failed.pop(key, None)

    def keep_only(self, keys: Collection[Hashable]) -> None:
        self._failed = {key: value for key, value in self._failed.items() if key in keys}
