"""The pawn game's opponent: alpha-beta on two bitboards, with a pawn worth its rank squared."""

import math
import random
from collections.abc import Iterator

import chess
from chess import BB_FILE_A, BB_FILE_H, Bitboard

from chessitize.opponents.pawn_game import PawnBoard

DEPTH = 5
WIN = 10_000
"""Each ply that the search has to spare adds one, so a quick win and a slow loss are preferred."""
_HURRY = 0.5
"""With fewer seconds than this for a move, five plies could lose on time."""

Step = tuple[int, Bitboard, Bitboard, Bitboard]
"""What a move gains, where it is from and to, and the pawn that it takes."""


def pawn_move(board: PawnBoard, chance: random.Random, seconds: float = math.inf) -> chess.Move:
    """One of the best moves, at random."""
    moves = list(board.generate_legal_moves())
    chance.shuffle(moves)
    return best_pawn_move(board, moves, DEPTH if seconds >= _HURRY else 3)[0]


def best_pawn_move(
    board: PawnBoard, moves: list[chess.Move], depth: int = DEPTH
) -> tuple[chess.Move, int]:
    """The first of the best among `moves`, and its score for the side to move."""
    best, score = moves[0], -2 * WIN
    for move in moves:
        after = board.copy(stack=False)
        after.push(move)
        value = -_Search(after.size).start(after, depth - 1, -2 * WIN, -score)
        if value > score:
            best, score = move, value
    return best, score


class _Search:
    def __init__(self, size: int) -> None:
        self._goals = chess.BB_RANK_1, chess.BB_RANKS[size - 1]
        self._doubles = (chess.BB_RANK_5, chess.BB_RANK_4) if size == 8 else (0, 0)
        ranks = {chess.BB_SQUARES[square]: chess.square_rank(square) for square in chess.SQUARES}
        self._worth = (
            {0: 0} | {bit: (size - rank) ** 2 for bit, rank in ranks.items()},
            {0: 0} | {bit: (rank + 1) ** 2 for bit, rank in ranks.items()},
        )
        """Like the others, Black's first."""

    def start(self, board: PawnBoard, depth: int, alpha: int, beta: int) -> int:
        turn = board.turn
        own, foe = board.occupied_co[turn], board.occupied_co[not turn]
        lead = sum(self._worth[turn][1 << square] for square in chess.scan_forward(own))
        lead -= sum(self._worth[not turn][1 << square] for square in chess.scan_forward(foe))
        passed = 0 if board.ep_square is None else chess.BB_SQUARES[board.ep_square]
        return self._value(turn, own, foe, passed, lead, depth, alpha, beta)

    def _value(
        self,
        turn: bool,
        own: Bitboard,
        foe: Bitboard,
        passed: Bitboard,
        lead: int,
        depth: int,
        alpha: int,
        beta: int,
    ) -> int:
        steps = self._steps(turn, own, foe, passed)
        if foe & self._goals[not turn]:
            return -WIN - depth
        if depth == 0:
            return lead if any(steps) else -WIN
        best = -WIN - depth
        for gain, source, target, taken in sorted(steps, reverse=True):
            skipped = source << 8 if target == source << 16 else 0
            skipped |= source >> 8 if target == source >> 16 else 0
            after = not turn, foe ^ taken, own ^ source ^ target, skipped, -lead - gain
            best = max(best, -self._value(*after, depth - 1, -beta, -max(alpha, best)))
            if best >= beta:
                break
        return best

    def _steps(self, turn: bool, own: Bitboard, foe: Bitboard, passed: Bitboard) -> Iterator[Step]:
        def ahead(bits: Bitboard, by: int) -> Bitboard:
            return bits << by if turn else bits >> by

        def behind(bits: Bitboard, by: int) -> Bitboard:
            return bits >> by if turn else bits << by

        worth, empty = self._worth[turn], ~(own | foe)
        left, right = (BB_FILE_A, BB_FILE_H) if turn else (BB_FILE_H, BB_FILE_A)
        single = ahead(own, 8) & empty
        for by, targets in (
            (8, single),
            (16, ahead(single, 8) & empty & self._doubles[turn]),
            (7, ahead(own & ~left, 7) & (foe | passed)),
            (9, ahead(own & ~right, 9) & (foe | passed)),
        ):
            while targets:
                target = targets & -targets
                targets ^= target
                source = behind(target, by)
                taken = behind(target, 8) if target == passed and by % 8 else target & foe
                gain = worth[target] - worth[source] + self._worth[not turn][taken]
                yield gain, source, target, taken
