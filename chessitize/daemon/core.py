"""The game's life, from start to result. Runs on the loop: no method blocks or touches a disk."""

import itertools
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from chessitize.config import Config
from chessitize.daemon import life, messages, referee
from chessitize.daemon.forfeits import may_be_forfeited, record_to_forfeit
from chessitize.daemon.guide import Guide
from chessitize.daemon.guided_start import guided_start
from chessitize.daemon.new_game import NewGame
from chessitize.daemon.news import take_in
from chessitize.daemon.planner import Planner
from chessitize.daemon.state import State
from chessitize.daemon.system import Calendar
from chessitize.errors import ChessitizeError
from chessitize.journal import events
from chessitize.journal.events import Cause, Event, Result
from chessitize.journal.record import UNKNOWN_DATE, Record
from chessitize.journal.splitting import second_game
from chessitize.journal.store import GameStore, WriteUp, next_id
from chessitize.journal.times import crossed_presses
from chessitize.journal.writer import Writer
from chessitize.opponents.engines import find_engine
from chessitize.opponents.opponent import Word
from clock.keys import Side
from clock.timing import Clock
from clock.view import Choices

TICK_MS = 2000
"""A power cut gives the running side back at most this long, plus the disk's delay."""
_CROSSED = 2
"""So many moves, each followed by the other colour's press, show that the sides are mistaken."""
_NO_GAME = "no game is in progress; start one with `chessitize new`"
_REFUSALS = {
    "start": "a game is in progress; finish it with `chessitize end RESULT`, "
    "or with `chessitize end '*'` if it has no result",
    "rewind": "the clocks are running; pause the game first",
}

log = logging.getLogger(__name__)


def _only_names(game: str, white: str, black: str) -> dict[str, str]:
    return {"White": white or "?", "Black": black or "?"}


class Core:
    def __init__(
        self,
        config: Config,
        calendar: Calendar,
        writer: Writer,
        tell_worker: Callable[[object], None],
    ) -> None:
        self.state = State()
        self.config, self._calendar = config, calendar
        self._writer, self._tell_worker = writer, tell_worker
        self._changes = itertools.count()
        self._newest: str | None = None
        self.has_engine = bool(find_engine(config.engine))
        self.guide, self.planner = Guide(self, tell_worker), Planner(self, tell_worker)
        self.choices: Callable[[], Choices] = partial(Choices.restore, config.clock)
        """What the menu has chosen for the next game."""
        self.introduce: Callable[[str, str, str], dict[str, str]] = _only_names
        """Gives the players' tags of a game that begins, from its id and their names."""

    def recover(self, store: GameStore, now: int) -> None:
        """Take up the newest stored game, paused. Alone here it reads the disk: call it first."""
        newest = store.newest_played()
        self._newest = next(reversed(store.ids()), None)
        if not newest:
            return
        self.set(game=newest.id, quiet_since=now)
        try:
            record = newest.record()
        except (ChessitizeError, OSError) as error:
            return self.note_error(f"game {newest.id} cannot be taken up: {error}")
        self.set(record=record)
        self.unsettle(newest.id)
        if origin := record.start.origin:
            with suppress(ChessitizeError, OSError):  # The power may have failed in between.
                if not store.game(origin.game).record().sequel:
                    split = events.Split(origin.press + record.start.moved, newest.id)
                    self.change(origin.game, split)
        if self.state.stage != "finished" and not record.clock.paused:
            self.emit(events.Pause(record.last_at, restart=True))
        if self.guide.is_online:
            self.emit(events.Resume(now))
        if record.start.boot != self._calendar.boot or record.sequel:
            self.dismiss()

    def briefing(self) -> Iterator[object]:
        """All that a new worker has to be told."""
        state = self.state
        self.guide.tell_again()
        yield from (state.plan, messages.Pose(state.posed))
        yield messages.OnAir(self.config.broadcast.enabled)
        if state.game and state.record:
            unsaved = state.write_ups.get(state.game)
            yield messages.Follow(state.game, state.record, unsaved.reading if unsaved else b"")
        if not state.shown:
            yield messages.Scout()
        for game in state.unsettled:
            self.unsettle(game)

    def configure(self, config: Config) -> None:
        before, self.config = self.config.broadcast.enabled, config
        if config.broadcast.enabled != before:
            self._tell_worker(messages.OnAir(config.broadcast.enabled))

    def start(self, new: NewGame, at: int) -> None:
        self._require("start")
        if new.terms:
            return self._start_guided(new, at)
        old, game = self.state, self.new_id()
        chosen = new if new.fen or new.scan else old.plan
        moved = new.moved and not chosen.scan
        start = events.Start(
            at=at,
            boot=self._calendar.boot,
            time=str(new.control),
            freeze=new.freeze,
            white_side=new.white_side,
            fen=chosen.fen,
            chess960=chosen.chess960,
            scan=chosen.scan,
            corners=new.corners or old.plan.corners,
            moved=moved,
            tags=self._tags(at) | self.introduce(game, new.white, new.black),
        )
        self._writer.append(game, start)
        if not (moved or chosen.scan):
            self.planner.pose(None)
        self._take_up(game, Record.replay([start]))
        if moved:
            self.press(new.white_side, at)
        elif chosen.scan and new.pressed:  # The position is as it stands, and the other is to move.
            self.emit(events.Correct(at, turn=new.pressed is not new.white_side))

    def _start_guided(self, new: NewGame, at: int) -> None:
        start = guided_start(new, self.state, at)
        start = replace(start, boot=self._calendar.boot, tags=self._dated(at) | start.tags)
        self._writer.append(game := self.new_id(), start)
        self.planner.pose(None)
        self._take_up(game, Record.replay([start]))

    def _tags(self, at: int) -> dict[str, str]:
        return self._dated(at) | self.config.event.tags()

    def _dated(self, at: int) -> dict[str, str]:
        return {"Date": self._calendar.date_of(at) or UNKNOWN_DATE, **self._calendar.time_tag(at)}

    def new_id(self) -> str:
        self._newest = next_id(self._newest)
        return self._newest

    def _take_up(self, game: str, record: Record) -> None:
        self.state = self.state.followed_by(game, record)
        self.unsettle(game)
        self._tell_worker(messages.Follow(game, record))
        self._tell_worker(messages.NextStart())

    def _next_game(self, split: events.Split, progress: messages.Progress) -> None:
        """The worker has found the pieces set up again at one of this game's presses."""
        game, record, choices = self._game, self._record, self.choices()
        side = record.side_of(record.pressed[split.press - 1].color)
        white_side = choices.white_side or split.white_side or (side if split.moved else side.other)
        self.set(progress=progress)
        verdict = referee.verdict(self.state, record, record.clock.after(split.press))
        result, cause = verdict or ("*", Cause.LEFT)
        split = replace(split, into=self.new_id(), white_side=white_side)
        split = replace(split, result=result, cause=cause)
        start, *rest = second_game(game, record, split, choices.control, choices.freeze)
        assert isinstance(start, events.Start)
        tags = self._tags(start.at) | {"White": "?", "Black": "?"}
        journal = [replace(start, boot=self._calendar.boot, tags=tags), *rest]
        self._writer.append(split.into, *journal)
        self.change(game, split)
        self._take_up(split.into, Record.replay(journal))
        self.set(board=messages.BoardNews("ready"))

    def answer(self, label: str | None, at: int) -> None:
        """The display's question. None means that the players cannot say."""
        question = self.state.open_question(at)
        if label is None:
            self.set(declined=True)
        elif question and label in question.answers:
            self.change(self._game, question.answers[label])

    def give_last_result(self, result: Result) -> None:
        if (last := self.state.last_game) and last.needs_result:
            self.set(last_game=replace(last, needs_result=False))
            self.change(last.id, events.Amend(result=result))

    def name_rematch(self) -> None:
        if (last := self.state.last_game) and last.names:
            self.set(last_game=replace(last, names=None))
            self.change(self._game, events.Amend({"White": last.names[1], "Black": last.names[0]}))

    def press(self, side: Side, at: int) -> None:
        """The quiet wait starts again only once the picture has shown a move."""
        if self._allows("press"):
            color = side is self._record.start.white_side
            if self._record.either_may_move and self.state.stage == "running":
                self._give_first_move(color, at)
            self.emit(events.Press(at, color))
            self.set(differences=self.state.differences * self._record.clock.paused)

    def _give_first_move(self, color: bool, at: int) -> None:
        """Whoever presses first was to move, and the time so far was theirs."""
        clock = self._record.clock.at(at)
        if color != clock.turn:
            due = Clock.start(clock.control, 0, turn=color).at(clock.used)
            self.emit(events.Correct(at, due.ms(True), due.ms(False), turn=color))

    def _check_sides(self, now: int) -> None:
        """A scanned position need not show where White sits, but the presses do."""
        state, record = self.state, self.state.in_play
        seen = state.progress.sighting and state.progress.sighting.white_side
        if record and seen is record.start.white_side.other and not self.choices().white_side:
            self.emit(events.Swap(now))  # A guided game may begin before its board is set up.
        if record and record.start.scan:
            crossed = crossed_presses(record, state.progress.shots, state.first_mover)
            if crossed >= _CROSSED:
                self.emit(events.Swap(now))

    def pause(self, at: int) -> None:
        if self.state.stage != "paused":
            self._require("pause")
            self._time(events.Pause(at))

    def halt(self, at: int) -> None:
        """The daemon is about to stop."""
        if self.state.in_play and not self.guide.is_online:
            self.pause(at)
        self.guide.close()

    def resume(self, at: int) -> None:
        if self.state.stage != "running":
            self._require("resume")
            self._time(events.Resume(at))

    def adjust(self, event: events.Penalty | events.Correct) -> None:
        self._require("adjust")
        if isinstance(event, events.Correct) and self._record.guided:
            event = replace(event, turn=None)  # The moves say whose it is.
        self._time(event)

    def rewind(self, event: events.Rewind) -> None:
        self._require("rewind")
        self._time(event)
        turn = self.state.first_mover == (event.ply % 2 == 0)
        if self._record.clock.turn != turn:
            self._time(events.Correct(event.at, turn=turn))

    def end(self, result: Result, cause: Cause, at: int) -> None:
        record, (standing, _) = self.state.record, self.state.outcome
        if not (record and record.end):
            self._require("end")
            if self.guide.is_online:
                return self.guide.end_online(result, at)
            flag = referee.standing_flag(
                self._record, self.state.progress, self._record.clock.at(at)
            )
            if cause is Cause.DECLARED and flag is not None and result == referee.loss_for(flag):
                cause = Cause.CLAIM
            self.emit(events.End(at, result, cause))
        elif result in (standing, record.result) or (result == "*" and record.end.provisional):
            pass
        elif standing == "*":
            self.change(self._game, events.Amend(result=result))
        else:
            remedy = f"to correct it, run `chessitize games edit last --result '{result}'`"
            raise ChessitizeError(f"game {self._game} has ended {standing}; {remedy}")

    def forfeit(self, result: events.Score, new: NewGame, at: int) -> None:
        """Of the game on the clock or, if the next has names or another round, of that one."""
        if self.state.in_play:
            self._require_unguided("forfeit")
        record = record_to_forfeit(self.state, self.config.event, new.white, new.black)
        standing = self.state.outcome[0]
        if not record:
            self._no_show(result, new, at)
        elif may_be_forfeited(self.state, record):
            self.emit(events.End(record.end.at if record.end else at, result, Cause.FORFEIT))
        elif not (record.is_forfeit and standing == result):
            raise ChessitizeError(
                f"game {self._game} has ended {standing}; `chessitize games edit last --result` "
                "corrects it; for a forfeit of the next game, give its round or its players first"
            )

    def _no_show(self, result: events.Score, new: NewGame, at: int) -> None:
        game = self.new_id()
        tags = self._tags(at) | self.introduce(game, new.white, new.black)
        start = events.Start(at=at, boot=self._calendar.boot, time=str(new.control), tags=tags)
        journal = replace(start, white_side=new.white_side), events.End(at, result, Cause.FORFEIT)
        self._writer.append(game, *journal)
        self._take_up(game, Record.replay(journal))

    def play_on(self) -> None:
        self.set(playing_on=True)

    def dismiss(self) -> None:
        if self._allows("dismiss"):
            self.set(dismissed=True)
            self.planner.pose(None)
            self.planner.scout()

    def change(self, game: str, *changes: events.Change) -> None:
        """The one path for whatever befalls any game besides its play."""
        is_news = not (changes and all(isinstance(each, events.Sent) for each in changes))
        if is_news:
            self._writer.mark(game, unsettled=True)
        for change in changes:
            if game == self.state.game and self.state.record:
                self.emit(change)
            else:
                self._writer.append(game, change)
        if is_news and (changes or game not in self.state.unsettled):
            self.unsettle(game)

    def unsettle(self, game: str) -> None:
        self.set(unsettled={**self.state.unsettled, game: next(self._changes)})

    def settle(self, game: str, change: int | None) -> None:
        """The game's files and outbox record have caught up with that change."""
        if self.state.unsettled.get(game) == change:
            unsettled = {k: v for k, v in self.state.unsettled.items() if k != game}
            write_ups = {k: v for k, v in self.state.write_ups.items() if k != game}
            self.set(unsettled=unsettled, write_ups=write_ups)
            self._writer.mark(game, unsettled=False)

    def ask_write_up(self, game: str) -> None:
        if not (game == self.state.game and self.state.shown):  # That one comes unasked.
            self._tell_worker(messages.Settle(game))

    def forget(self, game: str) -> None:
        """Let go of a finished game, or a press or a new worker would bring it back."""
        if game in self.state.unsettled:
            raise ChessitizeError(f"game {game} is still being read; try again in a moment")
        if self.state.last_game and game == self.state.last_game.id:
            self.set(last_game=None)
        if game == self.state.game and not self.state.in_play:
            self.dismiss()
            self.set(record=None, progress=messages.Progress(), written=None)

    def advance(self, now: int) -> None:
        """Do what the passing of time calls for."""
        if not (record := self.state.in_play):
            return
        clock = record.clock.at(now)
        if clock.flag is not None and not record.flag_noted:
            self.emit(events.Flag(now, clock.flag, clock.flag_at))
            self.set(quiet_since=now)
        elif not clock.paused and now - record.last_at >= TICK_MS:
            self.emit(events.Tick(now))
        waited = now - self.state.quiet_since >= self.config.game.end_wait * 1000
        self.guide.advance(now, round(self.config.game.end_wait * 1000))
        if waited and self._allows("ruling") and (ruling := referee.ruling(self.state, now)):
            self.emit(events.End(now, *ruling))

    def hear(self, news: object, now: int) -> None:
        """Take in a message from the worker, or an opponent's word."""
        if isinstance(news, Word):
            return self.guide.hear(news, now)
        self.state = take_in(self.state, news, now)
        if news is self.state.progress:
            self._check_sides(now)
            self.guide.see(now)
        record = self.state.record
        match news:
            case messages.Progress(played_on=True) if news is self.state.progress:
                is_current = record and record.reading_version == news.reading_version
                if is_current and self._allows("reopen"):
                    self.emit(events.Reopen(now))
            case messages.NextGame(split, progress) if progress.game == self.state.game:
                if self._allows("next game") and not self._record.sequel:
                    self._next_game(split, progress)
            case WriteUp(summary):
                self.unsettle(summary.id)
            case messages.Trouble(message=message):
                self.note_error(message)

    def note_error(self, message: str) -> None:
        if message != self.state.error:
            log.error("%s", message)
        self.set(error=message)

    @property
    def _game(self) -> str:
        assert self.state.game
        return self.state.game

    @property
    def _record(self) -> Record:
        assert self.state.record
        return self.state.record

    def _allows(self, step: str) -> bool:
        return life.allows(self.state.stage, step)

    def _require(self, step: str) -> None:
        if not self._allows(step):
            raise ChessitizeError(_REFUSALS[step] if self.state.in_play else _NO_GAME)
        self._require_unguided(step)

    def _require_unguided(self, step: str) -> None:
        if self.guide.is_online and step in life.NOT_ONLINE:
            raise ChessitizeError("lichess keeps the clocks of this game; play on, or resign")
        if step in life.NOT_GUIDED and self._record.guided:
            raise ChessitizeError("this game has no arbiter; ask for a takeback, or resign")

    def _time(self, event: events.Timing) -> None:
        self.emit(event)
        self.set(quiet_since=event.at)

    def emit(self, event: Event) -> None:
        before = self._record
        self.set(record=before.apply(event))
        self._writer.append(self._game, event)
        if self.state.shown and not isinstance(event, events.Tick):
            self._tell_worker(messages.Happened(event))
        if self._record.end != before.end:
            self.unsettle(self._game)
        if self._record.end and not before.end:  # What is in view is no longer this game's board.
            self.set(board=messages.BoardNews(), differences=())
            self.guide.close()

    def set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
