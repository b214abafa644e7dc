"""Rate limits that work as lichess's do: so many credits in a window that the first call opens."""

from collections.abc import Callable, Hashable

from chessitize.mock.lichess.messages import Refusal

MINUTE, HOUR, DAY = 60, 3600, 86400
TOO_MANY = "Too many requests. Try again later."


class Limit:
    def __init__(self, now: Callable[[], float], credits: int, seconds: float) -> None:
        self.credits = credits
        self._now = now
        self._seconds = seconds
        self._windows: dict[Hashable, tuple[float, int]] = {}

    def spend(self, cost: int = 1, who: Hashable = None) -> None:
        """Without `who`, the limit is the address's, which all callers on loopback share."""
        ends, spent = self._windows.get(who, (self._now(), 0))
        if ends <= self._now():
            ends, spent = self._now() + self._seconds, 0
        if spent + cost > self.credits:
            raise Refusal(429, TOO_MANY)
        self._windows[who] = (ends, spent + cost)
