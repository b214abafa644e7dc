"""All that the daemon needs of uploads. Only `check_tokens` waits for the network."""

from __future__ import annotations

import itertools
import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from upload import files, routing
from upload.errors import UploadError
from upload.game import RESTORED, Game
from upload.namesakes import may_be_unpublished
from upload.players import Roster
from upload.queue import Journal, Queue
from upload.round_book import RoundBook
from upload.settings import Settings
from upload.status import Status, survey

if TYPE_CHECKING:  # These load requests, and the clock must start at once.
    from upload.next_round import NextRound
    from upload.sender import Sender
    from upload.tokens import TokenCheck

log = logging.getLogger(__name__)

POLL = 0.5  # Seconds between looks for retries that are due, and for other processes' changes.
_POLLS_PER_REFRESH = 10
_DESTINATIONS = "lichess", "study", "broadcast"


class Uploads:
    def __init__(
        self, state_dir: Path, settings: Settings, journal: Journal, environ: Mapping[str, str]
    ) -> None:
        self.queue = Queue(state_dir, settings, environ)
        self.players = self.queue.players
        self.is_halted = False
        """It sends nothing, but keeps the sender's lock, so that no other process does either."""
        self._state_dir, self._environ = state_dir, environ
        self._sender: Sender | None = None
        self._sending_for = self.queue
        self._next_round: NextRound | None = None
        self._live: Game | None = None
        self._journal, self._send_trouble = journal, ""
        self._status = Status(pending=0, held=0, problems=[], broadcast=None, games=[])
        self._lock = threading.RLock()
        self._wake = threading.Event()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="uploads", daemon=True)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        self.refresh()  # So that the first status already counts what a restart left waiting.
        self._thread.start()

    def close(self) -> None:
        """A request under way is left behind; the outbox is safe at any instant."""
        self._closed.set()
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(1)

    def configure(self, settings: Settings) -> None:
        """Use these from now on. Touches neither disk nor network."""
        old = self.queue.settings
        if all(getattr(old, name) == getattr(settings, name) for name in _DESTINATIONS):
            self.queue.settings = settings
        else:  # A queue remembers where each game goes.
            self.queue = Queue(self._state_dir, settings, self._environ)
        self._wake.set()

    def renew(self, game_id: str) -> None:
        """Queue a finished game, or take in what its journal has had since."""
        if self._live and self._live.id == game_id:
            self._live = None
        self.queue.renew(game_id, self._journal)
        self.refresh()
        self._wake.set()

    def live(self, game: Game | None) -> None:
        """Broadcast the game in progress. Only its newest state is pushed."""
        if game is None or game.hold != RESTORED:
            self._live = game
            self._wake.set()

    def round_link(self) -> str | None:
        """Of the round that the next game will be broadcast in. This reads the disk."""
        with suppress(OSError, UploadError):
            return RoundBook(self.queue.outbox.folder).next_link(self.queue.settings)
        return None

    @property
    def round_problem(self) -> str:
        """Why that round has not been made."""
        settings = self.queue.settings
        needs_link = settings.broadcast.link_problem(settings.event.tags())
        return needs_link or (self._next_round.problem if self._next_round else "")

    def make_round_now(self) -> None:
        """On this thread, unless a daemon is sending."""
        with suppress(BlockingIOError), files.locked(self._sender_lock, wait=False):
            self._make_round()

    def held_ids(self) -> set[str]:
        """The games held for review. This reads the disk."""
        waiting, _ = self.queue.waiting(Roster())
        return self.queue.held(waiting)

    def status(self) -> Status:
        """Touches neither disk nor network."""
        return self._status

    def refresh(self) -> Status:
        """Bring the status up to date from the disk. The thread does this by itself."""
        with self._lock:
            status = self._status | {"problems": []}
            troubles = [self._send_trouble, self.round_problem]
            try:
                status = survey(self.queue)
            except (OSError, UploadError) as error:
                troubles.append(files.explain(error))
            if self._sender:
                status["broadcast"] = self._sender.broadcasts.link
                troubles.append(self._sender.live_problem)
            status["problems"] = list(dict.fromkeys(filter(None, troubles + status["problems"])))
            self._status = status
            return status

    def check_tokens(self) -> list[TokenCheck]:
        from upload import tokens

        try:
            return tokens.check_all(self.queue)
        except (OSError, UploadError) as error:
            return [tokens.TokenCheck("players", False, files.explain(error))]

    def send_now(self) -> bool:
        """Send what is due on this thread. False if a daemon is sending, and will see to it."""
        try:
            with files.locked(self._sender_lock, wait=False):
                while self.players.roster().has_token() and self._step():
                    pass
        except BlockingIOError:
            return False
        return True

    @property
    def _sender_lock(self) -> Path:
        return self.queue.outbox.folder / "sender.lock"

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                with files.locked(self._sender_lock, wait=False):
                    self._send_until_closed()
            except BlockingIOError:
                pass
            except (OSError, UploadError) as error:
                self._send_trouble = files.explain(error)
            except Exception as error:
                log.exception("The sender failed")
                self._send_trouble = f"Sending failed ({type(error).__name__}). See the log."
                self._closed.wait(30)
            self.refresh()
            self._closed.wait(POLL)

    def _send_until_closed(self) -> None:
        for poll in itertools.count():
            if self._closed.is_set():
                return
            self._wake.clear()
            changes = self.queue.changes
            worked = self._step()
            self._send_trouble = ""
            if worked or self.queue.changes != changes or poll % _POLLS_PER_REFRESH == 0:
                self.refresh()
            if not worked:
                self._wake.wait(POLL)

    def _step(self) -> bool:
        if self.is_halted:
            return False
        queue = self.queue
        if self._sender is None or self._sending_for is not queue:
            roster = self.players.roster()
            if not roster.has_token():  # A clock that never uploads never loads requests.
                queue.jobs(roster, self._journal)
                return False
            from upload.sender import Sender

            self._sender, self._sending_for = Sender(queue, self._journal), queue
        live = self._live if queue.settings.broadcast.enabled else None
        if live and may_be_unpublished(routing.names(live), self.players.roster()):
            live = None
        return self._make_round() or self._sender.step(live)

    def _make_round(self) -> bool:
        if self.is_halted:
            return False
        settings = self.queue.settings
        owner = self.players.roster().owner if settings.broadcast.enabled else None
        if owner and self._next_round is None:
            from upload.next_round import NextRound

            self._next_round = NextRound(self.queue.outbox.folder)
        return bool(self._next_round and self._next_round.step(settings, owner))
