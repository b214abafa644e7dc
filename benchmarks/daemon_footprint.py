"""The daemon's memory, processor time and response over whole games, with upload. Linux only.

python -m benchmarks.daemon_footprint [--pictures FOLDER] [--games 2] [--page]
python -m benchmarks.daemon_footprint --with [level-4 lichess level-8 analysis] [--engine PROGRAM]
"""

import argparse
import http.client
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import chess

from benchmarks.demo_pictures import render_demo_game
from benchmarks.opponent_footprint import USES, Table, wait_for
from chessitize.daemon.client import NoDaemon, request
from chessitize.mock.lichess.server import StandIn
from vision.pictures import list_pictures

LIMITS = {"MB at peak": 200, "% of a core": 3, "ms for a command": 150, "s to start": 1}
ENGINE_LIMIT_MB = 280
THINKING_SECONDS = 10
COMMAND = (sys.executable, "-m", "chessitize")


def family(pid: int) -> list[int]:
    children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *(each for child in children.split() for each in family(int(child)))]


def megabytes(pid: int, file: str, key: str) -> float:
    found = re.search(rf"^{key}:\s+(\d+) kB", Path(f"/proc/{pid}/{file}").read_text(), re.M)
    assert found
    return int(found[1]) * 1024 / 1e6


def cpu_seconds(pids: list[int]) -> float:
    fields = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def wait_until(condition: Callable[[dict[str, Any]], object]) -> None:
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        with suppress(NoDaemon):
            if condition(request("status")):
                return
        time.sleep(0.01)
    raise SystemExit("The daemon never got there.")


def timed(*arguments: str) -> float:
    began = time.monotonic()
    subprocess.run([*COMMAND, *arguments], check=True, stdout=subprocess.DEVNULL)
    return (time.monotonic() - began) * 1000


def play(presses: int, pids: list[int]) -> dict[str, float]:
    request("new", time="90+30")
    wait_until(lambda status: status["board"] == "ready")
    spent, pressing, asking = cpu_seconds(pids), [], []
    for press in range(presses):
        pressing.append(timed("press", "black" if press % 2 else "white"))
        asking.append(timed("status"))
    wait_until(lambda status: not status["backlog"])
    per_press, spent = (cpu_seconds(pids) - spent) / presses, cpu_seconds(pids)
    time.sleep(THINKING_SECONDS)
    thinking = (cpu_seconds(pids) - spent) / THINKING_SECONDS
    on_board = chess.Board(request("status")["fen"]).result()
    request("end", result="1/2-1/2" if on_board == "*" else on_board)
    wait_until(lambda status: not status["uploads_pending"])
    print(
        f"`press` {statistics.median(pressing):.0f} ms, `status` {statistics.median(asking):.0f} ms"
        f" (medians); CPU {per_press * 1000:.0f} ms a press, {thinking:.1%} of a core in between"
    )
    slower = max(map(statistics.median, (pressing, asking)))
    return {"% of a core": 100 * thinking, "ms for a command": slower}


def visit_page() -> None:
    """Its process starts with the first visit."""
    connection = http.client.HTTPConnection(urlsplit(request("status")["page"]).netloc)
    for path in ("/api/live", "/api/camera", "/pieces/wk.svg"):
        connection.request("GET", path)
        connection.getresponse().read()
    connection.close()


def measure(pictures: Path, games: int, page: bool) -> list[dict[str, float]]:
    began = time.monotonic()
    with subprocess.Popen([*COMMAND, "run", "--mock", "--pictures", str(pictures)]) as daemon:
        try:
            wait_until(bool)
            start = time.monotonic() - began
            print(f"Takes presses {start:.2f} s after it is started")
            wait_until(lambda status: status["board"] != "looking")
            if page:
                visit_page()
            pids = family(daemon.pid)
            figures = [play(len(list_pictures([pictures])) - 1, pids) for _ in range(games)]
            peaks = [megabytes(pid, "status", "VmHWM") for pid in pids]
            shared_out = sum(megabytes(pid, "smaps_rollup", "Pss") for pid in pids)
        finally:
            daemon.terminate()
    parts = " + ".join(f"{peak:.0f}" for peak in peaks)
    print(f"Peak resident memory {parts} = {sum(peaks):.0f} MB")
    print(f"At the end, with shared pages shared out: {shared_out:.0f} MB")
    return [*figures, {"MB at peak": sum(peaks), "s to start": start}]


def watch_peaks(pid: int, peaks: dict[int, tuple[str, float]], done: threading.Event) -> None:
    """Each process's program and peak, since an engine or a helper is gone by the end."""
    while True:
        is_last = done.wait(0.05)
        with suppress(OSError, AssertionError):  # One has just ended.
            for each in family(pid):
                words = Path(f"/proc/{each}/cmdline").read_text().split("\0")
                name = words[words.index("-m") + 1] if "-m" in words else Path(words[0]).name
                peaks[each] = name, megabytes(each, "status", "VmHWM")
        if is_last:
            return


def fits(use: str, scratch: Path, lichess: StandIn) -> bool:
    """Whether the sum of the processes' peaks is under its limit, with the page open."""
    os.environ["CHESSITIZE_STATE_DIR"] = str(scratch / f"state-{use}")
    lichess.imports.clear()
    table, (act, has_engine) = Table(scratch / use, lichess), USES[use]
    peaks: dict[int, tuple[str, float]] = {}
    command = [*COMMAND, "run", "--mock", "--pictures", str(table.view)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as daemon:
        done = threading.Event()
        watcher = threading.Thread(target=watch_peaks, args=(daemon.pid, peaks, done))
        watcher.start()
        try:
            wait_until(lambda status: status["board"] == "ready")
            visit_page()
            act(table)
            wait_for(lambda: any(scratch.glob(f"state-{use}/games/*/game.pgn")))
            wait_until(lambda status: not status["uploads_pending"])
        finally:
            done.set()
            watcher.join()
            daemon.terminate()
    by_program = {
        name: max(p for n, p in peaks.values() if n == name) for name, _ in peaks.values()
    }
    total = sum(by_program.values())
    limit = ENGINE_LIMIT_MB if has_engine else LIMITS["MB at peak"]
    parts = " + ".join(f"{name.split('.')[-1]} {peak:.0f}" for name, peak in by_program.items())
    print(f"{use}: {parts} = {total:.0f} MB (limit {limit})")
    if has_engine and all(name.startswith("chessitize") for name in by_program):
        print("No engine ran. Install it, or name another with --engine.")
        return False
    return total < limit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="a game's folder (default: the demo game)")
    parser.add_argument("--games", type=int, default=2)
    parser.add_argument("--page", action="store_true", help="with the page's process too")
    parser.add_argument(
        "--with", dest="uses", nargs="*", metavar="USE", help=f"only memory, in {', '.join(USES)}"
    )
    parser.add_argument("--engine", default="fairy-stockfish", help="by default a Zero 2 W's")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, StandIn() as lichess:
        config = Path(scratch, "config.toml")
        config.write_text(
            f'[lichess]\nurl = "{lichess.url}"\n[engine]\nprogram = "{args.engine}"\n'
        )
        os.environ["CHESSITIZE_CONFIG"] = str(config)
        os.environ["CHESSITIZE_STATE_DIR"] = str(Path(scratch, "state"))
        os.environ["LICHESS_TOKEN"] = lichess.add_account("owner")
        if args.uses is not None:
            return int(False in [fits(use, Path(scratch), lichess) for use in args.uses or USES])
        pictures = args.pictures or render_demo_game(Path(scratch, "pictures"))
        figures = measure(pictures, args.games, args.page)
        print(f"{len(lichess.imports)} of {args.games} games uploaded")
    missed = {name for each in figures for name, value in each.items() if value >= LIMITS[name]}
    for name in missed:
        print(f"Missed the limit of {LIMITS[name]} {name}")
    return int(bool(missed) or len(lichess.imports) != args.games)


if __name__ == "__main__":
    sys.exit(main())
