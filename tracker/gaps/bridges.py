"""The likeliest plies that lead from a known position to a picture taken many plies later.

A beam search, a ply at a time. It keeps the positions that people would play into and from which
the picture is fewest moves away.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import chess
import numpy as np

from tracker import costs
from tracker.fit import SQUARES, score
from tracker.gaps.hindsight import Hindsight
from tracker.gaps.journey import Journey
from tracker.line import Line
from tracker.prior.rescoring import Prior

MOST_PLIES = 20
_MOST_UNPRESSED = 14
"""The most plies that are sought without presses to speak for them."""
_PER_MOVE = -3.5
"""For each move that is still needed."""
_PER_MOVE_TOO_MANY = -5.0
_CROWDING = -1.0
"""Times the log of how many better positions need as many moves. It keeps slow starters alive."""
_MOVES = 12
"""The most that are tried in one position."""
_ROUTES = 6
"""The most that are kept to one position."""
_PLAINLY_WRONG = -3.0
_MISREAD = 1
"""So many squares may plainly differ from the position that a bridge ends in."""


@dataclass(frozen=True)
class Shore:
    """A position to start from."""

    line: Line
    score: float
    table: np.ndarray
    """The score of each code on each square of the picture, given this start."""
    presses: int
    """How many there have been since."""


Route = tuple[float, tuple[chess.Move, ...]]
"""Some plies, after their log probability."""


@dataclass(frozen=True)
class Bridge:
    """The ways from one shore to one position."""

    shore: int
    odds: float
    """The log probability that so many plies are played, and lead there."""
    routes: list[Route]
    """Given that they do."""


@dataclass(eq=False)
class _Position:
    shore: int
    line: Line
    routes: list[Route]
    odds: float
    """Of all routes, kept or not."""


class _Offer(NamedTuple):
    """A move that may be tried."""

    source: _Position
    move: chess.Move
    codes: np.ndarray
    odds: float
    hope: float
    """About what the rest of the way will cost."""
    needs: tuple[int, int]

    @property
    def total(self) -> float:
        return self.source.odds + self.odds + self.hope


class BridgeSearch:
    def __init__(
        self, shores: Sequence[Shore], content: np.ndarray, later: Hindsight, prior: Prior
    ) -> None:
        """`content` is as a shore's table, with no regard to change or kinds. Best shore first."""
        self._shores, self._content, self._later, self._prior = shores, content, later, prior
        line, table = shores[0].line, shores[0].table + later.table
        self._journeys = {side: Journey(line, side, content, table) for side in chess.COLORS}

    def run(self, expansions: int) -> list[Bridge]:
        """The moves of about so many positions are tried, or twice that if the gap is longer."""
        first = self._shores[0]
        needed = sum(journey.plan(first.line.codes).moves for journey in self._journeys.values())
        most = min(max(first.presses + 2, _MOST_UNPRESSED), MOST_PLIES)
        if first.presses > MOST_PLIES or needed > most + 4:
            return []
        width = round(expansions / max(first.presses, min(needed, most), 7))
        beam = [_Position(i, s.line, [(0.0, ())], 0.0) for i, s in enumerate(self._shores)]
        ends: dict[_Position, float] = {}
        depth = 0
        while beam and depth < most:
            depth += 1
            beam = self._next(beam, depth, width)
            for position in beam:
                if (total := self._total(position, depth)) is not None:
                    ends[position] = total
                    if self._is_good(position):
                        most = min(most, max(first.presses, depth + 2 * (depth > first.presses)))
        return list(self._bridges(ends))

    def _next(self, beam: list[_Position], depth: int, width: int) -> list[_Position]:
        offers = [offer for position in beam for offer in self._offers(position, depth)]
        groups: dict[Hashable, list[_Offer]] = defaultdict(list)
        for offer in sorted(offers, key=lambda offer: -offer.total):
            groups[offer.source.shore, offer.codes.tobytes()].append(offer)
        crowds: Counter[Hashable] = Counter()
        ranked = []
        for group in groups.values():
            crowds[group[0].needs] += 1
            crowding = _CROWDING * math.log(crowds[group[0].needs])
            ranked.append((_log_sum([offer.total for offer in group]) + crowding, group))
        return [_joined(group) for _, group in sorted(ranked, key=lambda pair: -pair[0])[:width]]

    def _offers(self, position: _Position, depth: int) -> Iterator[_Offer]:
        line, shore = position.line, self._shores[position.shore]
        moves, after = line.successors(chess.BB_ALL)
        if not moves:
            return
        own, other = self._needs(line, moves, after)
        hopes = shore.score + _PER_MOVE * (own + other)
        if (left := shore.presses - depth) >= 0 and shore.presses > 1:
            hopes += _PER_MOVE_TOO_MANY * (
                np.maximum(own - left // 2, 0) + np.maximum(other - (left + 1) // 2, 0)
            )
        odds = self._prior.log_odds(line, moves)
        for i in np.argsort(-odds - hopes)[:_MOVES].tolist():
            needs = round(own[i]), round(other[i])
            yield _Offer(position, moves[i], after[i], float(odds[i]), float(hopes[i]), needs)

    def _needs(
        self, line: Line, moves: list[chess.Move], after: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """How many moves the mover still needs after each of these, and how many the other does."""
        mover, waiter = self._journeys[line.board.turn], self._journeys[not line.board.turn]
        sources, targets = np.array([(move.from_square, move.to_square) for move in moves]).T
        own = mover.after_moving(line.codes, sources, targets)
        other = waiter.after_losing(line.codes, targets)
        is_plain = (after != line.codes).sum(axis=1) == 2
        is_plain &= after[np.arange(len(moves)), targets] == line.codes[sources]
        for i in np.flatnonzero(~is_plain):
            own[i], other[i] = mover.plan(after[i]).moves, waiter.plan(after[i]).moves
        return own, other

    def _total(self, position: _Position, depth: int) -> float | None:
        """None if the picture does not show this position."""
        line, shore = position.line, self._shores[position.shore]
        if (self._content[SQUARES, line.codes] < _PLAINLY_WRONG).sum() > _MISREAD:
            return None
        fit = score(shore.table, line.codes) + self._later.score(line)
        return shore.score + position.odds + costs.plies_in_a_gap(depth, shore.presses) + fit

    def _is_good(self, position: _Position) -> bool:
        codes = position.line.codes
        plain = (self._content[SQUARES, codes] >= _PLAINLY_WRONG).all()
        return bool(plain) and self._later.score(position.line) == 0

    def _bridges(self, ends: dict[_Position, float]) -> Iterator[Bridge]:
        """Rivals with more plies or fewer would put every later ply's number in doubt."""
        lengths: dict[chess.Color, int] = {}
        for position in sorted(ends, key=lambda position: -ends[position]):
            line, presses = position.line, self._shores[position.shore].presses
            if lengths.setdefault(line.board.turn, line.length) != line.length:
                continue
            kept = _log_sum([odds for odds, _ in position.routes])
            count = costs.plies_in_a_gap(len(position.routes[0][1]), presses)
            routes = [(odds - kept, moves) for odds, moves in position.routes]
            yield Bridge(position.shore, position.odds + count, routes)


def _joined(offers: list[_Offer]) -> _Position:
    """The position that they all lead to."""
    routes = [
        (odds + offer.odds, (*moves, offer.move))
        for offer in offers
        for odds, moves in offer.source.routes
    ]
    best = offers[0]
    return _Position(
        best.source.shore,
        best.source.line.then(best.move, best.codes),
        sorted(routes, key=lambda route: -route[0])[:_ROUTES],
        _log_sum([offer.source.odds + offer.odds for offer in offers]),
    )


def _log_sum(logs: list[float]) -> float:
    most = max(logs)
    return most + math.log(sum(math.exp(each - most) for each in logs))
