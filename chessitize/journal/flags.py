"""Whether a fallen flag decides the game."""

from collections.abc import Sequence

from chessitize.journal.record import Record
from chessitize.journal.shots import Shot


def stands(record: Record, shots: Sequence[Shot], is_read: bool, last: int | None = None) -> bool:
    """Whether no more was played after it, up to press `last`, than the move in hand.

    `shots` are those of the plies. If the pictures are not read, each press counts as a move.
    """
    before = record.presses_before_flag
    if before is None:  # It has only just fallen.
        return True
    if is_read:
        return sum(shot.press > before for shot in shots[-2:]) <= 1
    return sum(each.switched for each in record.pressed[before:last]) <= 1
