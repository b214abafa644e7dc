"""The tracker: each picture extends a pruned tree of legal games."""

import copy
import itertools
import statistics
from dataclasses import dataclass
from typing import Self

import chess

from tracker import costs
from tracker.audit import contradicted_pictures, differing_squares
from tracker.best_game import BestGame
from tracker.corrections import Shown, forced_plies
from tracker.evidence import Evidence
from tracker.fen import position_of
from tracker.fit import Fit, Sight, score
from tracker.irregularities import clearing, is_gone_back_to, start_squares
from tracker.lattice import Node, Step, prune
from tracker.line import Line
from tracker.observation import Observation
from tracker.ply_odds import PlyOdds
from tracker.prior.rescoring import Prior
from tracker.reading import Ending, Reading
from tracker.search import Effort, Search

USUAL = Effort(margin=13, width=40, expansions=120, plies=4)
WIDE = Effort(margin=24, width=120, expansions=700, plies=6)
LOST = Effort(margin=6, width=4, expansions=30, plies=2)
_RIVALS = 6.0
"""Hypotheses this close to the leader count as disputing it."""
_LOOK_BACK = 10
"""How many pictures a widened search goes back."""
_FAR_BACK = 60
"""The same, for the last attempt at a game that seems illegal or unreadable."""
_LOST_AFTER = 9
"""With this many pictures unexplained in a row, too much has been played to search for."""


@dataclass(frozen=True)
class _Fact:
    picture: int
    line: Line


class Tracker:
    """Give it each picture's evidence in order, starting with that of the start position."""

    def __init__(self, board: chess.Board | None = None, prior: Prior | None = None) -> None:
        self.prior = prior or Prior()
        self.long_takebacks = False
        """Whether more than four plies may be taken back."""
        start = position_of(board) if board else chess.Board()
        self._observations: list[Observation] = []
        self._latest_sight: Sight | None = None
        self._layers: dict[int, list[Node]] = {0: [Node(Line(start))]}
        self._facts: list[_Fact] = []
        self._forced: frozenset[Shown] = frozenset()
        self._past = PlyOdds()
        self._first_fit: float | None = None
        self._widened_at = 0
        self._reconsidered: set[int] = set()

    def add(
        self, evidence: Evidence | None, *, mover: chess.Color | None = None, pressed: bool = True
    ) -> None:
        """None stands for a picture that is missing or shows no board."""
        is_start = not (self._observations and pressed)
        sight = Sight.of(evidence, self._latest_sight, is_start=is_start) if evidence else None
        self._latest_sight = sight or self._latest_sight
        self._observations.append(Observation(sight, costs.Occasion(pressed, mover)))
        if self._picture == 0 and sight:
            codes = self._leader.codes
            self._first_fit = score(Fit(sight, codes).table(None), codes)
        if self._picture > 0:
            self._extend(self._picture, USUAL)
            if self._is_struggling(2) and self._picture >= self._widened_at + 3:
                self._widen()

    def fork(self) -> Self:
        """A tracker that goes on from here by itself. What they share is never changed."""
        fork = copy.copy(self)
        fork._observations, fork._layers = list(self._observations), dict(self._layers)
        fork._facts, fork._reconsidered = list(self._facts), set(self._reconsidered)
        return fork

    @property
    def board(self) -> chess.Board:
        """The likeliest position now."""
        return self._leader.line.board.copy()

    @property
    def leader(self) -> Node:
        """The likeliest hypothesis. Its score can be compared with that from another start."""
        return self._leader

    def reading(self) -> Reading:
        """The best game so far."""
        return self._best_game().reading(self._forced)

    def finish(self, result: str | None = None) -> Reading:
        """The best game, given that there are no more pictures and perhaps given its result."""
        if self._is_struggling(1) and self._picture > self._widened_at:
            self._widen()
        self._reconsider()
        nodes = self.prior.review(self._layers[self._picture])
        game = BestGame(nodes, self._observations, self._past, over=True, result=result)
        return game.reading(self._forced)

    def fix(self, ply: int, move: chess.Move) -> None:
        """Take it as a fact that this ply, counted from 0, was `move`, and read the rest again.

        The plies before it stay as they are. Facts about later plies stay if they are still legal.
        Plies that the fact forces on the pictures are doubtful.
        """
        before = self._leader
        later = [fact.line for fact in self._facts if fact.line.length > ply + 1]
        if not self._try_fix(ply, move):
            raise ValueError(f"{move.uci()} cannot be ply {ply + 1} of this game")
        for line in later:
            self._try_fix(line.length - 1, line.move)
        self._forced = forced_plies(before, self._leader, self._forced, self._observations)

    def differences(self, evidence: Evidence) -> tuple[chess.Square, ...]:
        """The squares on which a picture plainly differs from the position of `reading`."""
        return differing_squares(evidence, self.reading().board(), self._leader, self._observations)

    def rematch(self) -> "tuple[int, Tracker] | None":
        """If the pieces were set up again: in which picture, and a tracker that starts there."""
        leader = self._leader
        for first in range(self._picture + 1 - leader.unexplained, self._picture + 1):
            sight = self._observations[first].sight
            if not sight or clearing(sight.evidence, leader.codes) is not Ending.SET_UP:
                continue
            order = start_squares(sight.evidence)
            tracker = Tracker(prior=self.prior)
            for observation in self._observations[first:]:
                evidence = (
                    observation.sight.evidence.reordered(order) if observation.sight else None
                )
                tracker.add(
                    evidence, mover=observation.occasion.mover, pressed=observation.occasion.pressed
                )
            return first, tracker
        return None

    @property
    def _picture(self) -> int:
        return max(len(self._observations) - 1, 0)

    @property
    def _leader(self) -> Node:
        return self._layers[self._picture][0]

    def _best_game(self) -> BestGame:
        game = BestGame(self._layers[self._picture], self._observations, self._past)
        self._past = game.past
        return game

    def _try_fix(self, ply: int, move: chess.Move) -> bool:
        game = self._best_game()
        line = game.best.line
        if not 0 <= ply <= line.length or self._picture == 0:
            return False
        before = line.back(line.length - ply)
        if not before.board.is_legal(move):
            return False
        pictures = [0, *game.pictures]
        picture = pictures[ply + 1] if ply < line.length else min(pictures[-1] + 1, self._picture)
        gap = range(pictures[ply] + 1, picture)
        if missed := [n for n in gap if self._observations[n].is_missed_press]:
            # The search puts a gap's plies at its end, which leaves no room for those it missed.
            picture = missed[0]
        fact = _Fact(picture, before.then(move))
        fact.line.fixed = True
        self._facts = [f for f in self._facts if f.line.length <= ply] + [fact]
        source = next(node for node in game.best.ancestry() if node.picture == picture - 1)
        self._layers = {picture - 1: [source]}
        for number in range(picture, self._picture + 1):
            self._extend(number, WIDE if number < picture + _LOOK_BACK else USUAL)
        return True

    def _extend(self, picture: int, effort: Effort) -> None:
        nodes, observation = self._layers[picture - 1], self._observations[picture]
        fact = next((f for f in reversed(self._facts) if f.picture == picture), None)
        if nodes[0].unexplained >= _LOST_AFTER:
            effort = LOST
        if observation.sight is None and fact:
            undone = _plies_apart(nodes[0].line, fact.line)
            steps = [Step(nodes[0], fact.line, 0, undone=undone)]
        elif observation.sight is None:
            steps = [Step(n, n.line, 0, unexplained=True, kings=n.kings) for n in nodes]
        else:
            rivals = [node.codes for node in nodes if node.score > nodes[0].score - _RIVALS]
            fit = Fit(observation.sight, *rivals)
            search = Search(
                fit, observation.sight.evidence.since, self._usual_fit(nodes[0]), effort
            )
            if fact:
                search.start_from_fact(nodes[0], fact.line, _plies_apart(nodes[0].line, fact.line))
            else:
                cleared = self._is_cleared(observation.sight.evidence, nodes[0])
                for node in nodes:
                    search.start_from(node, observation.occasion, cleared=cleared)
                    if self.long_takebacks and not node.kings:
                        search.start_far_back(node)
            steps = self.prior.weigh(search.run())
            # Several plies may have other orders, which a search that was cut short has missed.
            if effort is USUAL and search.cut_short and max(steps, key=_total).played > 2:
                return self._extend(picture, WIDE)
        self._layers[picture] = prune(steps, effort.margin, effort.width)
        self._layers.pop(picture - _LOOK_BACK - 1, None)
        return None

    def _is_cleared(self, evidence: Evidence, leader: Node) -> bool:
        if clearing(evidence, leader.codes) is None:
            return False
        return not (self.long_takebacks and is_gone_back_to(evidence, leader.line))

    def _usual_fit(self, leader: Node) -> float:
        """What a true position scores with this board and camera, going by recent pictures."""
        fits = []
        for node in itertools.islice(leader.ancestry(), 2 * _LOOK_BACK):
            if node.steps and not node.unexplained and self._observations[node.picture].sight:
                fits.append(node.steps[0].fit)
            elif not node.steps and self._first_fit is not None:
                fits.append(self._first_fit - 3)
        return statistics.median(fits[:7]) if fits else -5.0

    def _is_struggling(self, times: int) -> bool:
        """Whether the last pictures were hard to explain that many times, or contradict us."""
        leader = self._leader
        if leader.kings or leader.line.ending or leader.unexplained >= _LOST_AFTER:
            return False
        usual = self._usual_fit(leader)
        recent = list(itertools.islice(leader.ancestry(), 4))[::-1]
        odd = sum(bool(node.steps) and node.steps[0].score < usual - 16 for node in recent)
        if odd == 0 or odd >= times:
            return odd > 0
        return any(p < self._picture for p in contradicted_pictures(recent, self._observations))

    def _reconsider(self) -> None:
        """A break in the game may come of a wrong move long before, so search widely up to it."""
        leader = self._leader
        path = list(leader.ancestry())[::-1]
        broken = next((node.picture for node in path if _is_break(node)), None)
        if broken is None or broken in self._reconsidered or self._best_game().reading().complete:
            return
        self._reconsidered.add(broken)
        first = max(0, broken - _FAR_BACK, *(fact.picture for fact in self._facts))
        layers, self._layers = self._layers, {first: [path[first]]}
        for picture in range(first + 1, self._picture + 1):
            self._extend(picture, WIDE if picture <= broken + 3 else USUAL)
        if self._leader.score < leader.score:
            self._layers = layers

    def _widen(self) -> None:
        self._widened_at = self._picture
        for picture in range(min(self._layers) + 1, self._picture + 1):
            self._extend(picture, WIDE)


def _total(step: Step) -> float:
    return step.total


def _is_break(node: Node) -> bool:
    """Whether the legal game stops here, by an illegal move or by a third unexplained picture."""
    played = node.line.last(node.steps[0].played) if node.steps else ()
    return node.unexplained == 3 or any(not line.legal for line in played)


def _plies_apart(old: Line, new: Line) -> int:
    """How many of `old`'s plies must be taken back to reach one that `new` follows."""
    shared = old.back(max(0, old.length - new.length))
    other = new.back(new.length - shared.length)
    while shared is not other:
        shared, other = shared.back(1), other.back(1)
    return old.length - shared.length
