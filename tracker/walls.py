"""Pawn walls that nothing can break, and whether a king behind one can be mated.

Each piece is taken to go wherever the blocked pawns let it, as if no other piece were in its way.
So it is credited with more than it can do, and what is ruled out here is truly impossible.
"""

import functools
import operator
from collections.abc import Iterable
from dataclasses import dataclass

import chess


@dataclass(frozen=True)
class _Range:
    """Every square that a piece might ever stand on, and every one that it might take on."""

    piece: chess.Piece
    stands: chess.Bitboard
    takes: chess.Bitboard


def is_walled_off(board: chess.Board, color: chess.Color) -> bool:
    """Whether no pawn can ever take, be taken or promote, and `color` cannot mate as they stand."""
    if not board.pawns or board.has_legal_en_passant():
        return False
    wall = _blocked_pawns(board)
    ranges = [_range(board, square, piece, wall) for square, piece in board.piece_map().items()]
    ours, theirs = ([r for r in ranges if r.piece.color == side] for side in (color, not color))
    if not (_keeps_to_itself(ours, theirs) and _keeps_to_itself(theirs, ours)):
        return False
    kings = _union(r.stands for r in theirs if r.piece.piece_type == chess.KING)
    checked = _union(r.takes for r in ours if r.piece.piece_type != chess.KING)
    covered = _union(_attacks(r.piece, r.stands) for r in ours)
    others = [r.stands for r in theirs if r.piece.piece_type != chess.KING]
    for square in chess.scan_forward(kings & checked):
        flights = chess.BB_KING_ATTACKS[square] & kings & ~covered
        blockers = [stands for stands in others if stands & flights]
        if not flights & ~_union(blockers) and chess.popcount(flights) <= len(blockers):
            return False
    return True


def _keeps_to_itself(side: list[_Range], other: list[_Range]) -> bool:
    """Whether this side's pawns never promote or take, and it never takes a pawn."""
    pawns = [r for r in side if r.piece.piece_type == chess.PAWN]
    prey = _union(r.stands for r in other if r.piece.piece_type != chess.KING)
    if any(pawn.stands & chess.BB_BACKRANKS or pawn.takes & prey for pawn in pawns):
        return False
    their_pawns = _union(r.stands for r in other if r.piece.piece_type == chess.PAWN)
    return not any(r.takes & their_pawns for r in side)


def _blocked_pawns(board: chess.Board) -> chess.Bitboard:
    """Those that stand face to face with another, and those right behind them."""
    white, black = (board.pieces_mask(chess.PAWN, side) for side in (chess.WHITE, chess.BLACK))
    wall = (white & black >> 8) | (black & white << 8)
    while more := ((white & wall >> 8) | (black & wall << 8)) & ~wall:
        wall |= more
    return wall


def _range(
    board: chess.Board, square: chess.Square, piece: chess.Piece, wall: chess.Bitboard
) -> _Range:
    enemy = not piece.color
    if piece.piece_type == chess.PAWN:
        stands, stops = 0, wall | board.pieces_mask(chess.PAWN, enemy)
        step = chess.shift_up if piece.color == chess.WHITE else chess.shift_down
        ahead = chess.BB_SQUARES[square]
        while ahead:
            stands, ahead = stands | ahead, step(ahead) & ~stops
        return _Range(piece, stands, _attacks(piece, stands))
    allowed = chess.BB_ALL
    if piece.piece_type == chess.KING:
        allowed &= ~_attacks(chess.Piece(chess.PAWN, enemy), wall & board.occupied_co[enemy])
    stands, attacks, new = 0, 0, chess.BB_SQUARES[square]
    while new:
        stands, attacks = stands | new, attacks | (_attacks(piece, new) & allowed)
        new = attacks & ~wall & ~stands
    return _Range(piece, stands, attacks)


def _attacks(piece: chess.Piece, squares: chess.Bitboard) -> chess.Bitboard:
    """From any of these squares, by the shortest of its moves."""
    return _union(_nearest_attacks(piece)[square] for square in chess.scan_forward(squares))


@functools.cache
def _nearest_attacks(piece: chess.Piece) -> list[chess.Bitboard]:
    board = chess.BaseBoard()
    board.set_piece_map(dict.fromkeys(chess.SQUARES, piece))
    return [board.attacks_mask(square) for square in chess.SQUARES]


def _union(masks: Iterable[chess.Bitboard]) -> chess.Bitboard:
    return functools.reduce(operator.or_, masks, 0)
