"""The daemon with its real threads and worker process."""

import sys
import time
from dataclasses import replace
from pathlib import Path

from chessitize.config import Config
from chessitize.daemon.service import Daemon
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
