"""The arrays of Chess960, by their usual numbers. The clock's process has no chess library."""

import random
from itertools import combinations

ARRAYS = range(960)
_USUAL = 518
_KNIGHTS = tuple(combinations(range(5), 2))


def back_rank(number: int) -> str:
    """White's pieces from a to h."""
    rest, light = divmod(number, 4)
    rest, dark = divmod(rest, 4)
    knights, queen = divmod(rest, 6)
    pieces = list("RKR")
    for place in _KNIGHTS[knights]:
        pieces.insert(place, "N")
    pieces.insert(queen, "Q")
    for place in sorted((2 * light + 1, 2 * dark)):
        pieces.insert(place, "B")
    return "".join(pieces)


def array_fen(number: int) -> str:
    rank = back_rank(number)
    return f"{rank.lower()}/pppppppp/8/8/8/8/PPPPPPPP/{rank} w KQkq - 0 1"


def draw_array() -> int:
    """Any but the usual one."""
    return random.choice([number for number in ARRAYS if number != _USUAL])
