"""What the move network is told of a position and its legal moves, seen from the mover's side.

Training and the shipped weights depend on every detail: after a change, train again.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import chess
import numpy as np
from chess import BB_SQUARES, Bitboard, scan_reversed

from tracker.prior.tactics import VALUES, attacks, exchange, screens

HISTORY = 4
"""How many of the last plies count."""
HISTORY_PLANES = 2 * HISTORY + 1
"""These come last."""
PLANES = 37 + HISTORY_PLANES

# A move is a row of small numbers: source, target, piece, then traits with this many values each.
_TRAIT_SIZES = (6 * 8, 9 * 5, 4 * 2 * 5, 5 * 2 * 2 * 6, 2 * 2 * 2 * 5, 64)
COLUMNS = 3 + len(_TRAIT_SIZES)
_OFFSETS = np.cumsum([0, 6 * 64, 6 * 64, *_TRAIT_SIZES])
TRAITS = int(_OFFSETS[-1])
ASKED = 48
"""How many moves the exported network scores at a time."""

_GRADES = (0, 1, 2, 2, 3, 3) + (4,) * 40
"""An amount of material, as nothing, a pawn, a minor piece, a rook or more."""


@dataclass(frozen=True)
class Features:
    planes: np.ndarray
    """PLANES bitboards."""
    moves: np.ndarray
    """A row of COLUMNS bytes for each move. Only the last column depends on the history."""


def describe(
    board: chess.Board, history: Sequence[chess.Move], moves: Sequence[chess.Move]
) -> Features:
    """`history` holds the plies that led here, latest last. `moves` are all the legal ones."""
    survey = _Survey(board, history)
    rows = bytearray()
    sources = targets = 0
    for move in moves:
        rows.extend(survey.row(move))
        sources |= BB_SQUARES[move.from_square]
        targets |= BB_SQUARES[_landing(board, move)]
    planes = np.array([*survey.planes(), sources, targets, *survey.history_planes()], "<u8")
    return Features(
        planes if board.turn else planes.byteswap(),
        np.frombuffer(rows, np.uint8).reshape(-1, COLUMNS),
    )


def _landing(board: chess.Board, move: chess.Move) -> chess.Square:
    """Where the piece ends up. Chess960 writes castling as the king's taking its rook."""
    if board.chess960 and board.is_castling(move):
        return (move.from_square & ~7) + (6 if board.is_kingside_castling(move) else 2)
    return move.to_square


def unpack(planes: np.ndarray) -> np.ndarray:
    """Each bitboard as 8×8 zeros and ones."""
    return np.unpackbits(planes.view(np.uint8), bitorder="little").reshape(*planes.shape, 8, 8)


def traits(moves: np.ndarray) -> np.ndarray:
    """For each move, the numbers below TRAITS of the traits that it has."""
    moves = moves.astype(np.int64)
    return np.hstack([moves[:, :2] + 64 * moves[:, 2:3], moves[:, 3:]]) + _OFFSETS[:-1]


def nothing_asked() -> dict[str, np.ndarray]:
    """The exported network's inputs besides the planes, with a blank row for each move."""
    widths = {"sources": 64, "targets": 64, "traits": TRAITS}
    blank = {name: np.zeros((ASKED, width), np.float32) for name, width in widths.items()}
    return blank | {"ones": np.ones((ASKED, 1), np.float32)}


class _Side:
    """One colour's pieces and what they attack."""

    def __init__(self, board: chess.Board, colour: chess.Color) -> None:
        self.all = board.occupied_co[colour]
        self.pieces = [board.pieces_mask(kind, colour) for kind in chess.PIECE_TYPES]
        self.kinds: dict[chess.Square, chess.PieceType] = {}
        self.reach: dict[chess.Square, Bitboard] = {}
        self.by_kind = [0] * 6
        self.once = self.twice = 0
        for kind, pieces in enumerate(self.pieces, 1):
            for square in scan_reversed(pieces):
                reach = self.reach[square] = attacks(kind, colour, square, board.occupied)
                self.kinds[square] = kind
                self.by_kind[kind - 1] |= reach
                self.twice |= self.once & reach
                self.once |= reach

    def losses(self, board: chess.Board, colour: chess.Color, other: "_Side") -> dict[int, int]:
        """What the other side, of that colour, would win by taking each piece."""
        return {
            square: loss
            for square in scan_reversed(self.all & other.once & ~board.kings)
            if (loss := exchange(board, colour, square, VALUES[self.kinds[square]], board.occupied))
        }


class _Survey:
    def __init__(self, board: chess.Board, history: Sequence[chess.Move]) -> None:
        self._board, turn = board, board.turn
        self._flip = 0 if turn else 56
        own, foe = self._own, self._foe = _Side(board, turn), _Side(board, not turn)
        self._losses = own.losses(board, not turn, foe)
        self._hanging = _mask(self._losses)
        self._loose = _mask(foe.losses(board, turn, own))
        self._worst = max(self._losses.values(), default=0)
        self._blocks = 0
        for square in self._losses:
            for attacker in scan_reversed(board.attackers_mask(not turn, square)):
                self._blocks |= chess.between(square, attacker)
        self._dependents = own.all & foe.once & ~own.twice & ~board.kings
        big = board.kings | board.queens | board.rooks
        self._shields = screens(board, not turn, own.all & (big | ~own.once & ~board.pawns))
        self._screens = screens(board, turn, foe.all & (big | ~foe.once & ~board.pawns))
        self._uncovers = screens(board, turn, foe.pieces[-1])
        _, knights, bishops, rooks, queens, king = foe.pieces
        bare, major = foe.all & ~foe.once | king, rooks | queens
        dearer = (major | knights | bishops, major, major, queens, 0, 0)
        self._prey = [bare | pieces for pieces in dearer]
        self._history = [*history[: -HISTORY - 1 : -1]] + [chess.Move.null()] * HISTORY
        self._last, self._mine = (BB_SQUARES[m.to_square] if m else 0 for m in self._history[:2])
        straight = (self._history[0].from_square - self._history[0].to_square) % 8 == 0
        pushed = straight and self._last & board.pawns
        self._captured = 0 if board.halfmove_clock or pushed else self._last

    def planes(self) -> list[Bitboard]:
        board, own, foe = self._board, self._own, self._foe
        return [
            *own.pieces,
            *foe.pieces,
            *own.by_kind,
            *foe.by_kind,
            *(own.once, foe.once, own.twice, foe.twice),
            *(self._hanging, self._loose, self._shields, self._screens, self._blocks),
            board.clean_castling_rights(),
            chess.BB_ALL if own.pieces[-1] & foe.once else 0,
        ]

    def history_planes(self) -> list[Bitboard]:
        planes = [self._captured]
        for move in self._history[:HISTORY]:
            planes += (BB_SQUARES[move.from_square], BB_SQUARES[move.to_square]) if move else (0, 0)
        return planes

    def row(self, move: chess.Move) -> tuple[int, ...]:
        board, own, foe = self._board, self._own, self._foe
        source, target = move.from_square, _landing(board, move)
        start, end = BB_SQUARES[source], BB_SQUARES[target]
        piece = own.kinds[source]
        kind, rest = move.promotion or piece, board.occupied ^ start
        taken = foe.kinds.get(target) or (piece == chess.PAWN and (source - target) % 8 != 0)
        gain = VALUES[taken] + VALUES[kind] - VALUES[piece]
        if end & foe.once or start & foe.once:
            gain -= exchange(board, not board.turn, target, VALUES[kind], rest)
        outcome = 4 + _GRADES[gain] if gain >= 0 else 4 - _GRADES[-gain]
        before, after = own.reach[source], attacks(kind, board.turn, target, rest)
        threats = after & ~before & self._prey[kind - 1]
        threat = 0
        if threats & ~board.kings:
            threat = _GRADES[
                max(VALUES[foe.kinds[s]] for s in scan_reversed(threats & ~board.kings))
            ]
        check = self._check(move) if after & foe.pieces[-1] or start & self._uncovers else 0
        safe, worst = gain >= 0, _GRADES[self._worst]
        special = 6 + (kind != chess.QUEEN) if move.promotion else taken
        defends = after & ~before & self._hanging & ~start != 0
        abandons = before & ~after & self._dependents != 0
        return (
            source ^ self._flip,
            target ^ self._flip,
            piece - 1,
            (piece - 1) * 8 + special,
            outcome * 5 + _GRADES[self._losses.get(source, 0)],
            (check * 2 + safe) * 5 + worst,
            ((threat * 2 + (threats & (threats - 1) != 0)) * 2 + safe) * 6 + piece - 1,
            ((defends * 2 + abandons) * 2 + (end & self._blocks != 0)) * 5 + worst,
            self._echo(move, start, end, after),
        )

    def _check(self, move: chess.Move) -> int:
        """No check, check, check with one answer, or mate."""
        board = self._board.copy(stack=False)
        board.push(move)
        if not board.is_check():
            return 0
        answers = board.generate_legal_moves()
        return 3 if next(answers, None) is None else 1 + (next(answers, None) is None)

    def _echo(self, move: chess.Move, start: Bitboard, end: Bitboard, reach: Bitboard) -> int:
        """How a move relates to the last ones."""
        last, mine, _, earlier = self._history[:HISTORY]
        again = start == self._mine
        return (
            (end == self._last) + (end == self._captured)
            or 3 * (again and move.to_square == mine.from_square)
        ) | (
            again << 2
            | (reach & self._last != 0) << 3
            | (self._last and self._foe.reach.get(last.to_square, 0) & start != 0) << 4
            | (move == earlier) << 5
        )


def _mask(squares: dict[chess.Square, int]) -> Bitboard:
    return sum(BB_SQUARES[square] for square in squares)
