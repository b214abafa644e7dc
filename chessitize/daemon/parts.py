"""The daemon's parts, joined together."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from chessitize.config import Config
from chessitize.daemon import messages, system
from chessitize.daemon.core import Core
from chessitize.daemon.housekeeping import Housekeeping
from chessitize.daemon.lobby import Lobby
from chessitize.daemon.loop import Loop
from chessitize.daemon.organiser import Organiser
from chessitize.daemon.page import zone
from chessitize.daemon.page.host import Page
from chessitize.daemon.panel import Panel
from chessitize.daemon.seating import Seating
from chessitize.daemon.settings_watch import SettingsWatch
from chessitize.daemon.state import State
from chessitize.daemon.supervisor import WORKER, Supervisor
from chessitize.journal.store import GameStore
from chessitize.journal.writer import Writer
from clock.displays import Displays
from clock.keys import Key
from clock.signals import Signals


class Parts(ABC):
    panel: Panel
    displays: Displays
    signals: Signals

    def __init__(
        self,
        state: Path,
        config: Config,
        *,
        mock: bool = False,
        environ: Mapping[str, str] = os.environ,
        pictures: Path | None = None,
        webcam: bool = False,
        calendar: system.Calendar | None = None,
        worker: Sequence[str] = WORKER,
        config_file: Path | None = None,
    ) -> None:
        """`config_file` is watched for edits."""
        self.settings = SettingsWatch(config, config_file)
        self.folder, self.config, self.mock, self.store = state, config, mock, GameStore(state)
        self.calendar, self.notifier = calendar or system.Calendar(), system.Notifier(environ)
        self.calendar.zone = zone.load(state)
        self.loop = loop = Loop(lambda error: self.core.note_error(error))
        self.writer = writer = Writer(self.store, loop.report)
        self.core: Core = Core(config, self.calendar, writer, lambda m: self.supervisor.send(m))
        self.core.guide.say = self._hear
        setup = messages.Setup(state, config, mock and not webcam, pictures)
        self.renders = setup.mock and not pictures
        self.supervisor: Supervisor = Supervisor(
            setup, self._hear, loop.post, self.core.briefing, worker
        )
        send = self.supervisor.send
        self.housekeeping = Housekeeping(state, config, environ, self.core, loop, writer, send)
        self.uploads = self.housekeeping.uploads
        self.organiser = Organiser(state, config, self.core, writer, self.housekeeping)
        self.seating = Seating(state, self.core, writer, self.calendar, self.housekeeping)
        self.lobby = Lobby(
            state, self.core, loop, writer, self.housekeeping, lambda: self.panel.white_side
        )
        self.core.guide.meet_online = self.lobby.meet
        self.page = Page(state, config, environ, on_pi=self.calendar.on_pi and not mock)

    @abstractmethod
    def tap(self, key: Key) -> None:
        """Press a button, through its pin if that is a mock."""

    def do(self, action: Callable[[int], object]) -> None:
        """From another thread: run it on the loop, given the time, and wait for the disk."""
        self.loop.call(lambda: action(system.now_ms()))
        self.writer.wait()

    def wait(self, condition: Callable[[State], object], seconds: float) -> None:
        """A courtesy to scripts. The clock never waits, and nothing fails if the worker is late."""
        deadline = time.monotonic() + seconds
        while not condition(self.core.state) and time.monotonic() < deadline:
            time.sleep(0.005)

    def _hear(self, news: object) -> None:
        self.loop.post(lambda: self.core.hear(news, system.now_ms()))
        if isinstance(news, messages.Progress):
            known = (record := self.core.state.record) and record.publication
            if known and (known.skipped or known.private):  # The broadcast may yet be switched on.
                self.uploads.live(None)
            elif news.live:
                self.uploads.live(news.live)
