"""The clock's own search: alpha-beta with quiescence, deepened until its effort is spent."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import chess

from chessitize.opponents.evaluation import evaluate
from tracker.prior.tactics import VALUES, capture_gain

MATE = 100_000
"""The score of a mate on the board. Each ply until then takes one off."""
_MATING = MATE - 1000
_MOST_CAPTURES = 8
_MOVES_PER_NODE = 8
"""Listing so many moves counts as a node, so that a crowded board takes no longer."""

Moves = tuple[chess.Move, ...]


@dataclass(frozen=True)
class Line:
    score: int
    """In hundredths of a pawn, for the side to move."""
    moves: Moves
    """Empty only if there is no legal move."""

    @property
    def mate(self) -> int | None:
        """Moves until mate: negative if the side to move is mated, and 0 if it is already."""
        if abs(self.score) < _MATING:
            return None
        moves = (MATE - abs(self.score) + 1) // 2
        return moves if self.score > 0 else -moves


def best_line(
    board: chess.Board,
    depth: int = 3,
    nodes: int = 5000,
    *,
    leanings: Mapping[chess.Move, int] | None = None,
    captures: int = _MOST_CAPTURES,
) -> Line:
    """The score and the best play, `depth` plies deep or as deep as `nodes` allow.

    Up to `captures` more plies settle exchanges. `leanings` are added to the first moves' scores
    in choosing among them, but not to the score that is given. The board is left as it is, and a
    return to a position in its history counts as a draw.
    """
    moves = list(board.generate_legal_moves())
    if not moves:
        return Line(-MATE if board.is_check() else 0, ())
    leans = {move: leanings[move] if leanings else 0 for move in moves}
    moves.sort(key=lambda move: -leans[move] - 100 * capture_gain(board, move))
    return _Search(board, nodes, captures).deepen(moves, leans, depth)


class _Spent(Exception):
    pass


def _key(board: chess.Board) -> tuple[int, ...]:
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    return *kinds, board.occupied_co[chess.WHITE], board.turn, board.castling_rights


class _Search:
    def __init__(self, board: chess.Board, nodes: int, captures: int) -> None:
        past = board.copy(stack=min(board.halfmove_clock, 100))
        self._seen = {_key(past)}
        while past.move_stack:
            past.pop()
            self._seen.add(_key(past))
        self._board = board.copy(stack=False)
        self._nodes, self._captures = nodes, captures
        self._killers: dict[int, chess.Move] = {}
        """At each ply, the quiet move that last refuted a line."""
        self._best: dict[tuple[int, ...], chess.Move] = {}

    def deepen(self, moves: list[chess.Move], leans: dict[chess.Move, int], most: int) -> Line:
        """Each round begins with the last one's choice, so a round that is cut short counts."""
        board = self._board
        line = Line(evaluate(board) + 100 * capture_gain(board, moves[0]), (moves[0],))
        try:
            for depth in range(1, most + 1):
                bar = -2 * MATE
                for move in moves:
                    # Any mate is worth more than a leaning, and a quicker one more than a slower.
                    alpha = bar if abs(bar) > _MATING else bar - leans[move]
                    board.push(move)
                    score, rest = self._value(depth - 1, 1, -MATE, -alpha)
                    board.pop()
                    if -score > alpha:
                        line = Line(-score, (move, *rest))
                        bar = -score + (leans[move] if line.mate is None else 0)
                if abs(line.score) >= MATE - depth:
                    break
                moves.sort(key=lambda move: move != line.moves[0])
        except _Spent:
            pass
        return line

    def _value(self, depth: int, ply: int, alpha: int, beta: int) -> tuple[int, Moves]:
        board = self._board
        self._nodes -= 1
        if self._nodes < 0:
            raise _Spent
        in_check, key = board.is_check(), _key(board)
        # A side that has only its king and pawns is the one that gets stalemated.
        is_bare = not board.occupied_co[board.turn] & ~board.kings & ~board.pawns
        if in_check or is_bare or depth > 0:
            self._nodes -= 1
            if not any(board.generate_legal_moves()):
                return (ply - MATE if in_check else 0), ()
        if key in self._seen or board.halfmove_clock >= 100 or self._is_dead():
            return 0, ()
        if depth <= -self._captures:
            return evaluate(board), ()
        is_full = in_check or depth > 0
        best = -MATE if is_full else evaluate(board)
        line: Moves = ()
        if best >= beta:
            return best, line
        moves = self._all_moves(key, ply) if is_full else self._winning_moves()
        for move in moves:
            board.push(move)
            score, rest = self._value(depth - 1, ply + 1, -beta, -max(alpha, best))
            board.pop()
            if -score > best:
                best, line = -score, (move, *rest)
                if best >= beta:
                    if not board.is_capture(move):
                        self._killers[ply] = move
                    break
        if depth > 0 and best > alpha and line:
            self._best[key] = line[0]
        return best, line

    def _is_dead(self) -> bool:
        board = self._board
        return not board.pawns | board.rooks | board.queens and board.is_insufficient_material()

    def _all_moves(self, key: tuple[int, ...], ply: int) -> Iterator[chess.Move]:
        """The likeliest refutations first. The rest are listed only if those fail."""
        board, tried = self._board, []
        if (best := self._best.get(key)) and board.is_legal(best):
            tried.append(best)
            yield best
        winning = [move for move in self._winning_moves() if move != best]
        tried += winning
        yield from winning
        killer = self._killers.get(ply)
        if killer and killer not in tried and board.is_legal(killer):
            tried.append(killer)
            yield killer
        rest = [move for move in board.generate_legal_moves() if move not in tried]
        self._nodes -= 1 + len(rest) // _MOVES_PER_NODE
        yield from rest

    def _winning_moves(self) -> list[chess.Move]:
        """The captures and promotions that lose nothing, the largest prize first."""
        board = self._board
        own = board.occupied_co[board.turn]
        moves = list(board.generate_legal_moves(to_mask=board.occupied & ~own & ~board.kings))
        if board.ep_square is not None:
            moves += board.generate_legal_ep()
        if near := board.pawns & own & (chess.BB_RANK_7 if board.turn else chess.BB_RANK_2):
            moves += board.generate_legal_moves(near, ~board.occupied & chess.BB_ALL)
        self._nodes -= 1 + len(moves) // 2
        gains = [(capture_gain(board, m), m) for m in moves if m.promotion in (None, chess.QUEEN)]
        gains.sort(key=lambda g: -g[0] - VALUES[board.piece_type_at(g[1].to_square) or 0])
        return [move for gain, move in gains if gain >= 0]
