"""lichess's accounts of a game, in the clock's terms."""

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from chessitize.journal.events import Cause, Result
from clock.guidance import Offer

if TYPE_CHECKING:
    import chess

GOING = ("created", "started")
_WINS: dict[str | None, Result] = {"white": "1-0", "black": "0-1"}
_ENDINGS: dict[str, tuple[Result, Cause, str]] = {
    # The result if there is no winner, the cause, and what the cause leaves unsaid.
    "aborted": ("*", Cause.DECLARED, "Game aborted"),
    "mate": ("*", Cause.BOARD, ""),
    "resign": ("*", Cause.RESIGNATION, ""),
    "stalemate": ("1/2-1/2", Cause.BOARD, ""),
    "timeout": ("1/2-1/2", Cause.DECLARED, "A player left"),
    "draw": ("1/2-1/2", Cause.AGREEMENT, ""),
    "outoftime": ("1/2-1/2", Cause.TIME, ""),
    "cheat": ("*", Cause.DECLARED, "Ended by lichess"),
    "noStart": ("*", Cause.DECLARED, "No first move"),
    "insufficientMaterialClaim": ("1/2-1/2", Cause.DECLARED, "Too little material"),
    "variantEnd": ("1/2-1/2", Cause.BOARD, ""),
}
_UNKNOWN: tuple[Result, Cause, str] = "*", Cause.DECLARED, "Ended by lichess"


@dataclass(frozen=True)
class GameState:
    board: "chess.Board"
    moves: tuple[str, ...]
    ms: tuple[int, int]
    ending: tuple[Result, Cause, str] | None
    offers: frozenset[tuple[Offer, bool]]
    """With the colour that made each."""
    first_move_ms: int | None
    """What is left for it, before lichess aborts the game."""

    @classmethod
    def within(cls, event: dict[str, Any], fen: str) -> "GameState | None":
        """Castling comes in either spelling, and leaves in python-chess's."""
        from tracker.fen import board_at

        if event["type"] not in ("gameFull", "gameState"):
            return None
        state, board = event.get("state", event), board_at(fen)
        moves = tuple(board.push_uci(move).uci() for move in state["moves"].split())
        kinds: tuple[Offer, ...] = "draw", "takeback"
        offers = frozenset((kind, c == "w") for kind in kinds for c in "wb" if state.get(c + kind))
        due = state.get("expiration")
        ms = _ms(state["wtime"]), _ms(state["btime"])
        first_move_ms = due["millisToMove"] - due["idleMillis"] if due else None
        return cls(board, moves, ms, _ending(state, board), offers, first_move_ms)

    def spell(self, move: str, *, is_chess960: bool) -> str:
        """In Chess960 the king takes the rook, even from the usual array."""
        return self.board.uci(self.board.parse_uci(move), chess960=is_chess960 or None)


def _ending(state: dict[str, Any], board: "chess.Board") -> tuple[Result, Cause, str] | None:
    if (status := state["status"]) in GOING:
        return None
    result, cause, words = _ENDINGS.get(status, _UNKNOWN)
    if status == "draw" and (
        board.is_insufficient_material() or board.is_repetition() or board.is_fifty_moves()
    ):
        cause = Cause.BOARD
    return result if status == "aborted" else _WINS.get(state.get("winner"), result), cause, words


def _ms(time: int | timedelta) -> int:
    """berserk converts the times of a state, but not of the one within `gameFull`."""
    return max(0, time // timedelta(milliseconds=1) if isinstance(time, timedelta) else int(time))
