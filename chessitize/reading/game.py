"""A game that was read from pictures, as the public API and `transcribe` give it."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import chess

from chessitize.reading.prior.eco import opening_tags
from tracker.pgn import write_pgn
from tracker.reading import Ply, Reading

_LOG = logging.getLogger("chessitize")


@dataclass(frozen=True)
class ReadMove:
    move: chess.Move
    san: str
    confidence: float
    doubtful: bool
    picture: int
    alternatives: tuple[tuple[chess.Move, float], ...]
    time: float | None = None
    """Seconds into the video at which the piece is first seen on its new square."""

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
            **({} if self.time is None else {"time": round(self.time, 2)}),
            "alternatives": others,
        }


@dataclass(frozen=True)
class Game:
    """`str(game)` is the PGN."""

    moves: tuple[ReadMove, ...]
    result: str
    problem: str | None
    continuations: tuple[tuple[str, tuple[ReadMove, ...]], ...]
    """After each illegal move that stood, or gap with no bridge: the FEN, and the moves since."""
    corners: list[list[float]]
    pgn: str
    fen: str = chess.STARTING_FEN
    """The start position."""

    @property
    def complete(self) -> bool:
        return self.problem is None

    def as_dict(self) -> dict[str, Any]:
        """What `transcribe --json` prints."""
        return {
            "fen": self.fen,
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
    reading: Reading,
    corners: list[list[float]],
    result: str | None,
    first_picture: int = 0,
    times: Iterable[float] = (),
) -> Game:
    """`result` is what the user said, and `first_picture` the number of the game's picture 0.

    From a video, `times` has one for each ply, those after an illegal move too.
    """
    remaining = iter(times)

    def read(ply: Ply) -> ReadMove:
        picture, time = first_picture + ply.picture, next(remaining, None)
        return ReadMove(
            ply.move, ply.san, ply.confidence, ply.doubtful, picture, ply.alternatives, time
        )

    moves = tuple(map(read, reading.plies))
    notes = {i: f"[%ts {timestamp(m.time)}]" for i, m in enumerate(moves) if m.time is not None}
    result = reading.result if result in (None, "*") else str(result)
    if reading.result not in ("*", result):
        _LOG.warning("The pictures show %s, not %s. Check the result.", reading.result, result)
    return Game(
        moves=moves,
        result=result,
        problem=reading.problem,
        continuations=tuple((s.fen, tuple(map(read, s.plies))) for s in reading.sequels),
        corners=corners,
        pgn=write_pgn(reading, {"Result": result, **opening_tags(reading)}, notes=notes),
        fen=reading.fen,
    )


def timestamp(seconds: float) -> str:
    """As 0:01:23.4."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"
