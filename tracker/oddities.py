"""What people do with the pieces besides legal moves."""

import itertools
from collections.abc import Iterator

import chess
import numpy as np

from tracker.evidence import EMPTY, Evidence
from tracker.fit import SQUARES
from tracker.lattice import Kings
from tracker.line import CONTENT_OF_CODE, Line, code, codes_of

CENTRE = (chess.D4, chess.E4, chess.D5, chess.E5)
KINGS = code(chess.KING, chess.WHITE), code(chess.KING, chess.BLACK)
_START = CONTENT_OF_CODE[codes_of(chess.BaseBoard())]
_CANDIDATES = 3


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


def looks_swept(evidence: Evidence, codes: np.ndarray) -> bool:
    """Whether most of this position's pieces have left their squares, and many the board."""
    visible = evidence.hidden < 0.5
    stood = visible & (codes > 0)
    seen = evidence.content.argmax(axis=1)
    staying = (seen == CONTENT_OF_CODE[codes])[stood].sum()
    left = (seen != EMPTY)[visible].sum()
    return bool(visible.sum() >= 40 and staying <= 0.5 * stood.sum() and left < 0.75 * stood.sum())


def start_squares(evidence: Evidence) -> np.ndarray | None:
    """If the pieces are set up, on any side, the order of squares that puts White on rank 1."""
    seen = evidence.content.argmax(axis=1)
    for quarters in range(4):
        order = np.rot90(SQUARES.reshape(8, 8), quarters).ravel()
        if (seen[order] != _START).sum() <= 5:
            return order
    return None
