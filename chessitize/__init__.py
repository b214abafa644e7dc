"""A chess clock whose camera records the game. The names in `__all__` are the public API."""

import importlib
from typing import TYPE_CHECKING, Any

from chessitize.errors import BoardError, ChessitizeError

if TYPE_CHECKING:
    from chessitize.api import choose_move, move_odds, rank_moves, transcribe

__all__ = ["BoardError", "ChessitizeError", "choose_move", "move_odds", "rank_moves", "transcribe"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `chessitize press` does not wait for OpenCV.
    if name in __all__:
        return getattr(importlib.import_module("chessitize.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
