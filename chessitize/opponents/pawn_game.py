"""The pawn game: the first pawn on the far rank wins, and a side with no move loses."""

from collections.abc import Iterable, Iterator

import chess

from clock.guidance import PAWN_GAMES, Terms
from tracker.fen import board_at


class PawnBoard(chess.Board):
    """On the full board pawns move as in chess. On five ranks and files they step singly."""

    size = 8

    def __init__(self, fen: str | None = PAWN_GAMES[8], *, chess960: bool = False) -> None:
        super().__init__(fen)

    def winner(self) -> chess.Color | None:
        if self.occupied_co[chess.WHITE] & chess.BB_RANKS[self.size - 1]:
            return chess.WHITE
        if self.occupied_co[chess.BLACK] & chess.BB_RANK_1:
            return chess.BLACK
        return None if any(self._steps()) else not self.turn

    def generate_legal_moves(
        self, from_mask: chess.Bitboard = chess.BB_ALL, to_mask: chess.Bitboard = chess.BB_ALL
    ) -> Iterator[chess.Move]:
        return self._steps(from_mask, to_mask) if self.winner() is None else iter(())

    def is_legal(self, move: chess.Move) -> bool:
        return move in list(self.generate_legal_moves())

    def _steps(
        self, from_mask: chess.Bitboard = chess.BB_ALL, to_mask: chess.Bitboard = chess.BB_ALL
    ) -> Iterator[chess.Move]:
        """A last step is written as a promotion to a queen, since PGN has no other way."""
        for move in self.generate_pseudo_legal_moves(from_mask, to_mask):
            is_single = chess.square_distance(move.from_square, move.to_square) == 1
            if move.promotion in (None, chess.QUEEN) and (is_single or self.size == 8):
                yield move


class SmallPawnBoard(PawnBoard):
    """From a1 to e5, with the pawns on the first and the fifth rank."""

    size = 5

    def __init__(self, fen: str | None = PAWN_GAMES[5], *, chess960: bool = False) -> None:
        super().__init__(fen)


def board_for(terms: Terms, fen: str, moves: Iterable[str] = ()) -> chess.Board:
    """A guided game's position, under its rules."""
    board = {8: PawnBoard, 5: SmallPawnBoard}[terms.pawns](fen) if terms.pawns else board_at(fen)
    for move in moves:
        board.push_uci(move)
    return board
