"""A 3+0 game with the worker held to a fifteenth of a core, as on a Pi Zero. Linux only.

python -m benchmarks.live_first [--pictures FOLDER] [--share 15]

Two daemons watch one board, and one of them is kept reading and correcting old games. An arm
makes each move and is still in view at the press. The last 20 plies take a second each. Before
that a player moves 1.5 s after the last press, or as soon after as it has been read, and never
later than 4.5 s: a worker cannot save up its share, so a longer wait would only help it.
"""

import argparse
import os
import signal
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.demo_pictures import render_demo_game
from chessitize.config import Config, WebSettings
from chessitize.daemon.service import Daemon
from chessitize.daemon.worker import process
from chessitize.journal.events import Fix, Reread
from chessitize.mock.lichess.server import StandIn
from upload.settings import LichessSettings
from vision.pictures import list_pictures, load_picture

REAL_GAME = Path(__file__).resolve().parents[2] / "shared/games/high/butler-06"
PLIES, SCRAMBLE, SHORT_GAME = 80, 20, 12
QUICKEST, SLOWEST, SCRAMBLE_SECONDS = 1.5, 4.5, 1.0
REACHING, LEAVING, FRAME_SECONDS = 0.5, 0.15, 1 / 30
MOST_BACKLOG = 2
THINKING_SECONDS = 3
"""Before the first move, at full speed: finding the board is not what is measured here."""
_SLOTS, _SKIN = 8, (120, 150, 205)
_TICK, _MOST_CREDIT = 0.004, 0.002


class Table:
    """What is under the lens, in a file that both workers map. It is their camera too."""

    name, exposed_ns = "table", 0

    def __init__(self, folder: Path) -> None:
        self._frames = np.load(folder / "frames.npy", mmap_mode="r+")
        self._slot = np.load(folder / "slot.npy", mmap_mode="r+")

    @classmethod
    def lay(cls, folder: Path, picture: np.ndarray) -> "Table":
        np.save(folder / "frames.npy", np.stack([picture] * _SLOTS))
        np.save(folder / "slot.npy", np.zeros(1, np.uint8))
        return cls(folder)

    def show(self, picture: np.ndarray) -> None:
        slot = (self._slot[0] + 1) % _SLOTS
        self._frames[slot] = picture
        self._slot[0] = slot

    def capture(self, after_ns: int | None = None) -> np.ndarray:
        time.sleep(FRAME_SECONDS)
        self.exposed_ns = time.monotonic_ns()
        return np.array(self._frames[self._slot[0]])

    def close(self) -> None:
        pass


def with_arm(picture: np.ndarray, hand: tuple[int, int], from_left: bool) -> np.ndarray:
    height, width = picture.shape[:2]
    shoulder = (0 if from_left else width, height // 2)
    return cv2.line(picture.copy(), shoulder, hand, _SKIN, height // 9, cv2.LINE_AA)


def where_changed(before: np.ndarray, after: np.ndarray) -> tuple[int, int]:
    gap = cv2.blur(cv2.absdiff(before[::4, ::4, 1], after[::4, ::4, 1]), (9, 9))
    x, y = cv2.minMaxLoc(gap)[3]
    return 4 * x, 4 * y


def cpu_seconds(pid: int) -> float:
    return time.clock_gettime(~pid << 3 | 2)  # Linux's clock for that process.


@contextmanager
def held_to(share: float, pid: int) -> Iterator[None]:
    """The process is stopped for as long as it has used more than that share of the time."""
    done = threading.Event()

    def meter() -> None:
        credit, at, used, runs = 0.0, time.monotonic(), cpu_seconds(pid), True
        while not done.wait(max(_TICK, -credit / share)):
            then, before, at, used = at, used, time.monotonic(), cpu_seconds(pid)
            credit = min(_MOST_CREDIT, credit + (at - then) * share - (used - before))
            if runs != (credit >= 0):
                runs = not runs
                os.kill(pid, signal.SIGCONT if runs else signal.SIGSTOP)
        os.kill(pid, signal.SIGCONT)

    thread = threading.Thread(target=meter)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


class Watched:
    """A daemon, and when each of its presses was made and read."""

    def __init__(self, daemon: Daemon) -> None:
        self.daemon = daemon
        self.old_games: list[str] = []
        self.first_move, self.changes = "", 0
        self.pressed: list[float] = []
        self.delays: list[float] = []

    @property
    def pid(self) -> int:
        assert self.daemon.supervisor.pid
        return self.daemon.supervisor.pid

    @property
    def backlog(self) -> int:
        return self.daemon.core.state.backlog

    @property
    def moves(self) -> list[str]:
        return [move["san"] for move in self.daemon.core.state.progress.moves]

    def press(self, ply: int) -> None:
        self.pressed.append(time.monotonic())
        self.daemon.ask("press", color="white" if ply % 2 else "black")

    def watch(self) -> None:
        state, now = self.daemon.core.state, time.monotonic()
        self.delays += [now - at for at in self.pressed[len(self.delays) : state.progress.press]]
        for game in (each for each in self.old_games if each not in state.unsettled):
            self.daemon.housekeeping.change(game, Reread(), Fix(0, self.first_move))
            self.changes += 1


def wait(clocks: list[Watched], until: float, *, unless_read: bool = False) -> None:
    while time.monotonic() < until:
        time.sleep(0.005)
        for clock in clocks:
            clock.watch()
        if unless_read and all(len(each.delays) == len(each.pressed) for each in clocks):
            return


def wait_for_rest(daemon: Daemon) -> None:
    deadline = time.monotonic() + 120
    while (state := daemon.core.state).backlog or state.unsettled or not state.progress.fen:
        if time.monotonic() > deadline:
            raise SystemExit(f"The daemon never came to rest: {state.error}")
        time.sleep(0.005)


def play_old_game(daemon: Daemon, table: Table, files: list[Path]) -> str:
    table.show(load_picture(files[0]))
    game = start(daemon)
    for ply, file in enumerate(files[1:], 1):
        table.show(load_picture(file))
        daemon.ask("press", color="white" if ply % 2 else "black")
        wait_for_rest(daemon)
    daemon.ask("end", result="*")
    wait_for_rest(daemon)
    return game


def start(daemon: Daemon) -> str:
    daemon.ask("new", time="3+0")
    while (state := daemon.core.state).board.state != "ready":
        time.sleep(0.02)
    assert state.game
    return state.game


def play(clocks: list[Watched], table: Table, files: list[Path]) -> list[int]:
    """The backlog of each at the last press, which counts."""
    board, pressed = load_picture(files[0]), time.monotonic()
    for ply, file in enumerate(files[1:], 1):
        after = load_picture(file)
        hand = where_changed(board, after)
        if ply >= len(files) - SCRAMBLE:
            wait(clocks, pressed + SCRAMBLE_SECONDS - REACHING)
        else:
            wait(clocks, pressed + QUICKEST - REACHING)
            wait(clocks, pressed + SLOWEST - REACHING, unless_read=True)
        reached = time.monotonic()
        table.show(with_arm(board, hand, ply % 2 == 1))
        wait(clocks, reached + REACHING / 2)
        table.show(with_arm(board := after, hand, ply % 2 == 1))
        wait(clocks, reached + REACHING)
        pressed = time.monotonic()
        for clock in clocks:
            clock.press(ply)
        backlogs = [clock.backlog for clock in clocks]
        wait(clocks, pressed + LEAVING)
        table.show(board)
    wait(clocks, pressed + 60, unless_read=True)
    return backlogs


def measure(scratch: Path, files: list[Path], share: float, url: str) -> bool:
    table = Table.lay(scratch, load_picture(files[0]))
    config = replace(Config(), lichess=LichessSettings(url=url), web=WebSettings(listen="off"))
    worker = (sys.executable, "-m", "benchmarks.live_first", "--work-at", str(scratch))
    with ExitStack() as stack:
        daemons = (Daemon(scratch / n, config, mock=True, environ={}, worker=worker) for n in "ab")
        clocks = alone, busy = [Watched(stack.enter_context(d.in_background())) for d in daemons]
        play_old_game(alone.daemon, table, files[:4])  # So that it has loaded as much.
        old_games = [
            play_old_game(busy.daemon, table, each) for each in (files[:SHORT_GAME], files)
        ]
        played, busy.first_move = busy.moves, busy.daemon.core.state.progress.moves[0]["uci"]
        table.show(load_picture(files[0]))
        for clock in clocks:
            start(clock.daemon)
        time.sleep(THINKING_SECONDS)
        for clock in clocks:
            stack.enter_context(held_to(share, clock.pid))
        busy.old_games, began = old_games, time.monotonic()
        used = [cpu_seconds(clock.pid) for clock in clocks]
        backlogs = play(clocks, table, files)
        lasted = time.monotonic() - began
        used = [cpu_seconds(clock.pid) - was for clock, was in zip(clocks, used, strict=True)]
        is_right = alone.moves == busy.moves == played
    plies, read_again = len(files) - 1, busy.changes - len(old_games)
    print(f"{plies} plies in {lasted:.0f} s, and {read_again} old games read again meanwhile")
    if not (is_right and read_again and len(alone.delays) == len(busy.delays) == plies):
        print(f"The game was not read as at full speed, or no old one was:\n{played}")
        print(alone.moves, busy.moves, sep="\n")
        return False
    means = [statistics.mean(clock.delays) for clock in clocks]
    worsts = [max(clock.delays) for clock in clocks]
    print(f"{'':32}{'alone':>8}{'with old games':>16}")
    for name, (first, second), form in (
        ("% of a core used", [100 * each / lasted for each in used], ".1f"),
        ("s from press to move, mean", means, ".2f"),
        ("s from press to move, worst", worsts, ".2f"),
        ("backlog at the last press", backlogs, "d"),
    ):
        print(f"{name:32}{first:8{form}}{second:16{form}}")
    added = max(with_old - own for own, with_old in zip(alone.delays, busy.delays, strict=True))
    print(f"The most added to any press is {added:.2f} s; one picture's delay is {means[0]:.2f} s")
    return added <= means[0] and max(backlogs) <= MOST_BACKLOG


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="a game's folder (default: real, or drawn)")
    parser.add_argument("--share", type=float, default=15, help="the worker gets 1/SHARE of a core")
    parser.add_argument("--work-at", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.work_at:
        process.main(camera=Table(args.work_at))
    with tempfile.TemporaryDirectory() as scratch, StandIn() as lichess:
        real = args.pictures or (REAL_GAME if REAL_GAME.is_dir() else None)
        files = list_pictures([real or render_demo_game(Path(scratch, "pictures"))])[: PLIES + 1]
        print(f"Pictures: {real.name if real else 'drawn'}")
        return int(not measure(Path(scratch), files, 1 / args.share, lichess.url))


if __name__ == "__main__":
    sys.exit(main())
