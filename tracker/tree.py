"""The tracker: each picture extends a pruned tree of legal games."""

import copy
import itertools
import statistics
from dataclasses import dataclass, replace
from typing import Self

import chess

from tracker import costs
from tracker.audit import contradicted_pictures, differing_squares
from tracker.best_game import BestGame
from tracker.corrections import Shown, differs, forced_plies
from tracker.detours import unseen_ties
from tracker.evidence import Evidence
from tracker.fen import position_of
from tracker.fit import Fit, Sight, score
from tracker.gaps.gap import Gap, doubted
from tracker.gaps.jumps import LONG_GAP, ends_in_a_jump, missed_before
from tracker.gaps.sequel import as_sequels, position_after
from tracker.irregularities import clearing, is_false_start, is_gone_back_to, start_squares
from tracker.lattice import Node, Step, prune
from tracker.line import Line
from tracker.observation import Observation
from tracker.ply_odds import PlyOdds
from tracker.prior.rescoring import Prior
from tracker.reading import Ending, Reading, Sequel
from tracker.search import Effort, Search

USUAL = Effort(margin=13, width=40, expansions=120, plies=4)
WIDE = Effort(margin=24, width=120, expansions=700, plies=6)
LOST = Effort(margin=6, width=4, expansions=30, plies=2)
_RIVALS = 6.0
"""Hypotheses this close to the leader count as disputing it."""
_CHECKED = 3
"""For so many of them, other orders of unseen plies are sought."""
_LOOK_BACK = 10
"""How many pictures a widened search goes back."""
_FAR_BACK = 60
"""The same, for the last attempt at a game that seems illegal or unreadable."""
_LOST_AFTER = 9
"""With this many pictures unexplained in a row, too much has been played to search for."""
_MISFIT = 8.0
"""A picture that fits this much worse than usual is not explained."""
_FRESH = 4
"""For so many pictures after a gap it is looked at again, even if they are plain."""
_OPEN_GAPS = 3
"""So many of the last gaps may be bridged anew."""
_LAST_SEARCHES = 2
"""So many of them are tried when the game is over, and only one for a picture."""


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
        self.bridges = True
        """Whether the game is sought again after a gap that the usual search cannot cross."""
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
        self._jumps: tuple[int, ...] = ()
        """The pictures that may each be the first after a gap."""
        self._tried: dict[int, Gap] = {}
        self._gaps: dict[int, Gap] = {}
        """Those that were bridged. Both go by the picture that ends the gap."""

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
            if self._notice_gaps():
                self._widened_at = self._picture
            elif self._is_struggling(2) and self._picture >= self._widened_at + 3:
                self._widen()

    def fork(self) -> Self:
        """A tracker that goes on from here by itself. What they share is never changed."""
        fork = copy.copy(self)
        fork._observations, fork._layers = list(self._observations), dict(self._layers)
        fork._facts, fork._reconsidered = list(self._facts), set(self._reconsidered)
        fork._tried, fork._gaps = dict(self._tried), dict(self._gaps)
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
        if self._cross_gaps(insist=True):
            self._widened_at = self._picture
        if self._is_struggling(1) and self._picture > self._widened_at:
            self._widen()
        self._reconsider()
        nodes = self.prior.review(self._layers[self._picture])
        game = BestGame(nodes, self._observations, self._past, over=True, result=result)
        reading = game.reading(self._forced)
        if self.bridges and not reading.complete and not reading.ending:
            return replace(reading, sequels=reading.sequels + self._sequels(game.best))
        return reading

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
        self._cross_gaps()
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
        unread = range(pictures[ply] + 1, picture)
        if missed := [n for n in unread if self._observations[n].is_missed_press]:
            # The search puts a gap's plies at its end, which leaves no room for those it missed.
            picture = missed[0]
        fact = _Fact(picture, before.then(move))
        fact.line.fixed = True
        self._facts = [f for f in self._facts if f.line.length <= ply] + [fact]
        source = next(node for node in game.best.ancestry() if node.picture == picture - 1)
        self._layers = {picture - 1: [source]}
        self._tried = {end: gap for end, gap in self._tried.items() if end < picture}
        for end, old in self._gaps.items():
            if end >= picture:
                self._gaps[end] = self._tried[end] = Gap.before(old.nodes, end, self._observations)
        for number in range(picture, self._picture + 1):
            self._extend(number, WIDE if number < picture + _LOOK_BACK else USUAL)
        return True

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
        self._layers.pop(picture - _LOOK_BACK - 1, None)

    def _steps_to(
        self, picture: int, sight: Sight, fact: _Fact | None, effort: Effort
    ) -> list[Step]:
        nodes, since = self._layers[picture - 1], sight.evidence.since
        gap, missed = self._gaps.get(picture), missed_before(self._observations, picture)
        if nodes[0].unexplained >= _LOST_AFTER:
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

    def _notice_gaps(self) -> bool:
        """Whether the latest picture has led to a new bridge."""
        if not self.bridges:
            return False
        is_plain = self._is_plain(self._leader) and self._leader.steps[0].played <= 2
        if not is_plain and ends_in_a_jump(self._observations):
            self._jumps += (self._picture,)
        is_fresh = bool(self._jumps) and self._picture <= self._jumps[-1] + _FRESH
        return (is_fresh or not is_plain) and self._cross_gaps()

    def _cross_gaps(self, *, insist: bool = False) -> bool:
        """Bridge the first of the last gaps that needs it and allows it."""
        first = max([0, *(fact.picture for fact in self._facts)])
        recent = {*self._jumps[-_OPEN_GAPS:], *sorted(self._tried)[-_OPEN_GAPS:]}
        ends = sorted(end for end in recent if end >= first and self.bridges)
        gaps = filter(None, (self._gap(end, insist) for end in ends))
        return any(map(self._cross, itertools.islice(gaps, _LAST_SEARCHES if insist else 1)))

    def _gap(self, end: int, insist: bool) -> Gap | None:
        """The one that this picture ends, if a new search across it is called for."""
        *since, last = itertools.islice(self._leader.ancestry(), self._picture - end + 1)
        tried, path = self._tried.get(end), last.steps[0].source.ancestry()
        first = next(node for node in path if not node.steps or self._was_read(node))
        nodes = self._layers.get(first.picture) or (tried.nodes if tried else [])
        gap = Gap.before(nodes if first in nodes else [first], end, self._observations)
        is_borne_out = gap.later.score(last.line) == 0 or all(map(self._is_plain, since))
        if tried:
            # After a gap even the true position may fit badly, but no square then plainly differs.
            is_crossed = _is_legal(last) and not differs(last, self._observations)
            # A bridge can be wrong in ways that only the rules show, as by a check.
            is_broken = insist and end in self._gaps and not self.reading().complete
            is_due = is_broken or not (is_crossed and is_borne_out)
            again = gap.after(tried, is_crossed=is_crossed, insist=insist) if is_due else None
        else:
            is_guessed = gap.is_long and last.line.guessed
            again = gap if is_guessed or not (is_borne_out and self._explains(last)) else None
        return again if again and again.was_played_through(self._observations) else None

    def _cross(self, gap: Gap) -> bool:
        """Read on from a bridge, if that makes a better game."""
        self._tried[gap.end] = gap
        trial = self.fork()
        trial._gaps = {end: old for end, old in self._gaps.items() if not gap.start < end < gap.end}
        trial._gaps[gap.end], trial._layers = gap, {gap.start: gap.nodes}
        for picture in range(gap.start + 1, self._picture + 1):
            trial._extend(picture, USUAL)
            if picture == gap.end and not any(n.line.guessed for n in trial._layers[picture]):
                return False
        last = next(node for node in trial._leader.ancestry() if node.picture == gap.end)
        if last.unexplained or not last.line.guessed or trial._leader.score <= self._leader.score:
            return False
        self._layers, self._gaps = trial._layers, trial._gaps
        return True

    def _was_read(self, node: Node) -> bool:
        return not node.unexplained and self._observations[node.picture].is_clear

    def _is_plain(self, node: Node) -> bool:
        """Whether its picture is missing, or shows just the plies that were pressed for."""
        step = node.steps[0]
        is_due = step.played == step.source.unexplained + 1 and not step.undone
        return not self._observations[node.picture].sight or (is_due and self._explains(node))

    def _explains(self, node: Node) -> bool:
        """Whether its picture fits about as well as usual, after plies that were all legal."""
        step = node.steps[0]
        return _is_legal(node) and (
            step.fit > -_MISFIT or step.fit > self._usual_fit(step.source) - _MISFIT
        )

    def _sequels(self, best: Node) -> tuple[Sequel, ...]:
        """What was played after a gap that no bridge crosses."""
        for end in (end for end in self._jumps if end > best.picture - best.unexplained):
            observations = self._observations[end:]
            if board := position_after(best.line, observations):
                rest = Tracker(board, self.prior)
                rest.bridges = False
                for each in observations:
                    evidence, occasion = each.evidence, each.occasion
                    rest.add(evidence, mover=occasion.mover, pressed=occasion.pressed)
                return as_sequels(rest.reading(), end)
        return ()

    def _is_cleared(self, evidence: Evidence, leader: Node) -> bool:
        if clearing(evidence, leader.codes) is None:
            return False
        line = leader.line
        is_takeback = is_gone_back_to(evidence, line) or is_false_start(evidence, line)
        return not (self.long_takebacks and is_takeback)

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
        if self._misfits_after_an_arm():
            return True
        usual = self._usual_fit(leader)
        recent = list(itertools.islice(leader.ancestry(), 4))[::-1]
        searched = [node for node in recent if node.steps and node.picture not in self._gaps]
        odd = sum(node.steps[0].score < usual - 16 for node in searched)
        if odd == 0 or odd >= times:
            return odd > 0
        return any(p < self._picture for p in contradicted_pictures(recent, self._observations))

    def _misfits_after_an_arm(self) -> bool:
        """Under an arm more lines fit than are kept, and the true one may have been dropped."""
        if self._picture < 3 or self._leader.unexplained or self._explains(self._leader):
            return False
        first, arm, last = self._observations[-3:]
        return bool(arm.sight) and last.is_clear and not (first.is_clear or arm.is_clear)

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


def _step_to(fact: _Fact, node: Node) -> Step:
    return Step(node, fact.line, 0, undone=_plies_apart(node.line, fact.line))


def _is_legal(node: Node) -> bool:
    """Whether its picture is explained, by legal plies alone."""
    return not node.unexplained and all(ply.legal for ply in node.line.last(node.steps[0].played))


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
