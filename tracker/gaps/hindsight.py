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
_STILL = 2.0
"""A square whose look has changed less than this has only been read another way."""
_NEXT_GAP = 6
"""More squares than this do not change by a move or two."""
_POOLED = 4
"""So many pictures have a say in what stood on a square that none of them changes."""
PLAY_GOES_ON = 2
"""So many moves after a picture that looks like clearing up show that it was not."""


@dataclass(frozen=True, eq=False)
class Hindsight:
    content: np.ndarray
    """As in `Evidence`."""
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
        left = [square for square in squares if after[square] == EMPTY]
        come = [square for square in squares if left and after[square] == before[left[0]]]
        if len(left) > max(len(squares) - len(left), 1):
            # A capture and a recapture can change the piece on a square, and not its colour.
            origins.clear()
        if len(left) != 1 or len(come) != 1:
            continue
        source, target = left[0], come[0]
        colour, origin = bool(before[source] == WHITE), moved[source]
        if colour == last:  # Perhaps a takeback.
            continue
        turn, moves, last = colour if number == 0 else turn, moves + 1, colour
        if origin is None or len(squares) > 2:
            continue
        kinds = _kinds(colour, source, target, takes=bool(before[target] != EMPTY))
        for kind in set(chess.PIECE_TYPES) - kinds:
            table[origin, code(kind, colour)] = _CANNOT
        if chess.PAWN not in kinds or not chess.BB_SQUARES[target] & chess.BB_BACKRANKS:
            origins[target] = origin
    return Hindsight(_pooled(observations), table, turn, moves)


def _pooled(observations: Sequence[Observation]) -> np.ndarray:
    first, *later = (each.evidence for each in observations[:_POOLED])
    assert first is not None
    total, weight = first.content.copy(), np.ones(64)
    is_still = np.ones(64, bool)
    for evidence in filter(None, later):
        is_still &= (evidence.change < 0) & (evidence.hidden < 0.5)
        total += evidence.content * is_still[:, None]
        weight += is_still
    return total / weight[:, None]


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
        if unseen > 1 or changed > _NEXT_GAP:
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
