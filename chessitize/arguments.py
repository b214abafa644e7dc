"""Parses what users say about a game. Imports no OpenCV."""

import math
import re
from collections.abc import Iterable

import chess

from chessitize.errors import UsageError

Corners = list[list[float]]

RESULTS = ("1-0", "0-1", "1/2-1/2", "*")
_FARTHEST_CORNER = 100_000
_SMALLEST_BOARD = 48
_CORNERS_HELP = "Give x,y of the playing area's outer corners at a1, h1, h8 and a8, in that order."
_HARMLESS = chess.Status.INVALID_CASTLING_RIGHTS | chess.Status.INVALID_EP_SQUARE


def parse_corners(text: str) -> Corners:
    """Four [x, y] pairs from eight numbers with commas between."""
    return checked_corners(part for part in re.split(r"[\s,;()\[\]]+", text) if part)


def checked_corners(values: Iterable) -> Corners:
    """Four [x, y] pairs from eight numbers, or from four pairs."""
    try:
        pairs = ([v] if isinstance(v, str) or not isinstance(v, Iterable) else v for v in values)
        numbers = [float(number) for pair in pairs for number in pair]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != 8 or not all(abs(n) <= _FARTHEST_CORNER for n in numbers):
        raise UsageError(f"The corners must be eight numbers, in pixels. {_CORNERS_HELP}")
    corners = [numbers[i : i + 2] for i in range(0, 8, 2)]
    turns = [_turn(corners[i - 2], corners[i - 1], corners[i]) for i in range(4)]
    if not (all(turn < 0 for turn in turns) or all(turn > 0 for turn in turns)):
        raise UsageError(f"The corners do not go round a four-sided area. {_CORNERS_HELP}")
    if math.sqrt(abs(sum(turns)) / 4) < _SMALLEST_BOARD:
        raise UsageError(
            f"The corners span under {_SMALLEST_BOARD} pixels, too few to read. {_CORNERS_HELP}"
        )
    return corners


def _turn(a: list[float], b: list[float], c: list[float]) -> float:
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def parse_fen(text: str) -> chess.Board:
    try:
        board = chess.Board(text.strip())
    except ValueError as error:
        raise UsageError(
            f"That is no FEN ({error}). Give it in quotes, such as '{chess.STARTING_FEN}'."
        ) from None
    return checked_board(board)


def checked_board(board: chess.Board) -> chess.Board:
    """The position alone, without its history or any rights that it cannot have."""
    if status := board.status() & ~_HARMLESS:
        faults = ", ".join(str(flag.name).lower().replace("_", " ") for flag in status)
        raise UsageError(f"No game can start from {board.fen()} ({faults}). Correct the FEN.")
    return chess.Board(board.fen())


def parse_result(text: str) -> str:
    result = text.strip().replace("½", "1/2").replace("–", "-")
    if result not in RESULTS:
        raise UsageError(f"{text!r} is no result. Give one of {', '.join(RESULTS)}.")
    return result
