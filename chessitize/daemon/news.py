"""How the worker's news changes the state, where that calls for no event."""

from dataclasses import replace

from chessitize.daemon import messages
from chessitize.daemon.state import State
from chessitize.journal.store import WriteUp


def take_in(state: State, news: object, now: int) -> State:
    match news:
        case messages.Progress(game=state.game):
            return _with_progress(state, news)
        case messages.Pictured(game=state.game, press=press, paused_at=at):
            return replace(state, pictured=press, pause_pictured=at)
        case messages.Differences(game=state.game, squares=squares):
            return replace(state, differences=squares)
        case WriteUp():
            return _with_write_up(state, news, now)
        case messages.CameraNews():
            return replace(state, camera=news)
        case messages.BoardNews(scouted=scouted) if scouted != bool(state.in_play):
            return replace(state, board=news)
        case messages.Frame():
            return replace(state, frame=news)
        case messages.Scanned():
            return replace(state, scanned=news)
        case messages.DiskNews(trouble=trouble):
            return replace(state, picture_trouble=trouble)
    return state


def _with_progress(state: State, progress: messages.Progress) -> State:
    before = state.progress
    if progress.press < before.press:
        return state  # A new worker is catching up with what the last one had read.
    state = replace(state, progress=progress)
    if progress.ending != before.ending:
        state = replace(state, ending_seen_at=progress.taken_at, playing_on=False)
    may_be_a_move = progress.problem and progress.press > before.press
    if (
        progress.ending != before.ending
        or progress.shots[-1:] != before.shots[-1:]
        or may_be_a_move
    ):
        state = replace(state, quiet_since=max(state.quiet_since, progress.taken_at))
    return state


def _with_write_up(state: State, write_up: WriteUp, now: int) -> State:
    game, question, last = write_up.summary.id, write_up.question, state.last_game
    state = replace(state, write_ups={**state.write_ups, game: write_up})
    if game == state.game:
        asked_at = state.asked_at if question == state.question else now
        return replace(state, written=write_up.summary, question=question, asked_at=asked_at)
    if last and game == last.id:
        needs_result = bool(question and question.is_for_result)
        return replace(state, last_game=replace(last, needs_result=needs_result))
    return state
