"""The game's life, from start to result. Runs on the loop: no method blocks or touches a disk."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from chessitize.config import Config
from chessitize.daemon import messages, referee
from chessitize.daemon.new_game import NewGame
from chessitize.daemon.state import State
from chessitize.daemon.system import Calendar
from chessitize.errors import ChessitizeError
from chessitize.journal.events import VERSION, Event
from chessitize.journal.record import UNKNOWN_DATE, Cause, Record
from chessitize.journal.shots import Shot
from chessitize.journal.store import GameStore, StoredGame, next_id
from clock import timing
from clock.keys import Side

TICK_MS = 2000
"""A power cut gives the running side back at most this long, plus the disk's delay."""

log = logging.getLogger(__name__)


class Core:
    def __init__(
        self,
        config: Config,
        calendar: Calendar,
        journal: Callable[[str, Event], None],
        tell_worker: Callable[[object], None],
    ) -> None:
        self.state = State()
        self._config, self._calendar = config, calendar
        self._journal, self._tell_worker = journal, tell_worker

    def recover(self, store: GameStore, now: int) -> None:
        """Take up the newest stored game, paused. Alone here it reads the disk: call it first."""
        newest = _newest_begun(store)
        self.state = State(newest.id if newest else None)
        try:
            if newest:
                self._take_up(newest.id, newest.events())
        except (ChessitizeError, OSError) as error:
            self.note_error(f"game {self.state.game} cannot be taken up: {error}")
        record = self.state.record
        if record is None:
            self._tell_worker(messages.Scout())
            return
        self._change(quiet_since=now)
        if not record.clock.paused and not (record.end and not record.end.provisional):
            self._emit({"kind": "pause", "at": record.last_at, "restart": True})
        if record.end and record.boot != self._calendar.boot:
            self.dismiss()

    def take_corrections(self, before: Record, events: Sequence[Event]) -> None:
        """Another process has corrected the finished game that was `before`."""
        if self.state.game and self.state.record is before:
            self._take_up(self.state.game, events)
            if self.state.dismissed:
                self._tell_worker(messages.Scout())

    def _take_up(self, game: str, events: Sequence[Event]) -> None:
        record = Record.replay(events)
        self._change(record=record, progress=messages.Progress())
        if record.end:
            self.note_unsent(game)
        without_ticks = tuple(event for event in events if event.get("kind") != "tick")
        self._tell_worker(messages.Follow(game, without_ticks))

    def start(self, new: NewGame, at: int) -> None:
        if self.state.in_play:
            raise ChessitizeError(
                "a game is in progress; finish it with `chessitize end RESULT`, "
                "or with `chessitize end '*'` if it has no result"
            )
        plan = self.state.plan
        tags = {"Date": self._calendar.date_of(at) or UNKNOWN_DATE, **self._config.event.tags()}
        event = {
            "version": VERSION,
            "kind": "start",
            "at": at,
            "boot": self._calendar.boot,
            "time": str(new.control),
            "freeze": new.freeze,
            "white_side": new.white_side.value,
            "fen": new.fen or plan.fen,
            "corners": new.corners or plan.corners,
            "moved": new.moved,
            "tags": tags | {"White": new.white or "?", "Black": new.black or "?"},
        }
        if not new.moved:
            self.pose(None)
        old, game = self.state, next_id(self.state.game)
        kept = State(unsent=old.unsent, camera=old.camera, board=old.board, error=old.error)
        self.state = replace(kept, game=game, record=Record.replay([event]), quiet_since=at)
        self._change(posed=old.posed)
        self._journal(game, event)
        self._tell_worker(messages.Follow(game, (event,)))
        if plan != messages.NextStart():
            self._tell_worker(messages.NextStart())
        if new.moved:
            self.press(new.white_side, at)

    def plan(self, plan: messages.NextStart) -> None:
        """For the next game only, since a board does not stay put for long."""
        if plan.fen != self.state.plan.fen:
            self.pose(None)
        self._change(plan=plan)
        self._tell_worker(plan)

    def pose(self, fen: str | None) -> None:
        if fen != self.state.posed:
            self._change(posed=fen)
            self._tell_worker(messages.Pose(fen))

    def rewind(self, ply: int, press: int, shot: Shot, turn: bool, at: int) -> None:
        """Keep `ply` plies: the last was made in `shot`, and the times are those after `press`."""
        if not self._playing().clock.paused:
            raise ChessitizeError("the clocks are running; pause the game first")
        self._emit({"kind": "rewind", "at": at, "press": press, "ply": ply, "shot": shot})
        if self._playing().clock.turn != turn:
            self._time(timing.Correct(at, turn=turn))
        self._change(quiet_since=at)

    def correct(self, game: str, event: Event) -> bool:
        """Journal a fix or an amendment. False if the worker has left that game."""
        taken = game == self.state.game and self.state.phase != "idle"
        if taken:
            self._emit(event)
        return taken

    def press(self, side: Side, at: int) -> None:
        record = self.state.record
        if record and not self.state.dismissed and (not record.end or record.end.provisional):
            self._time(timing.Press(at, side is record.white_side))

    def pause(self, at: int) -> None:
        if not self._playing().clock.paused:
            self._time(timing.Pause(at))

    def resume(self, at: int) -> None:
        if self._playing().clock.paused:
            self._time(timing.Resume(at))

    def adjust(self, event: timing.Penalty | timing.Correct | timing.Rewind) -> None:
        self._playing()
        self._time(event)

    def end(self, result: str, cause: Cause, at: int) -> None:
        record = self.state.record
        if record and record.end:
            self._end_again(record, result)
            return
        flag = referee.standing_flag(self._playing().clock.at(at))
        if cause is Cause.DECLARED and flag is not None and result == referee.loss_for(flag):
            cause = Cause.CLAIM
        self._emit({"kind": "end", "at": at, "result": result, "cause": cause})

    def _end_again(self, record: Record, result: str) -> None:
        standing, _ = self.state.outcome
        ended_by_itself = record.end and record.end.provisional
        if result in (standing, record.result) or (result == "*" and ended_by_itself):
            return
        if standing != "*":
            remedy = f"to correct it, run `chessitize games edit last --result '{result}'`"
            raise ChessitizeError(f"game {self.state.game} has ended {standing}; {remedy}")
        self._emit({"kind": "amend", "result": result})

    def skip_upload(self, skip: bool) -> None:
        if self.state.record and self.state.record.skip_upload != skip:
            self._emit({"kind": "skip", "skip": skip})

    def date_game(self) -> None:
        """Give the game its date, if that has become known since it started."""
        record = self.state.record
        if record and (date := self._calendar.missing_date(record)):
            self._emit({"kind": "amend", "tags": {"Date": date}})

    def play_on(self) -> None:
        self._change(playing_on=True)

    def dismiss(self) -> None:
        if self.state.phase == "finished":
            self._change(dismissed=True, board=messages.BoardNews())
            self.pose(None)
            self._tell_worker(messages.Scout())

    def forget(self, game: str) -> None:
        """Let go of a finished game, or a press or a new worker would bring it back."""
        if game in self.state.unsent:
            raise ChessitizeError(f"game {game} is still being read; try again in a moment")
        if game == self.state.game and not self.state.in_play:
            self.dismiss()
            self._change(record=None, progress=messages.Progress(), written=None)
            self._tell_worker(messages.Forget(game))

    def advance(self, now: int) -> None:
        """Do what the passing of time calls for."""
        record = self.state.in_play
        if record is None:
            return
        clock = record.clock.at(now)
        if clock.flag is not None and not record.flag_noted:
            self._emit({"kind": "flag", "at": now, "color": clock.flag, "fell_at": clock.flag_at})
            self._change(quiet_since=now)
        elif not clock.paused and now - record.last_at >= TICK_MS:
            self._emit({"kind": "tick", "at": now})
        waited = now - self.state.quiet_since >= self._config.game.end_wait * 1000
        if waited and (ruling := referee.ruling(self.state, now)):
            self.end(*ruling, now)

    def hear(self, news: object, now: int) -> None:
        """Take in a message from the worker."""
        match news:
            case messages.Progress(game=self.state.game):
                self._follow_progress(news, now)
            case messages.Pictured(game=self.state.game, press=press):
                self._change(pictured=press)
            case messages.Written(summary=summary) if summary.id == self.state.game:
                self._change(written=summary)
            case messages.CameraNews():
                self._change(camera=news)
            case messages.BoardNews():
                self._change(board=news)
            case messages.Frame():
                self._change(frame=news)
            case messages.DiskNews(trouble=trouble):
                self._change(picture_trouble=trouble)
            case messages.Trouble(message=message):
                self.note_error(message)

    def note_error(self, message: str) -> None:
        if message != self.state.error:
            log.error("%s", message)
        self._change(error=message)

    def note_unsent(self, game: str) -> None:
        self._change(unsent=self.state.unsent | {game})

    def note_sent(self, game: str, revision: int) -> None:
        record = self.state.record
        if game != self.state.game or not record or record.revision == revision:
            self._change(unsent=self.state.unsent - {game})

    def _follow_progress(self, progress: messages.Progress, now: int) -> None:
        before = self.state.progress
        if progress.press < before.press:
            return  # A new worker is catching up with what the last one had read.
        self._change(progress=progress)
        if progress.ending != before.ending:
            self._change(ending_seen_at=progress.taken_at, playing_on=False)
        if (progress.ending, len(progress.moves)) != (before.ending, len(before.moves)):
            # A move that was seen between presses starts the wait, as its press would have.
            self._change(quiet_since=max(self.state.quiet_since, progress.taken_at))
        record = self.state.record
        current = record and record.reading_version == progress.reading_version
        if progress.played_on and current and self.state.phase == "finished":
            self._emit({"kind": "reopen", "at": now})
            self._change(written=None)

    def _playing(self) -> Record:
        if self.state.in_play is None:
            raise ChessitizeError("no game is in progress; start one with `chessitize new`")
        return self.state.in_play

    def _time(self, event: timing.Event) -> None:
        self._emit({"kind": event.kind, **asdict(event)})
        self._change(quiet_since=event.at)

    def _emit(self, event: Event) -> None:
        game, before = self.state.game, self.state.record
        assert game
        assert before
        record = before.apply(event)
        self._change(record=record)
        self._journal(game, event)
        if event["kind"] != "tick":
            self._tell_worker(messages.Happened(event))
        if record.revision != before.revision:
            others = self.state.unsent - {game}
            self._change(unsent=others | {game} if record.end else others)

    def _change(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)


def _newest_begun(store: GameStore) -> StoredGame | None:
    """A start that never reached the disk must neither be listed nor hide the game before it."""
    for game in store.newest_first():
        with suppress(ChessitizeError, OSError):
            if game.holds_nothing():
                game.delete()
                continue
        return game
    return None
