"""The daemon's slow business, on one thread of its own: derived files, the outbox and dates."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from chessitize import codec
from chessitize.config import Config
from chessitize.daemon import messages
from chessitize.daemon.core import Core
from chessitize.daemon.event_tags import OwedTags
from chessitize.daemon.loop import Loop
from chessitize.daemon.system import Calendar
from chessitize.errors import ChessitizeError
from chessitize.journal import events, files
from chessitize.journal.splitting import split_by_hand, undone_parts
from chessitize.journal.store import GameStore, StoredGame
from chessitize.journal.writer import Writer
from chessitize.publishing import Publisher
from chessitize.saver import NotSaved, Saver
from clock.view import Choices, NewerChoices
from upload.errors import UploadError
from upload.namesakes import may_be_unpublished

NEWEST_TO_CHECK = 50


class Housekeeping(Saver):
    def __init__(
        self,
        state: Path,
        config: Config,
        environ: Mapping[str, str],
        core: Core,
        loop: Loop,
        writer: Writer,
        tell_worker: Callable[[object], None],
    ) -> None:
        super().__init__(loop.report)
        self.publisher = Publisher(state, config, environ, self.change, loop.report, writer.wait)
        self.uploads = self.publisher.uploads
        self.players: tuple[str, ...] = ()
        self._config, self._core, self._loop, self._writer = config, core, loop, writer
        self._store, self._tell_worker = GameStore(state), tell_worker
        self._choices_path: Path | None = state / "choices.json"
        self._state = state
        self._noticed: Mapping[str, int] = {}
        self._occasion: tuple[str | None, messages.CameraNews] | None = None
        self._dated = False

    @property
    def disk_trouble(self) -> str | None:
        return self._writer.trouble or self._core.state.picture_trouble or self.trouble

    def change(self, game_id: str, *changes: events.Change) -> None:
        """From any thread but the loop's. Returns once the journal has them."""
        self._writer.write_waiting()
        game = self._store.game(game_id)
        record, new_id = game.check(changes), partial(self._loop.call, self._core.new_id)
        news = [*self.publisher.owed(game, record)]
        news += split_by_hand(self._store, game_id, record, changes, new_id)
        self._loop.call(lambda: self._core.change(game_id, *news))
        self._writer.wait()
        for split in (each for each in news if isinstance(each, events.Split)):
            self._loop.post(partial(self._core.unsettle, split.into))
        for part in undone_parts(record, changes):
            self.uploads.queue.forget(part)

    def notice(self) -> None:
        """On the loop: take on the games that have changed."""
        before, self._noticed = self._noticed, self._core.state.unsettled
        for game_id, _ in sorted(self._noticed.items() - before.items()):
            self.put(self._settle, game_id, key=game_id)
        # A worker's first news is of its camera, and only from then on is it sure to hear.
        if (occasion := (self._core.state.game, self._core.state.camera)) != self._occasion:
            self._occasion = occasion
            self.put(self._prune, key="prune")

    def _prune(self) -> None:
        """The latest finished game is spared even once another has begun."""
        state = self._core.state
        if not (before := state.game):
            return
        if not (state.record and state.record.end):
            before = max((each for each in self._store.ids() if each < before), default=before)
        keep = frozenset({*state.unsettled, *self.uploads.held_ids()})
        self._tell_worker(messages.Prune(before, keep))

    def _settle(self, game_id: str) -> None:
        state = self._core.state
        settled = partial(self._core.settle, game_id, state.unsettled.get(game_id))
        try:
            if self._catch_up(self._store.game(game_id)):
                self._loop.post(settled)
        except (ChessitizeError, UploadError) as error:
            for cause in (error, error.__cause__):
                if isinstance(cause, NotSaved):
                    raise cause from None
            self._loop.post(settled)
            raise

    def _catch_up(self, game: StoredGame) -> bool:
        """False if something must happen first, after which the game is unsettled afresh."""
        state = self._core.state
        self._writer.wait()
        record = game.record()
        if any(self.publisher.owed(game, record)):
            self.change(game.id)
            return False
        if not record.end:
            game.retract_summary()
            if game.id != state.game:  # Its end was lost, and a later game has begun.
                self._writer.append(game.id, events.End(record.last_at, "*", events.Cause.DECLARED))
                self._loop.post(partial(self._core.unsettle, game.id))
            return game.id == state.game
        if write_up := state.write_ups.get(game.id):
            game.write_up(write_up)
        if not game.written(record):
            self._loop.post(partial(self._core.ask_write_up, game.id))
            return False
        self.uploads.renew(game.id)
        self._prune()
        return True

    def find_unsettled(self) -> None:
        """The games that a power cut caught on their way to the outbox, or damaged there."""
        ids, outbox = self._store.ids(), self.uploads.queue.outbox
        found = set(self._store.unsettled())
        for game_id in {*ids[-NEWEST_TO_CHECK:], *outbox.ids("waiting"), *outbox.ids("held")}:
            game = self._store.game(game_id)
            with suppress(ChessitizeError, UploadError):
                is_written = game.written_summary() and game.written_pgn()
                is_queued = is_written and self.publisher.stored_entry(game_id)[0]
                if not (is_queued or (game.record().stays_here and is_written)):
                    found.add(game_id)
        for game_id in found.intersection(ids):
            self._loop.post(partial(self._core.unsettle, game_id))

    def give_owed_tags(self) -> None:
        """Before the loop runs, and before anything is sent."""
        owed, newest = OwedTags(self._state, self._config), max(self._store.ids(), default="")
        for game_id, amendment in owed.amendments():
            self._core.change(game_id, amendment)

        def save() -> None:
            self._writer.wait()
            owed.save(newest)

        self.put(save)

    def date_games(self, calendar: Calendar) -> None:
        """Once the date is known, give it to the games played since the boot."""
        if self._dated or not calendar.date_of(0):
            return
        self._loop.call(lambda: None)  # A game that has just started without it is among them.
        self._writer.wait()
        for game in self._store.newest_first():
            date = None
            with suppress(ChessitizeError):
                date = calendar.missing_date(record := game.record())
            if date:
                tags = {"Date": date, **calendar.time_tag(record.start.at)}
                self._loop.post(partial(self._core.change, game.id, events.Amend(tags)))
            elif game.id != self._core.state.game:
                break
        self._dated = True

    def skip_if_unpublished(self, game_id: str, names: tuple[str, str]) -> None:
        """The game may be theirs. It may also not be, so a person can still send it."""
        with suppress(OSError, UploadError):  # If the list cannot be read, anyone may be on it.
            if not may_be_unpublished(names, self.uploads.players.roster()):
                return
        self.change(game_id, events.Skip(True))

    def list_players(self) -> None:
        self.players = tuple(self.uploads.players.names())

    def load_choices(self) -> Choices:
        """Before the loop runs. Damaged choices give way to the configuration's."""
        assert self._choices_path
        saved = None
        try:
            saved = Choices.from_json(codec.parse_object(self._choices_path.read_bytes()))
        except NewerChoices as error:
            self._core.note_error(f"{self._choices_path}: {error}")
            self._choices_path = None
        except (OSError, ValueError):
            pass
        return Choices.restore(self._core.config.clock, saved)

    def remember(self, choices: Choices) -> None:
        if path := self._choices_path:
            self.put(files.replace, path, json.dumps(choices.to_json()).encode(), key=path)
