"""Winning chances, faults and accuracy, by the formulas and thresholds that lichess publishes."""

import math
from collections.abc import Sequence
from itertools import pairwise

from upload.annotations import Score

CEILING = 1000
"""The centipawns that count as won, and that a mate counts for."""
INACCURACY, MISTAKE, BLUNDER = 6, 2, 4
FAULTS = {INACCURACY: ("inaccuracy", "?!"), MISTAKE: ("mistake", "?"), BLUNDER: ("blunder", "??")}
"""The name and the mark for each NAG."""
_PERCENT_LOST = {BLUNDER: 15, MISTAKE: 10, INACCURACY: 5}


def win_percent(score: Score) -> float:
    """White's."""
    return _percent(max(-CEILING, min(CEILING, score.cp)))


def _percent(cp: int) -> float:
    return 50 + 50 * math.tanh(0.00368208 * cp / 2)


def fault(before: Score, after: Score, white: bool) -> int:
    """The NAG for a move that was not the engine's choice, or 0."""
    was, now = (score.cp if white else -score.cp for score in (before, after))
    if before.mate is None and after.mate is None:
        lost = _percent(was) - _percent(now)
        return next((nag for nag, least in _PERCENT_LOST.items() if lost >= least), 0)
    if before.mate is None and now < 0:
        return _mate_fault(-was)
    if before.mate is not None and was > 0 and (after.mate is None or now < 0):
        return _mate_fault(now)
    return 0


def _mate_fault(lead: int) -> int:
    """To allow a mate, or to miss one, matters less the further the winner leads without it."""
    return INACCURACY if lead >= CEILING else MISTAKE if lead > 700 else BLUNDER


def move_accuracy(lost: float) -> float:
    """From the win percent that its mover lost. The last point allows for the engine's error."""
    fitted = 103.1668100711649 * math.exp(-0.04354415386753951 * lost) - 3.166924740191411
    return max(0.0, min(100.0, fitted + 1))


def accuracies(scores: Sequence[Score], white_first: bool) -> dict[bool, float | None]:
    """By colour, from the score of every position: None for a side that made no move.

    Each is halfway between the harmonic mean of its moves' accuracies and a mean in which a move
    weighs more the more the game swung around it.
    """
    percents = list(map(win_percent, scores))
    width = max(2, min(8, (len(scores) - 1) // 10))
    moves: dict[bool, list[tuple[float, float]]] = {True: [], False: []}
    for index, (before, after) in enumerate(pairwise(percents)):
        white, first = white_first == (index % 2 == 0), max(0, index + 2 - width)
        weight = max(0.5, min(12, _deviation(percents[first : first + width])))
        moves[white].append((move_accuracy(before - after if white else after - before), weight))
    return {white: _mean(own) if own else None for white, own in moves.items()}


def _mean(moves: list[tuple[float, float]]) -> float:
    weighted = sum(value * weight for value, weight in moves) / sum(weight for _, weight in moves)
    harmonic = len(moves) / sum(1 / max(1, value) for value, _ in moves)
    return (weighted + harmonic) / 2


def _deviation(values: list[float]) -> float:
    mean = sum(values) / len(values)
    return math.sqrt(sum((value - mean) ** 2 for value in values) / len(values))
