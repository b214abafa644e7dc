"""Weighs start positions against the one that the game is being read from.

Most are judged by the clues alone, and by playing the moves that were read on them. The game is
read afresh only from one that promises better, and only such a reading can take over.
"""

import heapq
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import chess
import numpy as np

from tracker.line import Line, codes_of
from tracker.run import Opening, Picture, Run
from tracker.starts.candidate import Candidate
from tracker.starts.clues import Clues
from tracker.starts.lined_up import is_in_usual_order
from tracker.trails import castling_rook

Proposer = Callable[[Clues], Iterable[Candidate]]

_SHORTLIST, _MARGIN = 60, 16.0
_ILLEGAL = -11.0
"""For each move that was read plainly and that a start does not allow."""
_PARDON = 5.0
"""An illegal move is rare, but not so rare that one alone disproves the usual order."""
_HALF_CASTLED = -8.0
"""The least that a picture scores just before castling: only the king may have been moved."""
_HOPELESS = 25.0
"""A reading that falls this far behind is given up."""
_DRIFT, _DRIFT_SHARE = 1.2, 0.7
"""A square that seems empty costs a reading up to this at each picture. The clues count it too."""
_USUAL, _USUAL_CODES = Opening(chess.STARTING_FEN), codes_of(chess.Board()).tobytes()
_REFUTED = -12.0
_PROMISE = 2.0
"""The weight of a hint's fitting a start better: a hint is a picture that may now be explained."""
_WORTH_A_TRIAL = 6.0
_TRIALS = 10
_BRIDGED_TRIALS = 2
"""Of those that fail after a search across a gap, which costs as much as a whole game."""
_CAUSE = 2.0
"""The usual order is doubted only for a start that the evidence favours by this much."""
_SETTLED = 13.0
_UNSURE_SQUARE = 0.02
_CROWDED = 0.5
"""Under this confidence there may be more rivals than the shortlist holds."""
_HARMLESS = chess.Status.IMPOSSIBLE_CHECK | chess.Status.TOO_MUCH_MATERIAL
"""Two bishops on one colour count as too much."""


@dataclass(frozen=True)
class Outcome:
    run: Run
    confidence: float = 1.0
    unsure_squares: tuple[chess.Square, ...] = ()
    is_settled: bool = True
    """No rival is left that more portraits could well bring ahead."""
    refuted: frozenset[Opening] = frozenset()
    work: int = 0
    """How many pictures have been read again."""


@dataclass
class _Entry:
    candidate: Candidate
    evidence: float
    """By look, and by how well the pictures are explained, counted from the present reading."""
    promise: float = 0.0
    is_tried: bool = False

    @property
    def total(self) -> float:
        return self.candidate.prior + self.evidence


class Contest:
    def __init__(
        self, before: Outcome, pictures: Sequence[Picture], propose: Proposer, most_work: int
    ) -> None:
        self._run, self._refuted, self._work = before.run, set(before.refuted), before.work
        self._pictures, self._propose, self._most_work = pictures, propose, most_work
        self._scores = {self._run.opening: _merit(self._run)}
        """Of the starts that the game has been read from."""
        self._bridged = 0

    def hold(self) -> Outcome:
        entries = self._entries()
        for _ in range(_TRIALS):
            own = entries.get(self._run.opening)
            least = own.total if own else -np.inf
            hopeful = [
                entry
                for entry in entries.values()
                if not entry.is_tried
                and entry.total + entry.promise + _WORTH_A_TRIAL * (entry.promise > 0) > least
            ]
            if not hopeful or self._work > self._most_work or self._bridged >= _BRIDGED_TRIALS:
                break
            entry = max(hopeful, key=lambda each: each.total + each.promise)
            run = self._try(entry)
            if run and entry.total > least:
                self._run = run
                entries = self._entries()
        return Outcome(self._run, *self._doubt(entries), frozenset(self._refuted), self._work)

    def _entries(self) -> dict[Opening, _Entry]:
        clues = self._clues = Clues(self._run)
        run = self._run
        entries: dict[Opening, _Entry] = {}
        own_hints = clues.hinted(clues.trails.path[0].line.codes, run.quarters)
        proposed = list(self._propose(clues))
        best = heapq.nlargest(
            _SHORTLIST + len(self._refuted), proposed, key=lambda each: each.rough
        )
        kept = clues.trails.path[0].line.codes.tobytes(), _USUAL_CODES
        floor = -np.inf
        for candidate in [*best, *(each for each in proposed if each.codes.tobytes() in kept)]:
            if candidate.rough < floor and candidate.codes.tobytes() not in kept:
                continue
            opening = candidate.opening
            if opening in self._refuted or candidate.board.status() & ~_HARMLESS:
                continue
            floor = max(floor, candidate.rough - _MARGIN)
            if opening in entries and entries[opening].candidate.prior >= candidate.prior:
                continue
            entry = entries[opening] = _Entry(candidate, 0, is_tried=opening in self._scores)
            entry.evidence = clues.look(candidate.codes, candidate.quarters)
            if entry.is_tried:
                entry.evidence += self._scores[opening] - self._scores[run.opening]
            else:
                entry.evidence += _ILLEGAL * _illegal_moves(candidate, clues)
                hints = clues.hinted(candidate.codes, candidate.quarters) - own_hints
                entry.promise = _PROMISE * hints + self._other_promise(candidate)
        return entries

    def _other_promise(self, candidate: Candidate) -> float:
        """Only a reading tells of a piece overlooked, and whether other rules end a surprise."""
        board, own = candidate.board, self._run.board
        if candidate.opening == _USUAL and self._clues.trails.path[-1] in self._clues.trails.odd:
            return _HOPELESS  # Whatever led away from it may have been a misreading.
        if board.occupied_co != own.occupied_co and len(self._pictures) > 1:
            return 0.1
        is_other = (board.turn, board.castling_rights) != (own.turn, own.castling_rights)
        return 0.1 if is_other and self._clues.trails.odd else 0.0

    def _try(self, entry: _Entry) -> Run | None:
        """Read the game from this start, unless that falls hopelessly behind."""
        candidate, present = entry.candidate, self._run
        run = Run(candidate.board, candidate.quarters, present.tracker.prior)
        run.tracker.long_takebacks = present.tracker.long_takebacks
        entry.is_tried, lead, drift, before = True, -np.inf, 0.0, 0.0
        is_recounted = candidate.board.occupied != present.board.occupied
        for picture, node in zip(self._pictures, self._clues.trails.path, strict=True):
            run.add(picture)
            self._work += 1
            ahead = run.tracker.leader.score - node.score
            drift += is_recounted * _DRIFT_SHARE * min(max(ahead - before, -_DRIFT), _DRIFT)
            before = ahead
            if ahead - drift < -_HOPELESS:
                break
        else:
            lead = _merit(run) - self._scores[present.opening] - drift
        self._scores[candidate.opening] = self._scores[present.opening] + lead
        entry.evidence = self._clues.look(candidate.codes, candidate.quarters) + lead
        self._bridged += run.tracker.has_sought_a_bridge and lead <= 0
        if lead < _REFUTED and candidate.opening != _USUAL:
            self._refuted.add(candidate.opening)
        return run if lead > -np.inf else None

    def _doubt(
        self, entries: dict[Opening, _Entry]
    ) -> tuple[float, tuple[chess.Square, ...], bool]:
        own = entries.get(self._run.opening)
        if own is None:
            return 0.0, tuple(chess.SquareSet(self._run.board.occupied)), False
        rivals = list(entries.values())
        is_settled = all(each is own or each.total < own.total - _SETTLED for each in rivals)
        if is_in_usual_order(own.candidate.board):
            occupied = own.candidate.board.occupied
            rivals = [
                each
                for each in rivals
                if each is own
                or each.evidence + max(each.promise, 0) * (not each.is_tried)
                > own.evidence + _CAUSE
                or each.candidate.board.occupied != occupied
            ]
        totals = np.array([each.total for each in rivals])
        shares = np.exp(totals - np.logaddexp.reduce(totals))
        squares = self._clues.squares
        differs = (
            np.array([each.candidate.codes[squares(each.candidate.quarters)] for each in rivals])
            != own.candidate.codes
        )
        turned = np.array([each.candidate.quarters != own.candidate.quarters for each in rivals])
        confidence = float(shares[~differs.any(axis=1) & ~turned].sum())
        unsure = shares @ differs > _UNSURE_SQUARE
        if confidence < _CROWDED:
            unsure |= self._clues.unsure(own.candidate.codes) > _UNSURE_SQUARE
        return confidence, tuple(np.flatnonzero(unsure).tolist()), is_settled


def _merit(run: Run) -> float:
    line = run.tracker.leader.line
    is_broken = any(not ply.legal for ply in line.last(line.length))
    pardon = _PARDON * (is_broken and is_in_usual_order(run.board))
    steps = [node.steps[0] for node in run.tracker.leader.ancestry() if node.steps]
    for step, before in itertools.pairwise(steps):
        last = step.line
        if step.played == 1 and not before.played and last.back(1).board.is_castling(last.move):
            pardon += max(_HALF_CASTLED - before.score, 0)
    return run.tracker.leader.score + pardon


def _illegal_moves(candidate: Candidate, clues: Clues) -> int:
    """How many of the plain moves before the first surprise this start does not allow."""
    trails = clues.trails
    last = trails.path[-1].line
    squares, board = clues.squares(candidate.quarters).tolist(), candidate.board.copy(stack=False)
    faults = 0
    for line in reversed(list(last.last(last.length))):
        move = _turned_move(line, squares, board)
        if board.is_legal(move):
            board.push(move)
            continue
        faults += line in trails.plain
        piece = board.remove_piece_at(move.from_square)
        if piece is None or line.back(1).board.is_castling(line.move):
            break
        board.set_piece_at(move.to_square, piece)
        board.turn, board.ep_square = not piece.color, None
    return faults


def _turned_move(line: Line, squares: list[int], board: chess.Board) -> chess.Move:
    before, move = line.back(1).board, line.move
    is_castling = line.legal and before.is_castling(move)
    source = squares[move.from_square]
    target = squares[castling_rook(before, move) if is_castling else move.to_square]
    promotes = board.piece_type_at(source) == chess.PAWN and chess.square_rank(target) in (0, 7)
    return chess.Move(source, target, (move.promotion or chess.QUEEN) if promotes else None)
