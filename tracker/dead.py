"""Positions in which a side can never mate, whatever both sides play."""

from collections.abc import Hashable

import chess

from tracker.walls import is_walled_off

_MOST_MOVES = 2000
"""How many are tried before the search gives up."""


def cannot_win(board: chess.Board, color: chess.Color) -> bool:
    """True only if no series of legal moves ends with `color` giving mate. In doubt, False."""
    start = board.copy(stack=False)
    waiting, met, tried = [(start, True)], {_key(start)}, 0
    while waiting:
        position, is_new_structure = waiting.pop()
        moves = list(position.legal_moves)
        if not moves and position.is_check() and position.turn != color:
            return False
        if position.has_insufficient_material(color):
            continue
        if is_new_structure and is_walled_off(position, color):
            continue
        tried += len(moves)
        if tried > _MOST_MOVES:
            return False
        for move in moves:
            after = position.copy(stack=False)
            after.push(move)
            if _key(after) not in met:
                met.add(_key(after))
                waiting.append((after, after.halfmove_clock == 0 or position.is_check()))
    return True


def _key(board: chess.Board) -> Hashable:
    pieces = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    return (
        pieces,
        board.occupied_co[chess.WHITE],
        board.turn,
        board.castling_rights,
        board.ep_square,
    )
