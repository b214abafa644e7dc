"""The tree of games. Branches that reach the same position join, which makes it a lattice."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from tracker.line import Line
from tracker.ties import EQUAL, Tie, ties_between


@dataclass(frozen=True, eq=False)
class Step:
    """What may have happened between two pictures."""

    source: "Node"
    line: Line
    score: float
    fit: float = 0.0
    """The part of `score` that comes from the picture."""
    undone: int = 0
    """How many plies were taken back first."""
    unexplained: bool = False
    """The picture is missing, or shows no position of this game."""
    kings: "Kings | None" = None
    sense: float = 0.0
    """The part of `score` that comes from chess sense."""

    @property
    def total(self) -> float:
        return self.source.score + self.score

    @property
    def bare_total(self) -> float:
        """Without chess sense."""
        return self.total - self.sense - self.source.sense

    @property
    def played(self) -> int:
        return self.line.length - self.source.line.length + self.undone

    @property
    def key(self) -> Hashable:
        return self.line.key, self.unexplained, self.kings and self.kings.result


@dataclass(frozen=True, eq=False)
class Kings:
    """The kings have been put in the centre."""

    codes: np.ndarray
    result: str


@dataclass(eq=False)
class Node:
    """A hypothesis: the position at one picture, with each way of getting there, best first."""

    line: Line
    picture: int = 0
    score: float = 0.0
    steps: list[Step] = field(default_factory=list, repr=False)
    unexplained: int = 0
    """How many pictures in a row, up to this one, it leaves unexplained."""
    kings: Kings | None = None
    sense: float = 0.0
    """The part of `score` that comes from chess sense."""
    ties: tuple[Tie, ...] = field(default=(), repr=False)
    """With the other ways here, and to each node on the best way."""

    @classmethod
    def joining(cls, steps: list[Step]) -> "Node":
        steps = sorted(steps, key=lambda step: -step.total)
        best = steps[0]
        total = best.total + math.log(sum(math.exp(step.total - best.total) for step in steps))
        unexplained = best.source.unexplained + 1 if best.unexplained else 0
        source, ties = best.source, best.source.ties
        if equals := [step for step in steps[1:] if step.bare_total > best.bare_total - EQUAL]:
            ties += tuple(dict.fromkeys(t for s in equals for t in ties_between(best.line, s.line)))
        sense = source.sense + best.sense
        return cls(
            best.line, source.picture + 1, total, steps, unexplained, best.kings, sense, ties
        )

    @property
    def codes(self) -> np.ndarray:
        return self.kings.codes if self.kings else self.line.codes

    def ancestry(self) -> Iterator["Node"]:
        """This node, then those on the best way to it, back to the first picture."""
        node = self
        yield node
        while node.steps:
            node = node.steps[0].source
            yield node

    def seen(self, pictures_back: int) -> np.ndarray | None:
        """What the board showed that many pictures before this one, if that is known."""
        node = self
        for _ in range(pictures_back):
            if not node.steps:
                return None
            node = node.steps[0].source
        return None if node.unexplained else node.codes


def prune(steps: list[Step], margin: float, width: int) -> list[Node]:
    """Join the steps into nodes, and keep the best `width` within `margin` of the leader."""
    floor = max(step.total for step in steps) - margin
    groups = defaultdict(list)
    for step in steps:
        if step.total >= floor:
            groups[step.key].append(step)
    return sorted(map(Node.joining, groups.values()), key=lambda node: -node.score)[:width]


def step_probabilities(ends: Mapping[Node, float]) -> Iterator[tuple[Step, float]]:
    """Each step's probability in the light of every picture, given that of each last node."""
    layer = ends
    while layer:
        earlier: dict[Node, float] = defaultdict(float)
        for node, probability in layer.items():
            for step in node.steps:
                share = probability * math.exp(step.total - node.score)
                if share > 1e-7:
                    earlier[step.source] += share
                    yield step, share
        layer = earlier
