"""How each level chooses its move."""

import math
import random
from dataclasses import dataclass

import chess

from chessitize.opponents.search import best_line
from chessitize.reading.prior import network


@dataclass(frozen=True)
class Manner:
    """A level that needs no engine."""

    trust: int
    """Hundredths of a pawn that it gives up for a move that people play e times as often."""
    whim: float
    """At 1, moves of equal score are played as often as people play them. At 0, the likeliest."""
    depth: int
    captures: int
    nodes: int


MANNERS = {
    1: Manner(trust=400, whim=1.3, depth=1, captures=0, nodes=400),
    2: Manner(trust=130, whim=1.0, depth=1, captures=2, nodes=600),
    3: Manner(trust=70, whim=0.9, depth=2, captures=6, nodes=1500),
    4: Manner(trust=35, whim=0.7, depth=3, captures=8, nodes=3500),
}
STRONGEST_OWN = max(MANNERS)
_PI_NODES = 2000
"""What a Pi Zero 2 W is taken to search in a second, with the camera at work."""
_RAREST = 1e-4
"""A move is taken to be at least so likely, so that a large gain outweighs its oddness."""
_FINISH = Manner(trust=2, whim=1.0, depth=4, captures=4, nodes=3000)
"""Against a king without pieces. People's moves alone would wander until the game was drawn."""


def own_move(
    board: chess.Board, level: int, chance: random.Random, seconds: float = math.inf
) -> chess.Move:
    """Draws a leaning to each move from the network, and lets the search weigh it."""
    manner = _FINISH if _is_mopping_up(board) else MANNERS[level]
    leanings = leanings_of(board, manner.trust, manner.whim, chance)
    if len(leanings) == 1:
        return next(iter(leanings))
    nodes = int(min(manner.nodes, seconds * _PI_NODES))
    line = best_line(board, manner.depth, nodes, leanings=leanings, captures=manner.captures)
    return line.moves[0]


def good_move(board: chess.Board) -> chess.Move:
    """The best that can be done without an engine, for a hint."""
    leanings = leanings_of(board, MANNERS[STRONGEST_OWN].trust, 0, random.Random())
    return best_line(board, 4, 10_000, leanings=leanings).moves[0]


def leanings_of(
    board: chess.Board, trust: int, whim: float, chance: random.Random
) -> dict[chess.Move, int]:
    """How much each legal move appeals this time, in hundredths of a pawn."""
    return {
        move: round(trust * (math.log(odds + _RAREST) + whim * _gumbel(chance)))
        for move, odds in network.shipped()(board, board.move_stack).items()
    }


def _gumbel(chance: random.Random) -> float:
    """Added to logarithms of odds, this makes the largest a fair draw from them."""
    return -math.log(chance.expovariate(1) + 1e-12)


def _is_mopping_up(board: chess.Board) -> bool:
    pieces, own = board.occupied & ~board.kings & ~board.pawns, board.occupied_co[board.turn]
    return bool(pieces & own) and not pieces & ~own
