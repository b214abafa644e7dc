"""When a game that nobody has ended is over. The tracker advises; a quiet wait decides.

| The camera shows       | No flag             | A flag, and nobody played on        |
|------------------------|---------------------|-------------------------------------|
| play going on          | goes on             | lost on time                        |
| a mate or draw, surely | the board's result  | the board's result                  |
| the same, not surely   | goes on             | `*`                                 |
| the pieces cleared     | asks, and then `*`  | lost on time if the flag fell first |
"""

from chessitize.daemon.state import State
from chessitize.journal.events import Cause, Result
from clock.timing import Clock


def loss_for(color: bool) -> Result:
    return "0-1" if color else "1-0"


def standing_flag(clock: Clock) -> bool | None:
    """Whose flag has fallen, unless more was played after it than the move in hand."""
    moves_since = sum(
        before.turn != after.turn
        for before, after in zip(clock.history, clock.history[1:], strict=False)
        if after.flag is not None and after.flag_at == clock.flag_at
    )
    return clock.flag if clock.frozen or moves_since <= 1 else None


def ruling(state: State, now: int) -> tuple[Result, Cause] | None:
    """What the result would be if nobody pressed again."""
    if state.in_play is None or state.backlog:
        return None
    clock, progress = state.in_play.clock.at(now), state.progress
    flag = None if clock.flag is None else standing_flag(clock)
    on_time = None if flag is None else (loss_for(flag), Cause.TIME)
    if progress.ending is None or state.playing_on:
        return on_time
    if progress.result != "*":
        unsure: tuple[Result, Cause] | None = ("*", Cause.BOARD) if on_time else None
        return (progress.result, Cause.BOARD) if progress.sure else unsure
    if on_time and (clock.flag_at or 0) < state.ending_seen_at:
        return on_time
    return ("*", Cause.CLEARED) if progress.sure or on_time else None


def must_ask(state: State, now: int) -> bool:
    return ruling(state, now) == ("*", Cause.CLEARED)
