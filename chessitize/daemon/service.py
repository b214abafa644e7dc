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
from chessitize.daemon.hardware import BOOT_SECONDS, Hardware
from chessitize.daemon.panel import Panel
from chessitize.daemon.parts import Parts
from chessitize.journal.files import lock_folder
from clock.keys import Key

RUNNING_TURN_SECONDS = 0.1
RESTING_TURN_SECONDS = 0.25
_THREAD_SWITCH_SECONDS = 0.0005


class Daemon(Parts):
    """Enter it to take the folder, the pins and the displays; then `run` until `loop.stop`."""

    _round_due = 0

    def __enter__(self) -> "Daemon":
        with ExitStack() as stack:
            stack.enter_context(lock_folder(self.folder))
            self.organiser.open()
            self.seating.open()
            if fault := self.organiser.overrides.fault:
                self.settings.add(fault)
            self.core.recover(self.store, system.now_ms())
            self.housekeeping.give_owed_tags()
            stack.enter_context(closing(self.page)).open()
            self._open_hardware(stack)
            for part in (self.writer, self.supervisor, self.uploads, self.housekeeping):
                stack.enter_context(closing(part)).start()
            self.housekeeping.put(self.housekeeping.find_unsettled)
            stack.enter_context(closing(self.lobby)).open()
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
        self.core.halt(system.now_ms())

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
        config, patience = self.core.config, BOOT_SECONDS if self.calendar.on_pi else 0
        hardware = Hardware(config, stack, self.post_key, mock=self.mock, patience=patience)
        self.displays, self.buttons = hardware.displays, hardware.buttons
        self.signals = hardware.signals
        self.pin_factory, self._tapping = hardware.factory, threading.Lock()
        if hardware.faults:
            self.settings.add(*hardware.faults)
            self.uploads.halt()
        outputs = self.displays.show, hardware.signals.show
        self.panel = Panel(self.core, self.housekeeping, self.page, outputs, self.settings)
        self.panel.lobby = self.lobby.view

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
            chores.put(self.lobby.list_players, key="signed in")
            chores.put(self.settings.look, key="settings")
            chores.put(chores.date_games, self.calendar, key="dates")
        self.core.advance(now)
        chores.notice()
        self.lobby.follow()
        self.seating.follow(self.panel, now)
        self.panel.show(now)

    def _interval(self) -> float:
        running = self.core.state.phase == "running"
        usual = RUNNING_TURN_SECONDS if running else RESTING_TURN_SECONDS
        return min(usual, self.notifier.interval_ms / 1000)


def favour_the_loop() -> None:
    """Keep other threads, and the collector, from holding the interpreter while a press waits."""
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    gc.freeze()
