"""Plays seeded evenings of ten games, and compares what is stored and sent with what was played.

python -m benchmarks.evenings [--evenings 100] [--first 0] [--jobs 2] [--toy] [--no-faults]

The daemon's own parts and the real reader run in one process, on simulated time, with the real
games' photos. The players use only the buttons. Exits with 1 if a game is wrong or lost, or if
under 90% of those with a result are published.
"""

import argparse
import logging
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import chess

from benchmarks.evenings import boards
from benchmarks.evenings.clock import Clock
from benchmarks.evenings.players import Played, Players
from chessitize.journal.store import GameStore
from chessitize.mock.lichess.messages import parse_game
from upload import pgntext

GAMES_FOLDER = Path(__file__).parents[3] / "shared" / "games"
LEAST_PUBLISHED = 0.9

Verdict = tuple[str, str]


@cache
def club(toy: bool) -> boards.Club:
    return boards.spelled_out() if toy else boards.photographed(GAMES_FOLDER)


def evening(
    folder: Path, seed: int, *, toy: bool, faults: bool = True, games: int = 10
) -> tuple[list[Played], Clock]:
    chance = random.Random(seed)
    (scripts,) = chance.choices(club(toy).cameras, list(map(len, club(toy).cameras)))
    clock = Clock(folder, club(toy).readers, random.Random(f"faults {seed}"))
    with clock.lichess:
        players = Players(clock, scripts, chance)
        try:
            played = [players.play(faults) for _ in range(games)]
        finally:
            clock.end_faults()
        if played[-1].result is None and clock.rig.state.in_play:
            clock.rig.end("*")
        for _ in range(6):
            clock.wait(700)
    return played, clock


def judge(played: list[Played], sent: list[str], store: GameStore) -> Iterator[Verdict]:
    """One verdict for each game played, and one for each wrong one that was sent.

    A game is lost unless it has a record to itself, and that is exact or its pictures were missed.
    """
    published = [(pgntext.read_tags(pgn)["GameId"], *_moves_and_result(pgn)) for pgn in sent]
    owners = {
        press.at: game
        for game in store.newest_first()
        for record in [game.record()]
        for press in record.pressed[: record.presses_in_game]
    }
    last_presses = Counter(owners.get(game.pressed_at[-1]) for game in played)
    for number, game in enumerate(played, 1):
        own = owners.get(game.pressed_at[-1])
        story = f"game {number}: {', '.join(game.story)}: {own and own.summary().hold}"
        is_exact = own and (pgn := own.written_pgn()) and _moves_and_result(pgn)[0] == game.moves
        if own and (own.id, game.moves, game.result) in published:
            published.remove((own.id, game.moves, game.result))
            yield "published", story
        elif is_exact:
            yield "held" if game.result else "kept with no result", story
        elif own and last_presses[own] == 1 and game.blinded:
            yield "held with a gap", story
        else:
            yield "LOST", story
    for game_id, moves, result in published:
        yield "WRONG", f"{game_id}, {len(moves)} plies, {result}"


def _moves_and_result(pgn: str) -> tuple[list[chess.Move], str | None]:
    game = parse_game(pgn)
    return list(game.mainline_moves()), game.headers["Result"]


def run(seed: int, toy: bool, faults: bool) -> tuple[list[Verdict], Counter[str], int]:
    with tempfile.TemporaryDirectory() as scratch:
        played, clock = evening(Path(scratch), seed, toy=toy, faults=faults)
        sent = [each.pgn for each in clock.lichess.imports]
        verdicts = list(judge(played, sent, GameStore(Path(scratch))))
    return verdicts, clock.struck, sum(game.result is not None for game in played)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evenings", type=int, default=100)
    parser.add_argument("--first", type=int, default=0, help="the first evening's seed")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--toy", action="store_true", help="with no photos, and a stand-in reader")
    parser.add_argument("--no-faults", action="store_true")
    args = parser.parse_args()
    if not (args.toy or GAMES_FOLDER.is_dir()):
        parser.error(f"the real games are not in {GAMES_FOLDER}; use --toy")
    seeds, counts, struck = (
        range(args.first, args.first + args.evenings),
        Counter[str](),
        Counter[str](),
    )
    with_result = 0
    logging.disable(logging.ERROR)  # The faults are meant.
    with ProcessPoolExecutor(args.jobs) as pool:
        outcomes = pool.map(partial(run, toy=args.toy, faults=not args.no_faults), seeds)
        for seed, (verdicts, faults, results) in zip(seeds, outcomes, strict=True):
            counts.update(verdict for verdict, _ in verdicts)
            struck, with_result = struck + faults, with_result + results
            for verdict, story in verdicts:
                if verdict not in ("published", "kept with no result"):
                    print(f"Evening {seed}, {verdict}: {story}", flush=True)
    print("Faults:", ", ".join(f"{name} {count}" for name, count in struck.items()) or "none")
    print("Games:", ", ".join(f"{name} {count}" for name, count in counts.most_common()))
    share = counts["published"] / with_result
    print(f"Published with nobody's help: {share:.1%} of the {with_result} that have a result")
    return int(bool(counts["WRONG"] or counts["LOST"]) or share < LEAST_PUBLISHED)


if __name__ == "__main__":
    sys.exit(main())
