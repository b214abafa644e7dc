"""Which game a forfeit is of, and whether it may still have one."""

from chessitize.daemon.state import State
from chessitize.journal.record import Record
from upload.settings import EventSettings

_PLACE = ("Event", "Round", "Board")


def record_to_forfeit(state: State, event: EventSettings, white: str, black: str) -> Record | None:
    """Given the next game's names. None if a forfeit would be of that game."""
    record, now = state.shown, event.tags()
    is_here = record and not record.guided and all(record.tags.get(k) == now.get(k) for k in _PLACE)
    return record if state.in_play or (is_here and not (white or black)) else None


def may_be_forfeited(state: State, record: Record) -> bool:
    """The game on the clock is in play, or ended before it was played."""
    if not record.end:
        return not record.guided
    is_empty = record.end.provisional and not state.progress.moves
    is_settled = state.is_played or record.repairs.result or record.splits
    return (state.outcome[0] == "*" or is_empty) and not is_settled
