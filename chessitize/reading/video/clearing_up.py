"""Tells putting the pieces back from playing. With no presses, both are just pieces moving."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import chess

from tracker.reading import Ending, Ply, Reading

_HOME = chess.BaseBoard()
_PLAY = 5
"""So many moves to the middle of the board are not part of clearing up."""
_UNSURE = 0.5


def without_clearing_up(
    reading: Reading, times: Sequence[float], landings: Sequence[Collection[int]]
) -> Reading:
    """For a game that ends with the pieces cleared or set up. The lists are by picture."""
    if reading.ending not in (None, Ending.SWEPT, Ending.SET_UP) and not reading.problem:
        return reading
    last = reading.plies[-1].picture if reading.plies else 0
    if sum(map(_looks_like_play, landings[last + 1 :])) >= _PLAY:
        problem = reading.problem or f"The game is unreadable after picture {last}."
        return replace(reading, plies=_last_doubted(reading.plies), problem=problem)
    plies, board = reading.plies, reading.board()
    homeward = 0
    while board.move_stack and _is_homeward(board):
        homeward += 1
        board.pop()
    if homeward:
        # The game ended at the longest pause.
        moments = [times[0], *(times[ply.picture] for ply in plies), *times[last + 1 :], times[-1]]
        counts = range(len(plies) - homeward, len(plies) + 1)
        plies = _last_doubted(plies[: max(counts, key=lambda n: moments[n + 1] - moments[n])])
    return replace(reading, plies=plies, problem=None, sequels=(), ending=Ending.SET_UP, result="*")


def _looks_like_play(squares: Collection[int]) -> bool:
    return 0 < len(squares) <= 2 and not any(map(_HOME.piece_at, squares))


def _is_homeward(board: chess.Board) -> bool:
    square = board.peek().to_square
    return board.piece_at(square) == _HOME.piece_at(square)


def _last_doubted(plies: tuple[Ply, ...]) -> tuple[Ply, ...]:
    return plies[:-1] + tuple(replace(p, confidence=min(p.confidence, _UNSURE)) for p in plies[-1:])
