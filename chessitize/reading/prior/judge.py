"""The best evaluation that is installed: endgame tables, a UCI engine, or our own search."""

import contextlib
import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import chess
import chess.engine
import chess.gaviota

from tracker.prior import lookahead
from tracker.prior.opinions import Evaluate

TABLES = Path("/usr/share/gaviotatb/gtb4")
_LIMIT = chess.engine.Limit(nodes=2000, time=2)
"""Nodes give the same answer on every machine. The time is there for an engine that hangs."""
_PATIENCE = 20
_SMALL = {"Hash": 1, "Threads": 1, "Use NNUE": False}
_FAILURES = (OSError, TimeoutError, chess.engine.EngineError)

log = logging.getLogger(__name__)


def find_stockfish() -> list[str]:
    """Its command line, or an empty one. Debian puts it where a service's PATH does not look."""
    path = shutil.which("stockfish", path=os.environ.get("PATH", "") + os.pathsep + "/usr/games")
    return [path] if path else []


@contextlib.contextmanager
def judge(command: Sequence[str] | None = None, tables: Path = TABLES) -> Iterator[Evaluate]:
    """The engine only runs meanwhile, since a Pi Zero has no memory to spare."""
    engine = _Engine(find_stockfish() if command is None else command)
    with contextlib.closing(engine), contextlib.closing(chess.gaviota.PythonTablebase()) as known:
        with contextlib.suppress(OSError):
            known.add_directory(str(tables))

        def evaluate(board: chess.Board) -> float:
            # An illegal move that stood may leave a position on which engines crash.
            if not board.is_valid() or not any(board.generate_legal_moves()):
                return lookahead.evaluate(board)
            value = _look_up(known, board)
            value = engine.evaluate(board) if value is None else value
            return lookahead.evaluate(board) if value is None else value

        yield evaluate


def _look_up(tables: chess.gaviota.PythonTablebase, board: chess.Board) -> float | None:
    try:
        outcome = tables.get_wdl(board)
    except Exception:  # A damaged table fails in many ways, and none may cost a game.
        log.warning("The endgame tables cannot be read. Install gaviotatb again.")
        return None
    return None if outcome is None else outcome * lookahead.MATE


class _Engine:
    """Starts when first asked. After a failure it gives no more answers."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = list(command)
        self._process: chess.engine.SimpleEngine | None = None

    def evaluate(self, board: chess.Board) -> float | None:
        if not self._command:
            return None
        try:
            score = self._started().analyse(board, _LIMIT, game=object()).get("score")
        except _FAILURES as error:
            log.warning("Going on without %s, which failed: %r", self._command[0], error)
            self._command = []
            return None
        return score.relative.score(mate_score=100 * lookahead.MATE) / 100 if score else None

    def close(self) -> None:
        if self._process:
            self._process.close()

    def _started(self) -> chess.engine.SimpleEngine:
        if self._process is None:
            engine = self._process = chess.engine.SimpleEngine.popen_uci(
                self._command, timeout=_PATIENCE
            )
            engine.configure({k: v for k, v in _SMALL.items() if k in engine.options})
        return self._process
