"""What the page costs: press latency with and without spectators, their delay, and memory.

python -m benchmarks.spectators [--spectators 30] [--rounds 4]
"""

import argparse
import http.client
import json
import multiprocessing
import random
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.daemon_footprint import megabytes
from benchmarks.demo_pictures import render_demo_game
from benchmarks.press_latency import CHARGE_LIMIT_MS, SWITCH_LIMIT_MS, Samples, play, report
from chessitize.config import Config, WebSettings
from chessitize.daemon.service import Daemon, favour_the_loop

GAMES_A_ROUND = 5
TIMED_PRESSES = 12
PAGE_LIMIT_MB, DELAY_LIMIT_MS = 30, 500


def fetch(connection: http.client.HTTPConnection, path: str) -> bytes:
    connection.request("GET", path)
    reply = connection.getresponse()
    assert reply.status == 200, (path, reply.status)
    return reply.read()


def watch(port: int, count: int, sightings: Any) -> None:
    """Follow the game as browsers do, in a process of its own. Reports each new move's arrival."""

    def spectate() -> None:
        connection, mark, plies = http.client.HTTPConnection("127.0.0.1", port), "", -1
        while True:
            live = json.loads(fetch(connection, f"/api/live?after={mark}"))
            if len(live["moves"]) != plies:
                sightings.put((len(live["moves"]), time.monotonic()))
            time.sleep(0.3 * (live["mark"] == mark))
            mark, plies = live["mark"], len(live["moves"])

    for _ in range(count):
        threading.Thread(target=spectate, daemon=True).start()
    if parent := multiprocessing.parent_process():
        parent.join()


@contextmanager
def audience(daemon: Daemon, count: int) -> Iterator[Any]:
    context = multiprocessing.get_context("spawn")
    sightings = context.Queue()
    process = context.Process(target=watch, args=(daemon.page.port, count, sightings))
    process.start()
    try:
        for _ in range(count):
            sightings.get(timeout=120)
        yield sightings
    finally:
        process.kill()


def delays(daemon: Daemon, count: int) -> list[float]:
    """From a press until each spectator has its move, the tracker's work included."""
    daemon.ask("new")
    seen = []
    with audience(daemon, count) as sightings:
        for _ in range(TIMED_PRESSES):
            time.sleep(random.uniform(0.5, 0.6))
            pressed = time.monotonic()
            daemon.ask("press", color=daemon.ask("status")["turn"])
            seen += [(sightings.get(timeout=60)[1] - pressed) * 1000 for _ in range(count)]
    daemon.ask("end", result="*")
    return seen


def browse(port: int) -> None:
    """Load what the other screens load."""
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for path in ("/", "/pieces/wk.svg", "/api/camera", "/api/players", "/api/photos"):
            fetch(connection, path)
        fetch(connection, "/api/games")
        for ply in json.loads(fetch(connection, "/api/games/1"))["plies"]:
            fetch(connection, ply["picture"])


def report_memory(daemon: Daemon) -> bool:
    assert daemon.page.pid and daemon.supervisor.pid
    page, worker = (
        megabytes(p, "status", "VmHWM") for p in (daemon.page.pid, daemon.supervisor.pid)
    )
    shared_out = megabytes(daemon.page.pid, "smaps_rollup", "Pss")
    print(f"Page: peak resident {page:.1f} MB (limit {PAGE_LIMIT_MB}), PSS {shared_out:.1f} MB")
    print(f"Worker: peak resident {worker:.0f} MB")
    return page < PAGE_LIMIT_MB


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spectators", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=4)
    args, alone, watched = parser.parse_args(), Samples(), Samples()
    with tempfile.TemporaryDirectory() as scratch:
        state, pictures = Path(scratch, "state"), render_demo_game(Path(scratch, "pictures"))
        config = Config(web=WebSettings(port=0))
        with Daemon(
            state, config, mock=True, pictures=pictures, environ={}
        ).in_background() as daemon:
            while daemon.ask("status")["board"] == "looking":
                time.sleep(0.1)
            favour_the_loop()
            seen = delays(daemon, args.spectators)
            for _ in range(args.rounds):  # In turns, so that other load falls on both alike.
                for count, samples in ((0, alone), (args.spectators, watched)):
                    with audience(daemon, count):
                        for game in range(GAMES_A_ROUND):
                            play(daemon, random.Random(game), samples)
            browse(daemon.page.port)
            passed = [report_memory(daemon)]
    for name, samples in (("No", alone), (args.spectators, watched)):
        print(f"{name} spectators, {len(samples.switches)} presses")
        passed.append(report("press to switch", samples.switches, SWITCH_LIMIT_MS))
        passed.append(report("error in time charged", samples.errors, CHARGE_LIMIT_MS))
    print(f"Press to spectator: median {statistics.median(seen):.0f} ms, worst {max(seen):.0f} ms")
    return 0 if all(passed) and max(seen) < DELAY_LIMIT_MS else 1


if __name__ == "__main__":
    sys.exit(main())
