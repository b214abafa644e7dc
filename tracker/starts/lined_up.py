"""Starts with each army on its own two ranks, and how likely each is beforehand."""

import functools
import itertools
from collections.abc import Iterator

import chess
import numpy as np

from tracker.evidence import EMPTY, WHITE, Evidence
from tracker.fen import board_at
from tracker.starts.candidate import Candidate
from tracker.starts.clues import Clues
from tracker.starts.gait import gait

_USUAL = (4, 2, 3, 5, 6, 3, 2, 4)
_FILES = np.arange(8)
_ROYAL_SWAP, _MINOR_SWAP = -5.5, -7.5
"""Of king and queen, and of a knight and the bishop beside it."""
_DISPLACED = (0, 0, -10, -14, -16, -19, -19, -19, -19)
"""Any other slip, by the number of pieces that are out of place."""
_COPIED = -1.5
"""The second army has the first one's slip."""
_CHESS960 = -4.5 - np.log(960)
_NOT_CHESS960 = -12.0
"""When the players have said that it is."""
_ODDS, _MORE_ODDS = -5.0, -2.0
"""For an army's first missing piece, and for each further one."""
_MOST_ODDS = 3
"""If both armies lack more, it is an ending. Chess960 is not played with more missing."""
_OVERLOOKED = 1.5
"""A piece is overlooked more often than the network says."""
_ARRAYS, _ABSENCES = 12, 4
"""How many of each are kept for an army."""
_PAWNS = np.repeat(np.array([0, 1, 0, 0, 0, 0, 7, 0], np.uint8), 8)
_HOME = np.r_[0:16], np.r_[56:64, 48:56]


@functools.cache
def _arrays() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every back rank, the cost of setting it up by mistake, and whether Chess960 has it."""
    arrays = np.array(sorted(set(itertools.permutations(_USUAL))), np.uint8)
    displaced = arrays != _USUAL
    costs = np.array(_DISPLACED, float)[displaced.sum(axis=1)]
    pattern = displaced @ (1 << _FILES)
    costs[pattern == 0b00011000] = _ROYAL_SWAP
    costs[np.isin(pattern, (0b00000110, 0b01100000))] = _MINOR_SWAP
    costs[(arrays == (4, 3, 2, 5, 6, 2, 3, 4)).all(axis=1)] = _MINOR_SWAP
    rooks_before_king = ((arrays == chess.ROOK).cumsum(axis=1) * (arrays == chess.KING)).sum(axis=1)
    unlike_bishops = ((arrays == chess.BISHOP) @ _FILES) % 2 == 1
    return arrays, costs, (rooks_before_king == 1) & unlike_bishops


def candidates(clues: Clues, *, chess960: bool) -> Iterator[Candidate]:
    arrays, costs, is_960 = _arrays()
    rough, gone = clues.rough(0), _absences(clues)
    slip, drawn = (_NOT_CHESS960, 0) if chess960 else (0, _CHESS960)
    for (white, white_odds), (black, black_odds) in itertools.product(*gone):
        missing, absence = [*white, *black], white_odds + black_odds
        table = rough.copy()
        table[missing] = np.where(np.arange(rough.shape[1]) % 6 == 0, -99, 0)  # Never the king.
        fits = table[_FILES, arrays].sum(axis=1), table[_FILES + 56, arrays + 6].sum(axis=1)
        own = [np.argsort(-fit - costs)[:_ARRAYS] for fit in fits]
        options = [(i, j, slip + costs[i] + costs[j], False) for i in own[0] for j in own[1]]
        both = fits[0] + fits[1]
        for i in np.argsort(-both - costs)[:_ARRAYS]:
            options.append((i, i, slip + costs[i] + _COPIED * (costs[i] < 0), False))
        if len(missing) <= _MOST_ODDS:
            options += [(i, i, drawn, True) for i in np.argsort(-both - 999 * is_960)[:_ARRAYS]]
        starts = np.tile(_PAWNS, (len(options), 1))
        starts[:, :8] = arrays[[option[0] for option in options]]
        starts[:, 56:] = arrays[[option[1] for option in options]] + 6
        starts[:, missing] = 0
        have_kings = (starts == 6).any(axis=1) & (starts == 12).any(axis=1)
        for (i, j, prior, is_drawn), codes, ok in zip(options, starts, have_kings, strict=True):
            if ok:
                fit = fits[0][i] + fits[1][j]
                build = functools.partial(_board, codes.tobytes(), is_drawn)
                yield Candidate(codes, 0, prior + absence, prior + absence + fit, build)


def is_in_usual_order(board: chess.BaseBoard) -> bool:
    """Whether every piece stands where it usually does."""
    return board.piece_map().items() <= chess.BaseBoard().piece_map().items()


def is_an_ending(board: chess.BaseBoard) -> bool:
    """Whether it only happens to be lined up, so that the kinds and the turn are mere guesses."""
    return all(chess.popcount(army) < 16 - _MOST_ODDS for army in board.occupied_co)


@functools.lru_cache(maxsize=128)  # Each contest weighs much the same starts. None is changed.
def _board(codes: bytes, is_drawn: bool) -> chess.Board:
    board = Candidate.placed(np.frombuffer(codes, np.uint8))
    board.chess960 = is_drawn
    board.set_castling_fen("KQkq")
    return board_at(board.fen())


def _absences(clues: Clues) -> list[list[tuple[tuple[int, ...], float]]]:
    """For each army, the likeliest sets of squares that lack their piece, with their log odds."""
    contents = clues.contents(0)
    gains = contents[:, EMPTY] - np.logaddexp(contents[:, 1], contents[:, 2]) - _OVERLOOKED
    number, first = next((n, each) for n, each in enumerate(clues.run.evidence) if each)
    armies = []
    for side, home in enumerate(_HOME, 1):
        gains[home] = np.where(_may_have_moved(first, number, side), -9, gains[home] + _MORE_ODDS)
        order = home[np.argsort(-gains[home])]
        sure = [s for s in order.tolist() if gains[s] > 0]
        unsure = sorted(
            (s for s in order.tolist() if abs(gains[s]) < 7), key=lambda s: abs(gains[s])
        )
        sets = {()} | {
            tuple(sorted({*sure} ^ {*flipped}))
            for count in range(3)
            for flipped in itertools.combinations(unsure[:4], count)
        }
        odds = [
            (each, gains[list(each)].sum() + (_ODDS - _MORE_ODDS) * bool(each)) for each in sets
        ]
        armies.append(sorted(odds, key=lambda pair: -pair[1])[:_ABSENCES])
        if all(each for each, _ in armies[-1]):
            armies[-1].append(((), 0.0))
    return armies


def _may_have_moved(first: Evidence, number: int, side: int) -> np.ndarray:
    """For each home square, whether its piece may have left it before the first picture seen."""
    out = np.flatnonzero((first.content[16:48, side] > 0.9) & (first.hidden[16:48] < 0.5)) + 16
    home, colour = _HOME[side - 1], side == WHITE
    if number > 2 or 0 < (first.content[home, EMPTY] > 0.9).sum() <= len(out):
        return np.ones(len(home), bool)
    kinds = [*_USUAL, *[chess.PAWN] * 8]
    return np.array(
        [
            kind <= chess.KNIGHT and any(gait(s, t, colour)[kind - 1] for t in out.tolist())
            for s, kind in zip(home.tolist(), kinds, strict=True)
        ]
    )
