"""One picture, as the tracker keeps it."""

from dataclasses import dataclass

from tracker.costs import Occasion
from tracker.evidence import Evidence
from tracker.fit import Sight

_MOST_HIDDEN = 8


@dataclass(frozen=True)
class Observation:
    sight: Sight | None
    """None if the picture is missing or shows no board."""
    occasion: Occasion

    @property
    def is_missed_press(self) -> bool:
        return self.sight is None and self.occasion.pressed

    @property
    def is_clear(self) -> bool:
        """Whether nearly all the board shows."""
        return bool(self.sight and (self.sight.evidence.hidden > 0.5).sum() <= _MOST_HIDDEN)

    @property
    def evidence(self) -> Evidence | None:
        return self.sight.evidence if self.sight else None
