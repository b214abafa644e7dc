"""The plies of the best line, each with its odds, kept up without going over the whole game again.

A few pictures back, every hypothesis descends from one node. No later picture changes the odds of
what came before that node, so a tally written up to it only needs extending.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import chess

from tracker.audit import CONTEXT, contradicted_pictures
from tracker.lattice import Node, Step, step_probabilities
from tracker.line import Line
from tracker.observation import Observation
from tracker.reading import Ply

_WORTH_NAMING = 0.005
_GUESSED = 0.8
"""The likeliest plies across a gap are only the likeliest of those that were found."""

Odds = dict[int, dict[chess.Move, float]]
"""The probability of each move, by the length of the line that it ends."""


@dataclass(frozen=True, eq=False)
class PlyOdds:
    """With no arguments, it is blank. Nothing in it may be changed."""

    node: Node | None = None
    """The node that it is written up to."""
    lines: list[Line] = field(default_factory=list)
    plies: list[Ply] = field(default_factory=list)
    odds: Odds = field(default_factory=dict)
    contradicted: list[int] = field(default_factory=list)
    """The pictures that the ones after them do not bear out."""
    _audited: list[Node] = field(default_factory=list)
    """The last nodes whose pictures were seen."""

    @property
    def picture(self) -> int:
        return self.node.picture if self.node else 0

    def settled(
        self, ends: Mapping[Node, float], before: int, observations: Sequence[Observation]
    ) -> "PlyOdds":
        """Extended to the last node before that picture from which all the `ends` descend."""
        shares = self._shares(ends)
        if shares is None:
            return PlyOdds().settled(ends, before, observations)
        for picture, layer in itertools.groupby(shares, key=lambda pair: pair[0].source.picture):
            first, *others = {step.source for step, _ in layer}
            if self.picture < picture < before and not others:
                return self.extended({first: 1.0}, first, observations)
        return self

    def extended(
        self, ends: Mapping[Node, float], best: Node, observations: Sequence[Observation]
    ) -> "PlyOdds":
        """Written up to `best`, given the probability of each node of its picture."""
        shares = self._shares(ends)
        path = list(itertools.takewhile(lambda node: node is not self.node, best.ancestry()))[::-1]
        if shares is None or (self.node and path and not path[0].steps):
            return PlyOdds().extended(ends, best, observations)
        changes = self._changed_odds(shares)
        odds = self.odds | changes
        steps = [(node, node.steps[0]) for node in path if node.steps]
        # From here on the plies may have been taken back, or have other odds.
        undone = (step.line.length - step.played for _, step in steps)
        kept = min([len(self.plies), *undone, *(length - 1 for length in changes)])
        lines = list(best.line.last(best.line.length - kept))[::-1]
        pictures = pictures_of([ply.picture for ply in self.plies[kept:]], steps)
        plies = [
            _ply(line, picture, odds.get(line.length, {}))
            for line, picture in zip(lines, pictures, strict=True)
        ]
        lines, plies = self.lines[:kept] + lines, self.plies[:kept] + plies
        return PlyOdds(best, lines, plies, odds, *self._audit(path, observations))

    def _shares(self, ends: Mapping[Node, float]) -> list[tuple[Step, float]] | None:
        """The probability of each step since `node`. None if a hypothesis passes that by."""
        if self.node is None:
            return list(step_probabilities(ends))
        later = itertools.takewhile(
            lambda pair: pair[0].source.picture >= self.picture, step_probabilities(ends)
        )
        shares = list(later)
        nodes = [*ends, *(step.source for step, _ in shares)]
        return shares if {n for n in nodes if n.picture == self.picture} == {self.node} else None

    def _changed_odds(self, shares: Iterable[tuple[Step, float]]) -> Odds:
        changes: Odds = {}
        for step, probability in shares:
            undone, played = step.source.line.last(step.undone), step.line.last(step.played)
            for lines, change in ((undone, -probability), (played, probability)):
                for line in lines:
                    if line.length not in changes:
                        changes[line.length] = defaultdict(float, self.odds.get(line.length, {}))
                    changes[line.length][line.move] += change
        return changes

    def _audit(
        self, path: list[Node], observations: Sequence[Observation]
    ) -> tuple[list[int], list[Node]]:
        old = self._audited
        seen = old + [
            n for n in path if not n.unexplained and observations and observations[n.picture].sight
        ]
        final = old[-CONTEXT - 1].picture if len(old) > CONTEXT else 0
        contradicted = [picture for picture in self.contradicted if picture <= final]
        contradicted += [p for p in contradicted_pictures(seen, observations) if p > final]
        return contradicted, seen[-2 * CONTEXT :]


def pictures_of(pictures: list[int], steps: Iterable[tuple[Node, Step]]) -> list[int]:
    """The picture in which each ply was made, once these steps to these nodes have followed."""
    for node, step in steps:
        del pictures[len(pictures) - step.undone :]
        # Plies that only show now were made at the presses that showed nothing, if any.
        first = node.picture - min(step.source.unexplained, max(step.played - 1, 0))
        pictures += [min(first + i, node.picture) for i in range(step.played)]
    return pictures


def _ply(line: Line, picture: int, odds: Mapping[chess.Move, float]) -> Ply:
    before = line.back(1).board
    others = [(m, min(p, 1.0)) for m, p in odds.items() if m != line.move and p > _WORTH_NAMING]
    others = sorted((pair for pair in others if before.is_legal(pair[0])), key=lambda p: -p[1])
    # A rival that joins the best line later with more plies also plays this move, further on.
    rivals = sum(max(p, 0.0) for move, p in odds.items() if move != line.move)
    confidence = 1.0 if line.fixed else max(min(odds.get(line.move, 0.0), 1 - rivals), 0.0)
    confidence *= _GUESSED if line.guessed else 1
    return Ply(line.move, line.san, confidence, picture, tuple(others[:5]))
