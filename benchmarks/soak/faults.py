"""What goes wrong, when, and whether the clock felt it."""

import os
import random
import resource
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any

from benchmarks.soak.clock import Clock, waited
from chessitize.daemon.client import NoDaemon
from chessitize.mock.lichess.faults import Fault
from chessitize.mock.lichess.server import StandIn

# name: the share of games in which it begins, and the share of the run after which it stops.
# So the last daemon plays two thirds of the games, and its last worker a third.
FAULTS = {
    "power cut": (0.45, 1 / 3),
    "killed tracker": (0.2, 2 / 3),
    "stuck camera driver": (0.04, 2 / 3),
    "hanging camera": (0.1, 1),
    "display error": (0.1, 1),
    "full disk": (0.12, 1),
    "no network": (0.06, 1),
    "spoilt request": (0.3, 1),
}
_SYMPTOM_SECONDS = 2.0
_ROOMS = (0, 0, 300, 700, 4096)  # Bytes. The last leaves room for all but pictures.

Status = dict[str, Any]
Episode = Iterator[None]


class Faults:
    def __init__(self, clock: Clock, lichess: StandIn, games: int, chance: random.Random) -> None:
        self.struck: Counter[str] = Counter(dict.fromkeys(FAULTS, 0))
        self.blinded = False
        """Pictures may have been missed. The players clear this once all is well again."""
        self._clock, self._lichess, self._chance = clock, lichess, chance
        self._lasting: dict[str, tuple[int, ExitStack]] = {}
        self._timers: list[threading.Timer] = []
        self._due: list[tuple[float, str]] = []
        self._spoilt = 0
        for name, (rate, share) in FAULTS.items():
            among = range(max(1, round(games * share)))
            chosen = chance.sample(among, max(1, round(len(among) * rate)))
            self._due += [(game + chance.random(), name) for game in chosen]
        self._due.sort(reverse=True)

    @property
    def allow_rest(self) -> bool:
        """Nothing is going on that keeps the clock from seeing the board or storing a game."""
        return self._lasting.keys() <= {"display error", "no network"}

    def step(self, progress: float) -> None:
        """Before each command. `progress` is in games, with the share of this one."""
        for name, (steps, episode) in list(self._lasting.items()):
            self._lasting[name] = steps - 1, episode
            if not steps:
                self._lasting.pop(name)[1].close()
        while self._due and self._due[-1][0] <= progress:
            self._begin(self._due.pop()[1])

    def end_all(self) -> None:
        self.wait_for_blows()
        while self._lasting:
            self._lasting.popitem()[1][1].close()
        self._spoilt -= len(self._lichess.faults)
        self._lichess.faults.clear()
        self.struck["spoilt request"] = self._spoilt

    def wait_for_blows(self) -> None:
        while self._timers:
            self._timers.pop().join()

    def _begin(self, name: str) -> None:
        match name:
            case "power cut":
                self._soon(self._cut_power)
            case "killed tracker":
                self._soon(self._kill_worker)
            case "stuck camera driver":
                self._last(name, self._stuck_driver(), 1)
            case "hanging camera":
                self._last(name, self._hanging_camera(), 3)
            case "display error":
                self._last(name, self._display_error(), 12)
            case "full disk":
                self._last(name, self._full_disk(), 20)
            case "no network":
                self._last(name, self._no_network(), 40)
            case "spoilt request":
                spoilt = self._chance.choices(list(Fault), k=self._chance.randint(1, 3))
                self._lichess.faults.extend(spoilt)
                self._spoilt += len(spoilt)

    def _soon(self, blow: Callable[[], None]) -> None:
        """In the middle of whatever the clock is doing, from a press's write to a game's upload."""
        self._timers.append(timer := threading.Timer(0.001 * 200 ** self._chance.random(), blow))
        timer.start()

    def _cut_power(self) -> None:
        self.blinded = True
        self.struck["power cut"] += not self._clock.was_cut
        self._clock.cut_power()

    def _kill_worker(self) -> None:
        self.blinded = True
        if worker := self._clock.worker():
            with suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
                self.struck["killed tracker"] += 1

    def _last(self, name: str, fault: AbstractContextManager[None], most_steps: int) -> None:
        if name not in self._lasting:
            episode = ExitStack()
            episode.enter_context(fault)
            self._lasting[name] = self._chance.randrange(most_steps), episode

    def _count(self, name: str, symptom: Callable[[Status], object]) -> bool:
        """A fault has struck only if the clock has met it."""
        with suppress(NoDaemon):
            if waited(lambda: symptom(self._clock.ask("status")), _SYMPTOM_SECONDS):
                self.struck[name] += 1
                return True
        return False

    @contextmanager
    def _stuck_driver(self) -> Episode:
        self._clock.table.stuck_worker, self.blinded = self._clock.worker() or 0, True
        yield
        if not self._count("stuck camera driver", _camera_is_silent):
            self._clock.table.stuck_worker = 0

    @contextmanager
    def _hanging_camera(self) -> Episode:
        self._clock.table.camera_hangs = self.blinded = True
        yield
        self._count("hanging camera", _camera_is_silent)
        self._clock.table.camera_hangs = False

    @contextmanager
    def _display_error(self) -> Episode:
        self._clock.table.displays_fail = True
        yield
        self._count("display error", lambda status: status["display"])
        self._clock.table.displays_fail = False

    @contextmanager
    def _full_disk(self) -> Episode:
        table, refused = self._clock.table, self._clock.table.refused_writes
        self._clock.leave_room(self._chance.choice(_ROOMS))
        yield
        self._count("full disk", lambda _: table.refused_writes > refused)
        self._clock.leave_room(resource.RLIM_INFINITY)

    @contextmanager
    def _no_network(self) -> Episode:
        with self._lichess.unplugged():
            yield
            self._count("no network", lambda status: "be reached" in str(status["uploads"]))


def _camera_is_silent(status: Status) -> bool:
    return "The camera" in (status["camera"]["trouble"] or "")
