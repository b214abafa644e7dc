"""The levels that a UCI engine plays."""

import random
from dataclasses import dataclass

import chess
import chess.engine

from chessitize.errors import ChessitizeError
from chessitize.opponents.engine import FAILURES, open_engine
from chessitize.opponents.engines import EngineSettings
from chessitize.opponents.levels import leanings_of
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
    5: Effort(nodes=2000, depth=4, lines=5, trust=65, whim=0.9),
    6: Effort(nodes=4000, depth=6, lines=4, trust=30, whim=0.8),
    7: Effort(nodes=8000, depth=8, lines=3, trust=12, whim=0.8),
    8: Effort(nodes=40_000, depth=16, lines=1, trust=0, whim=0.0),
}
_GRACE = 3.0
"""Seconds past its time after which an engine counts as hung."""


class EnginePlayer:
    """One engine, started when it is needed and again if it fails. Twice in a row is for good."""

    def __init__(self, settings: EngineSettings) -> None:
        self._settings = settings
        self._engine: chess.engine.SimpleEngine | None = None
        self._fault = ""

    @property
    def is_running(self) -> bool:
        return self._engine is not None and not self._engine.returncode.done()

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
    ) -> chess.Move:
        for _ in range(2):
            engine = self.start()
            try:
                return engine_move(engine, board, level, chance, seconds)
            except FAILURES as error:
                cause = str(error) or "it hangs"
                engine.close()
                self._engine = None
        self._fault = (
            f"The chess engine {self._settings.program!r} failed twice ({cause}). "
            "Install it again, or correct [engine] program in the settings."
        )
        raise ChessitizeError(self._fault)

    def close(self) -> None:
        """From any thread. It cuts a search short."""
        self._fault = "The engine has been closed."
        if engine := self._engine:
            engine.close()


def engine_move(
    engine: chess.engine.SimpleEngine,
    board: chess.Board,
    level: int,
    chance: random.Random,
    seconds: float,
) -> chess.Move:
    """Weighs the engine's best few moves against people's. Raises one of `engine.FAILURES`."""
    effort = EFFORTS[level]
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
