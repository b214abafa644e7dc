"""Pictures that spell out a position, and a reader for them, to test the daemon alone."""

import copy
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
    """Reads up to two plies a picture (three after a gap), from this or an earlier position."""

    grid, corners, misplaced, on_clock = None, None, (), False

    def __init__(self, board, corners):
        self.fen, self.board, self.plies = board.fen(), board.copy(), []
        self.trouble, self._shown, self._fixed = None, [], 0
        self._cleared, self._lost_at = None, None

    def fork(self):
        fork = copy.copy(self)
        fork.board, fork.plies, fork._shown = self.board.copy(), self.plies[:], self._shown[:]
        return fork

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
        self._shown.append((None if mark == "hand" else position, mark, pressed))
        self._read(len(self._shown) - 1)

    def _read(self, number):
        position, mark, pressed = self._shown[number]
        if position is None:
            if pressed and number and not self._cleared and self._lost_at is None:
                self._lost_at = number
            return
        self._cleared = None
        if not position.strip("."):
            self._cleared = Ending.SWEPT
        elif self._reach(position, mark, number):
            self._lost_at = None
        elif position == spell(chess.Board()):
            self._cleared = Ending.SET_UP
        elif self._lost_at is None:
            self._lost_at = number

    def _reach(self, position, mark, number):
        boards = [self.board.copy()]
        for _ in self.plies[self._fixed :]:
            boards.append(boards[-1].copy())
            boards[-1].pop()
        ways = [(undone, depth) for undone in range(len(boards)) for depth in range(3)]
        if self._lost_at is not None:
            ways.append((0, 3))
        for undone, depth in sorted(ways, key=lambda way: way[1] + 1.5 * (way[0] > 0)):
            board, kept = boards[undone], len(self.plies) - undone
            wrong = sum(a != b for a, b in zip(spell(board), position, strict=True))
            if wrong > 4 * depth or (undone > 1 and not kept and not depth):
                continue
            if (moves := _ways_to(board, position, depth)) is not None:
                self.board, self.plies = board, self.plies[:kept]
                for move in moves:
                    self._push(move, 0.6 if mark == "blur" else 1.0, number)
                return True
        return False

    def _push(self, move, confidence, number):
        self.plies.append(Ply(move, self.board.san(move), confidence, number))
        self.board.push(move)

    def fix(self, ply, move):
        """A picture that shows something else than the corrected move is passed over."""
        board = after([each.san for each in self.plies[:ply]], self.fen)
        if not 0 <= ply <= len(self.plies) or not board.is_legal(move):
            raise ValueError(f"{move.uci()} cannot be ply {ply + 1} of this game")
        first = self.plies[ply - 1].picture + 1 if ply else 1
        last = self.plies[ply].picture if self.plies[ply:] else min(first, len(self._shown) - 1)
        unseen = [n for n in range(first, last) if self._shown[n][0] is None]
        number = unseen[0] if unseen else last
        shared = self.plies[ply + 1 :] and self.plies[ply + 1].picture == number
        self.board, self.plies, self._fixed = board, self.plies[:ply], ply + 1
        self._cleared, self._lost_at = None, None
        self._push(move, 1.0, number)
        for later in range(number + (not shared), len(self._shown)):
            self._read(later)

    def glance(self, picture, search=True):
        position, mark = see(picture)
        latest = next((shown for shown, *_ in reversed(self._shown) if shown), spell(self.board))
        return SimpleNamespace(
            seen=bool(position), clear=mark != "hand", changed=position != latest
        )

    def differences(self, picture=None):
        position, mark = self._shown[-1][:2] if picture is None else see(picture)
        if position is None or mark == "hand":
            return None
        return tuple(s for s, symbol in enumerate(spell(self.board)) if symbol != position[s])

    def reading(self):
        plies = tuple(self.plies)
        sure = plies[-1].confidence if plies else 1.0
        if self.board.is_checkmate() or self.board.is_stalemate():
            ending = Ending.CHECKMATE if self.board.is_checkmate() else Ending.STALEMATE
            end = {"ending": ending, "ending_confidence": sure, "result": self.board.result()}
        elif self._lost_at is not None:
            end = {"problem": f"The game is unreadable from picture {self._lost_at}."}
            sure = min(sure, 0.5)
        else:
            end = {"ending": self._cleared, "ending_confidence": 1.0} if self._cleared else {}
        return Reading(self.fen, plies, sure, **end)

    def finish(self, result=None):
        return self.reading()

    def surroundings(self):
        return MARGIN - 4, MARGIN - 4, 8 * SQUARE + 8, 8 * SQUARE + 8


READERS = Readers(Reader, locate)


def work():
    """Be the daemon's worker process."""
    process.main(READERS)
