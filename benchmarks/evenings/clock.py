"""The daemon's own parts on a simulated time, with its buttons, its camera and its faults."""

import errno
import os
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from chessitize.config import GameSettings
from chessitize.daemon.worker.game_reading import Readers
from chessitize.mock.lichess.faults import Fault
from chessitize.mock.lichess.server import StandIn
from clock.settings import ClockSettings
from tests.chessitize.rig import Rig
from upload.errors import UploadError
from upload.sender import Sender
from upload.settings import LichessSettings

# name: the share of games in which it strikes, and for how many presses it lasts at most.
FAULTS = {
    "power cut": (0.15, 0),
    "killed tracker": (0.13, 1),
    "hanging camera": (0.1, 3),
    "full disk": (0.12, 20),
    "no network": (0.06, 40),
    "spoilt request": (0.3, 0),
}
_QUICK_FAULTS = [f for f in Fault if f not in (Fault.HANG, Fault.LATE_REPLY, Fault.TRICKLE)]


class Clock:
    def __init__(self, folder: Path, readers: Readers, chance: random.Random) -> None:
        self.struck: Counter[str] = Counter()
        self.lichess = StandIn(lambda: time.monotonic() * 86_400)
        self._folder, self._readers, self._chance = folder, readers, chance
        self._environ = {"LICHESS_TOKEN": self.lichess.add_account("owner")}
        self._picture: np.ndarray | None = None
        self._lasting: dict[str, tuple[int, ExitStack]] = {}
        self._seconds = 0.0
        self.rig: Any = None

    def switch_on(self) -> None:
        self.rig = Rig(
            self._folder,
            now=self.rig.now + 30_000 if self.rig else 0,
            boot=f"boot {self.struck['power cut']}",
            frame=None if "hanging camera" in self._lasting else self._picture,
            readers=self._readers,
            environ=self._environ,
            lichess=LichessSettings(self.lichess.url),
            clock=ClockSettings("3+0"),
            game=GameSettings(end_wait=60),
        )
        keeping = self.rig.housekeeping
        self._sender = Sender(keeping.uploads.queue, keeping.publisher, lambda: self._seconds)

    def show(self, picture: np.ndarray) -> None:
        self._picture = picture
        if self.rig and "hanging camera" not in self._lasting:
            self.rig.camera.frame = picture

    def wait(self, seconds: float) -> None:
        """Looks are taken for the first three seconds. After that nothing moves."""
        self.rig.wait(min(seconds, 3))
        self.rig.wait(max(0, seconds - 3), step=10)
        self._seconds += seconds
        with suppress(OSError, UploadError):
            while self._sender.step():
                self.rig.settle()

    @property
    def is_blind(self) -> bool:
        return bool(self._lasting.keys() & {"killed tracker", "hanging camera"})

    def count_press(self) -> None:
        for name, (presses, episode) in list(self._lasting.items()):
            self._lasting[name] = presses - 1, episode
            if presses <= 0:
                self._lasting.pop(name)[1].close()

    def end_faults(self) -> None:
        while self._lasting:
            self._lasting.popitem()[1][1].close()
        self.lichess.faults.clear()

    def strike(self, name: str) -> None:
        if name in self._lasting or (name == "power cut" and "full disk" in self._lasting):
            return  # What a full disk has refused is lost with the power, and the display says so.
        self.struck[name] += 1
        if name == "power cut":
            self.switch_on()
        elif name == "spoilt request":
            self.lichess.faults.extend(self._chance.choices(_QUICK_FAULTS, k=2))
        else:
            episodes: dict[str, Callable[[], Any]] = {
                "killed tracker": self._dead_worker,
                "hanging camera": self._hanging_camera,
                "full disk": _full_disk,
                "no network": self.lichess.unplugged,
            }
            self._lasting[name] = self._chance.randint(0, FAULTS[name][1]), ExitStack()
            self._lasting[name][1].enter_context(episodes[name]())

    @contextmanager
    def _dead_worker(self) -> Iterator[None]:
        rig, self.rig.worker_runs = self.rig, False
        yield
        if rig is self.rig:
            rig.new_worker()

    @contextmanager
    def _hanging_camera(self) -> Iterator[None]:
        self.rig.camera.frame = None
        yield
        self.rig.camera.frame = self._picture


def _full_disk() -> Any:
    return mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)))
