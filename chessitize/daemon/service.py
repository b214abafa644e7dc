"""The daemon: opening its parts, running them, and closing them."""

import gc
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any

from chessitize.daemon import commands, system
from chessitize.daemon.control import ControlServer
from chessitize.daemon.panel import Panel
from chessitize.daemon.parts import Parts
from chessitize.errors import ChessitizeError
from chessitize.journal.files import lock_folder
from clock.buttons import Buttons, PinError, open_pins
from clock.displays import Displays
from clock.keys import Key
from clock.signals import Signals

RUNNING_TURN_SECONDS = 0.1
RESTING_TURN_SECONDS = 0.25
_THREAD_SWITCH_SECONDS = 0.0005


class Daemon(Parts):
    """Enter it to take the folder, the pins and the displays; then `run` until `loop.stop`."""

    _round_due = 0

    def __enter__(self) -> "Daemon":
        with ExitStack() as stack:
            stack.enter_context(lock_folder(self.folder))
            self.core.recover(self.store, system.now_ms())
            stack.enter_context(closing(self.page)).open()
            self._open_hardware(stack)
            for part in (self.writer, self.supervisor, self.uploads, self.housekeeping):
                stack.enter_context(closing(part)).start()
            self.housekeeping.put(self.housekeeping.find_unsettled)
            stack.callback(ControlServer(self.folder, partial(commands.answer, self)).close)
            self.page.start()
            self._opened = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def ask(self, command: str, **arguments: Any) -> dict[str, Any]:
        """As over the control socket. For any thread but the loop's."""
        return commands.answer(self, {"command": command, **arguments})

    def run(self) -> None:
        self.notifier.send("READY=1")
        self.loop.run(self._turn, self._interval)
        self.notifier.send("STOPPING=1")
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

    def _open_hardware(self, stack: ExitStack) -> None:
        pins = self.config.pins
        self.displays = stack.enter_context(closing(Displays(self.config.display, mock=self.mock)))
        try:
            factory = stack.enter_context(closing(open_pins("mock" if self.mock else pins.factory)))
            self.pin_factory, self._tapping = factory, threading.Lock()
            signals = Signals(pins, factory, buzzer=self.config.clock.buzzer)
            outputs = self.displays.show, stack.enter_context(closing(signals)).show
            self.panel = Panel(self.core, self.housekeeping, self.page, outputs)
            self.buttons = stack.enter_context(closing(Buttons(pins, factory, self.post_key)))
        except PinError as error:
            raise ChessitizeError(str(error)) from error

    def tap(self, key: Key) -> None:
        with self._tapping:
            self.buttons.tap(key) if self.mock else self.post_key(key, time.monotonic_ns())

    def post_key(self, key: Key, at_ns: int) -> None:
        self.loop.post(partial(commands.obey, self, key, at_ns // 1_000_000))

    def _turn(self) -> None:
        now, chores = system.now_ms(), self.housekeeping
        if now >= self._round_due:
            self._round_due = now + self.notifier.interval_ms
            self.notifier.send("WATCHDOG=1")
            chores.put(chores.list_players, key="players")
            chores.put(chores.date_games, self.calendar, key="dates")
        self.core.advance(now)
        chores.notice()
        self.panel.show(now)

    def _interval(self) -> float:
        running = self.core.state.phase == "running"
        usual = RUNNING_TURN_SECONDS if running else RESTING_TURN_SECONDS
        return min(usual, self.notifier.interval_ms / 1000)


def favour_the_loop() -> None:
    """Keep other threads, and the collector, from holding the interpreter while a press waits."""
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    gc.freeze()
