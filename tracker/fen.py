"""A FEN as a board that castles by the right rules."""

import chess

_USUAL_ARRAY = 518


def board_at(fen: str | None = None) -> chess.Board:
    """Chess960 if the castling rights need it, or if this is one of its other arrays.

    None is the usual start. Raises ValueError.
    """
    board = chess.Board(fen or chess.STARTING_FEN)
    is_array = board.chess960_pos() not in (None, _USUAL_ARRAY)
    board.chess960 = is_array or board.has_chess960_castling_rights()
    return board


def position_of(board: chess.Board) -> chess.Board:
    """The position alone, without its history or any rights that it cannot have."""
    return board_at(board.fen())
