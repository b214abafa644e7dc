"""Attacks and exchanges, on bitboards."""

import chess
from chess import (
    BB_DIAG_ATTACKS,
    BB_DIAG_MASKS,
    BB_FILE_ATTACKS,
    BB_FILE_MASKS,
    BB_RANK_ATTACKS,
    BB_RANK_MASKS,
    BB_SQUARES,
    Bitboard,
    Color,
    PieceType,
    Square,
)

VALUES = (0, 1, 3, 3, 5, 9, 20)
"""In pawns, by piece type."""


def attacks(kind: PieceType, colour: Color, square: Square, occupied: Bitboard) -> Bitboard:
    """What such a piece would attack from there."""
    if kind == chess.PAWN:
        return chess.BB_PAWN_ATTACKS[colour][square]
    if kind == chess.KNIGHT:
        return chess.BB_KNIGHT_ATTACKS[square]
    if kind == chess.KING:
        return chess.BB_KING_ATTACKS[square]
    reach = 0 if kind == chess.ROOK else BB_DIAG_ATTACKS[square][BB_DIAG_MASKS[square] & occupied]
    if kind != chess.BISHOP:
        reach |= BB_RANK_ATTACKS[square][BB_RANK_MASKS[square] & occupied]
        reach |= BB_FILE_ATTACKS[square][BB_FILE_MASKS[square] & occupied]
    return reach


def exchange(
    board: chess.BaseBoard, colour: Color, square: Square, prize: int, occupied: Bitboard
) -> int:
    """What `colour` wins by starting captures on a square that holds `prize`. Pins are ignored."""
    attackers = board.attackers_mask(colour, square, occupied) & occupied
    if not attackers:
        return 0
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    kind = 0
    while not attackers & kinds[kind]:
        kind += 1
    cheapest = attackers & kinds[kind]
    rest = occupied ^ (cheapest & -cheapest)
    return max(0, prize - exchange(board, not colour, square, VALUES[kind + 1], rest))


def capture_gain(board: chess.Board, move: chess.Move) -> int:
    """What the mover has won, or lost, once the captures on the move's target are over."""
    kind = board.piece_type_at(move.from_square) or chess.PAWN
    taken = board.piece_type_at(move.to_square) or board.is_en_passant(move)
    worth = VALUES[move.promotion or kind]
    rest = board.occupied ^ BB_SQUARES[move.from_square]
    lost = exchange(board, not board.turn, move.to_square, worth, rest)
    return VALUES[taken] + worth - VALUES[kind] - lost


def screens(board: chess.BaseBoard, colour: Color, targets: Bitboard) -> Bitboard:
    """The pieces that stand alone between one of `colour`'s line pieces and a target."""
    own, found = board.occupied_co[colour], 0
    straight, diagonal = (board.rooks | board.queens) & own, (board.bishops | board.queens) & own
    for target in chess.scan_reversed(targets):
        aimed = (BB_RANK_ATTACKS[target][0] | BB_FILE_ATTACKS[target][0]) & straight
        for sniper in chess.scan_reversed(aimed | BB_DIAG_ATTACKS[target][0] & diagonal):
            between = chess.between(target, sniper) & board.occupied
            if not between & (between - 1):
                found |= between
    return found
