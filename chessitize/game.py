"""A game that was read from pictures, as the public API and `transcribe` give it."""

from dataclasses import dataclass
from typing import Any

import chess

from chessitize.sense.eco import opening_tags
from tracker.pgn import write_pgn
from tracker.reading import Ply, Reading


@dataclass(frozen=True)
class ReadMove:
    move: chess.Move
    san: str
    confidence: float
    doubtful: bool
    picture: int
    alternatives: tuple[tuple[chess.Move, float], ...]

    @property
    def uci(self) -> str:
        return self.move.uci()

    def as_dict(self) -> dict[str, Any]:
        others = [{"uci": m.uci(), "confidence": round(p, 4)} for m, p in self.alternatives]
        return {
            "uci": self.uci,
            "san": self.san,
            "confidence": round(self.confidence, 4),
            "doubtful": self.doubtful,
            "picture": self.picture,
            "alternatives": others,
        }


@dataclass(frozen=True)
class Game:
    """`str(game)` is the PGN."""

    moves: tuple[ReadMove, ...]
    result: str
    problem: str | None
    continuations: tuple[tuple[str, tuple[ReadMove, ...]], ...]
    """After each illegal move that stood: the FEN then, and the moves that followed."""
    corners: list[list[float]]
    pgn: str

    @property
    def complete(self) -> bool:
        return self.problem is None

    def as_dict(self) -> dict[str, Any]:
        """What `transcribe --json` prints."""
        return {
            "moves": [move.as_dict() for move in self.moves],
            "result": self.result,
            "complete": self.complete,
            "problem": self.problem,
            "continuations": [
                {"fen": fen, "moves": [move.as_dict() for move in moves]}
                for fen, moves in self.continuations
            ],
            "corners": self.corners,
            "pgn": self.pgn,
        }

    def __str__(self) -> str:
        return self.pgn


def game_of(
    reading: Reading, corners: list[list[float]], result: str | None, first_picture: int = 0
) -> Game:
    """`result` is what the user said, and `first_picture` the number of the game's picture 0."""

    def moves(plies: tuple[Ply, ...]) -> tuple[ReadMove, ...]:
        return tuple(
            ReadMove(
                p.move, p.san, p.confidence, p.doubtful, first_picture + p.picture, p.alternatives
            )
            for p in plies
        )

    result = reading.result if result in (None, "*") else str(result)
    return Game(
        moves=moves(reading.plies),
        result=result,
        problem=reading.problem,
        continuations=tuple((sequel.fen, moves(sequel.plies)) for sequel in reading.sequels),
        corners=corners,
        pgn=write_pgn(reading, {"Result": result, **opening_tags(reading)}),
    )
