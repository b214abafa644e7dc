"""Ranks the legal moves between two pictures."""

import chess
import numpy as np

from tracker.costs import move_odds
from tracker.evidence import Evidence
from tracker.fit import SQUARES, Fit, Sight
from tracker.line import Line


def rank(before: Evidence, after: Evidence, board: chess.Board) -> list[tuple[chess.Move, float]]:
    """Each legal move with its probability, given that exactly one was made. Best first."""
    line = Line(board.copy(stack=False))
    moves, positions = line.successors(chess.BB_ALL)
    if not moves:
        return []
    table = Fit(Sight.of(after, Sight.of(before, None)), line.codes).table(line.codes)
    scores = table[SQUARES, positions].sum(axis=1) + move_odds(moves)
    odds = np.exp(scores - scores.max())
    return sorted(zip(moves, (odds / odds.sum()).tolist(), strict=True), key=lambda pair: -pair[1])
