"""Plays games through the real daemon at full speed, with faults thrown in by seed. Linux only.

python -m benchmarks.soak [--games 300] [--seed 1] [--keep FOLDER]
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchmarks.soak import checks
from benchmarks.soak.clock import Clock
from benchmarks.soak.faults import Faults
from benchmarks.soak.players import Players, Score
from benchmarks.soak.table import MOST_GAMES, draw_pictures
from chessitize.journal.store import GameStore
from chessitize.mock.lichess.server import StandIn
from upload import pgntext


@dataclass
class Outcome:
    score: Score
    struck: Counter[str]
    store: GameStore
    lichess: StandIn
    log: list[str]

    def failures(self) -> list[str]:
        if self.score.stuck:
            return [self.score.stuck, *self.score.losses, *checks.logged_faults(self.log)]
        return [
            *checks.stored_games(self.score, self.store),
            *checks.uploads(self.score, self.lichess),
            *checks.levels(self.score),
            *checks.logged_faults(self.log),
        ]


def soak(folder: Path, games: int, seed: int) -> Outcome:
    draw_pictures(folder)
    # To lichess a day passes each second, or its limits would set the pace.
    with StandIn(lambda: time.monotonic() * 86_400) as lichess:
        clock = Clock(folder, lichess)
        faults = Faults(clock, lichess, games, random.Random(f"faults {seed}"))
        try:
            score = Players(clock, faults, games, random.Random(seed)).play()
        finally:
            faults.end_all()
            clock.switch_off()
    (folder / "log").write_text("".join(clock.log))
    return Outcome(score, faults.struck, GameStore(clock.state), lichess, clock.log)


def report(outcome: Outcome) -> None:
    score = outcome.score
    pgns = {pgntext.read_tags(each.pgn)["White"]: each.pgn for each in outcome.lichess.imports}
    presses = sum(game.presses for game in score.games)
    print(f"{len(score.games)} games, {presses} presses, {len(outcome.lichess.imports)} imports")
    print("Faults that struck:", ", ".join(f"{name} {n}" for name, n in outcome.struck.items()))
    for disturbed, kind in ((False, "with every picture"), (True, "that may have missed pictures")):
        games = [game for game in score.games if game.disturbed == disturbed]
        exact = sum(game.name in pgns and checks.is_exact(game, pgns[game.name]) for game in games)
        print(f"Exactly right, of the games {kind}: {exact} of {len(games)}")
    print(f"Held for review, and then released: {score.held}")
    for process, life in sorted(checks.longest_lives(score).items()):
        trends = (
            f"{each} " + "{:.4g} -> {:.4g}".format(*life.trend(each)) for each in checks.LEEWAY
        )
        judged = "" if len(life.usage) >= checks.SHORTEST_LIFE else " (too few to judge)"
        print(f"The {process}, at {len(life.usage)} rests in one life{judged}:", ", ".join(trends))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder, for the games and the log")
    args = parser.parse_args()
    if not 1 <= args.games <= MOST_GAMES // 2:
        parser.error(f"--games: give 1 to {MOST_GAMES // 2}")
    if args.keep and args.keep.exists():
        parser.error(f"--keep: {args.keep} exists; name a new folder")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        outcome = soak(folder, args.games, args.seed)
        report(outcome)
        failures = outcome.failures()
    print(*(f"FAILED: {each}" for each in failures) if failures else ["Passed."], sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
