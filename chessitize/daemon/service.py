"""The daemon, put together."""

import gc
import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from chessitize.config import Config
from chessitize.daemon import messages, system
from chessitize.daemon.commands import Desk
from chessitize.daemon.control import ControlServer
from chessitize.daemon.core import Core
from chessitize.daemon.housekeeping import Errands
from chessitize.daemon.loop import Loop
from chessitize.daemon.page.host import Page
from chessitize.daemon.page.requests import PageDesk
from chessitize.daemon.panel import Panel
from chessitize.daemon.supervisor import WORKER, Supervisor
from chessitize.errors import ChessitizeError
from chessitize.journal.store import GameStore
from chessitize.journal.writer import Writer
from clock.buttons import Buttons, PinError, open_pins
from clock.displays import Displays
from clock.keys import Key
from clock.signals import Signals
from upload.service import Uploads

RUNNING_TURN_SECONDS = 0.1
RESTING_TURN_SECONDS = 0.25
_THREAD_SWITCH_SECONDS = 0.0005


class Daemon:
    """Enter it to take the folder, the pins and the displays; then `run` until `loop.stop`.

    Other threads use `desk`, which is all that the control socket has.
    """

    def __init__(
        self,
        state: Path,
        config: Config,
        *,
        mock: bool = False,
        pictures: Path | None = None,
        webcam: bool = False,
        environ: Mapping[str, str] = os.environ,
        calendar: system.Calendar | None = None,
        worker: Sequence[str] = WORKER,
    ) -> None:
        self.folder, self.config, self.mock = state, config, mock
        self.calendar = calendar or system.Calendar()
        self.writer = Writer(GameStore(state))
        setup = messages.Setup(state, config, mock and not webcam, pictures)
        self.renders = setup.mock and not pictures
        self.supervisor = Supervisor(setup, self._hear, worker)
        self.core = Core(config, self.calendar, self.writer.append, self.supervisor.send)
        self.loop = Loop(self.core.note_error)
        self.uploads = Uploads(state, config, environ)
        power_off = self.loop.stop if mock else system.power_off
        parts = self.core, self.loop, self.writer, self.uploads
        self.errands = Errands(state, config, *parts, self.supervisor.send, power_off)
        self.desk = Desk(self)
        self.page = Page(state, config, environ, on_pi=self.calendar.on_pi and not mock)
        self._notifier = system.Notifier(environ)
        self._round_due = 0

    def __enter__(self) -> "Daemon":
        with ExitStack() as stack:
            stack.enter_context(system.lock_folder(self.folder))
            self.core.recover(GameStore(self.folder), system.now_ms())
            stack.enter_context(closing(self.page)).open()
            self._open_hardware(stack)
            for part in (self.writer, self.supervisor, self.uploads):
                stack.enter_context(closing(part)).start()
            stack.callback(self.errands.close)
            self.errands.run(self.errands.settle_earlier_games, self.core.state.game)
            stack.callback(ControlServer(self.folder, self._answer).close)
            self.page.start()
            self._opened = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def run(self) -> None:
        self._notifier.send("READY=1")
        self.loop.run(self._turn, self._interval)
        self._notifier.send("STOPPING=1")
        if self.core.state.in_play:
            self.core.pause(system.now_ms())

    @contextmanager
    def in_background(self) -> Iterator["Daemon"]:
        """Run the loop on a thread of its own, for as long as the block lasts."""
        with self:
            thread = threading.Thread(target=self.run, name="loop")
            thread.start()
            try:
                yield self
            finally:
                self.loop.stop()
                thread.join()

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        is_for_page = request.get("command") == "page"
        return PageDesk(self).answer(request) if is_for_page else self.desk.answer(request)

    def _open_hardware(self, stack: ExitStack) -> None:
        pins = self.config.pins
        self.displays = stack.enter_context(closing(Displays(self.config.display, mock=self.mock)))
        try:
            factory = stack.enter_context(closing(open_pins("mock" if self.mock else pins.factory)))
            self.pin_factory = factory
            signals = Signals(pins, factory, buzzer=self.config.clock.buzzer)
            outputs = self.displays.show, stack.enter_context(closing(signals)).show
            choices = self.errands.load_choices()
            self.panel = Panel(self.core, choices, self.errands, self.page, outputs)
            self.buttons = stack.enter_context(closing(Buttons(pins, factory, self.post_key)))
        except PinError as error:
            raise ChessitizeError(str(error)) from error

    def post_key(self, key: Key, at_ns: int) -> None:
        self.loop.post(partial(self.panel.press, key, at_ns // 1_000_000))

    def _hear(self, news: object) -> None:
        self.loop.post(lambda: self.core.hear(news, system.now_ms()))
        if isinstance(news, messages.Progress) and news.live:
            self.uploads.live(news.live)
        elif isinstance(news, messages.Written):
            self.loop.post(partial(self.errands.run, self.errands.submit, news))

    def _turn(self) -> None:
        now = system.now_ms()
        if now >= self._round_due:
            self._round_due = now + self._notifier.interval_ms
            self._notifier.send("WATCHDOG=1")
            self.errands.run(self.errands.list_players)
            self.errands.run(self.errands.notice_corrections)
            self.apply_date()
        self.core.advance(now)
        self.panel.show(now)

    def apply_date(self) -> None:
        self.core.date_game()
        self.errands.run(self.errands.date_earlier_games, self.calendar, self.core.state.game)

    def _interval(self) -> float:
        running = self.core.state.phase == "running"
        usual = RUNNING_TURN_SECONDS if running else RESTING_TURN_SECONDS
        return min(usual, self._notifier.interval_ms / 1000)


def favour_the_loop() -> None:
    """Keep other threads, and the collector, from holding the interpreter while a press waits."""
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    gc.freeze()
