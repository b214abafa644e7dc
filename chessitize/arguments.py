"""Parses what users say about a game. Imports no OpenCV."""

from typing import cast

import chess

from chessitize.errors import UsageError
from chessitize.journal.events import RESULTS, Result
from tracker.fen import board_at, position_of

_HARMLESS = chess.Status.INVALID_CASTLING_RIGHTS | chess.Status.INVALID_EP_SQUARE


def parse_fen(text: str) -> chess.Board:
    try:
        board = board_at(text.strip() or "-")
    except ValueError as error:
        raise UsageError(
            f"That is no FEN ({error}). Give it in quotes, such as '{chess.STARTING_FEN}'."
        ) from None
    return checked_board(board)


def stated_start(text: str | None) -> str | None:
    """From a form's field: a FEN as it is stored, the word "scan", or nothing."""
    if not (text and text.strip()):
        return None
    return "scan" if text.strip().lower() == "scan" else parse_fen(text).fen()


def checked_board(board: chess.Board) -> chess.Board:
    """The position alone, without its history or any rights that it cannot have."""
    status = board.status() & ~_HARMLESS
    if all(_is_one_set(board, colour) for colour in chess.COLORS):
        status &= ~chess.Status.TOO_MUCH_MATERIAL  # A swap may put two bishops on one colour.
    if status:
        faults = ", ".join(str(flag.name).lower().replace("_", " ") for flag in status)
        raise UsageError(f"No game can start from {board.fen()} ({faults}). Correct it.")
    return position_of(board)


def _is_one_set(board: chess.Board, colour: chess.Color) -> bool:
    usual = chess.BaseBoard()
    return all(
        len(board.pieces(kind, colour)) <= len(usual.pieces(kind, colour))
        for kind in chess.PIECE_TYPES
    )


def parse_result(text: str) -> Result:
    result = text.strip().replace("½", "1/2").replace("–", "-")
    if result not in RESULTS:
        raise UsageError(f"{text!r} is no result. Give one of {', '.join(RESULTS)}.")
    return cast(Result, result)
