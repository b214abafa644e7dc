"""A stretch of the game that no picture shows, and the steps that cross it."""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tracker import costs
from tracker.evidence import EMPTY
from tracker.fit import Fit, Sight, score
from tracker.gaps.bridges import Bridge, BridgeSearch, Shore
from tracker.gaps.hindsight import PLAY_GOES_ON, Hindsight, hindsight
from tracker.gaps.jumps import LONG_GAP, plain_contents
from tracker.irregularities import clearing
from tracker.lattice import Node, Step
from tracker.line import CONTENT_OF_CODE
from tracker.observation import Observation
from tracker.prior.rescoring import REACH, Prior
from tracker.reading import Ending

_EXPANSIONS = (400, 600, 900, 1500)
"""For each attempt at one gap."""
_MOST_SHORES = 4
_MOST_ENDS = 12
_MOST_IGNORED = 2
"""So many clear pictures that fit nothing may lie within a gap."""
_MOST_SURE = 4
"""Of more plies in one picture than this, not every order is tried."""
_MISSED_UNSEEN = 3
"""While so many presses had no picture, a piece of each side may have moved twice."""
_WORTH_RETRYING = 2
"""So many more moves must have followed, to try again where no bridge was found."""


@dataclass(frozen=True, eq=False)
class Gap:
    nodes: list[Node]
    """The hypotheses at the last picture before it that was read."""
    end: int
    """The first clear picture after it."""
    presses: int
    """Up to and including that one."""
    later: Hindsight
    attempt: int = 0
    _found: dict[Hashable, list[Bridge]] = field(default_factory=dict, init=False)

    @classmethod
    def before(cls, nodes: list[Node], end: int, observations: Sequence[Observation]) -> "Gap":
        presses = sum(o.occasion.pressed for o in observations[nodes[0].picture + 1 : end + 1])
        return cls(nodes, end, presses, hindsight(observations[end:]))

    @property
    def start(self) -> int:
        return self.nodes[0].picture

    @property
    def is_long(self) -> bool:
        """Whether presses, and not only the pieces, speak for many plies."""
        return self.presses > LONG_GAP

    def was_played_through(self, observations: Sequence[Observation]) -> bool:
        """As opposed to the pieces' having been knocked about, cleared or set up again."""
        first = self.nodes[0]
        seen = [o.sight for o in observations[self.start + 1 : self.end + 1] if o.is_clear]
        if first.kings or first.line.ending or len(seen) > _MOST_IGNORED + 1:
            return False
        endings = {clearing(sight.evidence, first.codes) for sight in seen if sight}
        if Ending.SET_UP in endings:
            return False
        assert seen[-1] is not None
        now = plain_contents(seen[-1].evidence)
        has_come = ((now > EMPTY) & (now != CONTENT_OF_CODE[first.codes])).any()
        if Ending.SWEPT in endings or not has_come:
            return self.later.moves >= (1 if self.is_long and has_come else PLAY_GOES_ON)
        return self.is_long or self.later.moves > 0

    def after(self, tried: "Gap", *, is_crossed: bool, insist: bool) -> "Gap | None":
        """The next attempt, if there is one. `is_crossed` is whether the last one found a way."""
        last = len(_EXPANSIONS) - 1
        if insist and tried.attempt < last:
            return replace(self, attempt=last)
        if is_crossed:
            is_due = self.later.moves > tried.later.moves
        else:
            is_due = self.later.moves >= tried.later.moves + _WORTH_RETRYING
        if is_due and tried.attempt + 1 < last:
            return replace(self, attempt=tried.attempt + 1)
        return None

    def steps(self, starts: Sequence[Step], sight: Sight, prior: Prior) -> list[Step]:
        """The bridges. `starts` hold what is known to have been played first, best first."""
        starts = [s for s in starts[:_MOST_SHORES] if s.total > starts[0].total - REACH]
        codes, since = starts[0].source.codes, sight.evidence.since
        before = [start.source.seen(since - 1) if since else None for start in starts]
        pooled = Fit(
            replace(sight, evidence=replace(sight.evidence, content=self.later.content)), codes
        )
        shores = [
            Shore(start.line, start.total - starts[0].total, pooled.table(seen), self._due(start))
            for start, seen in zip(starts, before, strict=True)
        ]
        key = tuple((shore.line.key, shore.presses) for shore in shores)
        if key not in self._found:
            search = BridgeSearch(shores, pooled.table(None), self.later, prior)
            self._found[key] = search.run(_EXPANSIONS[self.attempt])
        cost = costs.BRIDGE if shores[0].presses > LONG_GAP else costs.UNPRESSED_BRIDGE
        tables = [Fit(sight, codes).table(seen) for seen in before]
        steps = self._weighed(self._found[key], starts, tables)
        return [replace(step, score=step.score + cost) for step in steps]

    def _due(self, start: Step) -> int:
        """How many of the presses have no ply yet."""
        first = next(node for node in start.source.ancestry() if node.picture <= self.start)
        return self.presses - (start.line.length - first.line.length)

    def _weighed(
        self, bridges: list[Bridge], starts: Sequence[Step], tables: Sequence[np.ndarray]
    ) -> Iterator[Step]:
        """Chess sense puts no position so far behind that a later move cannot choose it."""
        best = None
        for bridge in itertools.islice(bridges, _MOST_ENDS):
            start, table = starts[bridge.shore], tables[bridge.shore]
            lines = [start.line.guessing(moves) for _, moves in bridge.routes]
            fit, odds = score(table, lines[0].codes), bridge.odds + self.later.score(lines[0])
            best = odds if best is None else best
            odds = float(np.clip(odds - best, -REACH, REACH))
            for line, (share, _) in zip(lines, bridge.routes, strict=True):
                yield Step(start.source, line, fit + odds + share, fit, start.undone)


def doubted(step: Step, missed: int) -> Step:
    """With its plies as guesses, if they are too many to be sure of, or too few for the presses."""
    missed = min(missed, step.source.unexplained)
    if step.played <= _MOST_SURE and (missed < _MISSED_UNSEEN or step.played >= missed):
        return step
    plies = [*itertools.takewhile(lambda p: p.legal and not p.fixed, step.line.last(step.played))]
    line = step.line.back(len(plies)).guessing(ply.move for ply in reversed(plies))
    return replace(step, line=line)
