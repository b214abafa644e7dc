"""Castling is e1g1 in chess and e1h1 in Chess960, and either may be given or stored for either."""

from collections.abc import Iterable

import chess

from tracker.fen import board_at

_PAIRS = (("e1g1", "e1h1"), ("e1c1", "e1a1"), ("e8g8", "e8h8"), ("e8c8", "e8a8"))
_OTHER = {
    chess.Move.from_uci(one): chess.Move.from_uci(other)
    for pair in _PAIRS
    for one, other in (pair, pair[::-1])
}


def spelt_for(board: chess.Board, move: chess.Move) -> chess.Move:
    """The move as that board writes it."""
    if move not in _OTHER:
        return move
    castlings = list(board.generate_castling_moves())
    return _OTHER[move] if move not in castlings and _OTHER[move] in castlings else move


def spelt_after(fen: str | None, moves: Iterable[chess.Move], move: chess.Move) -> chess.Move:
    """The move as it is written after those, in the game that began there."""
    if move not in _OTHER:
        return move
    board = board_at(fen)
    for each in moves:
        board.push(each)
    return spelt_for(board, move)
