"""One picture, as the tracker keeps it."""

from dataclasses import dataclass

from tracker.costs import Occasion
from tracker.fit import Sight


@dataclass(frozen=True)
class Observation:
    sight: Sight | None
    """None if the picture is missing or shows no board."""
    occasion: Occasion

    @property
    def is_missed_press(self) -> bool:
        return self.sight is None and self.occasion.pressed
