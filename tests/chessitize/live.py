"""The daemon with its real threads and worker process."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from chessitize.config import Config, load_config, state_dir
from chessitize.daemon.client import NoDaemon, request
from chessitize.daemon.commands import COMMANDS
from chessitize.daemon.service import Daemon
from chessitize.daemon.supervisor import WORKER
from upload.settings import LichessSettings

_ROOT = Path(__file__).resolve().parents[2]
_TOY = "import sys; sys.path.insert(0, sys.argv[1]); import tests.chessitize.toy as toy; toy.work()"
TOY_WORKER = (sys.executable, "-c", _TOY, str(_ROOT))


def wait_for(look, seconds=120):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return seen


def toy_daemon(state, pictures, lichess=None, *, environ=(), calendar=None, **sections):
    config, environ = replace(Config(), **sections), dict(environ)
    if lichess:
        config = replace(config, lichess=LichessSettings(url=lichess.url))
        environ["LICHESS_TOKEN"] = lichess.token
    options = {"environ": environ, "calendar": calendar, "worker": TOY_WORKER}
    return Daemon(state, config, mock=True, pictures=pictures, **options).in_background()


def status_when(daemon, **wanted):
    def look():
        status = daemon.ask("status")
        return all(status[key] == value for key, value in wanted.items()) and status

    return wait_for(look)


def press_on(daemon, count):
    for _ in range(count):
        daemon.ask("press", color=daemon.ask("status")["turn"])


def read_moves(status):
    return tuple(move["san"] for move in status["moves"])


class Plugged:
    """A toy daemon in a process of its own, whose power can be cut. Commands reach it too."""

    def __init__(self, state, pictures, lichess, monkeypatch, *, toy=True):
        config = state.with_name("config.toml")
        config.write_text(f'web = {{port = 0, listen = "loopback"}}\nlichess.url = "{lichess.url}"')
        monkeypatch.setenv("CHESSITIZE_CONFIG", str(config))
        monkeypatch.setenv("LICHESS_TOKEN", lichess.token)
        self._arguments, self._process = [str(pictures), "toy" if toy else "real"], None

    def __enter__(self):
        self.switch_on()
        return self

    def __exit__(self, *_):
        self.cut_power()

    @property
    def is_on(self):
        return self._process is not None

    def switch_on(self):
        command = [sys.executable, "-m", "tests.chessitize.live", *self._arguments]
        self._process = subprocess.Popen(command, cwd=_ROOT, process_group=0)
        wait_for(self._answers)

    def _answers(self):
        with suppress(NoDaemon):
            return self.ask("status")

    def cut_power(self):
        if self._process:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._process = None

    def ask(self, command, **arguments):
        return request(command, None, 120, **arguments)

    def choose(self, label):
        """Step to an entry of the home page, and select it."""
        for _ in range(20):
            if label in self.ask("screen")["text"]:
                return self.ask("button", key="select")
            self.ask("button", key="plus")
        raise AssertionError(f"the menu has no {label!r}")


def _screen(daemon):
    daemon.do(daemon.panel.show)
    return {"text": repr(daemon.panel.screen)}


if __name__ == "__main__":
    COMMANDS["screen"] = _screen
    worker = TOY_WORKER if sys.argv[2] == "toy" else WORKER
    parts = {"pictures": Path(sys.argv[1]), "worker": worker}
    with Daemon(state_dir(), load_config(), mock=True, **parts) as plugged:
        plugged.run()
