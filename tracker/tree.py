"""The tracker: each picture extends a pruned tree of legal games."""

import itertools
from dataclasses import replace

import chess

from tracker import costs
from tracker.audit import contradicted_pictures, differing_squares
from tracker.best_game import BestGame
from tracker.corrections import forced_plies
from tracker.evidence import Evidence
from tracker.fit import Fit, Sight, score
from tracker.gaps.crossing import Crossing
from tracker.gaps.gap import Gap
from tracker.gaps.sequel import as_sequels, position_after
from tracker.irregularities import clearing, is_nonsense
from tracker.lattice import Node
from tracker.layers import LOOK_BACK, LOST_AFTER, USUAL, WIDE, Fact
from tracker.observation import Observation
from tracker.reading import Ending, Reading, Sequel

_FAR_BACK = 60
"""How many pictures the last attempt goes back, in a game that seems illegal or unreadable."""


class Tracker(Crossing):
    """Give it each picture's evidence in order, starting with that of the start position."""

    def add(
        self, evidence: Evidence | None, *, mover: chess.Color | None = None, pressed: bool = True
    ) -> None:
        """None stands for a picture that is missing or shows no board."""
        is_start = not (self._observations and pressed)
        sight = Sight.of(evidence, self._latest_sight, is_start=is_start) if evidence else None
        self._latest_sight = sight or self._latest_sight
        self._observations.append(Observation(sight, costs.Occasion(pressed, mover)))
        if self._picture == 0 and sight:
            codes = self.leader.codes
            self._first_fit = score(Fit(sight, codes).table(None), codes)
        if self._picture > 0:
            self._extend(self._picture, USUAL)
            if self._notice_gaps():
                self._widened_at = self._picture
            elif self._may_widen() and self._is_struggling(2):
                self._widen()

    @property
    def board(self) -> chess.Board:
        """The likeliest position now."""
        return self.leader.line.board.copy()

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
        before = self.leader
        later = [fact.line for fact in self._facts if fact.line.length > ply + 1]
        if not self._try_fix(ply, move):
            raise ValueError(f"{move.uci()} cannot be ply {ply + 1} of this game")
        for line in later:
            self._try_fix(line.length - 1, line.move)
        self._cross_gaps()
        self._forced = forced_plies(before, self.leader, self._forced, self._observations)

    def differences(self, evidence: Evidence) -> tuple[chess.Square, ...]:
        """The squares on which a picture plainly differs from the position of `reading`."""
        return differing_squares(evidence, self.reading().board(), self.leader, self._observations)

    def set_up_again_in(self) -> int | None:
        """The picture in which the pieces were set up for another game, if they were."""
        leader = self.leader
        for first in range(self._picture + 1 - leader.unexplained, self._picture + 1):
            sight = self._observations[first].sight
            if sight and clearing(sight.evidence, leader.codes) is Ending.SET_UP:
                return first
        return None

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
        fact = Fact(picture, before.then(move))
        fact.line.fixed = True
        self._facts = [f for f in self._facts if f.line.length <= ply] + [fact]
        source = next(node for node in game.best.ancestry() if node.picture == picture - 1)
        self._layers = {picture - 1: [source]}
        self._tried = {end: gap for end, gap in self._tried.items() if end < picture}
        for end, old in self._gaps.items():
            if end >= picture:
                self._gaps[end] = self._tried[end] = Gap.before(old.nodes, end, self._observations)
        for number in range(picture, self._picture + 1):
            self._extend(number, WIDE if number < picture + LOOK_BACK else USUAL)
        return True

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

    def _may_widen(self) -> bool:
        """Not at every picture, nor at one that could not tell a better line from a worse."""
        evidence = self._observations[-1].evidence
        if self._picture < self._widened_at + 3:
            return False
        return not (evidence and is_nonsense(evidence, self.leader.codes))

    def _is_struggling(self, times: int) -> bool:
        """Whether the last pictures were hard to explain that many times, or contradict us."""
        leader = self.leader
        if leader.kings or leader.line.ending or leader.unexplained >= LOST_AFTER:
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
        if self._picture < 3 or self.leader.unexplained or self._explains(self.leader):
            return False
        first, arm, last = self._observations[-3:]
        return bool(arm.sight) and last.is_clear and not (first.is_clear or arm.is_clear)

    def _reconsider(self) -> None:
        """A break in the game may come of a wrong move long before, so search widely up to it."""
        leader = self.leader
        path = list(leader.ancestry())[::-1]
        broken = next((node.picture for node in path if _is_break(node)), None)
        if broken is None or broken in self._reconsidered or self._best_game().reading().complete:
            return
        self._reconsidered.add(broken)
        first = max(0, broken - _FAR_BACK, *(fact.picture for fact in self._facts))
        layers, self._layers = self._layers, {first: [path[first]]}
        for picture in range(first + 1, self._picture + 1):
            self._extend(picture, WIDE if picture <= broken + 3 else USUAL)
        if self.leader.score < leader.score:
            self._layers = layers

    def _widen(self) -> None:
        self._widened_at = self._picture
        for picture in range(min(self._layers) + 1, self._picture + 1):
            self._extend(picture, WIDE)


def _is_break(node: Node) -> bool:
    """Whether the legal game stops here, by an illegal move or by a third unexplained picture."""
    played = node.line.last(node.steps[0].played) if node.steps else ()
    return node.unexplained == 3 or any(not line.legal for line in played)
