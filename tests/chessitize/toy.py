"""Pictures that spell out a position, and a reader for them, to test the daemon alone."""

import os
from types import SimpleNamespace

import chess
import cv2
import numpy as np

from chessitize.daemon.worker import process
from chessitize.daemon.worker.game_reading import Readers
from chessitize.reading.reader import BoardError
from tracker.reading import Ending, Ply, Reading

SQUARE, MARGIN = 16, 32
SIZE = 8 * SQUARE + 2 * MARGIN
SYMBOLS = ".PNBRQKpnbrqk"
MARKS = (None, "hand", "blur", "fault", "fatal")
FOOLS_MATE = ("f3", "e5", "g4", "Qh4#")
OPENING = ("e4", "e5", "Nf3", "Nc6", "Bb5", "a6", "Ba4", "Nf6", "O-O", "Be7", "Re1", "b5")
NEAR, FAR = SIZE - MARGIN, MARGIN
CORNERS = np.array([[NEAR, NEAR], [NEAR, FAR], [FAR, FAR], [FAR, NEAR]], float)
DARKNESS = np.zeros((SIZE, SIZE, 3), np.uint8)


def after(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for move in moves:
        board.push_san(move)
    return board


def draw(board, mark=None):
    """A "blur" is read unsurely, a "fault" raises, and a "fatal" kills the process."""
    levels = [SYMBOLS.index(str(board.piece_at(s) or ".")) * 16 + 40 for s in chess.SQUARES]
    squares = np.kron(np.reshape(levels, (8, 8)), np.ones((SQUARE, SQUARE)))
    squares[:8, :8] = MARKS.index(mark) * 50
    grey = np.pad(squares, MARGIN, constant_values=128).astype(np.uint8)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


def write_game(folder, moves, marks=()):
    folder.mkdir()
    for n in range(len(moves) + 1):
        cv2.imwrite(str(folder / f"{n:03}.png"), draw(after(moves[:n]), dict(marks).get(n)))
    return folder


def see(picture):
    """The position's text and the mark, or None in the dark."""
    if picture is None or not picture.any():
        return None, None
    levels = picture[MARGIN + 12 : -MARGIN : SQUARE, MARGIN + 12 : -MARGIN : SQUARE, 0]
    position = "".join(SYMBOLS[round((int(level) - 40) / 16)] for level in levels.flat)
    return position, MARKS[round(picture[MARGIN + 4, MARGIN + 4, 0] / 50)]


def spell(board):
    return "".join(str(board.piece_at(square) or ".") for square in chess.SQUARES)


def locate(picture):
    """White sits on the picture's right."""
    position, _ = see(picture)
    if position is None:
        raise BoardError("no board", "no board is in view")
    if position != spell(chess.Board()):
        raise BoardError("wrong position", "the pieces are not set up")
    return CORNERS


def _ways_to(board, position, depth):
    if not depth:
        return [] if spell(board) == position else None
    now = spell(board)
    for move in list(board.legal_moves):
        if now[move.from_square] != position[move.from_square]:
            board.push(move)
            rest = _ways_to(board, position, depth - 1)
            board.pop()
            if rest is not None:
                return [move, *rest]
    return None


class Reader:
    """Reads up to two plies a picture. A position that no move leads to may replace the last."""

    grid, corners, misplaced = None, None, ()

    def __init__(self, board, corners):
        self.fen, self.board, self.plies = board.fen(), board, []
        self.pictures, self.swept, self.trouble = 0, False, None

    def add(self, picture, *, mover=None, pressed=True):
        position, mark = see(picture)
        if mark == "fault":
            raise RuntimeError("the toy reader broke")
        if mark == "fatal":
            os._exit(9)
        self.trouble = (
            BoardError("no board", "too dark") if picture is not None and not position else None
        )
        if self.corners is None and position == spell(self.board):
            self.corners = CORNERS
        if position and mark != "hand":
            self.swept = not position.strip(".")
            if not self.swept and not self._reach(position, mark) and self.plies:
                self._replace_last(position, mark)
        self.pictures += 1

    def _reach(self, position, mark):
        for depth in range(3):
            if (moves := _ways_to(self.board, position, depth)) is not None:
                for move in moves:
                    confidence = 0.6 if mark == "blur" else 1.0
                    self.plies.append(Ply(move, self.board.san(move), confidence, self.pictures))
                    self.board.push(move)
                return True
        return False

    def _replace_last(self, position, mark):
        last = self.plies.pop()
        self.board.pop()
        if not self._reach(position, mark):
            self.plies.append(last)
            self.board.push(last.move)

    def glance(self, picture, search=True):
        position, mark = see(picture)
        current = "." * 64 if self.swept else spell(self.board)
        return SimpleNamespace(
            seen=bool(position), clear=mark != "hand", changed=position != current
        )

    def reading(self):
        plies = tuple(self.plies)
        sure = plies[-1].confidence if plies else 1.0
        if self.board.is_checkmate() or self.board.is_stalemate():
            ending = Ending.CHECKMATE if self.board.is_checkmate() else Ending.STALEMATE
            end = {"ending": ending, "ending_confidence": sure, "result": self.board.result()}
        else:
            end = {"ending": Ending.SWEPT, "ending_confidence": 1.0} if self.swept else {}
        return Reading(self.fen, plies, sure, **end)

    def finish(self, result=None):
        return self.reading()

    def surroundings(self):
        return MARGIN - 4, MARGIN - 4, 8 * SQUARE + 8, 8 * SQUARE + 8


READERS = Readers(Reader, locate)


def work():
    """Be the daemon's worker process."""
    process.main(READERS)
