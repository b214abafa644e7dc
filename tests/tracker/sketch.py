"""Evidence made up from positions, so that the tracker is tested with no pictures."""

import chess
import numpy as np

from tracker.evidence import Evidence
from tracker.fen import board_at
from tracker.line import CONTENT_OF_CODE, codes_of
from tracker.tree import Tracker


class Sketch:
    """A board whose every picture is perfectly clear, unless told otherwise."""

    def __init__(self, fen=chess.STARTING_FEN):
        self.board = board_at(fen)
        self.tracker = Tracker(self.board)
        self._shown = None
        self.show()

    def play(self, sans, **options):
        """Each move, with a picture after it."""
        for san in sans.split():
            self.board.push_san(san)
            self.show(**options)
        return self

    def play_unseen(self, sans):
        for san in sans.split():
            self.board.push_san(san)
        return self

    def take_back(self, plies):
        for _ in range(plies):
            self.board.pop()
        return self

    def moved(self, *moves):
        """The board with pieces put elsewhere ("g1g3"), whatever the rules say."""
        board = self.board.copy(stack=False)
        pieces = [board.remove_piece_at(chess.parse_square(move[:2])) for move in moves]
        for move, piece in zip(moves, pieces, strict=True):
            board.set_piece_at(chess.parse_square(move[2:]), piece)
        return board

    def miss(self):
        self.tracker.add(None)
        self._since += 1
        return self

    def show(self, board=None, *, hidden="", unsure=None, **occasion):
        """`hidden` names squares under an arm; `unsure` maps some to (empty, white, black)."""
        codes = codes_of(board or self.board)
        content = np.full((64, 3), 0.001)
        content[np.arange(64), CONTENT_OF_CODE[codes]] = 0.998
        changed = codes != (codes if self._shown is None else self._shown)
        change, covered = np.where(changed, 7.0, -6.0), np.zeros(64)
        for name, odds in (unsure or {}).items():
            content[chess.parse_square(name)], change[chess.parse_square(name)] = odds, 0
        for name in hidden.split():
            covered[chess.parse_square(name)] = 1
        since = 0 if self._shown is None else self._since
        evidence = Evidence(content, change, covered, np.full((64, 6), 1 / 6), since)
        self._shown, self._since = (self._shown, since + 1) if hidden else (codes, 1)
        self.tracker.add(evidence, **occasion)
        return self

    def finish(self, result=None):
        return self.tracker.finish(result)


def sans(reading):
    return " ".join(ply.san for ply in reading.plies)


def doubts(reading):
    return [ply.san for ply in reading.plies if ply.doubtful]
