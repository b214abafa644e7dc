"""In very dark video a black piece on a dark square is a few grey levels, which a codec smears.

The network reads the smears with confidence, so its word on those squares is not enough.
"""

from collections.abc import Container
from dataclasses import replace

import chess
import numpy as np

from tracker.fen import board_at
from tracker.reading import Reading
from vision.finder.view import sample
from vision.grid import CENTRES, Grid
from vision.video.picking import Pick

WARNING = "it is too dark to see black pieces on dark squares. Check Black's moves, and add light."
_MURKY = 8
"""The brightness, of 255, below which a dark square hides a black piece."""
_UNSEEN = 0.9
_IN_A_SQUARE = 0.3 * np.array([[0, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]])


def is_murky(pick: Pick, grid: Grid) -> bool:
    if np.percentile(pick.small, 10) > 2 * _MURKY:
        return False
    grey = pick.frame.picture().mean(axis=2, dtype=np.float32)
    shades = np.median(sample(grey, grid.project(CENTRES[:, None] + _IN_A_SQUARE)), axis=1)
    return bool(np.percentile(shades, 25) < _MURKY)


def doubting_the_unseen(reading: Reading, murky: Container[int], dark: chess.SquareSet) -> Reading:
    """Black's moves to empty `dark` squares are doubtful in the pictures numbered in `murky`."""
    board, plies = board_at(reading.fen), []
    for ply in reading.plies:
        target = ply.move.to_square
        is_faint = board.turn == chess.BLACK and target in dark and not board.piece_at(target)
        is_unseen = is_faint and ply.picture in murky
        plies.append(replace(ply, confidence=min(ply.confidence, _UNSEEN)) if is_unseen else ply)
        board.push(ply.move)
    if plies == list(reading.plies):
        return reading
    return replace(reading, plies=tuple(plies), confidence=min(reading.confidence, _UNSEEN))
