"""Tells mirrored pictures from those of a board that is laid the wrong way round.

Both have a light a1, and an opening is as legal as its mirror image. But people play 1. e4 c5 far
more often than 1. d4 f5, and before long a king or queen moves as only one of them can.
"""

import math
from collections.abc import Sequence

import chess
import numpy as np

from chessitize.reading.prior import network
from chessitize.reading.prior.parts import build_prior
from tracker.evidence import Evidence, contents_of
from tracker.fen import board_at
from tracker.piece_tracker import PieceTracker
from tracker.reading import Reading
from tracker.starts.unstated import Start, Unstated
from vision.locating import MIRROR

PICTURES = 30
"""So many of a game's first pictures are enough to tell."""
_MIRRORED = math.log(0.1)
"""The log odds that a light a1 is a mirror's doing."""
_ODD_ARRAY = math.log(0.001)
_A_LOST_PLY = math.log(0.002)
_RAREST_MOVE = 1e-4
_SUREST_LOOK = 2.0
_TEMPERING = 0.7
"""A player with one odd habit makes many odd moves, so these are not independent."""
_USUAL = chess.BaseBoard()

Sight = tuple[Evidence | None, bool]
"""What a picture showed, and whether a move was due in it."""


def could_be_mirrored(start: Start) -> bool:
    """Whether the start's mirror image would pass for it, and the moves could then tell."""
    if isinstance(start, chess.Board):
        contents = contents_of(start)
        return bool(np.array_equal(contents, contents[MIRROR]))
    return start is Unstated.LINED_UP


def chance_of_mirror(start: Start, sights: Sequence[Sight]) -> float:
    """For a game whose a1 is light."""
    plain, flipped = (_read(start, sights, order) for order in (np.arange(64), MIRROR))
    plies = max(len(plain.plies), len(flipped.plies))
    lead = _plausibility(start, flipped, plies) - _plausibility(start, plain, plies)
    if first := next((evidence for evidence, _ in sights if evidence), None):
        lead -= _royal_likeness(start if isinstance(start, chess.Board) else _USUAL, first)
    return (1 + math.tanh((_MIRRORED + _TEMPERING * lead) / 2)) / 2


def _read(start: Start, sights: Sequence[Sight], order: np.ndarray) -> Reading:
    tracker = PieceTracker(start, build_prior())
    for evidence, pressed in sights:
        tracker.add(None if evidence is None else evidence.reordered(order), pressed=pressed)
    return tracker.reading()


def _plausibility(start: Start, reading: Reading, plies: int) -> float:
    """The log probability that people play this, when some reading has so many plies."""
    board = board_at(reading.fen)
    is_usual = all(_USUAL.piece_at(square) == piece for square, piece in board.piece_map().items())
    total = 0.0 if is_usual or isinstance(start, chess.Board) else _ODD_ARRAY
    for ply in reading.plies:
        total += math.log(network.shipped()(board, board.move_stack)[ply.move] + _RAREST_MOVE)
        board.push(ply.move)
    return total + _A_LOST_PLY * (plies - len(reading.plies) + 1) * bool(reading.problem)


def _royal_likeness(board: chess.BaseBoard, seen: Evidence) -> float:
    """The log odds, by their looks, that the kings and queens stand as on this board."""
    total = 0.0
    for square in chess.SquareSet(board.kings | board.queens):
        if square in seen.portraits:
            queen, king = seen.portraits[square].likeness.kinds[[chess.QUEEN - 1, chess.KING - 1]]
            odds = king - queen if board.piece_type_at(square) == chess.KING else queen - king
            total += float(np.clip(odds, -_SUREST_LOOK, _SUREST_LOOK))
    return total
