"""Follows each piece along a hypothesis: how it moved, and which portraits are of it."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import chess

from tracker.evidence import Evidence, Portrait
from tracker.lattice import Node
from tracker.line import Line

_ODD = 11.0
"""A step that scores this far under a picture's usual fit is hard to believe."""
_MOST_PLIES = 2
"""With more in one step, it is not sure which piece went where."""


@dataclass(eq=False)
class Trail:
    piece: chess.Piece
    origin: chess.Square | None
    """Where it stood at the start. None if it came of a promotion."""
    portraits: list[tuple[chess.Square, Portrait]] = field(default_factory=list)
    """Each with the square that it stood on."""
    moves: list[chess.Move] = field(default_factory=list)
    """Those that the pictures showed plainly, but for castling."""
    has_castled: bool = False


class Trails:
    def __init__(self, last: Node, evidence: Sequence[Evidence | None]) -> None:
        self.path = list(last.ancestry())[::-1]
        self.odd = odd_nodes(self.path, evidence)
        root = self.path[0].line
        self._standing = {root: {s: Trail(p, s) for s, p in root.board.piece_map().items()}}
        self.pieces = list(self._standing[root].values())
        self.plain: set[Line] = set()
        """The plies that the pictures showed plainly."""
        for node in self.path:
            if node in self.odd or node.kings:
                continue
            if node.steps and node.steps[0].played <= _MOST_PLIES:
                self.plain.update(node.line.last(node.steps[0].played))
            standing, seen = self.standing(node.line), evidence[node.picture]
            for square, portrait in seen.portraits.items() if seen else ():
                if square in standing:
                    standing[square].portraits.append((square, portrait))

    def standing(self, line: Line) -> dict[chess.Square, Trail]:
        """The piece on each square after this line."""
        new = list(takewhile(lambda ply: ply not in self._standing, line.last(line.length)))
        for ply in reversed(new):
            self._standing[ply] = self._after(ply)
        return self._standing[line]

    def _after(self, line: Line) -> dict[chess.Square, Trail]:
        before, move = line.back(1), line.move
        standing = dict(self._standing[before])
        trail = standing.pop(move.from_square)
        if line.legal and before.board.is_castling(move):
            is_short, rank = before.board.is_kingside_castling(move), move.from_square & ~7
            rook = standing.pop(castling_rook(before.board, move))
            standing |= {rank + (6 if is_short else 2): trail, rank + (5 if is_short else 3): rook}
            trail.has_castled = rook.has_castled = True
            return standing
        if line in self.plain:
            trail.moves.append(move)
        if move.promotion:
            trail = Trail(chess.Piece(move.promotion, trail.piece.color), None)
            self.pieces.append(trail)
        standing[move.to_square] = trail
        return {square: each for square, each in standing.items() if line.codes[square]}


def castling_rook(board: chess.Board, move: chess.Move) -> chess.Square:
    if board.chess960:
        return move.to_square
    return (move.from_square & ~7) + 7 * board.is_kingside_castling(move)


def odd_nodes(path: Sequence[Node], evidence: Sequence[Evidence | None]) -> set[Node]:
    """Those whose picture was seen, and took something rare to explain it, or was not explained."""
    steps = [(node, node.steps[0]) for node in path if node.steps and evidence[node.picture]]
    fits = [step.fit for _, step in steps if not step.unexplained]
    usual = statistics.median_high([*fits, -1.0])
    return {node for node, step in steps if step.unexplained or step.score < usual - _ODD}
