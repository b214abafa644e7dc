"""A game's moves as the review screen shows them, whatever they were read from."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import chess

from chessitize.castling import spelt_for
from chessitize.errors import UsageError
from tracker.fen import board_at
from tracker.reading import DOUBTFUL_BELOW
from upload import links

_SHOWN_ALTERNATIVES = 4


@dataclass(frozen=True)
class Row:
    uci: str
    confidence: float
    alternatives: Mapping[str, float]
    picture: str | None
    """The address of the picture in which the move was made."""
    seconds_left: float | None = None

    @classmethod
    def of(cls, move: Mapping[str, Any], picture: str | None, left: float | None = None) -> "Row":
        """From a move as `status` and `transcribe` give it."""
        others = {other["uci"]: other["confidence"] for other in move["alternatives"]}
        return cls(move["uci"], move["confidence"], others, picture, left)


def describe(fen: str | None, rows: Sequence[Row], first_picture: str | None) -> dict[str, Any]:
    """Entry n of "plies" is the position after n plies, with the move that made it."""
    board = board_at(fen)
    plies: list[dict[str, Any]] = [{"picture": first_picture}]
    seen = [board.epd()]
    plies[0] |= _position(board, seen)
    for row in rows:
        others = [
            {"uci": uci, "san": board.san(_move(board, uci)), "confidence": confidence}
            for uci, confidence in list(row.alternatives.items())[:_SHOWN_ALTERNATIVES]
        ]
        san = board.san_and_push(_move(board, row.uci))
        seen.append(board.epd())
        doubtful = row.confidence < DOUBTFUL_BELOW
        move = vars(row) | {"san": san, "doubtful": doubtful, "alternatives": others}
        plies.append(move | _position(board, seen))
    return {"plies": plies}


def _move(board: chess.Board, uci: str) -> chess.Move:
    return spelt_for(board, chess.Move.from_uci(uci))


def _position(board: chess.Board, seen: list[str]) -> dict[str, Any]:
    return {"fen": board.fen(), "times_seen": seen.count(seen[-1]), "quiet": board.halfmove_clock}


def analysis_links(pgn: str, sheet: Mapping[str, Any], server: str) -> dict[str, str | None]:
    moves = [ply["san"] for ply in sheet["plies"][1:]]
    return {
        "lichess": links.analysis_link(pgn, server, moves),
        "chess_com": links.chess_com_link(pgn, moves),
    }


def legal_moves(board: chess.Board) -> list[dict[str, str]]:
    moves = []
    for move in list(board.legal_moves):
        san = board.san_and_push(move)
        moves.append({"uci": move.uci(), "san": san, "fen": board.fen()})
        board.pop()
    return moves


def check_fix(sheet: Mapping[str, Any], ply: int, uci: str) -> None:
    """Ply `ply`, from 0, may be the one after the last: a move that was missed."""
    if not 0 <= ply < len(sheet["plies"]):
        raise UsageError(f"The game has {len(sheet['plies']) - 1} plies. Choose one of them.")
    board = board_at(sheet["plies"][ply]["fen"])
    with suppress(ValueError):
        if _move(board, uci) in list(board.legal_moves):
            return
    raise UsageError("That move is not legal there. Choose another.")
