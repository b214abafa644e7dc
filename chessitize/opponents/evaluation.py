"""What a position is worth as it stands, in hundredths of a pawn."""

import chess
from chess import BB_FILE_A, BB_FILE_H, BB_RANKS, Bitboard

_CENTRE = chess.BB_CENTER
_MIDDLE = 0x00003C3C3C3C0000
"""From c3 to f6."""
_RIM = chess.BB_BACKRANKS | BB_FILE_A | BB_FILE_H
_SHELTERS = (0xC7 << 56, 0xC7)
"""The back rank but for its d, e and f files: Black's, then White's."""
_RANKS = (BB_RANKS[::-1], BB_RANKS)
_PASSER = (0, 5, 10, 20, 40, 70, 120, 0)
_FROM_CENTRE = [
    int(abs(chess.square_file(s) - 3.5) + abs(chess.square_rank(s) - 3.5)) for s in chess.SQUARES
]
_ENDING = 1400
"""A king comes out once the other side's pieces are worth no more."""


def evaluate(board: chess.Board) -> int:
    """For the side to move."""
    own, foe = _pieces(board, board.turn), _pieces(board, not board.turn)
    score = _side(board, board.turn, own, foe) - _side(board, not board.turn, foe, own)
    leader, lead = (board.turn, own - foe) if score > 0 else (not board.turn, foe - own)
    if lead < 400 and not board.pawns & board.occupied_co[leader]:
        return int(score / 8)  # One minor piece more does not win without pawns.
    return score


def _pieces(board: chess.Board, colour: chess.Color) -> int:
    own = board.occupied_co[colour]
    return (
        310 * (board.knights & own).bit_count()
        + 325 * (board.bishops & own).bit_count()
        + 500 * (board.rooks & own).bit_count()
        + 950 * (board.queens & own).bit_count()
    )


def _side(board: chess.Board, colour: chess.Color, pieces: int, foes: int) -> int:
    own, ranks = board.occupied_co[colour], _RANKS[colour]
    pawns, minors, king = (
        board.pawns & own,
        (board.knights | board.bishops) & own,
        board.kings & own,
    )
    score = (
        pieces
        + 100 * pawns.bit_count()
        + 15 * (pawns & _CENTRE).bit_count()
        + 12 * (minors & _MIDDLE).bit_count()
        - 15 * (minors & _RIM).bit_count()
        + 15 * (board.rooks & own & ranks[6]).bit_count()
    )
    for square in chess.scan_reversed(pawns & ~_guarded(board.pawns & ~own, not colour)):
        score += _PASSER[square >> 3 if colour else 7 - (square >> 3)]
    if foes > _ENDING:
        return score + (30 if king & _SHELTERS[colour] else 0)
    here, there = king.bit_length() - 1, (board.kings & ~own).bit_length() - 1
    score -= 6 * _FROM_CENTRE[here]
    if pieces - foes >= 400:  # To mate, drive the king to a corner and bring one's own.
        score += 100 + 14 * _FROM_CENTRE[there] - 12 * chess.square_manhattan_distance(here, there)
    return score


def _guarded(pawns: Bitboard, colour: chess.Color) -> Bitboard:
    """The squares ahead of these pawns, on their files and the next."""
    span = pawns | (pawns & ~BB_FILE_A) >> 1 | (pawns & ~BB_FILE_H) << 1
    span = span << 8 if colour else span >> 8
    for step in (8, 16, 32):
        span |= span << step if colour else span >> step
    return span
