"""Accuracy on human games acted out on drawn boards that training never saw.

Games of 40 moves or more are drawn at 640x420 pixels, with the board found and one lens in five
wide-angle. Above 45 degrees the camera is beside the board, where a clock stands. `staging.py` has
the mishaps and their rates. Games 0-199 guided the tracker, and 400-599 one rule for finding
starts.
"""

import argparse
import itertools
import pickle
from dataclasses import dataclass
from pathlib import Path

import chess
import numpy as np

from benchmarks.staging import Staging, human_games
from chessitize.mock.simulator.scene import Scene
from chessitize.reading.reader import GameReader
from tracker.evidence import Evidence
from tracker.reading import Reading
from vision.locating import NotFound, locate
from vision.watcher import Watcher

GAMES = Path(__file__).resolve().parents[2] / "shared/pgn/lichess-amateur.pgn.xz"
SIZE = (640, 420)
_BANDS = ((0, 45), (45, 75))
_CONFIDENCES = (0, 0.5, 0.9, 0.99, 0.999, 1.001)


@dataclass(frozen=True)
class Outcome:
    seed: int
    angle: float
    truth: list[chess.Move]
    reading: Reading

    @property
    def read(self) -> list[chess.Move]:
        return [ply.move for ply in self.reading.plies]

    @property
    def exact(self) -> bool:
        return self.read == self.truth

    @property
    def first_wrong(self) -> int:
        pairs = enumerate(itertools.zip_longest(self.read, self.truth))
        return next((i for i, (read, truth) in pairs if read != truth), len(self.truth))

    @property
    def silent(self) -> bool:
        """Wrong, with moves given and no doubtful mark within two plies of the first error."""
        near = self.reading.plies[max(self.first_wrong - 2, 0) : self.first_wrong + 3]
        return bool(not self.exact and self.read and not any(ply.doubtful for ply in near))


def watch(staging: Staging) -> list[Evidence | None]:
    """Each picture's evidence, with the board found in the first."""
    pictures = iter(staging)
    first = next(pictures)
    assert first is not None
    try:
        watcher = Watcher(first, locate(first, chess.Board()).sampler)
    except NotFound as error:
        print(error)
        return []
    return [watcher.first_evidence, *map(watcher.see, pictures)]


def scene_of(seed: int, angle: float) -> Scene:
    """A low camera stands beside the board, as a clock does. One lens in five is wide."""
    return Scene.random(seed, angle, size=SIZE, distortion=0.1 * (seed % 5 == 0), beside=angle > 45)


def play(seed: int, angle: float, moves: list[chess.Move], cache: Path | None) -> Outcome:
    file = cache / f"{seed}.pk" if cache else None
    if file and file.exists():
        evidence = pickle.loads(file.read_bytes())[2]
    else:
        staging = Staging(scene_of(seed, angle), moves)
        evidence = watch(staging)
        if file:
            file.write_bytes(pickle.dumps((chess.STARTING_FEN, moves, evidence, staging.events)))
    tracker = GameReader().tracker
    for item in evidence:
        tracker.add(item)
    return Outcome(seed, angle, moves, tracker.finish())


def report(outcomes: list[Outcome]) -> None:
    for low, high in _BANDS:
        band = [o for o in outcomes if low <= o.angle < high]
        plies = [ply for o in band for ply in o.reading.plies]
        print(
            f"{low}-{high} degrees: {sum(o.exact for o in band)}/{len(band)} exact, "
            f"{sum(o.silent for o in band)} silently wrong, "
            f"{sum(ply.doubtful for ply in plies) / max(len(plies), 1):.2%} of plies doubtful"
        )
    # Plies after a game's first error are left out: they are right or wrong through that one.
    judged = np.array(
        [
            (ply.confidence, i < o.first_wrong)
            for o in outcomes
            for i, ply in enumerate(o.reading.plies[: o.first_wrong + 1])
        ]
    )
    for least, most in itertools.pairwise(_CONFIDENCES):
        rows = judged[(least <= judged[:, 0]) & (judged[:, 0] < most)]
        if len(rows):
            stated, right = rows.mean(axis=0)
            print(f"from {least}: {len(rows)} plies, {stated:.2%} stated, {right:.2%} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="skip so many games and scenes")
    parser.add_argument("--pgn", type=Path, default=GAMES, help="an xz-compressed PGN file")
    parser.add_argument("--cache", type=Path, help="keep the evidence here, to re-run the tracker")
    args = parser.parse_args()
    if args.cache:
        args.cache.mkdir(parents=True, exist_ok=True)
    outcomes = []
    games = itertools.islice(enumerate(human_games(args.pgn)), args.first, args.first + args.games)
    for number, moves in games:
        low, high = _BANDS[number % 2]
        angle = low + (high - low) * (number // 2 * 0.618034 % 1)
        outcome = play(2_000_000 + number, angle, moves, args.cache)
        outcomes.append(outcome)
        if not outcome.exact:
            silent = ", silently" * outcome.silent
            wrong = f"wrong from ply {outcome.first_wrong + 1}{silent}"
            print(f"scene {outcome.seed}, {angle:.0f} degrees: {wrong}", flush=True)
    report(outcomes)


if __name__ == "__main__":
    main()
