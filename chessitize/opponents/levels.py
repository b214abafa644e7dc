"""How each level chooses its move."""

import math
import random
from dataclasses import dataclass

import chess

from chessitize.opponents.evaluation import evaluate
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
    4: Manner(trust=40, whim=0.8, depth=3, captures=8, nodes=2500),
}
STRONGEST_OWN = max(MANNERS)
MOST_SECONDS = 5.0
"""For a move, however much time is left."""
_PI_NODES = 2000
"""What a Pi Zero 2 W is taken to search in a second, with the camera at work."""
_RAREST = 1e-4
"""A move is taken to be at least so likely, so that a large gain outweighs its oddness."""
_FINISH = Manner(trust=2, whim=1.0, depth=4, captures=4, nodes=2500)
"""For mopping up. People's moves alone would wander until the game was drawn."""
_HINT = Manner(trust=10, whim=0.0, depth=5, captures=8, nodes=10_000)


def own_move(
    board: chess.Board, level: int, chance: random.Random, seconds: float = math.inf
) -> chess.Move:
    """Draws a leaning to each move from the network, and lets the search weigh it."""
    return _move(board, _FINISH if is_mopping_up(board) else MANNERS[level], chance, seconds)


def good_move(board: chess.Board, chance: random.Random, seconds: float) -> chess.Move:
    """The best that can be done without an engine, for a hint."""
    return _move(board, _HINT, chance, seconds)


def nodes_in(seconds: float, most: int) -> int:
    return int(min(most, seconds * _PI_NODES))


def _move(board: chess.Board, manner: Manner, chance: random.Random, seconds: float) -> chess.Move:
    leanings = leanings_of(board, manner.trust, manner.whim, chance)
    nodes = nodes_in(seconds, manner.nodes) if len(leanings) > 1 else 0
    line = best_line(board, manner.depth, nodes, leanings=leanings, captures=manner.captures)
    return line.moves[0]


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


def is_mopping_up(board: chess.Board) -> bool:
    """Whether the side to move has pieces against none, or a queen's lead against one."""
    pieces, own = board.occupied & ~board.kings & ~board.pawns, board.occupied_co[board.turn]
    foes = (pieces & ~own).bit_count()
    return bool(pieces & own) and (foes == 0 or (foes == 1 and evaluate(board) >= 900))
