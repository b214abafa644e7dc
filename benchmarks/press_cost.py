"""What the daemon itself spends on a press, early and late in a very long game.

python -m benchmarks.press_cost

The tracker is left out: the reader hands over readings that were made beforehand.
"""

import copy
import random
import socket
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import chess
import numpy as np

from chessitize.config import Config
from chessitize.daemon import messages
from chessitize.daemon.core import Core
from chessitize.daemon.new_game import parse_new_game
from chessitize.daemon.system import Calendar
from chessitize.daemon.worker.game_reading import GameReading, Readers
from chessitize.journal.album import Album
from chessitize.journal.shots import Shot
from chessitize.journal.store import GameStore
from chessitize.journal.writer import Writer
from clock.timing import Press
from tracker.reading import Ply, Reading

EARLY, LATE, SPAN = 10, 800, 9
LIMIT_MS = 1.0
"""By which a press, with no broadcast, may be dearer late than early."""


def quiet_game(plies: int) -> tuple[Ply, ...]:
    chance, board, played = random.Random(1), chess.Board(), list[Ply]()
    while len(played) < plies:
        quiet = [m for m in board.legal_moves if not (board.is_capture(m) or board.gives_check(m))]
        move = chance.choice(quiet or list(board.legal_moves))
        played.append(Ply(move, board.san(move), 0.999, len(played) + 1, ((move, 0.001),)))
        board.push(move)
    return tuple(played)


class _Reader:
    trouble, misplaced = None, ()

    def __init__(self, plies: tuple[Ply, ...]) -> None:
        self._plies, self._pictures = plies, 0

    @property
    def corners(self) -> np.ndarray | None:
        return np.zeros((4, 2)) if self._pictures else None

    def add(self, *_: object, **__: object) -> None:
        self._pictures += 1

    def reading(self) -> Reading:
        return Reading(plies=self._plies[: max(0, self._pictures - 1)])

    def fork(self) -> "_Reader":
        return copy.copy(self)

    def differences(self) -> tuple[chess.Square, ...]:
        return ()

    def surroundings(self) -> None:
        return None


class _Album(Album):
    """Every press has a picture, which costs nothing to load."""

    def get(self, shot: Shot) -> np.ndarray:
        return np.zeros((1, 1, 3), np.uint8)


def _drop(message: object) -> None:
    pass


def measure(folder: Path) -> dict[str, list[float]]:
    """For each stage, its CPU time at each press."""
    spent: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        began = time.thread_time()
        yield
        spent[name].append((time.thread_time() - began) * 1000)

    store, reader = GameStore(folder), _Reader(quiet_game(LATE + SPAN))
    writer = Writer(store, _drop)
    core = Core(Config(), Calendar(), writer, _drop)
    core.start(parse_new_game("90+30"), 0)
    assert core.state.game and core.state.record
    game, record = store.game(core.state.game), core.state.record
    make_reader: Any = lambda *_: reader  # noqa: E731
    job = GameReading(game, record, _Album(game.pictures), [Shot(0)], Readers(make_reader), _drop)
    job.read_next()
    worker, daemon = map(messages.Channel, socket.socketpair())
    for press in range(1, LATE + SPAN):
        at, color = press * 1000, press % 2 == 1
        with stage("the clock and the journal"):
            core.press(record.side_of(color), at)
            writer.wait()
        with stage("the worker's report"):
            job.record = job.record.apply(Press(at, color))
            job.shots.append(Shot(press))
            job.read_next()
            progress = job.progress(live=False)
        with stage("passing it to the loop"):
            worker.send(progress)
            core.hear(daemon.receive(), at)
        with stage("the PGN for a broadcast, each 2 s at most"):
            if min(abs(press - EARLY), abs(press - LATE)) < SPAN:
                job.progress(live=True)
    assert len(core.state.progress.moves) == LATE + SPAN - 1
    return spent


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        spent = measure(Path(scratch))
    growth = 0.0
    print(f"{'CPU ms for a press, at ply':42}{EARLY:7}{LATE:7}")
    for name, times in spent.items():
        early, late = (statistics.median(times[n - SPAN : n + SPAN - 1]) for n in (EARLY, LATE))
        growth += 0 if "broadcast" in name else late - early
        print(f"{name:42}{early:7.2f}{late:7.2f}")
    return 0 if growth <= LIMIT_MS else 1


if __name__ == "__main__":
    sys.exit(main())
