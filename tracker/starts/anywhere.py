"""Starts with the pieces anywhere, and how likely each is beforehand."""

import functools
from collections.abc import Iterator

import chess
import numpy as np

from tracker.fen import board_at
from tracker.line import CODES, CONTENT_OF_CODE
from tracker.starts.candidate import Candidate
from tracker.starts.clues import Clues

_BY_RANK = np.array(
    [
        [0, 0.36, 0.22, 0.22, 0.12, 0.05, 0.03, 0],
        [0.14, 0.14, 0.27, 0.17, 0.15, 0.07, 0.04, 0.02],
        [0.2, 0.2, 0.2, 0.17, 0.12, 0.06, 0.03, 0.02],
        [0.46, 0.09, 0.09, 0.08, 0.07, 0.07, 0.08, 0.06],
        [0.24, 0.19, 0.18, 0.13, 0.1, 0.07, 0.05, 0.04],
        [0.48, 0.19, 0.13, 0.09, 0.05, 0.03, 0.02, 0.01],
    ]
)
"""Roughly where each kind stands, from its own side."""
_SHARES = np.array([0.5, 0.08, 0.09, 0.15, 0.06, 0.12])
_CROWDING = 0.6
"""How full such a board is, against those that the network learnt from."""
_USUAL_MOST = np.array([64, *[8, 2, 2, 2, 1, 1] * 2])
_TOO_MANY = np.array([0, *[-99, -4, -4, -4, -3, -99] * 2])
_LIKE_BISHOPS = -4.0
_SIDEWAYS = -3.5
"""The board was laid with a light square at a1."""
_CONTENT_WEIGHT = 0.8
_WIDTH, _KEPT, _WORTH_TRYING = 300, 30, 16.0
_KINGS = [6, 12]


@functools.cache
def _priors() -> np.ndarray:
    white = np.log(_CROWDING * 8 * _BY_RANK.T * _SHARES + 1e-40)
    return np.repeat(np.column_stack([np.zeros(8), white, white[::-1]]), 8, axis=0)


def candidates(clues: Clues, *, oriented: bool) -> Iterator[Candidate]:
    """If `oriented`, it is known which side is White's."""
    for quarters in range(1 if oriented else 4):
        priors = _priors() + _CONTENT_WEIGHT * clues.contents(quarters)[:, CONTENT_OF_CODE]
        rough = clues.rough(quarters)
        for codes, total in _placements(priors + rough):
            total += _SIDEWAYS * (quarters % 2) + _LIKE_BISHOPS * _like_bishops(codes)
            prior = total - rough[np.arange(64), codes].sum()
            for turn in chess.COLORS:
                yield Candidate(
                    codes, quarters, prior, total, functools.partial(_board, codes, turn)
                )


def _placements(table: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
    """The best ways to fill the squares, with one king a side and seldom more than a set has."""
    codes, counts = np.zeros((1, 64), np.uint8), np.zeros((1, CODES), int)
    totals = np.zeros(1)
    regrets = table.max(axis=1, keepdims=True) - table
    # The squares likeliest to hold a king come first, so that few dead ends are kept.
    order = np.argsort(regrets[:, _KINGS].min(axis=1))
    for done, square in enumerate(order, 1):
        worth = regrets[square] < _WORTH_TRYING
        worth[_KINGS] |= regrets[square, _KINGS] <= np.sort(regrets[:, _KINGS], axis=0)[1]
        options = np.flatnonzero(worth | (np.arange(CODES) == 0))
        sums = totals[:, None] + table[square, options]
        sums += (counts[:, options] >= _USUAL_MOST[options]) * _TOO_MANY[options]
        hopes = sums.copy()
        for king in _KINGS:
            lacking = (counts[:, king, None] == 0) & (options != king)
            hopes -= lacking * regrets[order[done:], king].min(initial=999)
        rows, picks = np.unravel_index(np.argsort(-hopes, axis=None)[:_WIDTH], sums.shape)
        codes, counts, totals = codes[rows], counts[rows], sums[rows, picks]
        codes[:, square] = options[picks]
        counts[np.arange(len(rows)), options[picks]] += 1
    whole = np.flatnonzero((counts[:, _KINGS] == 1).all(axis=1))[:_KEPT]
    return zip(codes[whole], totals[whole].tolist(), strict=True)


def _like_bishops(codes: np.ndarray) -> int:
    """How many sides have two bishops on one colour."""
    shades = [[(s + s // 8) % 2 for s in np.flatnonzero(codes == code)] for code in (3, 9)]
    return sum(len(each) > len(set(each)) for each in shades)


def _board(codes: np.ndarray, turn: chess.Color) -> chess.Board:
    """A king and rook that stand at home are taken not to have moved."""
    board = Candidate.placed(codes)
    board.turn, board.castling_rights = turn, chess.BB_CORNERS
    return board_at(board.fen())
