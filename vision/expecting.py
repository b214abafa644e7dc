"""What a game's first picture should show, judged by where pieces stand and by their colours."""

from dataclasses import dataclass
from typing import Protocol

import chess
import numpy as np

from tracker.evidence import BLACK, EMPTY, WHITE, Evidence, contents_of

_SQUARES = np.arange(64)
_USUAL = contents_of(chess.BaseBoard())
_HOMEWARD = 3.5 - _SQUARES // 8
_LOGOS = np.isin(_SQUARES, [chess.H1, chess.A8])
"""Makers print their marks on the light corners, and the network takes them for pieces."""
_SURELY_NOT, _SURELY_A_STRAY, _HARDLY = 0.03, 0.15, 0.3
_MOST_MISPLACED = 4
_MOST_MISREAD = 10
_MOST_PLIES = 8
_MOST_OF_A_SET = 17
"""With fewer pieces at home and some between the armies, it is a game in progress."""

Squares = tuple[chess.Square, ...]


@dataclass(frozen=True)
class Verdict:
    misplaced: Squares = ()
    """The squares that plainly do not hold what they should."""
    refused: bool = False


class Expected(Protocol):
    @property
    def board(self) -> chess.BaseBoard | None:
        """The likeliest position, if any is."""

    def judge(self, seen: Evidence, plies: int) -> Verdict:
        """Of a picture that was taken at most so many plies into the game."""


@dataclass(frozen=True)
class Position:
    board: chess.BaseBoard

    def judge(self, seen: Evidence, plies: int) -> Verdict:
        contents = contents_of(self.board)
        agreement = _unless_hidden(seen, seen.content[_SQUARES, contents])
        at_home = (contents == _USUAL) & (contents != EMPTY)
        excused = (at_home & (seen.content[:, EMPTY] < 0.5)) | (_LOGOS & (contents == EMPTY))
        misplaced = (agreement < _SURELY_NOT) & ~excused
        if _are_too_many(misplaced, agreement, plies):
            return _refusal(agreement)
        return Verdict(tuple(np.flatnonzero(misplaced).tolist()))


@dataclass(frozen=True)
class LinedUp:
    """Each army on its own two ranks, with any pieces missing."""

    @property
    def board(self) -> chess.BaseBoard:
        return chess.BaseBoard()

    def judge(self, seen: Evidence, plies: int) -> Verdict:
        usual = _unless_hidden(seen, seen.content[_SQUARES, _USUAL])
        agreement = np.minimum(usual + seen.content[:, EMPTY] * (_USUAL != EMPTY), 1)
        strays = (agreement < _SURELY_A_STRAY) & (_USUAL == EMPTY)
        stands = (seen.content[:, EMPTY] < 0.5) & (seen.hidden < 0.5)
        armies = [(stands & (side == _USUAL) & (usual > _HARDLY)).sum() for side in (WHITE, BLACK)]
        at_home = (stands & (_USUAL != EMPTY)).sum()
        if _are_too_many(strays, agreement, plies):
            return _refusal(agreement)
        if not all(armies) or (strays.any() and at_home < _MOST_OF_A_SET):
            return _refusal(usual)
        return Verdict(tuple(np.flatnonzero(strays).tolist()))


@dataclass(frozen=True)
class Anything:
    board: None = None

    def judge(self, seen: Evidence, plies: int) -> Verdict:
        return Verdict(refused=bool((seen.content[:, EMPTY] > 1 - _HARDLY).sum() > 62))


def borne_out(seen: Evidence, board: chess.BaseBoard | None) -> np.ndarray:
    """How far each square shows what this position has there or, with none, anything plain.

    A hidden one counts for little: the table beside a misplaced grid also looks like an arm.
    """
    contents = seen.content.argmax(axis=1) if board is None else contents_of(board)
    return (1 - seen.hidden) * seen.content[_SQUARES, contents] + seen.hidden / 3


def homeliness(seen: Evidence) -> float:
    """Positive if the pieces stand, on the whole, nearer their own sides than each other's."""
    return float((seen.content[:, WHITE] - seen.content[:, BLACK]) * (1 - seen.hidden) @ _HOMEWARD)


def _unless_hidden(seen: Evidence, agreement: np.ndarray) -> np.ndarray:
    return agreement + (1 - agreement) * seen.hidden


def _are_too_many(misplaced: np.ndarray, agreement: np.ndarray, plies: int) -> bool:
    allowed = _MOST_MISPLACED + 2 * min(plies, _MOST_PLIES)
    return bool(misplaced.sum() > allowed or (agreement < _HARDLY).sum() > allowed + _MOST_MISREAD)


def _refusal(agreement: np.ndarray) -> Verdict:
    return Verdict(tuple(np.argsort(agreement)[: (agreement < _HARDLY).sum()].tolist()), True)
