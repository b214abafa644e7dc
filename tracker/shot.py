"""One picture, as the tracker keeps it."""

from dataclasses import dataclass

from tracker.fit import Sight
from tracker.habits import Occasion


@dataclass(frozen=True)
class Shot:
    sight: Sight | None
    """None if the picture is missing or shows no board."""
    occasion: Occasion

    @property
    def is_missed_press(self) -> bool:
        return self.sight is None and self.occasion.pressed
