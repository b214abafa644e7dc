"""The clock as its players meet it: power, commands, and the processes inside."""

import http.client
import os
import random
import resource
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks.daemon_footprint import family, megabytes
from benchmarks.soak import disk
from benchmarks.soak.table import Table
from chessitize.config import load_config
from chessitize.daemon.client import NoDaemon, request
from chessitize.mock.lichess.server import StandIn

PATIENCE_SECONDS = 60.0
_PROCESSES = {b"soak.daemon": "daemon", b"soak.worker": "worker", b"chessitize.web": "page"}
_SETTINGS = """
lichess = {{url = "{url}", timeout = 1}}
study.enabled = true
broadcast.enabled = true
game.end_wait = 0.2
storage.pictures_mb = 10
web = {{port = 0, listen = "loopback"}}
"""


class Stuck(Exception):
    """The clock has not got over a fault."""


@dataclass(frozen=True)
class Usage:
    process: str
    pid: int
    megabytes: float
    threads: int
    files: int


class Clock:
    def __init__(self, folder: Path, lichess: StandIn) -> None:
        self.folder, self.state, self.table = folder, folder / "state", Table.open(folder)
        self.log: list[str] = []
        (folder / "config.toml").write_text(_SETTINGS.format(url=lichess.url))
        self.config = load_config(folder / "config.toml")
        self.environ = os.environ | {
            "CHESSITIZE_CONFIG": str(folder / "config.toml"),
            "CHESSITIZE_STATE_DIR": str(self.state),
            "LICHESS_TOKEN": lichess.add_account("owner"),
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "PYTHONDONTWRITEBYTECODE": "1",  # Or a full disk would leave some cut short.
        }
        self.was_cut = False
        self._room = resource.RLIM_INFINITY
        self._daemon: subprocess.Popen[str] | None = None

    def switch_on(self, chance: random.Random) -> None:
        if self._daemon:
            self.switch_off()
            disk.lose_unsynced(self.table, self.state, chance)
        self._daemon = subprocess.Popen(
            [sys.executable, "-m", "benchmarks.soak.daemon", str(self.folder)],
            env=self.environ,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
        )
        self.was_cut = False
        self.leave_room(self._room)
        self._reader = threading.Thread(target=self.log.extend, args=[self._daemon.stderr])
        self._reader.start()
        self.wait_until(self._answers, "start")

    def _answers(self) -> bool:
        assert self._daemon
        with suppress(NoDaemon):
            return bool(self.ask("status"))
        if self._daemon.poll() is not None:
            raise Stuck(f"the daemon did not start: {''.join(self.log[-3:])}")
        return False

    def cut_power(self) -> None:
        self.was_cut = True
        if self._daemon and self._daemon.returncode is None:
            os.killpg(self._daemon.pid, signal.SIGKILL)

    def switch_off(self) -> None:
        self.cut_power()
        if self._daemon:
            self._reader.join()  # The log ends when the last of the processes has gone.
            self._daemon.communicate()
            self._daemon = None

    def leave_room(self, room: int) -> None:
        """No file can grow beyond this many bytes. With none, no file or folder can be made."""
        self._room, self.table.no_new_files = room, room == 0
        for _ in range(2):  # A worker may start meanwhile.
            for pid in self.pids():
                with suppress(ProcessLookupError):
                    resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))

    def ask(self, command: str, **arguments: object) -> dict[str, Any]:
        return request(command, self.state, PATIENCE_SECONDS, **arguments)

    def visit_page(self) -> None:
        page = http.client.HTTPConnection(urlsplit(self.ask("status")["page"]).netloc)
        with suppress(ConnectionError):  # The power was cut.
            for path in ("/api/live", "/api/games"):
                page.request("GET", path)
                page.getresponse().read()
        page.close()

    def wait_until(self, condition: Callable[[], object], goal: str) -> None:
        if not waited(condition, PATIENCE_SECONDS):
            raise Stuck(f"the clock did not {goal} in {PATIENCE_SECONDS:.0f} s")

    def pids(self) -> dict[int, str]:
        """With the name of each process, where it has got far enough to have one."""
        while self._daemon and not self.was_cut:
            with suppress(FileNotFoundError, ProcessLookupError):  # One of them has just ended.
                return {pid: _name(pid) for pid in family(self._daemon.pid)}
        return {}

    def worker(self) -> int | None:
        return next((pid for pid, name in self.pids().items() if name == "worker"), None)

    def usage(self) -> list[Usage]:
        found = []
        for pid, name in self.pids().items():
            with suppress(OSError, AssertionError):
                counts = (len(list(Path(f"/proc/{pid}/{of}").iterdir())) for of in ("task", "fd"))
                found.append(Usage(name, pid, megabytes(pid, "status", "VmRSS"), *counts))
        return found


def _name(pid: int) -> str:
    command = Path(f"/proc/{pid}/cmdline").read_bytes()
    return next((name for part, name in _PROCESSES.items() if part in command), "")


def waited(condition: Callable[[], object], seconds: float) -> bool:
    deadline, pause = time.monotonic() + seconds, 0.002
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause := min(0.05, pause * 1.3))
    return True
