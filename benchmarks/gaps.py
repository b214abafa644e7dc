"""Real games with six to ten pictures dropped: how many are read to their end, and how rightly.

A game is read to the end if it is complete and every ply after the last gap is right. It is
silently wrong if no doubtful ply lies within two of its first error.
"""

import argparse
import dataclasses
import json
import random
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.pgn
import cv2

from chessitize.reading.prior.parts import build_prior
from chessitize.reading.reader import find_position
from tracker.evidence import Evidence
from tracker.reading import Reading
from tracker.tree import Tracker
from vision.watcher import Watcher

_GAMES = Path(__file__).parents[2] / "shared/games/high"
_WAYS = ("run blocked", "run absent", "scattered blocked", "scattered absent")


class Photos:
    """A game's pictures. Only those that follow a gap are read twice."""

    def __init__(self, folder: Path) -> None:
        with (folder / "game.pgn").open() as pgn:
            game = chess.pgn.read_game(pgn)
        assert game is not None
        self.name, self.start, self.moves = folder.name, game.board(), list(game.mainline_moves())
        self._files = sorted(folder.glob("*.jpg"))
        meta = json.loads((folder / "meta.json").read_text())
        self.plies: list[int] = meta.get("plies") or list(range(len(self._files)))
        """How many had been played at each picture."""
        first = cv2.imread(str(self._files[0]))
        assert first is not None
        watcher = Watcher(first, find_position(first, self.start).sampler)
        self._watchers = [watcher.fork()]
        self._plain: list[Evidence | None] = [watcher.first_evidence]
        for file in self._files[1:]:
            self._plain.append(watcher.see(cv2.imread(str(file))))
            self._watchers.append(watcher.fork())

    def evidence(self, dropped: set[int], *, blocked: bool) -> Iterator[Evidence | None]:
        last = -1
        for number, evidence in enumerate(self._plain):
            if number in dropped:
                yield from [None] * blocked
                continue
            if number > last + 1:
                watcher = self._watchers[last].fork()
                for _ in range((number - last - 1) * blocked):
                    watcher.see(None)
                evidence = watcher.see(cv2.imread(str(self._files[number])))
            yield evidence
            last = number


@dataclass(frozen=True)
class Outcome:
    truth: list[chess.Move]
    unseen: set[int]
    """The plies that lost the picture before or after them."""
    reading: Reading
    seconds: float
    """The tracker's CPU time for its slowest picture, or for finishing."""
    corrected: Reading | None = None
    """Once the first wrong ply has been put right."""

    @property
    def first_wrong(self) -> int | None:
        moves = _moves(self.reading)
        wrong = (i for i, (a, b) in enumerate(zip(moves, self.truth, strict=False)) if a != b)
        return None if moves == self.truth else next(wrong, min(len(moves), len(self.truth)))

    @property
    def is_read_to_its_end(self) -> bool:
        """Whether it is complete, with every ply right that follows the last gap."""
        rest = self.truth[max(self.unseen, default=0) + 1 :]
        moves = _moves(self.reading)
        return self.reading.complete and moves[max(len(moves) - len(rest), 0) :] == rest

    @property
    def is_silent(self) -> bool:
        first = self.first_wrong
        near = () if first is None else self.reading.plies[max(first - 2, 0) : first + 3]
        return first is not None and not any(ply.doubtful for ply in near)

    def right(self, reading: Reading) -> int:
        """How many of the unseen plies are in their place."""
        moves = _moves(reading)
        return sum(moves[i : i + 1] == self.truth[i : i + 1] for i in self.unseen)


def _moves(reading: Reading) -> list[chess.Move]:
    return [ply.move for ply in reading.plies]


def drop(rng: random.Random, last: int, least: int, most: int, *, run: bool) -> set[int]:
    """Any pictures but the first and the last."""
    count = rng.randint(least, most)
    if not run:
        return set(rng.sample(range(1, last), count))
    first = rng.randint(1, last - count)
    return set(range(first, first + count))


def read(photos: Photos, dropped: set[int], *, blocked: bool) -> Outcome:
    tracker, times = Tracker(photos.start, build_prior()), []
    for evidence in photos.evidence(dropped, blocked=blocked):
        start = time.process_time()
        tracker.add(evidence)
        times.append(time.process_time() - start)
    start = time.process_time()
    reading = tracker.finish()
    unseen = {ply for n in dropped for ply in range(photos.plies[n - 1], photos.plies[n + 1])}
    outcome = Outcome(photos.moves, unseen, reading, max(*times, time.process_time() - start))
    wrong = outcome.first_wrong
    if wrong is None or wrong == len(photos.moves):
        return outcome
    tracker.fix(wrong, photos.moves[wrong])
    return dataclasses.replace(outcome, corrected=tracker.finish())


def report(way: str, outcomes: Sequence[Outcome]) -> None:
    unseen = sum(len(o.unseen) for o in outcomes)
    after = [o.corrected or o.reading for o in outcomes]
    pairs = list(zip(outcomes, after, strict=True))
    seconds = [o.seconds for o in outcomes]
    cells = (
        way,
        f"{sum(o.is_read_to_its_end for o in outcomes)} of {len(outcomes)}",
        str(sum(o.is_silent for o in outcomes)),
        f"{sum(o.first_wrong is None for o in outcomes)}, "
        f"{sum(_moves(reading) == o.truth for o, reading in pairs)}",
        f"{sum(o.right(o.reading) for o in outcomes) / unseen:.0%}, "
        f"{sum(o.right(reading) for o, reading in pairs) / unseen:.0%}",
        f"{statistics.median(seconds):.1f} s, {max(seconds):.1f} s",
    )
    print("|", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="games; by default the butler ones")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--trials", type=int, default=3, help="for each game and way")
    parser.add_argument("--dropped", type=int, nargs=2, default=(6, 10), metavar=("MIN", "MAX"))
    parser.add_argument("--ways", nargs="+", default=_WAYS, choices=_WAYS)
    args = parser.parse_args()
    if not (folders := args.folders or sorted(_GAMES.glob("butler-*"))):
        parser.error(f"{_GAMES} is missing: name some games")
    outcomes: dict[str, list[Outcome]] = {way: [] for way in args.ways}
    for photos in map(Photos, folders):
        for way, done in outcomes.items():
            rng = random.Random(f"{args.seed} {photos.name} {way}")
            for _ in range(args.trials):
                dropped = drop(rng, len(photos.plies) - 1, *args.dropped, run="run" in way)
                done.append(outcome := read(photos, dropped, blocked="blocked" in way))
                if outcome.is_silent or not outcome.is_read_to_its_end:
                    fault = "SILENT" if outcome.is_silent else outcome.reading.problem or "wrong"
                    print(f"{photos.name}, {way} {sorted(dropped)}: {fault}", flush=True)
    print("| Pictures | Read to the end | Silently wrong | Exact, and after one correction", end="")
    print(" | Unseen plies right, and after it | Slowest picture: median, most |")
    print("|---" * 6 + "|")
    for way, done in outcomes.items():
        report(way, done)


if __name__ == "__main__":
    main()
