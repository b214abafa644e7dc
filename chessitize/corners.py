"""Parses and checks a board's corners. Imports nothing heavy."""

import math
import re
from collections.abc import Iterable

from chessitize.errors import UsageError

Corners = list[list[float]]

_FARTHEST_CORNER = 100_000
_SMALLEST_BOARD = 48
_FLATTEST_CORNER = 0.001  # Of the fullest. Three corners in a line fix no perspective.
_CORNERS_HELP = "Give x,y of the playing area's outer corners at a1, h1, h8 and a8, in that order."


def parse_corners(text: str) -> Corners:
    """Four [x, y] pairs from eight numbers with commas between."""
    return checked_corners(part for part in re.split(r"[\s,;()\[\]]+", text) if part)


def checked_corners(values: Iterable) -> Corners:
    """Four [x, y] pairs from eight numbers, or from four pairs."""
    try:
        pairs = ([v] if isinstance(v, str) or not isinstance(v, Iterable) else v for v in values)
        numbers = [float(number) for pair in pairs for number in pair]
    except (TypeError, ValueError, OverflowError):
        numbers = []
    if len(numbers) != 8 or not all(abs(n) <= _FARTHEST_CORNER for n in numbers):
        raise UsageError(f"The corners must be eight numbers, in pixels. {_CORNERS_HELP}")
    corners = [numbers[i : i + 2] for i in range(0, 8, 2)]
    turns = [_turn(corners[i - 2], corners[i - 1], corners[i]) for i in range(4)]
    least = _FLATTEST_CORNER * max(map(abs, turns))
    if not (all(turn < -least for turn in turns) or all(turn > least for turn in turns)):
        raise UsageError(f"The corners do not go round a four-sided area. {_CORNERS_HELP}")
    if math.sqrt(abs(sum(turns)) / 4) < _SMALLEST_BOARD:
        raise UsageError(
            f"The corners span under {_SMALLEST_BOARD} pixels, too few to read. {_CORNERS_HELP}"
        )
    return corners


def _turn(a: list[float], b: list[float], c: list[float]) -> float:
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
