"""Best-first search for everything that may have happened since the last picture."""

import functools
import heapq
import itertools
from collections.abc import Callable
from dataclasses import dataclass

import chess
import numpy as np

from tracker import costs
from tracker.fit import SQUARES, Fit, score
from tracker.irregularities import CENTRE, KINGS, illegal_moves, kings_in_the_centre
from tracker.lattice import Node, Step
from tracker.line import CODES, CONTENT_OF_CODE, Line

_BITS = 1 << np.arange(64, dtype=np.uint64)
_IS_KING = np.isin(np.arange(CODES), KINGS)
_IS_CENTRE = np.isin(SQUARES, CENTRE)
_PLAINLY_NOT = -8.0
"""The score of a change that both a square's content and its stillness deny."""
_MORE_ALIKE = 5.0
"""By this much an earlier position must fit better than the present one, to be gone back to."""
_EARLIER_POSITIONS = 3


@dataclass(frozen=True)
class Effort:
    margin: float
    """Hypotheses this far behind the leader are dropped."""
    width: int
    """The most hypotheses kept."""
    expansions: int
    """The most positions whose moves are tried, for one picture."""
    plies: int
    """The most plies from one picture to the next."""


@dataclass(frozen=True, eq=False)
class _Branch:
    """Plies are being added to `source`'s line, less the `undone` last ones."""

    source: Node
    table: np.ndarray
    undone: int
    counts: tuple[float, ...]
    """The log probability of each number of plies."""
    replaced: chess.Move | None = None
    """The first ply taken back. To play it again would be no takeback."""

    @functools.cached_property
    def best(self) -> np.ndarray:
        return self.table.max(axis=1)

    @functools.cached_property
    def perfect(self) -> float:
        """No position scores more."""
        return float(self.best.sum())

    @functools.cached_property
    def regrets(self) -> np.ndarray:
        """How far each square of `source`'s position falls short of the best score."""
        return self.best - self.table[SQUARES, self.source.codes]


class Search:
    """Finds the steps from some nodes to one picture."""

    def __init__(self, fit: Fit, since: int, usual_fit: float, effort: Effort) -> None:
        self._fit, self._since, self._usual_fit, self._effort = fit, since, usual_fit, effort
        self._steps: list[Step] = []
        self._floor = -np.inf
        self._queue: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._expansions = 0
        # Anything but a single ply is only tried if it could come near the lead. If that leaves
        # out the truth, the next picture's search starts a little further back and finds it.
        self._reluctance = effort.margin * 0.55

    def start_from(self, node: Node, occasion: costs.Occasion, *, cleared: bool) -> None:
        table = self._table(node)
        cost = costs.STILL_UNEXPLAINED if node.unexplained else costs.UNEXPLAINED
        cost = (costs.CLEARED if cleared else cost) + self._usual_fit
        self._keep(Step(node, node.line, cost, unexplained=True, kings=node.kings))
        if node.kings:
            fit = score(table, node.codes)
            self._keep(Step(node, node.line, fit + costs.KINGS_STAY, fit, kings=node.kings))
            return
        counts = (0.0,) if node.line.ending else occasion.plies(node, self._effort.plies)
        branch = _Branch(node, table, 0, counts)
        self._root(branch, node.line, 0.0)
        best = node.score + branch.perfect - self._reluctance
        self._later(best + costs.TAKEBACK[1], functools.partial(self._take_back, branch))
        self._later(best + costs.ILLEGAL, functools.partial(self._break_rules, node, table))

    def start_far_back(self, node: Node) -> None:
        """Also try takebacks of any length, short of the start position."""
        table = self._table(node)
        hope = node.score + float(table.max(axis=1).sum()) + costs.LONG_TAKEBACK
        self._later(hope, functools.partial(self._take_far_back, node, table))

    def start_from_fact(self, node: Node, line: Line, undone: int) -> None:
        self._root(_Branch(node, self._table(node), undone, costs.AFTER_FIX), line, 0.0)

    def run(self) -> list[Step]:
        most_steps = len(self._steps) + 4 * self._effort.width
        while self._queue and len(self._steps) < most_steps:
            hope, _, job = heapq.heappop(self._queue)
            if -hope < self._floor:
                break
            job()
        # In a repetition a takeback looks just like one legal move, and however odd that move
        # may seem to the prior, it is the one to believe.
        plain = {
            (s.source, s.key)
            for s in self._steps
            if s.played == 1 and not s.undone and s.line.legal
        }
        return [s for s in self._steps if not s.undone or (s.source, s.key) not in plain]

    @property
    def cut_short(self) -> bool:
        return self._expansions >= self._effort.expansions

    def _table(self, node: Node) -> np.ndarray:
        return self._fit.table(node.seen(self._since - 1) if self._since else None)

    def _keep(self, step: Step) -> None:
        if step.total >= self._floor:
            self._steps.append(step)
            self._floor = max(self._floor, step.total - self._effort.margin)

    def _later(self, hope: float, job: Callable[[], None]) -> None:
        """`hope` is the most that any step found by `job` can total."""
        if hope >= self._floor:
            heapq.heappush(self._queue, (-hope, next(self._order), job))

    def _root(self, branch: _Branch, line: Line, prior: float) -> None:
        if branch.undone and self._is_hopeless(branch, branch.counts, line, prior):
            return
        self._offer(branch, 0, line.board, line.codes[None], np.array([prior]), lambda _: line)

    def _is_hopeless(
        self, branch: _Branch, counts: tuple[float, ...], line: Line, prior: float
    ) -> bool:
        """A quick test for a takeback, of which four are tried at nearly every picture."""
        stopping = score(branch.table, line.codes) + counts[0]
        playing_on = branch.perfect + costs.PLY + max(counts[1:]) - self._reluctance
        return branch.source.score + prior + max(stopping, playing_on) < self._floor

    def _offer(
        self,
        branch: _Branch,
        depth: int,
        board: chess.Board,
        positions: np.ndarray,
        priors: np.ndarray,
        make_line: Callable[[int], Line],
    ) -> None:
        """Queue stopping at each position, and playing on from it."""
        cells = branch.table[SQUARES, positions]
        fits = cells.sum(axis=1)
        totals = branch.source.score + priors + fits
        lines: dict[int, Line] = {}

        def line_at(i: int) -> Line:
            return lines.get(i) or lines.setdefault(i, make_line(i))

        def stop(i: int) -> None:
            total = float(priors[i] + fits[i]) + branch.counts[depth]
            self._keep(Step(branch.source, line_at(i), total, float(fits[i]), branch.undone))

        def play_on(i: int) -> None:
            self._expand(branch, depth, line_at(i), float(priors[i]))

        def put_kings(i: int) -> None:
            line = line_at(i)
            if line.legal and not (depth and line.codes[line.move.to_square] in KINGS):
                self._put_kings(branch, line, float(priors[i]))

        def gains() -> np.ndarray:
            # Later plies may mend what the picture asked for, but not a square left for no reason.
            most = branch.best - cells
            return np.where(positions == 0, np.minimum(most, branch.regrets), most)

        def weigh_playing_on() -> None:
            if depth == 0 and not self._expansions:  # The leader's moves are worth trying anyway.
                play_on(0)
                return
            turn = board.turn ^ (depth > 0)
            further = _most_gained(branch, depth, turn, board, positions, cells, gains())
            self._each_later(totals + further - reluctance, play_on)

        def weigh_kings() -> None:
            mended = (gains() * (_IS_KING[positions] | _IS_CENTRE)).sum(axis=1)
            self._each_later(totals + mended + costs.KINGS - self._reluctance, put_kings)

        self._each_later(totals + branch.counts[depth], stop)
        # The weighing is slow, and mostly not needed even if every square could be mended.
        perfect = branch.source.score + float(priors.max()) + branch.perfect
        reluctance = self._reluctance * (depth > 0 or branch.undone > 0)
        if later := branch.counts[depth + 1 :]:
            self._later(perfect + costs.PLY + max(later) - reluctance, weigh_playing_on)
        if depth <= 1 and not branch.undone:
            self._later(perfect + costs.KINGS - self._reluctance, weigh_kings)

    def _each_later(self, hopes: np.ndarray, job: Callable[[int], None]) -> None:
        for i, hope in enumerate(hopes.tolist()):
            if hope >= self._floor:
                self._later(hope, functools.partial(job, i))

    def _expand(self, branch: _Branch, depth: int, line: Line, prior: float) -> None:
        if self.cut_short:
            return
        self._expansions += 1
        # A piece that moves leaves its square, so one that plainly still stands there did not,
        # unless the first ply plainly put something where only that piece could go.
        leaving = branch.table[:, 0] - branch.table[SQUARES, line.codes]
        sources, targets = _bitboard(leaving > _PLAINLY_NOT), 0
        if depth == 0 and not branch.undone:
            targets = (
                _bitboard(branch.regrets > -_PLAINLY_NOT) & ~line.board.occupied_co[line.board.turn]
            )
        moves, positions = line.successors(sources, targets, None if depth else branch.replaced)
        if not moves:
            return
        priors = prior + costs.move_odds(moves)

        def make_line(i: int) -> Line:
            return line.then(moves[i], positions[i].copy())

        self._offer(branch, depth + 1, line.board, positions, priors, make_line)

    def _take_back(self, onward: _Branch) -> None:
        line = onward.source.line
        for undone in range(1, min(len(costs.TAKEBACK), line.length + 1)):
            if line.fixed:
                return
            line, replaced = line.back(1), line.move
            counts = costs.AFTER_TAKEBACK
            if line.length == 0 and undone > 1:
                # Unless play goes on, this is no takeback: the pieces were set up again.
                counts = (-np.inf, *counts[1:])
            if not self._is_hopeless(onward, counts, line, costs.TAKEBACK[undone]):
                branch = _Branch(onward.source, onward.table, undone, counts, replaced)
                self._root(branch, line, costs.TAKEBACK[undone])

    def _take_far_back(self, node: Node, table: np.ndarray) -> None:
        """Only the earlier positions that look most like the picture are played on from."""
        undone = list(itertools.takewhile(_is_not_fixed, node.line.last(node.line.length - 1)))
        far = undone[len(costs.TAKEBACK) - 1 :]
        if not far:
            return
        fits = table[SQUARES, np.array([line.back(1).codes for line in far])].sum(axis=1)
        least = score(table, node.codes) + _MORE_ALIKE
        for i in np.argsort(-fits, kind="stable")[:_EARLIER_POSITIONS].tolist():
            if fits[i] > least:
                plies = len(costs.TAKEBACK) + i
                branch = _Branch(node, table, plies, costs.AFTER_TAKEBACK, far[i].move)
                self._root(branch, far[i].back(1), costs.LONG_TAKEBACK)

    def _break_rules(self, node: Node, table: np.ndarray) -> None:
        if node.line.ending:
            return
        for line in illegal_moves(node.line, table):
            in_turn = line.board.turn != node.line.board.turn
            prior = costs.ILLEGAL + (0 if in_turn else costs.OUT_OF_TURN)
            self._root(_Branch(node, table, 0, costs.AFTER_ILLEGAL), line, prior)

    def _put_kings(self, branch: _Branch, line: Line, prior: float) -> None:
        for kings in kings_in_the_centre(line):
            fit = score(branch.table, kings.codes)
            self._keep(Step(branch.source, line, prior + costs.KINGS + fit, fit, kings=kings))


def _is_not_fixed(line: Line) -> bool:
    return not line.fixed


def _bitboard(squares: np.ndarray) -> chess.Bitboard:
    return int(_BITS[squares].sum())


def _most_gained(
    branch: _Branch,
    depth: int,
    turn: chess.Color,
    board: chess.Board,
    positions: np.ndarray,
    cells: np.ndarray,
    gains: np.ndarray,
) -> np.ndarray:
    """For each position, about the most that further plies can add to its score.

    A ply mends two squares at best (four by castling), and each side that moves must leave one.
    """
    mended = np.cumsum(-np.sort(-gains, axis=1)[:, :20], axis=1)
    leaving = branch.table[:, 0] - cells
    if depth:
        leaving[leaving <= _PLAINLY_NOT] = -np.inf
    content = CONTENT_OF_CODE[positions]
    own, other = (
        np.where(content == side, leaving, -np.inf).max(axis=1).clip(None, 0)
        for side in ((1, 2) if turn == chess.WHITE else (2, 1))
    )
    special = 2 if board.castling_rights else 1
    more = np.arange(1, len(branch.counts) - depth)
    hopes = mended[:, 2 * more + special - 1] + more * costs.PLY + branch.counts[depth + 1 :]
    hopes[:, 1:] += other[:, None]
    return hopes.max(axis=1) + own
