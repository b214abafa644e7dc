"""A shallow alpha-beta search with quiescence. It counts only material and mate."""

import chess

from tracker.prior.tactics import VALUES, capture_gain

MATE = 100
_MOST_CAPTURES = 6
_MOST_POSITIONS = 400
"""After so many, the search takes each position as it stands."""


def evaluate(board: chess.Board, depth: int = 1) -> float:
    """How many pawns the side to move is ahead after `depth` plies and the captures that follow."""
    return _Search(board.copy(stack=False)).value(depth, -MATE, MATE)


class _Search:
    def __init__(self, board: chess.Board) -> None:
        self._board = board
        self._positions = 0

    def value(self, depth: int, alpha: int, beta: int) -> int:
        board = self._board
        self._positions += 1
        in_check = board.is_check()
        if (in_check or depth > 0) and not any(board.generate_legal_moves()):
            return -MATE if in_check else 0
        if depth <= -_MOST_CAPTURES or self._positions > _MOST_POSITIONS:
            return _material(board)
        everything = in_check or depth > 0
        best = -MATE if everything else _material(board)
        for move in self._moves(everything) if best < beta else ():
            board.push(move)
            best = max(best, -self.value(depth - 1, -beta, -max(alpha, best)))
            board.pop()
            if best >= beta:
                break
        return best

    def _moves(self, everything: bool) -> list[chess.Move]:
        """All the legal moves, or only those that win material. The most promising first."""
        board = self._board
        foes = board.occupied_co[not board.turn] & ~board.kings
        if everything:
            moves = list(board.generate_legal_moves(to_mask=chess.BB_ALL & ~board.kings))
        else:
            moves = list(board.generate_legal_moves(to_mask=foes))
            passing = 0 if board.ep_square is None else chess.BB_SQUARES[board.ep_square]
            empty = (chess.BB_BACKRANKS | passing) & ~board.occupied
            moves += board.generate_legal_moves(board.pawns, empty)
        gains = {move: capture_gain(board, move) for move in moves}
        return sorted((m for m in moves if everything or gains[m] > 0), key=lambda m: -gains[m])


def _material(board: chess.Board) -> int:
    own, foe = board.occupied_co[board.turn], board.occupied_co[not board.turn]
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens
    return sum(
        value * ((pieces & own).bit_count() - (pieces & foe).bit_count())
        for value, pieces in zip(VALUES[1:-1], kinds, strict=True)
    )
