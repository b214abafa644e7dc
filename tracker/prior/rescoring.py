"""The prior as the tracker sees it: it shifts the scores of hypotheses that are close."""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

import chess
import numpy as np

from tracker import costs
from tracker.lattice import Node, Step, step_probabilities
from tracker.line import Line
from tracker.prior.opinions import BlunderCheck, Evaluate, HumanMoves, Opinion

CLOSE = 10.0
"""A hypothesis further behind the leader than this is neither helped nor harmed."""
MOST = 8.0
"""The most that one picture's plies can gain or lose against the leader's."""
REACH = 6.0
"""The prior pushes nothing further back than this, so that one clear picture can undo its work."""
_MOST_RIVALS = 12
_STILL_CLOSE = 4.0
"""As CLOSE, for the final pass, when every picture has been heard."""
_MOST_REVIEWED = 120
"""Steps in a game. This bounds the time that the final pass takes."""


@dataclass(frozen=True)
class Prior:
    """With no arguments, it changes nothing."""

    opinions: Sequence[Opinion] = ()
    judge: Callable[[], AbstractContextManager[Evaluate]] | None = None
    """Lends a stronger evaluation, for the final pass."""

    def weigh(self, steps: list[Step]) -> list[Step]:
        """The steps to one picture, with the prior counted."""
        if not self.opinions:
            return steps
        rivals = _close({step: step.total for step in steps}, CLOSE)
        shifts = _within_reach(_shifts(rivals, self.opinions))
        return [_shifted(step, shifts[step]) if step in shifts else step for step in steps]

    def log_odds(self, line: Line, moves: list[chess.Move]) -> np.ndarray:
        """The log probability that each of these is played next."""
        for opinion in self.opinions:
            if isinstance(opinion, HumanMoves):
                odds = opinion.odds(line)
                return np.log([odds[move] for move in moves])
        return costs.move_odds(moves)

    def review(self, nodes: list[Node]) -> list[Node]:
        """The last picture's nodes after the final pass. The given lattice is left as it is."""
        contests = _contests(nodes) if self.judge else []
        if not self.judge or not contests:
            return nodes
        shifts: dict[Step, float] = {}
        with self.judge() as evaluate:
            check = BlunderCheck(evaluate)
            for rivals in contests:
                if len(shifts) < _MOST_REVIEWED:
                    shifts |= _shifts(rivals, [check])
        return _rebuilt(nodes, shifts) if any(shifts.values()) else nodes


def _close(scores: Mapping[Step, float], margin: float) -> list[Step]:
    """The leader, then those near it."""
    best = sorted(scores, key=lambda step: -scores[step])[:_MOST_RIVALS]
    return [step for step in best if scores[step] >= scores[best[0]] - margin]


def _shifts(rivals: Sequence[Step], opinions: Sequence[Opinion]) -> dict[Step, float]:
    """Counted from the leader, so that hypotheses left out stay as far behind as they were."""
    if len(rivals) < 2:
        return {}
    sums = [
        sum(
            opinion(ply) for ply in step.line.last(step.played) if ply.legal for opinion in opinions
        )
        for step in rivals
    ]
    return {s: min(max(own - sums[0], -MOST), MOST) for s, own in zip(rivals, sums, strict=True)}


def _within_reach(shifts: Mapping[Step, float]) -> dict[Step, float]:
    """Changed so that the best total stays as it was, and no step is pushed out of reach."""
    totals = {step: step.total + shift for step, shift in shifts.items()}
    old, new = max((step.total for step in totals), default=0), max(totals.values(), default=0)
    return {
        step: max(total - new + old, min(step.total, old - REACH)) - step.total
        for step, total in totals.items()
    }


def _shifted(step: Step, shift: float) -> Step:
    return dataclasses.replace(step, score=step.score + shift, sense=step.sense + shift)


def _contests(nodes: list[Node]) -> list[list[Step]]:
    """For each picture that is still in doubt, its close steps. The most doubtful first."""
    top = max(node.score for node in nodes)
    pictures: dict[int, dict[Step, float]] = defaultdict(dict)
    for step, weight in step_probabilities({n: math.exp(n.score - top) for n in nodes}):
        pictures[step.source.picture][step] = math.log(weight)
    found = [(_close(scores, _STILL_CLOSE), scores) for scores in pictures.values()]
    gaps = [(scores[steps[0]] - scores[steps[1]], steps) for steps, scores in found if steps[1:]]
    return [steps for _, steps in sorted(gaps, key=lambda pair: pair[0])]


def _rebuilt(ends: list[Node], shifts: Mapping[Step, float]) -> list[Node]:
    """A copy of the lattice with these steps shifted."""
    layers = [ends]
    while layers[-1]:
        layers.append(list(dict.fromkeys(s.source for node in layers[-1] for s in node.steps)))
    copies: dict[Node, Node] = {}
    for node in (node for layer in reversed(layers) for node in layer):
        steps = [
            dataclasses.replace(_shifted(step, shifts.get(step, 0)), source=source, line=line)
            for step in node.steps
            if (source := copies.get(step.source)) and (line := _replayed(step, source.line))
        ]
        if steps or not node.steps:
            copies[node] = Node.joining(steps) if steps else node
            copies[node].ties = tuple(dict.fromkeys(copies[node].ties + node.ties))
    if ends[0] not in copies:
        return ends
    return sorted((copies[node] for node in ends if node in copies), key=lambda node: -node.score)


def _replayed(step: Step, source: Line) -> Line | None:
    """The step's line, now that `source` is the best way to where it starts."""
    if source is step.source.line:
        return step.line
    if source.length < step.undone:
        return None
    line = source.back(step.undone)
    if line.key != step.source.line.back(step.undone).key:
        return None
    for ply in reversed(list(step.line.last(step.played))):
        line = line.then(ply.move, ply.codes) if ply.legal else line.then_illegal(ply.move)
        line.fixed, line.guessed = ply.fixed, ply.guessed
    return line
