"""Notices a gap, and reads on from a bridge across it."""

import itertools

from tracker.corrections import differs
from tracker.gaps.gap import Gap
from tracker.gaps.jumps import ends_in_a_jump
from tracker.lattice import Node
from tracker.layers import USUAL, Layers, is_legal

_FRESH = 4
"""For so many pictures after a gap it is looked at again, even if they are plain."""
_OPEN_GAPS = 3
"""So many of the last gaps may be bridged anew."""
_LAST_SEARCHES = 2
"""So many of them are tried when the game is over, and only one for a picture."""


class Crossing(Layers):
    @property
    def has_sought_a_bridge(self) -> bool:
        return bool(self._tried)

    def _notice_gaps(self) -> bool:
        """Whether the latest picture has led to a new bridge."""
        if not self.bridges:
            return False
        is_plain = self._is_plain(self.leader) and self.leader.steps[0].played <= 2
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
        *since, last = itertools.islice(self.leader.ancestry(), self._picture - end + 1)
        tried, path = self._tried.get(end), last.steps[0].source.ancestry()
        first = next(node for node in path if not node.steps or self._was_read(node))
        nodes = self._layers.get(first.picture) or (tried.nodes if tried else [])
        gap = Gap.before(nodes if first in nodes else [first], end, self._observations)
        is_borne_out = gap.later.score(last.line) == 0 or all(map(self._is_plain, since))
        if tried:
            # After a gap even the true position may fit badly, but no square then plainly differs.
            is_crossed = is_legal(last) and not differs(last, self._observations)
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
        last = next(node for node in trial.leader.ancestry() if node.picture == gap.end)
        if last.unexplained or not last.line.guessed or trial.leader.score <= self.leader.score:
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
