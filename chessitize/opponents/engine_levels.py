"""The levels that a UCI engine plays."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import chess
import chess.engine

from chessitize.errors import ChessitizeError
from chessitize.opponents.engine import FAILURES, open_engine
from chessitize.opponents.engines import EngineSettings, find_engine
from chessitize.opponents.levels import is_mopping_up, leanings_of
from chessitize.opponents.search import MATE


@dataclass(frozen=True)
class Effort:
    nodes: int
    depth: int
    """For an engine that does not count nodes."""
    lines: int
    """How many moves it scores, if it can score several."""
    trust: int
    whim: float
    """These two are as in a `Manner`."""


EFFORTS = {
    5: Effort(nodes=2500, depth=4, lines=4, trust=48, whim=0.85),
    6: Effort(nodes=4000, depth=7, lines=3, trust=25, whim=0.8),
    7: Effort(nodes=7000, depth=10, lines=2, trust=8, whim=0.8),
    8: Effort(nodes=20_000, depth=16, lines=1, trust=0, whim=0.0),
}
_OPENING_PLIES = 6
_GRACE = 3.0
"""Seconds past its time after which an engine counts as hung."""

Answer = TypeVar("Answer")


class EnginePlayer:
    """One engine, started when it is needed and again after a failure.

    After two failures in a row, or one to start, each call raises a ChessitizeError.
    """

    def __init__(self, settings: EngineSettings) -> None:
        self._settings = settings
        self._engine: chess.engine.SimpleEngine | None = None
        self._has_failed = False
        self._fault = ""

    @property
    def is_running(self) -> bool:
        return self._engine is not None and not self._fault and not self._engine.returncode.done()

    def start(self) -> chess.engine.SimpleEngine:
        if self._fault:
            raise ChessitizeError(self._fault)
        if self._engine is None or not self.is_running:
            try:
                self._engine = open_engine(self._settings)
            except ChessitizeError as error:
                self._fault = str(error)
                raise
            self._engine.timeout = _GRACE
        return self._engine

    def move(
        self, board: chess.Board, level: int, chance: random.Random, seconds: float
    ) -> chess.Move | None:
        """None if it failed this once."""
        return self._try(lambda engine: engine_move(engine, board, level, chance, seconds))

    def score(self, board: chess.Board, seconds: float) -> int | None:
        """For the side to move."""
        limit = chess.engine.Limit(time=seconds, nodes=EFFORTS[7].nodes)
        score = self._try(lambda engine: engine.analyse(board, limit).get("score"))
        return score.relative.score(mate_score=MATE) if score else None

    def close(self) -> None:
        """From any thread. It cuts a search short."""
        self._fault = "The engine has been closed."
        if engine := self._engine:
            engine.close()

    def _try(self, call: Callable[[chess.engine.SimpleEngine], Answer]) -> Answer | None:
        engine = self.start()
        try:
            answer = call(engine)
        except FAILURES as error:
            engine.close()
            if self._has_failed:
                self._fault = (
                    f"{find_engine(self._settings)} failed twice ({str(error) or 'it hangs'}). "
                    "Install it again, or correct [engine] program in the settings."
                )
            self._engine, self._has_failed = None, True
            return None
        self._has_failed = False
        return answer


def engine_move(
    engine: chess.engine.SimpleEngine,
    board: chess.Board,
    level: int,
    chance: random.Random,
    seconds: float,
) -> chess.Move:
    """Weighs the engine's best few moves against people's. Raises one of `engine.FAILURES`."""
    effort = EFFORTS[max(EFFORTS) if is_mopping_up(board) else level]
    if board.ply() < _OPENING_PLIES and board.occupied.bit_count() == 32:
        effort = EFFORTS[min(level, 7)]  # Or the top level would always open alike.
    limit = chess.engine.Limit(time=seconds, depth=effort.depth, nodes=effort.nodes)
    several = engine.options.get("MultiPV")
    lines = min(effort.lines, several.max or 1) if several else 1
    if lines > 1:
        scores = {
            info["pv"][0]: info["score"].relative.score(mate_score=MATE)
            for info in engine.analyse(board, limit, multipv=lines)
            if info.get("pv") and "score" in info
        }
        if scores:
            leanings = leanings_of(board, effort.trust, effort.whim, chance)
            return max(scores, key=lambda move: scores[move] + leanings.get(move, -2 * MATE))
    move = engine.play(board, limit).move
    if not move:
        raise chess.engine.EngineError("it gave no move")
    return move
