"""How many moves each kind of piece needs from one square to another."""

import chess
import numpy as np

from tracker.line import Line, code
from tracker.prior.tactics import attacks

FAR = 9.0
_IN_THE_WAY = 2.0
"""A piece that seems to have stayed put may have stepped aside and come back."""
_PAWN_CAPTURE = 0.3
_NOTHING_TO_TAKE = 3.0


def distances(
    line: Line, stayed: chess.Bitboard, colour: chess.Color, *, takes: bool
) -> np.ndarray:
    """By kind less one, source and target. `takes` is whether this side has captured anything."""
    steps = np.full((6, 64, 64), FAR, np.float32)
    for kind in chess.PIECE_TYPES[1:]:
        free, anyhow = (
            _rows([attacks(kind, colour, square, occupied) for square in chess.SQUARES])
            for occupied in (stayed, 0)
        )
        steps[kind - 1][anyhow] = 1 + _IN_THE_WAY
        steps[kind - 1][free] = 1
    forward = 8 if colour == chess.WHITE else -8
    for square in range(8, 56):
        steps[0, square, square + forward] = 1
        if chess.square_rank(square) == (1 if colour == chess.WHITE else 6):
            steps[0, square, square + 2 * forward] = 1
        for target in chess.scan_forward(chess.BB_PAWN_ATTACKS[colour][square]):
            steps[0, square, target] = 1 + (_PAWN_CAPTURE if takes else _NOTHING_TO_TAKE)
    _add_castling(steps, line, colour)
    steps[:, np.arange(64), np.arange(64)] = 0
    for via in chess.SQUARES:
        detour = _IN_THE_WAY / 2 * bool(stayed & chess.BB_SQUARES[via])
        np.minimum(steps, steps[:, :, via, None] + (steps[:, None, via, :] + detour), out=steps)
    return steps


def _rows(bitboards: list[chess.Bitboard]) -> np.ndarray:
    bits = np.unpackbits(np.array(bitboards, "<u8").view(np.uint8), bitorder="little")
    return bits.reshape(-1, 64).astype(bool)


def _add_castling(steps: np.ndarray, line: Line, colour: chess.Color) -> None:
    """King and rook share the one move."""
    king = line.board.king(colour)
    for rook in chess.scan_forward(line.board.clean_castling_rights()):
        if king is not None and line.codes[rook] == code(chess.ROOK, colour):
            first = king - chess.square_file(king)
            steps[chess.KING - 1, king, first + (6 if rook > king else 2)] = 0.5
            steps[chess.ROOK - 1, rook, first + (5 if rook > king else 3)] = 0.5
