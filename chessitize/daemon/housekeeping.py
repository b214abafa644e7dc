"""The daemon's slow business, on one thread of its own: outbox, dates, the menu's memory."""

import json
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from chessitize.config import Config
from chessitize.daemon import messages, system
from chessitize.daemon.core import Core
from chessitize.daemon.loop import Loop
from chessitize.errors import ChessitizeError
from chessitize.journal import files
from chessitize.journal.events import parse_object
from chessitize.journal.record import Record
from chessitize.journal.store import GameStore, StoredGame, Summary
from chessitize.journal.writer import Writer, describe
from clock.view import Choices, NewerChoices
from upload.errors import UploadError
from upload.service import Uploads
from upload.status import Status

SETTLED_IN_A_ROW = 3
MOST_TO_SETTLE = 50

log = logging.getLogger(__name__)


class Errands:
    def __init__(
        self,
        state: Path,
        config: Config,
        core: Core,
        loop: Loop,
        writer: Writer,
        uploads: Uploads,
        tell_worker: Callable[[object], None],
        power_off: Callable[[], None],
    ) -> None:
        self.players: tuple[str, ...] = ()
        self._config, self._core, self._loop, self._writer = config, core, loop, writer
        self._uploads, self._tell_worker, self._power_off = uploads, tell_worker, power_off
        self._store = GameStore(state)
        self._choices_path, self._may_remember = state / "choices.json", True
        self._skipped: set[str] = set()
        self._dated = False
        self._noticed: Summary | None = None
        self._thread = ThreadPoolExecutor(1, "errands")

    def run(self, errand: Callable[..., object], *arguments: object) -> None:
        self._thread.submit(self._guarded, partial(errand, *arguments))

    def close(self) -> None:
        self._thread.shutdown()

    def _guarded(self, errand: Callable[[], object]) -> None:
        try:
            errand()
            return
        except (ChessitizeError, UploadError) as error:
            message = str(error)
        except OSError as error:
            message = describe(error)
        except Exception as error:
            log.exception("An errand failed")
            message = f"a fault in chessitize ({error!r}); please report it with the log"
        self._loop.post(partial(self._core.note_error, message))

    def uploads_status(self) -> Status:
        return self._uploads.status()

    def disk_trouble(self) -> str | None:
        return self._writer.trouble or self._core.state.picture_trouble

    def load_choices(self) -> Choices:
        """Before the loop runs. Damaged choices give way to the configuration's."""
        saved = None
        try:
            saved = Choices.from_json(parse_object(self._choices_path.read_bytes()))
        except NewerChoices as error:
            self._core.note_error(f"{self._choices_path}: {error}")
            self._may_remember = False
        except (OSError, ValueError):
            pass
        return Choices.restore(self._config.clock, saved)

    def remember(self, choices: Choices) -> None:
        if self._may_remember:
            self.run(files.replace, self._choices_path, json.dumps(choices.to_json()).encode())

    def shut_down(self) -> None:
        self.run(self._writer.wait)
        self.run(self._power_off)

    def list_players(self) -> None:
        self.players = tuple(self._uploads.players.names())

    def submit(self, written: messages.Written) -> None:
        game = written.summary.id
        self._uploads.submit(
            written.upload, skip=written.skip, first=partial(self._store_first, written)
        )
        if written.skip:
            self._skipped.add(game)
        elif game in self._skipped:  # The players have changed their minds.
            self._skipped.remove(game)
            if not written.upload.reason_to_hold(hold_doubtful=self._config.lichess.hold_doubtful):
                self._uploads.send(game)
        self._loop.post(partial(self._core.note_sent, game, written.summary.revision))
        unsent = self._core.state.unsent
        self._tell_worker(messages.Prune(game, unsent | self._uploads.held_ids()))

    def _store_first(self, written: messages.Written) -> None:
        """Keep the outbox from getting ahead of the game's folder, as room comes back on the disk.

        After a power cut, the game would be read again without its unsaved pictures, and that
        would replace the good copy. A folder that still refuses does not stop the upload.
        """
        game = self._store.game(written.summary.id)
        with suppress(ChessitizeError, OSError):
            self._writer.retry()
            if written.unsaved and game.folder.is_dir():
                # As plain data, since `Account` brings the PGN library with it.
                stored = game.load("reading.json").get("edition")
                if not isinstance(stored, int) or stored < written.unsaved["edition"]:
                    game.save("reading.json", written.unsaved)

    def notice_corrections(self) -> None:
        """`chessitize games edit` changes the last game's files behind the daemon's back."""
        state = self._core.state
        if not (state.game and state.record and state.is_written_up):
            return
        game = self._store.game(state.game)
        stored = game.written_summary()
        is_news = stored not in (state.written, self._noticed)
        if stored and is_news and stored.revision >= state.record.revision:
            self._writer.wait()
            self._noticed = stored
            self._loop.post(partial(self._core.take_corrections, state.record, game.events()))

    def _earlier_games(self, current: str | None) -> Iterator[tuple[StoredGame, Record]]:
        for game in self._store.newest_first():
            if current and game.id < current:
                with suppress(ChessitizeError):
                    yield game, game.record()

    def settle_earlier_games(self, current: str | None) -> None:
        """Find the games that a power cut caught between their end and the outbox."""
        settled = 0
        for game, record in islice(self._earlier_games(current), MOST_TO_SETTLE):
            done = game.summary().state == "unreadable" or (
                game.is_written_up(record) and self._uploads.knows(game.id)
            )
            settled = settled + 1 if done else 0
            if settled == SETTLED_IN_A_ROW:
                return
            if not done:
                self._loop.post(partial(self._core.note_unsent, game.id))
                self._tell_worker(messages.Settle(game.id))

    def date_earlier_games(self, calendar: system.Calendar, current: str | None) -> None:
        """Once the date is known, give it to the games played since the boot."""
        if self._dated or not calendar.date_of(0):
            return
        self._writer.wait()
        for game, record in self._earlier_games(current):
            if not (date := calendar.missing_date(record)):
                break
            game.append({"kind": "amend", "tags": {"Date": date}})
            self._tell_worker(messages.Settle(game.id))
        self._dated = True
