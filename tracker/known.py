"""Holds a picture against a position that is known. No move is favoured over another."""

from dataclasses import dataclass

import chess
import numpy as np

from tracker.fit import SQUARES, Fit, Sight
from tracker.line import CONTENT_OF_CODE, Line, codes_of

SURE = 0.995
_PLAINLY_WRONG = -6.0
"""A square fits so badly only if both what it holds and whether it has changed speak against it."""
_SUSPECT = -3.5
_UNLIKELY = 0.1
_BORNE_OUT = -2.0
"""A move's own squares must fit better than this."""
_LEAD = 2.0
"""By how much, in log likelihood, a position must lead its rivals to be taken as on the board."""

Squares = tuple[chess.Square, ...]


@dataclass(frozen=True)
class Choice:
    ranked: tuple[chess.Move, ...]
    """Every legal move, likeliest first."""
    is_move: bool = False
    """The picture shows the first, rather than no move or an illegal one."""
    is_sure: bool = False


class Comparison:
    """`before` is the position in the picture from which the evidence measures change."""

    def __init__(self, sight: Sight, before: chess.Board, *, has_change: bool = True) -> None:
        self._before, self._visible = codes_of(before), sight.evidence.hidden < 0.5
        table = Fit(sight, self._before).table(self._before if has_change else None)
        self._loss = table - table.max(axis=1, keepdims=True)
        self._plainly_wrong = _PLAINLY_WRONG if has_change else _SUSPECT
        self._odds = sight.evidence.content[:, CONTENT_OF_CODE]

    def wrong(self, board: chess.Board) -> Squares:
        """The squares that plainly do not hold what this position has there."""
        return tuple(np.flatnonzero(self._wrong(codes_of(board))).tolist())

    def shows(self, board: chess.Board) -> bool:
        """Whether that position stands there, and not one of those that its last move passed up."""
        codes = codes_of(board)
        leads = (
            # One that looks the same, as after a castling in Chess960, need only not be far ahead.
            self._score(codes) - self._score(each)
            >= (_LEAD if _looks_other(each, codes) else _SUSPECT)
            for each in self._rivals(board)
        )
        in_view = self._visible[codes != self._before].all()
        return bool(in_view and not self._wrong(codes).any() and all(leads))

    def mistaken(self, board: chess.Board) -> Squares:
        """As `wrong`, with all the squares of a move that was made instead of the last."""
        codes = codes_of(board)
        made = max([codes, *self._rivals(board)], key=self._score)
        is_other = self._score(made) - self._score(codes) > -_PLAINLY_WRONG
        wrong = self._wrong(codes) | (made != codes) * (is_other and not self._wrong(made).any())
        return tuple(np.flatnonzero(wrong).tolist())

    def choose(self, board: chess.Board) -> Choice:
        """The move that has been made from this position. A pawn's new piece is never sure."""
        line, moves = Line(board.copy(stack=False)), list(board.legal_moves)
        if not moves:
            return Choice(())
        after = [codes_of(line.then(move, line.codes).board) for move in moves]
        scores = np.array([*map(self._score, after)])
        order = sorted(range(len(moves)), key=lambda n: (-scores[n], -(moves[n].promotion or 0)))
        best, codes = order[0], after[order[0]]
        unmoved = max(map(self._score, [line.codes, *self._rivals(board)]))
        loss, own = self._loss[SQUARES, codes], codes != line.codes
        is_borne_out = loss[own].min() > _BORNE_OUT
        is_move = scores[best] > unmoved and (is_borne_out or not self._wrong(codes).any())
        odds = np.exp(np.append(scores, unmoved) - max(scores[best], unmoved))
        fits = is_borne_out and (loss * (self._odds[SQUARES, codes] < 0.5)).min() > _SUSPECT
        is_sure = is_move and fits and self._visible[own].all() and odds[best] / odds.sum() >= SURE
        return Choice(tuple(moves[n] for n in order), bool(is_move), bool(is_sure))

    def _rivals(self, board: chess.Board) -> list[np.ndarray]:
        """Unless the last move had been seen made: the position before it, and its other moves."""
        if not board.move_stack or (codes_of(board) == self._before).all():
            return []
        earlier = board.copy(stack=1)
        earlier.pop()
        line = Line(earlier)
        others = (codes_of(line.then(move, line.codes).board) for move in earlier.legal_moves)
        return [self._before, line.codes, *others]

    def _score(self, codes: np.ndarray) -> float:
        return float(self._loss[SQUARES, codes].sum())

    def _wrong(self, codes: np.ndarray) -> np.ndarray:
        """A piece that comes to stand beside a square can make that seem to have changed."""
        is_denied = (codes != self._before) | (self._odds[SQUARES, codes] < _UNLIKELY)
        return (self._loss[SQUARES, codes] < self._plainly_wrong) & is_denied


def _looks_other(one: np.ndarray, other: np.ndarray) -> bool:
    """The camera is trusted with colours, and not with kinds."""
    return bool((CONTENT_OF_CODE[one] != CONTENT_OF_CODE[other]).any())
