"""When a game that nobody has ended is over. The tracker advises; a quiet wait decides.

| The camera shows       | No flag             | A flag, and nobody played on        |
|------------------------|---------------------|-------------------------------------|
| play going on          | goes on             | lost on time                        |
| a mate or draw, surely | the board's result  | the board's result                  |
| the same, not surely   | goes on             | `*`                                 |
| the game gone over     | goes on             | lost on time if the flag fell first |
| the pieces cleared     | asks, and then `*`  | lost on time if the flag fell first |
"""

from chessitize.daemon import guidance
from chessitize.daemon.messages import Progress
from chessitize.daemon.state import State
from chessitize.journal import flags
from chessitize.journal.events import Cause, Result
from chessitize.journal.record import Record
from clock.timing import Clock


def loss_for(color: bool) -> Result:
    return "0-1" if color else "1-0"


def standing_flag(record: Record, progress: Progress, clock: Clock) -> bool | None:
    """Whose flag has fallen, unless the players have played on."""
    if clock.flag is None:
        return None
    stands = flags.stands(record, progress.shots, not progress.problem, progress.press)
    return clock.flag if stands or clock.frozen else None


def ruling(state: State, now: int) -> tuple[Result, Cause] | None:
    """What the result would be if nobody pressed again. A paused game waits."""
    if state.stage != "running" or state.backlog or not state.record or state.record.guided:
        return None
    return verdict(state, state.record, state.record.clock.at(now))


def verdict(state: State, record: Record, clock: Clock) -> tuple[Result, Cause] | None:
    progress = state.progress
    flag = standing_flag(record, progress, clock)
    on_time = None if flag is None else (loss_for(flag), Cause.TIME)
    if state.playing_on:
        return on_time
    if progress.result != "*":
        unsure: tuple[Result, Cause] | None = ("*", Cause.BOARD) if on_time else None
        return (progress.result, Cause.BOARD) if progress.sure else unsure
    if progress.ending and not (on_time and (clock.flag_at or 0) < state.ending_seen_at):
        return ("*", Cause.CLEARED) if progress.sure or on_time else None
    # No look is kept after a flag, so this was before it: they had stopped playing.
    return ("*", Cause.LEFT) if on_time and progress.stirred else on_time


def guided_ruling(state: State, now: int, patience: int) -> tuple[Result, Cause] | None:
    """The opponent's last move is awaited for a while, to be seen, made or taken back."""
    record = state.in_play
    if not (record and (guided := record.guided)):
        return None
    waited, clock = now - state.quiet_since >= patience, record.clock.at(now)
    is_shown = waited or not guided.awaited
    if ended := state.talk.ended:
        return (ended.result, ended.cause) if is_shown or ended.cause != Cause.BOARD else None
    if guided.terms.lichess or not (sighting := guidance.sighting(state)):
        return None
    ruling: tuple[Result, Cause] = "*", Cause.LEFT
    is_due = False
    played_on = guided.turn_began.flag_at == clock.flag_at
    if clock.flag is not None and not played_on:
        ruling = ("*", Cause.CLEARED) if sighting.swept else (loss_for(clock.flag), Cause.TIME)
        is_due = waited and not guided.pending
    elif state.progress.result != "*":
        ruling, is_due = (state.progress.result, Cause.BOARD), is_shown
    is_left = sighting.set_up or (sighting.back_at_start and waited)
    return ruling if is_left or (is_due and not clock.paused) else None


def must_ask(state: State, now: int) -> bool:
    return ruling(state, now) in (("*", Cause.CLEARED), ("*", Cause.LEFT))
