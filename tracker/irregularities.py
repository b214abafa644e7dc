"""What people do with the pieces besides legal moves."""

import itertools
from collections.abc import Iterator

import chess
import numpy as np

from tracker.costs import TAKEBACK
from tracker.evidence import EMPTY, TURNS, Evidence, contents_of
from tracker.fit import SQUARES
from tracker.lattice import Kings
from tracker.line import CONTENT_OF_CODE, Line, code
from tracker.reading import Ending

CENTRE = (chess.D4, chess.E4, chess.D5, chess.E5)
KINGS = code(chess.KING, chess.WHITE), code(chess.KING, chess.BLACK)
_START = contents_of(chess.BaseBoard())
_TURNS = np.array(TURNS)
_CANDIDATES = 3
_MISREAD = 6
_NONSENSE = 16
"""So many squares, hidden or wrong. The widest search mends no more."""


def illegal_moves(line: Line, table: np.ndarray) -> Iterator[Line]:
    """The illegal moves that would best mend the fit."""
    now = table[SQUARES, line.codes]
    leaving = np.where(line.codes > 0, table[:, 0] - now, -np.inf)
    for source in np.argsort(-leaving)[:_CANDIDATES].tolist():
        if leaving[source] <= 0:
            return
        landing = np.where(np.isin(line.codes, KINGS), -np.inf, table[:, line.codes[source]] - now)
        for target in np.argsort(-landing)[:_CANDIDATES].tolist():
            move, promoting = chess.Move(source, target), chess.Move(source, target, chess.QUEEN)
            if landing[target] > 0 and not any(map(line.board.is_legal, (move, promoting))):
                yield line.then_illegal(move)


def kings_in_the_centre(line: Line) -> Iterator[Kings]:
    """Each way of showing a result: both on light squares, both on dark, or one on each."""
    without = np.where(np.isin(line.codes, KINGS), 0, line.codes).astype(np.uint8)
    for squares in itertools.permutations(CENTRE, 2):
        codes = without.copy()
        codes[list(squares)] = KINGS
        on_light = sum(square in (chess.E4, chess.D5) for square in squares)
        yield Kings(codes, ("0-1", "1/2-1/2", "1-0")[on_light])


def clearing(evidence: Evidence, codes: np.ndarray) -> Ending | None:
    """Whether the picture shows this position's pieces set up again, or swept away."""
    visible = evidence.hidden < 0.5
    seen = evidence.content.argmax(axis=1)
    differs = seen != CONTENT_OF_CODE[codes]
    from_start = _from_start(seen).min()
    if from_start <= _MISREAD and from_start + 2 < differs.sum():
        return Ending.SET_UP
    stood = visible & (codes > 0)
    left = (seen != EMPTY)[visible].sum()
    if (
        visible.sum() >= 40
        and differs[stood].sum() > 0.5 * stood.sum()
        and left < 0.75 * stood.sum()
    ):
        return Ending.SWEPT
    return None


def is_nonsense(evidence: Evidence, codes: np.ndarray) -> bool:
    """Whether so little of this position shows that no other way to it could explain more."""
    agreement = evidence.content[SQUARES, CONTENT_OF_CODE[codes]]
    return bool(((agreement < 0.5) | (evidence.hidden > 0.5)).sum() > _NONSENSE)


def is_gone_back_to(evidence: Evidence, line: Line) -> bool:
    """Whether the picture is more like a position after one of these plies than like the start."""
    seen = evidence.content.argmax(axis=1)
    from_start = _from_start(seen).min()
    least = min(from_start, _MISREAD)
    return any((seen != CONTENT_OF_CODE[ply.codes]).sum() < least for ply in line.last(line.length))


def is_false_start(evidence: Evidence, line: Line) -> bool:
    """Whether a game that had hardly begun was set up again, and a move has been made."""
    out = (evidence.content[16:48, EMPTY] < 0.1) & (evidence.hidden[16:48] < 0.5)
    is_set_up = clearing(evidence, line.codes) is Ending.SET_UP
    return line.length < len(TAKEBACK) and not line.ending and is_set_up and bool(out.any())


def start_squares(evidence: Evidence) -> np.ndarray:
    """Of the board's four turns, the order of squares that looks most like the start position."""
    return TURNS[int(_from_start(evidence.content.argmax(axis=1)).argmin())]


def _from_start(seen: np.ndarray) -> np.ndarray:
    """For each turn of the board, on how many squares these contents are not the start's."""
    return (seen[_TURNS] != _START).sum(axis=1)
