"""Pictures that spell out a position, and a reader for them, to test the daemon alone."""

import copy
import itertools
import math
import os

import chess
import cv2
import numpy as np

from chessitize.daemon.worker import process
from chessitize.daemon.worker.game_reading import Readers
from chessitize.reading.reader import BoardError, Glance
from tracker.fen import board_at, position_of
from tracker.reading import Ending, Ply, Reading
from tracker.starts.unstated import Unstated

SQUARE, MARGIN = 16, 32
SIZE = 8 * SQUARE + 2 * MARGIN
SYMBOLS = ".PNBRQKpnbrqk"
MARKS = (None, "hand", "blur", "fault", "fatal")
BLURRED = 0.6
FOOLS_MATE = ("f3", "e5", "g4", "Qh4#")
OPENING = ("e4", "e5", "Nf3", "Nc6", "Bb5", "a6", "Ba4", "Nf6", "O-O", "Be7", "Re1", "b5")
NEAR, FAR = SIZE - MARGIN, MARGIN
CORNERS = np.array([[NEAR, NEAR], [NEAR, FAR], [FAR, FAR], [FAR, NEAR]], float)
"""White sits on the picture's right."""
DARKNESS = np.zeros((SIZE, SIZE, 3), np.uint8)


def after(moves, fen=chess.STARTING_FEN):
    board = board_at(fen)
    for move in moves:
        board.push_san(move)
    return board


def draw(board, mark=None):
    """A "blur" is read unsurely, a "fault" raises, and a "fatal" kills the process."""
    levels = np.array([SYMBOLS.index(symbol) * 16 + 40 for symbol in spell(board)], np.uint8)
    squares = levels.reshape(8, 8).repeat(SQUARE, axis=0).repeat(SQUARE, axis=1)
    squares[:8, :8] = MARKS.index(mark) * 50
    grey = cv2.copyMakeBorder(squares, *[MARGIN] * 4, cv2.BORDER_CONSTANT, value=128)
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
    position = "".join(SYMBOLS[round((level - 40) / 16)] for level in levels.ravel().tolist())
    return position, MARKS[round(picture[MARGIN + 4, MARGIN + 4, 0] / 50)]


def spell(board):
    symbols = ["."] * 64
    for index, (colour, kind) in enumerate(itertools.product(chess.COLORS, chess.PIECE_TYPES), 1):
        for square in chess.scan_forward(board.pieces_mask(kind, colour)):
            symbols[square] = SYMBOLS[index]
    return "".join(symbols)


def _colours(position):
    return [symbol != "." and 1 + symbol.isupper() for symbol in position]


def _start_in(position, start):
    """The start that a first picture shows, with White to move, and the squares that fit none."""
    board = chess.Board(None)
    for square, symbol in enumerate(position):
        home = chess.square_rank(square) in ((0, 1) if symbol.isupper() else (6, 7))
        if symbol != "." and (home or start is Unstated.ANY):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
    misplaced = tuple(s for s, symbol in enumerate(spell(board)) if symbol != position[s])
    is_array = board.chess960_pos(ignore_castling=True) is not None
    board.castling_rights = board.rooks if is_array else chess.BB_CORNERS
    board.chess960 = is_array
    return position_of(board), misplaced


def _ways_to(board, now, position, depth):
    """Each series of that many moves from `board`, which spells `now`."""
    if not depth:
        yield from [()] * (now == position)
        return
    wrong = [square for square in chess.SQUARES if now[square] != position[square]]
    if len(wrong) > 2 * depth + 2 * min(depth, 2):
        return
    squares = sum(chess.BB_SQUARES[square] for square in wrong)
    for move in board.generate_legal_moves(squares, squares if depth == 1 else chess.BB_ALL):
        then = board.copy(stack=False)
        then.push(move)
        yield from ((move, *rest) for rest in _ways_to(then, spell(then), position, depth - 1))


class Reader:
    """Reads up to two plies a picture (four after a gap), from this or an earlier position.

    Plies that may have come in another order are doubtful. An unstated start is the one in the
    first picture seen, and is in doubt if that is blurred. Once a move is made, it is the usual.
    """

    grid, corners, misplaced, on_clock, fitted = None, None, (), False, True
    seen = None

    def __init__(self, start, corners):
        self.start, self.plies, self.trouble, self._doubt = start, (), None, {}
        self._begin(chess.Board() if isinstance(start, Unstated) else start)
        self._shown, self._fixed = (), 0
        self._cleared, self._lost_at = None, None

    def _begin(self, board):
        self.fen, self._positions = board.fen(), ((board.copy(stack=False), spell(board)),)

    def _find_start(self, position, mark):
        board, misplaced = _start_in(position, self.start)
        if misplaced and not self._shown:
            self.misplaced = misplaced
        has_spares = not self._shown and len(board.piece_map()) == 32
        if board.is_valid() and (has_spares or not misplaced):
            self.corners = CORNERS
            self._begin(board)
            if mark == "blur":
                self._doubt = {"start_confidence": BLURRED, "unsure_squares": (chess.D1, chess.E1)}

    @property
    def board(self):
        return self._positions[-1][0]

    def fork(self):
        return copy.copy(self)

    def add(self, picture, *, mover=None, pressed=True):
        position, mark = see(picture)
        if mark == "fault":
            raise RuntimeError("the toy reader broke")
        if mark == "fatal":
            os._exit(9)
        self.trouble = (
            BoardError("no board", "too dark") if picture is not None and not position else None
        )
        if position and self.corners is None and isinstance(self.start, Unstated):
            self._find_start(position, mark)
        if self.start is Unstated.ANY and position and not self.plies:
            self._find_first_mover(position)
        self._shown += ((None if mark == "hand" else position, mark, pressed),)
        self._read(len(self._shown) - 1)
        if position and _colours(position) == _colours(self._positions[-1][1]):
            self.corners = CORNERS
        elif position and self.corners is None and len(self._shown) == 1:
            self.trouble = BoardError("wrong position", "the pieces are not set up")

    def _find_first_mover(self, position):
        board, now = self._positions[0]
        other = board.copy()
        other.turn = not board.turn
        if any(_ways_to(other, now, position, 1)):
            self._begin(other)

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
        length = len(self.plies)
        tries = [(length, 0), (length, 1)]
        if self._lost_at is not None:
            due = sum(pressed for *_, pressed in self._shown[self._lost_at : number + 1])
            tries[1:] = [(length, n) for n in sorted(range(1, 5), key=lambda n: abs(n - due))]
        earlier = range(length - 1, self._fixed - 1, -1)
        tries = itertools.chain(
            tries,
            ((kept, 0) for kept in earlier if kept or length == 1),
            [(length, 2)],
            ((kept, depth) for depth in (1, 2) for kept in earlier),
        )
        for kept, depth in tries:
            if ways := list(_ways_to(*self._positions[kept], position, depth)):
                self._keep(kept)
                for move, *others in zip(*ways, strict=True):
                    share = (1 + others.count(move)) / len(ways)
                    rivals = tuple((m, others.count(m) / len(ways)) for m in dict.fromkeys(others))
                    confidence = min(share, BLURRED if mark == "blur" else 1.0)
                    legal = (r for r in rivals if r[0] != move and self.board.is_legal(r[0]))
                    self._push(move, confidence, number, tuple(legal))
                return True
        return False

    def _keep(self, plies):
        self.plies, self._positions = self.plies[:plies], self._positions[: plies + 1]

    def _push(self, move, confidence, number, alternatives=()):
        board = self.board.copy(stack=False)
        self.plies += (Ply(move, board.san_and_push(move), confidence, number, alternatives),)
        self._positions += ((board, spell(board)),)

    def fix(self, ply, move):
        """A picture that shows something else than the corrected move is passed over."""
        if not 0 <= ply <= len(self.plies) or not self._positions[ply][0].is_legal(move):
            raise ValueError(f"{move.uci()} cannot be ply {ply + 1} of this game")
        first = self.plies[ply - 1].picture + 1 if ply else 1
        last = self.plies[ply].picture if self.plies[ply:] else min(first, len(self._shown) - 1)
        unseen = [n for n in range(first, last) if self._shown[n][0] is None]
        number = unseen[0] if unseen else last
        shared = self.plies[ply + 1 :] and self.plies[ply + 1].picture == number
        self._keep(ply)
        self._fixed, self._cleared, self._lost_at = ply + 1, None, None
        self._push(move, 1.0, number)
        for later in range(number + (not shared), len(self._shown)):
            self._read(later)

    def glance(self, picture, search=True):
        position, mark = see(picture)
        latest = next(
            (shown for shown, *_ in reversed(self._shown) if shown), self._positions[0][1]
        )
        return Glance(seen=bool(position), clear=mark != "hand", changed=position != latest)

    def differences(self, picture=None):
        position, mark = self._shown[-1][:2] if picture is None else see(picture)
        if position is None or mark == "hand":
            return None
        return tuple(s for s, symbol in enumerate(self._positions[-1][1]) if symbol != position[s])

    def reading(self):
        plies = self.plies
        last = plies[-1].confidence if plies else 1.0
        sure = min(last, math.prod(ply.confidence for ply in plies if ply.alternatives))
        if not any(self.board.generate_legal_moves()):
            ending = Ending.CHECKMATE if self.board.is_checkmate() else Ending.STALEMATE
            end = {"ending": ending, "ending_confidence": last, "result": self.board.result()}
        elif self._lost_at is not None:
            end = {"problem": f"The game is unreadable from picture {self._lost_at}."}
            sure = min(sure, 0.5)
        else:
            end = {"ending": self._cleared, "ending_confidence": 1.0} if self._cleared else {}
        return Reading(self.fen, plies, sure, **end, **self._doubt)

    def finish(self, result=None):
        return self.reading()

    def surroundings(self):
        return MARGIN - 4, MARGIN - 4, 8 * SQUARE + 8, 8 * SQUARE + 8


READERS = Readers(Reader)


def work():
    """Be the daemon's worker process."""
    process.main(READERS)
