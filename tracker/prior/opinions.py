"""The parts of the prior.

An opinion is the log of how much likelier than an ordinary ply a line's last one is. It is about
zero on average, so that a line gains nothing by having more plies or fewer.
"""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic, TypeVar

import chess

from tracker.costs import UNDERPROMOTION
from tracker.line import Line
from tracker.prior.features import HISTORY
from tracker.prior.openings import Openings

Opinion = Callable[[Line], float]
MoveOdds = Callable[[chess.Board, Sequence[chess.Move]], Mapping[chess.Move, float]]
"""From a position and the plies that led to it, the probability of each legal move."""
Evaluate = Callable[[chess.Board], float]
"""How many pawns the side to move is ahead."""

WHIM = 0.01
"""The share of moves that are taken to be made at random."""
_MOST_FURTHER_DOUBT = -1.0
_A_PIECE = 2.0
_DECIDED = 12.0
"""Beyond this many pawns, nobody cares for more."""
_PER_PAWN = -0.6
_WORST_SWING = -2.5
_IN_BOOK, _LEAVING_BOOK = 0.2, -1.0
_REMEMBERED = 256

Value = TypeVar("Value")


class _Memory(Generic[Value]):
    def __init__(self) -> None:
        self._values: dict[Hashable, Value] = {}

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self._values:
            if len(self._values) >= _REMEMBERED:
                del self._values[next(iter(self._values))]
            self._values[key] = compute()
        return self._values[key]


class HumanMoves:
    """Whether a person would play the ply."""

    def __init__(self, odds: MoveOdds) -> None:
        self._odds = odds
        self._memory: _Memory[dict[chess.Move, float]] = _Memory()

    def __call__(self, line: Line) -> float:
        before = line.back(1)
        opinions = self._memory.get((before.key, _history(before)), lambda: self._weigh(before))
        return opinions[line.move]

    def odds(self, line: Line) -> dict[chess.Move, float]:
        """The probability of each move that may follow."""
        given = self._odds(line.board, _history(line))
        return {move: (1 - WHIM) * p + WHIM / len(given) for move, p in given.items()}

    def _weigh(self, line: Line) -> dict[chess.Move, float]:
        odds = self.odds(line)
        # Measured from the position's own entropy, a ply gains nothing from a lack of choice.
        entropy = -sum(p * math.log(p) for p in odds.values())
        opinions = {move: math.log(p) + entropy for move, p in odds.items()}
        for move in odds:
            if move.promotion not in (None, chess.QUEEN):
                # The tracker doubts every underpromotion already, so only further doubt counts,
                # and not so much that it outweighs the piece's look.
                queening = opinions[chess.Move(move.from_square, move.to_square, chess.QUEEN)]
                further = opinions[move] - UNDERPROMOTION - queening
                opinions[move] = queening + min(max(further, _MOST_FURTHER_DOUBT), 0)
        return opinions


def _history(line: Line) -> tuple[chess.Move, ...]:
    return tuple(ply.move for ply in line.last(min(HISTORY, line.length)))[::-1]


class BlunderCheck:
    """Doubts a ply that ignores a piece just hung: the evaluation swings out, and then back."""

    def __init__(self, evaluate: Evaluate) -> None:
        self._evaluate = evaluate
        self._memory: _Memory[float] = _Memory()

    def __call__(self, line: Line) -> float:
        if line.length < 2 or not line.back(1).legal:
            return 0.0
        swing = self._loss(line)
        if swing >= _A_PIECE:
            swing = min(swing, self._loss(line.back(1)))
        return max(_PER_PAWN * swing, _WORST_SWING) if swing >= _A_PIECE else 0.0

    def _loss(self, line: Line) -> float:
        """What the last ply threw away."""
        return self._value(line.back(1)) + self._value(line)

    def _value(self, line: Line) -> float:
        value = self._memory.get(line.key, lambda: self._evaluate(line.board))
        return min(max(value, -_DECIDED), _DECIDED)


class KnownLines:
    """Favours a ply that stays within the named openings."""

    def __init__(self, openings: Openings) -> None:
        self._openings = openings

    def __call__(self, line: Line) -> float:
        if line.length > self._openings.longest:
            return 0.0
        if line.back(line.length).board.board_fen() != chess.STARTING_BOARD_FEN:
            return 0.0
        sans = [ply.san for ply in line.last(line.length)][::-1]
        if self._openings.knows(sans):
            return _IN_BOOK
        return _LEAVING_BOOK if self._openings.knows(sans[:-1]) else 0.0
