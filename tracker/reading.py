"""What the tracker believes was played."""

import enum
from dataclasses import dataclass

import chess

from tracker.fen import board_at

DOUBTFUL_BELOW = 0.98
SURE_ENDING = 0.9
"""The confidence from which an ending that the pictures show may finish a game."""


class Ending(enum.Enum):
    """How the pictures show a game to be over."""

    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    FORCED_DRAW = "forced draw"  # No mating material, fivefold repetition or 75 moves.
    KINGS = "kings in the centre"
    SWEPT = "pieces cleared"
    SET_UP = "pieces set up again"


@dataclass(frozen=True)
class Ply:
    move: chess.Move
    san: str
    confidence: float
    picture: int
    """The picture in which the move was made. Picture 0 is the start position."""
    alternatives: tuple[tuple[chess.Move, float], ...] = ()
    """Other legal moves with their probabilities, likeliest first."""

    @property
    def doubtful(self) -> bool:
        return self.confidence < DOUBTFUL_BELOW


@dataclass(frozen=True)
class Sequel:
    """Play that went on after an illegal move, or after a gap with no bridge."""

    fen: str
    plies: tuple[Ply, ...]


@dataclass(frozen=True)
class Reading:
    fen: str = chess.STARTING_FEN
    plies: tuple[Ply, ...] = ()
    confidence: float = 1.0
    """The probability that all the plies are right."""
    problem: str | None = None
    """Why the legal game stops short of the last picture, as a sentence."""
    sequels: tuple[Sequel, ...] = ()
    ending: Ending | None = None
    ending_confidence: float = 0.0
    result: str = "*"
    """The result that `ending` implies."""
    unpressed: tuple[Ply, ...] = ()
    """Moves that follow `plies` on the board but were never pressed, so may be analysis."""
    start_confidence: float = 1.0
    """The probability that `fen` is right. The first ply is no surer than this."""
    unsure_squares: tuple[chess.Square, ...] = ()
    """Those on which `fen` may have the wrong piece."""

    @property
    def complete(self) -> bool:
        return self.problem is None

    def board(self) -> chess.Board:
        """A new board with the legal game played on it."""
        board = board_at(self.fen)
        for ply in self.plies:
            board.push(ply.move)
        return board
