"""The daemon's commands, for any thread but the loop's. Each returns once it is on the disk."""

from __future__ import annotations

import inspect
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from chessitize.daemon import status
from chessitize.daemon.new_game import parse_new_game
from chessitize.daemon.state import State
from chessitize.daemon.system import now_ms
from chessitize.errors import ChessitizeError, UsageError
from chessitize.journal.record import RESULTS, Cause
from clock.keys import Key, Side

if TYPE_CHECKING:
    from chessitize.daemon.service import Daemon

CAMERA_START_SECONDS = 15.0
FIRST_PICTURE_SECONDS = 3.0
WRITE_UP_SECONDS = 5.0
_COMMANDS = ("status", "new", "press", "button", "pause", "resume", "end", "forget", "date")
_YEARS_2020_TO_2200 = range(1_577_836_800, 7_258_118_400)

Answer = dict[str, Any]


class Desk:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon, self._core = daemon, daemon.core
        self._tapping = threading.Lock()

    def answer(self, request: dict[str, Any]) -> Answer:
        """Carry out {"command": name, argument: text, ...}."""
        arguments = dict(request)
        name = arguments.pop("command", None)
        if name not in _COMMANDS:
            raise UsageError(f"the commands are {', '.join(_COMMANDS)}")
        command: Callable[..., Answer] = getattr(self, name)
        if not all(isinstance(value, str) for value in arguments.values()):
            raise UsageError(f"{name}: give each argument as text")
        try:
            inspect.signature(command).bind(**arguments)
        except TypeError as error:
            raise UsageError(f"{name}: {error}") from None
        return command(**arguments)

    def status(self) -> Answer:
        return status.describe(self._daemon, now_ms())

    def new(
        self,
        time: str | None = None,
        white: str = "",
        black: str = "",
        fen: str | None = None,
        corners: str | None = None,
    ) -> Answer:
        choices = self._daemon.panel.choices
        new = parse_new_game(
            str(choices.control) if time is None else time, white, black, fen, corners
        )
        if not self._core.state.in_play:
            self._wait(lambda state: bool(state.camera.name), CAMERA_START_SECONDS)
        self._do(
            self._core.start, replace(new, white_side=self.white_side(), freeze=choices.freeze)
        )
        self._wait(lambda state: state.pictured >= 0, FIRST_PICTURE_SECONDS)
        return self.status()

    def press(self, color: str) -> Answer:
        if color not in ("white", "black"):
            raise UsageError("press white or black")
        state = self._core.state
        if state.record and state.phase != "idle":
            return self.button(state.record.side_of(color == "white"))
        if color == "white":
            remedy = "start one with `chessitize new`, or with Black's press"
            raise ChessitizeError(f"no game is in progress; {remedy}")
        return self.button(self.white_side().other)

    def white_side(self) -> Side:
        seen = self._core.state.board.white_side
        return self._daemon.panel.choices.white_side or seen or Side.LEFT

    def button(self, key: str) -> Answer:
        if key not in tuple(Key):
            raise UsageError(f"the buttons are {', '.join(Key)}")
        if self._daemon.mock:
            with self._tapping:
                self._daemon.buttons.tap(Key(key))
        else:
            self._daemon.post_key(Key(key), time.monotonic_ns())
        return self._do(lambda at: None)  # Jobs run in order, so this one follows the press.

    def pause(self) -> Answer:
        return self._do(self._core.pause)

    def resume(self) -> Answer:
        return self._do(self._core.resume)

    def end(self, result: str) -> Answer:
        if result not in RESULTS:
            raise UsageError(f"the results are {', '.join(RESULTS)}")
        self._do(self._core.end, result, Cause.DECLARED)
        self._wait(lambda state: state.game not in state.unsent, WRITE_UP_SECONDS)
        return self.status()

    def forget(self, game: str) -> Answer:
        """Before `games delete`. It writes nothing, so it works when the disk is full."""
        self._wait(lambda state: game not in state.unsent, WRITE_UP_SECONDS)
        self._daemon.loop.call(lambda: self._core.forget(game))
        return {}

    def date(self, unix_time: str) -> Answer:
        """The time by a phone, for a Pi that has not been online since it booted."""
        if not (unix_time.isdecimal() and int(unix_time[:20]) in _YEARS_2020_TO_2200):
            raise UsageError("give the time as whole seconds since 1970")
        self._daemon.calendar.tell(int(unix_time))
        return self._do(lambda at: self._daemon.apply_date())

    def _do(self, action: Callable[..., object], *arguments: object) -> Answer:
        self._daemon.loop.call(lambda: action(*arguments, now_ms()))
        self._daemon.writer.wait()
        return {}

    def _wait(self, condition: Callable[[State], bool], seconds: float) -> None:
        """A courtesy to scripts. The clock never waits, and nothing fails if the worker is late."""
        deadline = time.monotonic() + seconds
        while not condition(self._core.state) and time.monotonic() < deadline:
            time.sleep(0.005)
