"""How soon a press switches the clock, and how exactly it is charged, with the tracker saturated.

python -m benchmarks.press_latency [--games 20]

Presses come through the mock pins, 5 to 20 ms apart, with `status --watch` running. A late switch
costs neither player any time, because a press is stamped at its edge.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from benchmarks.demo_pictures import render_demo_game
from chessitize.config import Config
from chessitize.daemon import commands
from chessitize.daemon.new_game import parse_new_game
from chessitize.daemon.parts import Parts
from chessitize.daemon.service import Daemon, favour_the_loop
from chessitize.daemon.system import now_ms
from chessitize.journal.events import Cause
from chessitize.mock.demo_game import MOVES
from clock.keys import Key

SWITCH_LIMIT_MS, CHARGE_LIMIT_MS = 5, 2


@dataclass
class Samples:
    switches: list[float] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)
    behind: int = 0


def play(daemon: Daemon, chance: random.Random, samples: Samples) -> None:
    """Press far faster than the tracker reads, through the mock pins."""
    core, press, tapped, switched = daemon.core, commands.obey, [], []

    def timed_press(daemon: Parts, key: Key, at: int) -> None:
        press(daemon, key, at)
        switched.append(time.monotonic())

    daemon.loop.call(lambda: core.start(parse_new_game("5+0"), now_ms()))
    commands.obey = timed_press
    for ply in range(len(MOVES)):
        time.sleep(chance.uniform(0.005, 0.02))
        samples.behind += core.state.backlog > 0
        tapped.append(time.monotonic())
        daemon.buttons.tap(Key.RIGHT if ply % 2 else Key.LEFT)
    daemon.loop.call(lambda: core.end("0-1", Cause.DECLARED, now_ms()))
    commands.obey = press

    assert core.state.record
    clocks = pairwise(core.state.record.clock.history[1:])
    for (before, after), (start, stop) in zip(clocks, pairwise(tapped), strict=True):
        charged = before.ms(before.turn) - after.ms(before.turn)
        samples.errors.append(abs(charged - (stop - start) * 1000))
    samples.switches += [(b - a) * 1000 for a, b in zip(tapped, switched, strict=True)]


def report(name: str, values: list[float], limit: float) -> bool:
    high = statistics.quantiles(values, n=100)[98]
    print(
        f"{name:<22} median {statistics.median(values):5.2f} ms   99th percentile {high:5.2f} ms"
        f"   worst {max(values):5.2f} ms   (limit {limit} ms at the 99th)"
    )
    return high <= limit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    games, samples = parser.parse_args().games, Samples()
    with tempfile.TemporaryDirectory() as scratch:
        state, pictures = Path(scratch, "state"), render_demo_game(Path(scratch, "pictures"))
        daemon = Daemon(state, Config(), mock=True, pictures=pictures, environ={})
        watch = [sys.executable, "-m", "chessitize", "status", "--watch"]
        environ = {"CHESSITIZE_STATE_DIR": str(state)}
        with (
            daemon.in_background(),
            subprocess.Popen(watch, env=environ, stdout=subprocess.DEVNULL) as watcher,
        ):
            while daemon.ask("status")["board"] == "looking":
                time.sleep(0.1)
            favour_the_loop()
            for game in range(games):
                play(daemon, random.Random(game), samples)
            watcher.terminate()
    print(f"{len(samples.switches)} presses, {samples.behind} of them with the tracker behind")
    switched = report("press to switch", samples.switches, SWITCH_LIMIT_MS)
    charged = report("error in time charged", samples.errors, CHARGE_LIMIT_MS)
    return 0 if switched and charged else 1


if __name__ == "__main__":
    sys.exit(main())
