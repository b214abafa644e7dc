"""What each part of the prior adds and costs, on drawn side views that are hard to read.

The prior's margins were chosen on six of the first 33 games. No other part has added to `moves`,
which is why only that one is on by default.
"""

import argparse
import itertools
import pickle
import random
import resource
import statistics
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import chess

from benchmarks.rendered import GAMES, Outcome
from benchmarks.staging import Staging
from chessitize.mock.simulator.scene import Scene
from chessitize.reading.prior.parts import PARTS, build_prior
from tracker.evidence import Evidence
from tracker.tree import Tracker
from training.moves.games import read_games
from vision.grid import Grid
from vision.locating import NotFound, locate
from vision.watcher import Watcher

_PLIES = 60
_MIXES = ("none", "engine", "moves", "moves,engine", "moves,blunders", "moves,openings")


@dataclass(frozen=True)
class Trial:
    name: str
    fen: str
    moves: list[chess.Move]
    evidence: list[Evidence | None]


@dataclass(frozen=True)
class Run:
    outcome: Outcome
    a_picture: float
    final_pass: float
    """Both in CPU seconds."""


def unseen_games() -> Iterator[list[chess.Move]]:
    for game in read_games([GAMES], {"test": 1}, Counter()):
        if len(game.moves) >= _PLIES:
            yield list(game.moves[:_PLIES])


def random_games() -> Iterator[list[chess.Move]]:
    rng = random.Random(0)
    while True:
        board = chess.Board()
        while board.ply() < _PLIES and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
        yield board.move_stack


def watch(staging: Staging, scene: Scene) -> list[Evidence | None]:
    """With the corners given, since no prior can help a board that was not found."""
    pictures = iter(staging)
    first = next(pictures)
    assert first is not None
    try:
        location = locate(first, chess.Board(), Grid.from_corners(scene.corners))
    except NotFound:
        return []
    watcher = Watcher(first, location.sampler)
    return [watcher.first_evidence, *map(watcher.see, pictures)]


def draw(folder: Path, count: int, *, clear: bool) -> None:
    """Stores the evidence of games that the folder does not hold yet."""
    folder.mkdir(parents=True, exist_ok=True)
    games = random_games() if clear else unseen_games()
    for number, moves in enumerate(itertools.islice(games, count)):
        file, spread = folder / f"{number:03}.pk", number * 0.618034 % 1
        if not file.exists():
            angle, size = (40 * spread, (640, 420)) if clear else (74 + 5 * spread, (320, 210))
            scene = Scene.random(3_000_000 + number, angle, size=size, beside=not clear)
            evidence = watch(Staging(scene, moves, eventful=not clear), scene)
            file.write_bytes(pickle.dumps((chess.STARTING_FEN, moves, evidence)))


def load(folder: Path) -> list[Trial]:
    files = sorted(folder.glob("*.pk"))
    trials = [Trial(file.stem, *pickle.loads(file.read_bytes())[:3]) for file in files]
    return [trial for trial in trials if trial.evidence]


def _cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def read(trial: Trial, mixes: Sequence[str]) -> Iterator[tuple[str, Run]]:
    """Mixes that differ only in the final pass share the reading before it."""
    trackers: dict[frozenset[str], tuple[Tracker, float]] = {}
    for mix in mixes:
        prior, live = build_prior(mix.split(",")), frozenset(mix.split(",")) - {"engine", "none"}
        if live not in trackers:
            tracker, start = Tracker(chess.Board(trial.fen), prior), _cpu_seconds()
            for evidence in trial.evidence:
                tracker.add(evidence)
            trackers[live] = tracker, (_cpu_seconds() - start) / len(trial.evidence)
        (tracker, a_picture), start = trackers[live], _cpu_seconds()
        tracker.prior = prior
        outcome = Outcome(0, 0, trial.moves, tracker.finish())
        yield mix, Run(outcome, a_picture, _cpu_seconds() - start)


def report(mix: str, runs: Sequence[Run]) -> None:
    plies = [ply for run in runs for ply in run.outcome.reading.plies]
    cells = (
        mix,
        f"{sum(not run.outcome.exact for run in runs)} of {len(runs)}",
        str(sum(run.outcome.silent for run in runs)),
        f"{sum(ply.doubtful for ply in plies) / max(len(plies), 1):.2%}",
        f"{1000 * statistics.mean(run.a_picture for run in runs):.0f} ms",
        f"{1000 * statistics.mean(run.final_pass for run in runs):.0f} ms",
    )
    print("|", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the evidence is kept between runs")
    parser.add_argument("--games", type=int, default=40, help="0 reads the folder as it is")
    parser.add_argument("--random", action="store_true", help="random moves, clearly pictured")
    parser.add_argument("--parts", nargs="*", default=_MIXES, help="such as: none moves,engine")
    args = parser.parse_args()
    if {name for mix in args.parts for name in mix.split(",")} - {"none", *PARTS}:
        parser.error(f"the parts are {', '.join(PARTS)} and none")
    draw(args.folder, args.games, clear=args.random)
    if not (trials := load(args.folder)):
        parser.error(f"{args.folder} holds no games: give --games a number above 0")
    games = []
    for trial in trials:
        games.append(dict(read(trial, args.parts)))
        faults = {mix: run.outcome for mix, run in games[-1].items() if not run.outcome.exact}
        plies = "; ".join(f"{mix} from ply {o.first_wrong + 1}" for mix, o in faults.items())
        print(f"{trial.name}: {plies or 'exact'}", file=sys.stderr)
    print("| Parts | Wrong games | Silently | Doubtful plies | A picture | Final pass |")
    print("|---" * 6 + "|")
    for mix in args.parts:
        report(mix, [runs[mix] for runs in games])


if __name__ == "__main__":
    main()
