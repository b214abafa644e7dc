"""Notices a picture that differs from the last clear one by more than a move or two."""

from collections.abc import Sequence

import numpy as np

from tracker.evidence import Evidence
from tracker.observation import Observation

UNKNOWN = -1
LONG_GAP = 4
"""From so many presses with no clear picture on, their plies are bridged at once."""
_SURE = 0.8
_JUMP = 4
"""So many squares. Fewer are enough after a long gap."""
_JUMP_AFTER_GAP = 3


def plain_contents(evidence: Evidence) -> np.ndarray:
    """EMPTY, WHITE, BLACK or UNKNOWN for each square."""
    is_plain = (evidence.content.max(axis=1) > _SURE) & (evidence.hidden < 0.5)
    return np.where(is_plain, evidence.content.argmax(axis=1), UNKNOWN)


def ends_in_a_jump(observations: Sequence[Observation]) -> bool:
    last, unseen = observations[-1], 0
    if last.sight is None or not last.is_clear:
        return False
    for picture in range(len(observations) - 2, -1, -1):
        earlier = observations[picture]
        if earlier.sight and earlier.is_clear:
            before, after = (plain_contents(s.evidence) for s in (earlier.sight, last.sight))
            changed = ((before != after) & (before != UNKNOWN) & (after != UNKNOWN)).sum()
            if unseen >= LONG_GAP:
                return bool(changed >= _JUMP_AFTER_GAP)
            return bool(changed >= _JUMP) and last.occasion.pressed
        unseen += earlier.occasion.pressed
    return unseen > LONG_GAP


def missed_before(observations: Sequence[Observation], picture: int) -> int:
    """How many presses have had no picture since the last one that showed the board."""
    first = picture
    while first > 1 and observations[first - 1].sight is None:
        first -= 1
    return sum(each.occasion.pressed for each in observations[first:picture])
