"""Promotions on which the end of the game hangs."""

import dataclasses
from collections.abc import Sequence

import chess
import numpy as np

from tracker.line import Line
from tracker.observation import Observation
from tracker.reading import Ending, Ply

_PIECES = (chess.QUEEN, chess.ROOK, chess.KNIGHT, chess.BISHOP)
_DRAW = "1/2-1/2"
_PLAIN_LOOK = 4.0
"""The log likelihood ratio by which a look settles which piece it is."""


def rivals(line: Line) -> list[chess.Move]:
    """If the last ply is a promotion where a queen stalemates or only a knight mates, the others.

    They come in the order in which players would choose them.
    """
    move = line.move
    if not move.promotion or line.fixed or not line.legal:
        return []
    before = line.back(1)
    lines = {k: before.then(chess.Move(move.from_square, move.to_square, k)) for k in _PIECES}
    queen, knight = lines[chess.QUEEN].ending, lines[chess.KNIGHT].ending
    avoidable = queen is Ending.STALEMATE and any(each.result != _DRAW for each in lines.values())
    if not avoidable and (knight is not Ending.CHECKMATE or queen is Ending.CHECKMATE):
        return []
    ranked = sorted(lines.values(), key=lambda each: {"*": 1, _DRAW: 2}.get(each.result, 0))
    return [each.move for each in ranked if each.move != move]


def in_doubt(
    line: Line, observations: Sequence[Observation]
) -> tuple[int, list[chess.Move]] | None:
    """The ply, from 0, on whose piece the game's end hangs, and what else it may have been.

    None if the piece's look tells.
    """
    if not (found := _deciding(line)):
        return None
    move = line.back(line.length - found[0] - 1).move
    told = (each.sight.evidence.promoted for each in observations if each.sight)
    looks = sum((each[move.to_square] for each in told if move.to_square in each), np.zeros(4))
    own, *others = (looks[(each.promotion or 0) - chess.KNIGHT] for each in (move, *found[1]))
    return None if own > max(others) + _PLAIN_LOOK else found


def _deciding(line: Line) -> tuple[int, list[chess.Move]] | None:
    if moves := rivals(line):
        return line.length - 1, moves
    if line.ending is not Ending.STALEMATE:
        return None
    later: list[chess.Move] = []
    for ply in line.last(line.length):
        if ply.move.promotion == chess.QUEEN and not ply.fixed:
            rook = chess.Move(ply.move.from_square, ply.move.to_square, chess.ROOK)
            if _play_goes_on(ply.back(1).board.copy(), [rook, *later]):
                return ply.length - 1, [rook]
        later.insert(0, ply.move)
    return None


def _play_goes_on(board: chess.Board, moves: list[chess.Move]) -> bool:
    for move in moves:
        if not board.is_legal(move):
            return False
        board.push(move)
    return not board.is_stalemate()


def with_rivals(ply: Ply, moves: list[chess.Move]) -> Ply:
    """The ply with these among its alternatives, each half as likely as the one before."""
    odds = dict(ply.alternatives)
    spare = max(1 - ply.confidence - sum(p for m, p in odds.items() if m not in moves), 0.0)
    shares = [0.5**rank for rank in range(len(moves))]
    odds |= {move: spare * share / sum(shares) for move, share in zip(moves, shares, strict=True)}
    return dataclasses.replace(ply, alternatives=tuple(sorted(odds.items(), key=lambda p: -p[1])))
