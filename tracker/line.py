"""A sequence of plies, sharing its beginning with other sequences."""

import functools
from collections.abc import Hashable, Iterable, Iterator

import chess
import numpy as np

from tracker.reading import Ending

# A position is 64 codes: 0 for an empty square, 1-6 for White's pieces and 7-12 for Black's.
CODES = 13
CONTENT_OF_CODE = np.array([0] + [1] * 6 + [2] * 6)


def code(kind: chess.PieceType, colour: chess.Color) -> int:
    return kind if colour == chess.WHITE else kind + 6


def codes_of(board: chess.BaseBoard) -> np.ndarray:
    codes = np.zeros(64, np.uint8)
    for square, piece in board.piece_map().items():
        codes[square] = code(piece.piece_type, piece.color)
    return codes


class Line:
    """The last ply of a sequence, and the position after it. `board` must not be changed."""

    def __init__(
        self,
        board: chess.Board,
        codes: np.ndarray | None = None,
        parent: "Line | None" = None,
        move: chess.Move | None = None,
        *,
        legal: bool = True,
    ) -> None:
        self.board = board
        self.codes = codes_of(board) if codes is None else codes
        self.parent = parent
        self.move = move or chess.Move.null()
        self.legal = legal
        self.length: int = parent.length + 1 if parent else 0
        self.fixed = False
        """Stated as a fact, so it cannot be taken back."""
        self.guessed = False
        """Only there to bridge a gap, so it is doubtful."""
        passing = board.ep_square if board.has_legal_en_passant() else None
        self.key: Hashable = (self.codes.tobytes(), board.turn, board.castling_rights, passing)

    def then(self, move: chess.Move, codes: np.ndarray | None = None) -> "Line":
        board = self.board.copy(stack=False)
        board.push(move)
        board.clear_stack()
        return Line(board, codes, self, move)

    def guessing(self, moves: Iterable[chess.Move]) -> "Line":
        line = self
        for move in moves:
            line = line.then(move)
            line.guessed = True
        return line

    def then_illegal(self, move: chess.Move) -> "Line":
        """The piece is just put there, and it is the other side's turn."""
        board = self.board.copy(stack=False)
        piece = board.remove_piece_at(move.from_square)
        assert piece is not None
        board.set_piece_at(move.to_square, piece)
        board.turn, board.ep_square = not piece.color, None
        board.castling_rights = board.clean_castling_rights()
        board.fullmove_number += piece.color == chess.BLACK
        return Line(board, None, self, move, legal=False)

    def back(self, plies: int) -> "Line":
        line = self
        for _ in range(plies):
            assert line.parent is not None
            line = line.parent
        return line

    def last(self, plies: int) -> Iterator["Line"]:
        """The lines that end in each of the last plies, latest first."""
        line = self
        for _ in range(plies):
            yield line
            line = line.back(1)

    @functools.cached_property
    def san(self) -> str:
        return self.back(1).board.san(self.move) if self.legal else self.move.uci()

    @functools.cached_property
    def is_forced_draw(self) -> bool:
        board = self.board
        if board.is_insufficient_material() or board.halfmove_clock >= 150:
            return True
        reach = min(board.halfmove_clock, self.length)
        return reach >= 16 and sum(line.back(1).key == self.key for line in self.last(reach)) >= 4

    @functools.cached_property
    def ending(self) -> Ending | None:
        if not any(self.board.generate_legal_moves()):
            return Ending.CHECKMATE if self.board.is_check() else Ending.STALEMATE
        return Ending.FORCED_DRAW if self.is_forced_draw else None

    @property
    def result(self) -> str:
        if self.ending is Ending.CHECKMATE:
            return "0-1" if self.board.turn == chess.WHITE else "1-0"
        return "1/2-1/2" if self.ending else "*"

    def successors(
        self,
        sources: chess.Bitboard,
        targets: chess.Bitboard = 0,
        without: chess.Move | None = None,
    ) -> tuple[list[chess.Move], np.ndarray]:
        """The legal moves from `sources` or to `targets`, and the codes after each."""
        board = self.board
        # After an illegal move a king may stand attacked, but nobody takes it.
        legal = list(board.generate_legal_moves(sources, chess.BB_ALL & ~board.kings))
        if targets:
            legal += board.generate_legal_moves(chess.BB_ALL & ~sources, targets & ~board.kings)
        moves = [] if self.is_forced_draw else [move for move in legal if move != without]
        after = np.repeat(self.codes[None], len(moves), axis=0)
        rows = np.arange(len(moves))
        starts, ends = [m.from_square for m in moves], [m.to_square for m in moves]
        after[rows, ends] = self.codes[starts]
        after[rows, starts] = 0
        king = board.king(board.turn) if board.castling_rights else None
        for row, move in enumerate(moves):
            if move.promotion:
                after[row, move.to_square] = code(move.promotion, board.turn)
            elif (move.from_square == king and board.is_castling(move)) or (
                move.to_square == board.ep_square and board.is_en_passant(move)
            ):
                after[row] = self.then(move).codes
        return moves, after
