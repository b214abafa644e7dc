"""Plies with a rival that the pictures fit as well, so that only chess sense has chosen them."""

from collections.abc import Iterator
from dataclasses import dataclass

import chess

from tracker.line import Line

EQUAL = 1.5
"""Lines this close, with no regard to chess sense, fit equally."""


@dataclass(frozen=True)
class Tie:
    ply: int
    """Counted from 0."""
    move: chess.Move
    rival: chess.Move


def ties_between(line: Line, rival: Line) -> Iterator[Tie]:
    shared = min(line.length, rival.length)
    line, rival = line.back(line.length - shared), rival.back(rival.length - shared)
    while line is not rival and line.parent and rival.parent:
        if line.move != rival.move:
            yield Tie(line.length - 1, line.move, rival.move)
        line, rival = line.parent, rival.parent
