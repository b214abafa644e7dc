"""What the pictures after a gap say of the position at its end, whatever the pieces are.

They show a piece going from one square to another, and only some kinds can do that.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import chess
import numpy as np

from tracker.evidence import EMPTY, WHITE
from tracker.fit import SQUARES
from tracker.gaps.jumps import UNKNOWN, plain_contents
from tracker.line import CODES, Line, code
from tracker.observation import Observation
from tracker.prior.tactics import attacks

_CANNOT = -9.0
"""The score of a piece that could not have made a move that was seen."""
_STILL = -2.0
"""A square whose look has changed less than this has only been read another way."""
_CASTLING = 4
"""No move changes more squares."""


@dataclass(frozen=True, eq=False)
class Hindsight:
    table: np.ndarray
    """The score of each code on each square."""
    turn: chess.Color | None
    """Who moved next, if that was seen."""
    moves: int
    """How many moves followed, each by the other side than the one before."""

    def score(self, line: Line) -> float:
        out_of_turn = self.turn not in (None, line.board.turn)
        return float(self.table[SQUARES, line.codes].sum()) + _CANNOT * out_of_turn


def hindsight(observations: Sequence[Observation]) -> Hindsight:
    """Of the first of these pictures."""
    table, origins = np.zeros((64, CODES)), dict(enumerate(chess.SQUARES))
    turn, moves, last = None, 0, None
    for number, (before, after) in enumerate(_changes(observations)):
        squares = np.flatnonzero(before != after).tolist()
        moved = {square: origins.pop(square, None) for square in squares}
        if len(squares) != 2:
            continue
        source, target = sorted(squares, key=lambda square: after[square])
        if after[source] != EMPTY or after[target] != before[source]:
            continue
        colour, origin = bool(before[source] == WHITE), moved[source]
        if colour == last:  # Perhaps a takeback.
            continue
        turn, moves, last = colour if number == 0 else turn, moves + 1, colour
        if origin is None:
            continue
        kinds = _kinds(colour, source, target, takes=bool(before[target] != EMPTY))
        for kind in set(chess.PIECE_TYPES) - kinds:
            table[origin, code(kind, colour)] = _CANNOT
        if chess.PAWN not in kinds or not chess.BB_SQUARES[target] & chess.BB_BACKRANKS:
            origins[target] = origin
    return Hindsight(table, turn, moves)


def _changes(observations: Sequence[Observation]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The contents before and after each picture that changes them, up to the next gap."""
    assert observations[0].sight is not None
    before, unseen = plain_contents(observations[0].sight.evidence), 0
    for observation in observations[1:]:
        if observation.sight is None or not observation.is_clear:
            unseen += 1
            continue
        evidence = observation.sight.evidence
        seen = plain_contents(evidence)
        before = np.where(before == UNKNOWN, seen, before)
        after = np.where((seen != UNKNOWN) & (evidence.change > _STILL), seen, before)
        changed = (before != after).sum()
        if unseen > 1 or changed > _CASTLING:
            return
        if changed:
            yield before, after
        before, unseen = after, 0


def _kinds(
    colour: chess.Color, source: chess.Square, target: chess.Square, *, takes: bool
) -> set[chess.PieceType]:
    reach = {kind: attacks(kind, colour, source, 0) for kind in chess.PIECE_TYPES}
    if not takes:
        ahead = chess.shift_up if colour == chess.WHITE else chess.shift_down
        step = ahead(chess.BB_SQUARES[source])
        third_rank = chess.BB_RANK_3 if colour == chess.WHITE else chess.BB_RANK_6
        reach[chess.PAWN] = step | ahead(step & third_rank)
    return {kind for kind, squares in reach.items() if squares & chess.BB_SQUARES[target]}
