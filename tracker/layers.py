"""The hypotheses after each recent picture, and the search that extends them by one."""

import copy
import itertools
import statistics
from dataclasses import dataclass
from typing import Self

import chess

from tracker.best_game import BestGame
from tracker.corrections import Shown
from tracker.detours import unseen_ties
from tracker.evidence import Evidence
from tracker.fen import position_of
from tracker.fit import Fit, Sight
from tracker.gaps.gap import Gap, doubted
from tracker.gaps.jumps import LONG_GAP, missed_before
from tracker.irregularities import clearing, is_false_start, is_gone_back_to
from tracker.lattice import Node, Step, prune
from tracker.line import Line
from tracker.observation import Observation
from tracker.ply_odds import PlyOdds
from tracker.prior.rescoring import Prior
from tracker.reading import Reading
from tracker.search import Effort, Search

USUAL = Effort(margin=13, width=40, expansions=120, plies=4)
WIDE = Effort(margin=24, width=120, expansions=700, plies=6)
LOST = Effort(margin=6, width=4, expansions=30, plies=2)
_RIVALS = 6.0
"""Hypotheses this close to the leader count as disputing it."""
_CHECKED = 3
"""For so many of them, other orders of unseen plies are sought."""
LOOK_BACK = 10
"""How many pictures a widened search goes back."""
LOST_AFTER = 9
"""With this many pictures unexplained in a row, too much has been played to search for."""
_USUAL_OF = 7
_MISFIT = 8.0
"""A picture that fits this much worse than usual is not explained."""


@dataclass(frozen=True)
class Fact:
    picture: int
    line: Line


class Layers:
    def __init__(self, board: chess.Board | None = None, prior: Prior | None = None) -> None:
        self.prior = prior or Prior()
        self.long_takebacks = False
        """Whether more than four plies may be taken back."""
        self.bridges = True
        """Whether the game is sought again after a gap that the usual search cannot cross."""
        start = position_of(board) if board else chess.Board()
        self._observations: list[Observation] = []
        self._latest_sight: Sight | None = None
        self._layers: dict[int, list[Node]] = {0: [Node(Line(start))]}
        self._facts: list[Fact] = []
        self._forced: frozenset[Shown] = frozenset()
        self._past = PlyOdds()
        self._first_fit: float | None = None
        self._widened_at = 0
        self._reconsidered: set[int] = set()
        self._jumps: tuple[int, ...] = ()
        """The pictures that may each be the first after a gap."""
        self._tried: dict[int, Gap] = {}
        self._gaps: dict[int, Gap] = {}
        """Those that were bridged. Both go by the picture that ends the gap."""

    def fork(self) -> Self:
        """A tracker that goes on from here by itself. What they share is never changed."""
        fork = copy.copy(self)
        fork._observations, fork._layers = list(self._observations), dict(self._layers)
        fork._facts, fork._reconsidered = list(self._facts), set(self._reconsidered)
        fork._tried, fork._gaps = dict(self._tried), dict(self._gaps)
        return fork

    def reading(self) -> Reading:
        """The best game so far."""
        return self._best_game().reading(self._forced)

    @property
    def _picture(self) -> int:
        return max(len(self._observations) - 1, 0)

    @property
    def leader(self) -> Node:
        """The likeliest hypothesis. Its score can be compared with that from another start."""
        return self._layers[self._picture][0]

    def _best_game(self) -> BestGame:
        game = BestGame(self._layers[self._picture], self._observations, self._past)
        self._past = game.past
        return game

    def _extend(self, picture: int, effort: Effort) -> None:
        nodes, observation = self._layers[picture - 1], self._observations[picture]
        fact = next((f for f in reversed(self._facts) if f.picture == picture), None)
        is_in_gap = any(gap.start < picture < gap.end for gap in self._gaps.values())
        if observation.sight and not is_in_gap:
            steps = self._steps_to(picture, observation.sight, fact, effort)
        elif fact:
            steps = [_step_to(fact, nodes[0])]
        else:
            cost = self._usual_fit(nodes[0]) if observation.sight else 0
            steps = [Step(n, n.line, cost, unexplained=True, kings=n.kings) for n in nodes]
        layer = self._layers[picture] = prune(steps, effort.margin, effort.width)
        for node in layer[:_CHECKED] if observation.sight else ():
            if node.score > layer[0].score - _RIVALS:
                node.ties += unseen_ties(node, layer, self._observations)
        self._layers.pop(picture - LOOK_BACK - 1, None)

    def _steps_to(
        self, picture: int, sight: Sight, fact: Fact | None, effort: Effort
    ) -> list[Step]:
        nodes, since = self._layers[picture - 1], sight.evidence.since
        gap, missed = self._gaps.get(picture), missed_before(self._observations, picture)
        if nodes[0].unexplained >= LOST_AFTER:
            effort = LOST
        elif gap:
            effort = USUAL
        fit = Fit(sight, *(node.codes for node in nodes if node.score > nodes[0].score - _RIVALS))
        search = Search(fit, since, self._usual_fit(nodes[0]), effort)
        if fact:
            search.start_from_fact(nodes[0], fact.line, _plies_apart(nodes[0].line, fact.line))
        else:
            cleared = self._is_cleared(sight.evidence, nodes[0])
            for node in nodes:
                search.start_from(node, self._observations[picture].occasion, cleared=cleared)
                if self.long_takebacks and not node.kings:
                    search.start_far_back(node)
        steps = [doubted(step, missed) for step in self.prior.weigh(search.run())]
        if gap:
            starts = [_step_to(fact, nodes[0])] if fact else [Step(n, n.line, 0) for n in nodes]
            return steps + gap.steps(starts, sight, self.prior)
        # Several plies may have other orders, which a search that was cut short has missed.
        is_bridged_next = self.bridges and missed >= LONG_GAP
        if effort is USUAL and search.cut_short and max(steps, key=_total).played > 2:
            return steps if is_bridged_next else self._steps_to(picture, sight, fact, WIDE)
        return steps

    def _explains(self, node: Node) -> bool:
        """Whether its picture fits about as well as usual, after plies that were all legal."""
        step = node.steps[0]
        return is_legal(node) and (
            step.fit > -_MISFIT or step.fit > self._usual_fit(step.source) - _MISFIT
        )

    def _is_cleared(self, evidence: Evidence, leader: Node) -> bool:
        if clearing(evidence, leader.codes) is None:
            return False
        line = leader.line
        is_takeback = is_gone_back_to(evidence, line) or is_false_start(evidence, line)
        return not (self.long_takebacks and is_takeback)

    def _usual_fit(self, leader: Node) -> float:
        """What a true position scores with this board and camera, going by recent pictures."""
        fits = []
        for node in itertools.islice(leader.ancestry(), 2 * LOOK_BACK):
            if node.steps and not node.unexplained and self._observations[node.picture].sight:
                fits.append(node.steps[0].fit)
            elif not node.steps and self._first_fit is not None:
                fits.append(self._first_fit - 3)
            if len(fits) == _USUAL_OF:
                break
        return statistics.median(fits) if fits else -5.0


def _total(step: Step) -> float:
    return step.total


def _step_to(fact: Fact, node: Node) -> Step:
    return Step(node, fact.line, 0, undone=_plies_apart(node.line, fact.line))


def is_legal(node: Node) -> bool:
    """Whether its picture is explained, by legal plies alone."""
    return not node.unexplained and all(ply.legal for ply in node.line.last(node.steps[0].played))


def _plies_apart(old: Line, new: Line) -> int:
    """How many of `old`'s plies must be taken back to reach one that `new` follows."""
    shared = old.back(max(0, old.length - new.length))
    other = new.back(new.length - shared.length)
    while shared is not other:
        shared, other = shared.back(1), other.back(1)
    return old.length - shared.length
