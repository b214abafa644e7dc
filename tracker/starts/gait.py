"""What a move says of the piece that made it, whatever else stands on the board."""

import functools

import chess
import numpy as np

from tracker.naming import KINDS

_ONE_STEP = 0.33
"""The share of a queen's, rook's or bishop's moves that go one square."""


@functools.cache
def gait(source: chess.Square, target: chess.Square, colour: chess.Color) -> np.ndarray:
    """For each kind, the odds that a move of its own goes this way and this far."""
    across = abs(chess.square_file(target) - chess.square_file(source))
    ahead = (chess.square_rank(target) - chess.square_rank(source)) * (1 if colour else -1)
    steps = max(across, abs(ahead))
    far = _ONE_STEP if steps == 1 else (1 - _ONE_STEP) / 4
    straight, slanting = not (across and ahead), across == abs(ahead)
    at_home = chess.square_rank(source) == (1 if colour else 6)
    is_pawn = (ahead == 1 and across <= 1) or (ahead == 2 and at_home and not across)
    odds = np.zeros(KINDS)
    odds[:] = (
        is_pawn * (0.1 if across else 0.5),
        (across * abs(ahead) == 2) / 8,
        slanting * far / 4,
        straight * far / 4,
        (straight or slanting) * far / 8,
        (steps == 1) / 8,
    )
    return odds
