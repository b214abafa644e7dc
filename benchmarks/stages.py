"""CPU time for each stage of reading a picture, against `cv2.imread` of the same file."""

import argparse
import functools
import json
import pkgutil
import runpy
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import fmean, median
from time import process_time
from typing import Any
from unittest import mock

import chess.pgn
import cv2
import numpy as np

from chessitize.reading.sources import Known, find_sources
from chessitize.reading.transcription import read_source

SHARED = Path(__file__).resolve().parents[2] / "shared"
MEAN_LIMIT, TAIL_LIMIT = 2, 15
_STAGES = {
    "load the file": "chessitize.reading.transcription.load_picture",
    "follow the board": "vision.watcher.follow",
    "read the squares": "vision.watcher.read_squares",
    "extend the tree": "tracker.tree.Tracker.add",
    "the prior": "tracker.prior.rescoring.Prior.weigh",
}
_WHOLE, _DECODING = "whole picture", "cv2.imread"


class Stopwatch:
    """Each stage's seconds, less those of the stages that it calls."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    def timed(self, stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def run(*args: Any, **kwargs: Any) -> Any:
            start = process_time() - sum(self.seconds.values())
            result = function(*args, **kwargs)
            self.seconds[stage] += process_time() - sum(self.seconds.values()) - start
            return result

        return run


def decoding_seconds(file: Path) -> float:
    file.read_bytes()  # So that the disk is not timed.
    start = process_time()
    cv2.imread(str(file))
    return process_time() - start


def measure(folder: Path) -> list[dict[str, float]]:
    """For each picture, the seconds of each stage. Exits unless the game is read exactly."""
    (source,) = find_sources([folder])
    # Beforehand: straight after the network, decoding can be a fifth slower, which would flatter.
    decoding = list(map(decoding_seconds, source.pictures))
    watch, laps = Stopwatch(), []
    start = process_time()

    def lap(_name: str, number: int, *_: object) -> None:
        nonlocal start
        laps.append({_DECODING: decoding[number], _WHOLE: process_time() - start, **watch.seconds})
        watch.seconds.clear()
        start = process_time()

    with ExitStack() as patches:
        for stage, name in _STAGES.items():
            patches.enter_context(mock.patch(name, watch.timed(stage, pkgutil.resolve_name(name))))
        game = read_source(source, Known(), onlooker=lap)[0]
    truth = chess.pgn.read_game(StringIO((folder / "game.pgn").read_text()))
    if not truth or [move.move for move in game.moves] != list(truth.mainline_moves()):
        sys.exit(f"{folder} was misread")
    return laps


def baseline_seconds(folder: Path) -> float:
    corners = json.loads((folder / "meta.json").read_text())["corners"]
    numbers = ",".join(str(n) for name in ("a1", "h1", "h8", "a8") for n in corners[name])
    main = runpy.run_path(str(SHARED / "tools/baseline.py"))["main"]
    arguments = ["baseline.py", "transcribe", str(folder), f"--corners={numbers}"]
    with mock.patch("sys.argv", arguments), redirect_stdout(StringIO()):
        start = process_time()
        main()
        return process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", type=Path, help="folders (default: the butler games)")
    folders = parser.parse_args().games or sorted(SHARED.glob("games/high/butler-*"))
    if not folders:
        sys.exit(f"No games in {SHARED}. Name folders that hold pictures, game.pgn and meta.json.")
    # Once so large a block is freed, glibc keeps smaller ones. Without that, decoding may take
    # twice as long, which would flatter us.
    np.empty(30_000_000, np.uint8)
    games = [measure(folder) for folder in folders]
    laps = [lap for game in games for lap in game[1:]]
    seconds = {name: np.array([lap.get(name, 0) for lap in laps]) for name in (*_STAGES, _WHOLE)}
    decoding = np.array([lap[_DECODING] for lap in laps])
    baseline = sum(map(baseline_seconds, folders)) / sum(map(len, games))

    def row(name: str, mean: float) -> None:
        print(f"{name:34}{1000 * mean:7.2f} ms{mean / decoding.mean():7.2f} ×")

    print(f"{len(laps)} pictures after the first of {len(games)} games, OpenCV {cv2.__version__}")
    row(_DECODING, decoding.mean())
    for name, values in seconds.items():
        row(name, values.mean())
    row("baseline.py", baseline)
    row("first picture, finding the board", median(game[0][_WHOLE] for game in games))
    row("whole picture, with the first", fmean(lap[_WHOLE] for g in games for lap in g))
    worst = max(sum(p[_WHOLE] for p in g[1:]) / sum(p[_DECODING] for p in g[1:]) for g in games)
    tail = np.percentile(seconds[_WHOLE] / decoding, 99)
    print(f"mean of the slowest game: {worst:.2f} × (limit {MEAN_LIMIT})")
    print(f"99th percentile: {tail:.2f} × (limit {TAIL_LIMIT})")
    sys.exit(int(worst > MEAN_LIMIT or tail > TAIL_LIMIT))


if __name__ == "__main__":
    main()
