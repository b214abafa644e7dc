"""What must be true after the soak. Each check yields what is not."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.soak.clock import Usage
from benchmarks.soak.players import Game, Score
from benchmarks.soak.table import SCRIPTS
from chessitize.journal.store import GameStore
from chessitize.mock.lichess.messages import parse_game
from chessitize.mock.lichess.server import StandIn
from upload import pgntext

SHORTEST_LIFE = 40
"""Over fewer rests between games, a process that is warming up looks like one that leaks."""
LEEWAY = {"megabytes": 2.0, "threads": 0, "files": 0}
_WANDERING = 0.04
"""A share of memory. With no leak, the allocator moves the worker's up and down by 2 or 3 MB."""
_WARNING = re.compile(r"\{ (?!\[%)")
"""Any comment but a clock time."""


def stored_games(score: Score, store: GameStore) -> Iterator[str]:
    """No acknowledged press and no game is lost, and no other game has appeared."""
    yield from score.losses
    stored = {game.summary().white: game for game in store.newest_first()}
    for game in score.games:
        if game.name not in stored or not stored[game.name].written_pgn():
            yield f"{game.name}'s game is not stored."
        elif (presses := stored[game.name].record().presses) != game.presses:
            yield f"{game.name}'s game has {presses} presses of {game.presses}."
    if (others := len(store.ids()) - len(score.games)) > 0:
        yield f"{others} games are stored that nobody played."


def uploads(score: Score, lichess: StandIn) -> Iterator[str]:
    """Each game is once in each place, and exactly right or, if pictures were missed, says not."""
    for place, pgns in _places(lichess).items():
        copies = Counter(pgntext.read_tags(pgn).get("White") for pgn in pgns)
        by_name = {pgntext.read_tags(pgn).get("White"): pgn for pgn in pgns}
        for game in score.games:
            if copies[game.name] != 1:
                yield f"{game.name}'s game is in the {place} {copies[game.name]} times."
            elif is_exact(game, pgn := by_name[game.name]):
                continue
            elif not game.disturbed:
                yield f"{game.name}'s game is wrong in the {place}."
            elif place == "imports" and not _WARNING.search(" ".join(pgn.split())):
                yield f"{game.name}'s game is wrong in the {place}, with no warning."


def is_exact(game: Game, pgn: str) -> bool:
    read = parse_game(pgn)
    moves = [node.san() for node in read.mainline()]
    results = [game.result] if game.result else [SCRIPTS[game.script][1], "*"]
    return moves == game.moves and read.headers["Result"] in results


def _places(lichess: StandIn) -> dict[str, list[str]]:
    studies, rounds = lichess.studies.by_id.values(), lichess.broadcasts.rounds.values()
    return {
        "imports": [each.pgn for each in lichess.imports],
        "studies": [chapter.pgn for study in studies for chapter in study.chapters],
        "broadcast": [game.pgn for each in rounds for game in each.games()],
    }


@dataclass(frozen=True)
class Life:
    """One process, as it was between games."""

    usage: list[Usage]

    def trend(self, measure: str) -> tuple[float, float]:
        """In its second quarter and its last. Of threads and files, the last's fewest count."""
        values, quarter = [getattr(each, measure) for each in self.usage], len(self.usage) // 4
        typical = statistics.median if measure == "megabytes" else min
        return statistics.median(values[quarter : 2 * quarter + 1]), typical(values[-quarter - 1 :])


def longest_lives(score: Score) -> dict[str, Life]:
    lives: dict[tuple[str, int], list[Usage]] = {}
    for usage in (each for moment in score.usage for each in moment if each.process):
        lives.setdefault((usage.process, usage.pid), []).append(usage)
    return {life[0].process: Life(life) for life in sorted(lives.values(), key=len)}


def levels(score: Score) -> Iterator[str]:
    """Memory, threads and open files stay level."""
    for process, life in longest_lives(score).items():
        if len(life.usage) >= SHORTEST_LIFE:
            for measure, leeway in LEEWAY.items():
                early, late = life.trend(measure)
                wandering = _WANDERING * early if measure == "megabytes" else 0
                if late > early + max(leeway, wandering):
                    yield f"The {process}'s {measure} rose from {early:g} to {late:g}."
        elif len(score.games) >= 5 * SHORTEST_LIFE:
            yield f"No {process} lived long enough to show a leak."


def logged_faults(log: list[str]) -> Iterator[str]:
    if tracebacks := sum(line.startswith("Traceback") for line in log):
        yield f"The log has {tracebacks} tracebacks."
