"""Notices a time-lapse, in which moves come faster than hands can make them."""

from tracker.evidence import Evidence
from vision.watcher import is_clear

_NO_TIME = 0.7
"""Seconds in which no hand comes, moves two pieces and goes."""
_OTHER_CONTENT = 0.7
_USUALLY = 1 / 3


class Pace:
    def __init__(self) -> None:
        self._last: tuple[float, Evidence] | None = None
        self._changes = self._jumps = 0

    @property
    def is_hurried(self) -> bool:
        """A few jumps are only cuts."""
        return self._jumps > _USUALLY * self._changes

    def note(self, time: float, evidence: Evidence) -> None:
        if not is_clear(evidence):
            return
        if self._last:
            then, before = self._last
            changed = int(
                (abs(evidence.content - before.content).max(axis=1) > _OTHER_CONTENT).sum()
            )
            self._changes += changed >= 2
            self._jumps += changed > 2 and time - then < _NO_TIME
        self._last = time, evidence
