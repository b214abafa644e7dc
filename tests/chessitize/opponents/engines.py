"""A plain UCI engine with no options, which can be told to misbehave."""

import sys
import time
from pathlib import Path

import pytest

from chessitize.opponents.engines import EngineSettings, find_engine

STOCKFISH = EngineSettings("stockfish")
needs_stockfish = pytest.mark.skipif(
    not find_engine(STOCKFISH), reason="needs Stockfish: apt install stockfish"
)

_SCRIPT = """#!{python} -S
import os, sys, time
with open({log!r}, "a+") as log:
    print(os.getpid(), file=log)
    log.seek(0)
    lives = {lives!r}
    life = lives[min(len(log.readlines()), len(lives)) - 1]
for line in sys.stdin:
    word = line.split()[0]
    if word == "uci" and life != "mute":
        print("id name Plain\\nuciok", flush=True)
    elif word == "isready":
        print("readyok", flush=True)
    elif word == "go":
        open({log!r} + ".go", "w").close()
        if life == "dies":
            sys.exit(1)
        if life == "hangs":
            time.sleep(100)
        print("bestmove", {{"cheats": "a1a8", "passes": "(none)"}}.get(life, "h2h4"), flush=True)
"""


class Plain:
    """It always plays h4. `lives` say how it behaves at each start; the last holds from then on."""

    def __init__(self, folder, *lives):
        self._log, path = folder / "starts", folder / "plain engine"
        path.write_text(
            _SCRIPT.format(python=sys.executable, log=str(self._log), lives=lives or ("works",))
        )
        path.chmod(0o755)
        self.settings = EngineSettings(str(path))

    @property
    def pids(self):
        return [int(pid) for pid in self._log.read_text().split()] if self._log.exists() else []

    def has_searched(self):
        return self._log.with_suffix(".go").exists()

    def has_ended(self):
        return bool(self.pids) and not any(map(_is_alive, self.pids))


def _is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()
