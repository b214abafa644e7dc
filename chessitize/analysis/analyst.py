"""Evaluates a game's positions, with the configured engine or else the clock's own search."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

import chess
import chess.engine

from chessitize.analysis import giving_way, grading
from chessitize.analysis.giving_way import Play
from chessitize.analysis.parsing import Parsed
from chessitize.daemon.client import NoDaemon
from chessitize.errors import ChessitizeError
from chessitize.opponents import search
from chessitize.opponents.engine import FAILURES, PATIENCE, find_engine, open_engine
from chessitize.opponents.engines import EngineSettings
from upload import pgntext
from upload.annotations import Analysis, Note, Score

OWN_SEARCH = "the clock's own search, which sees only simple tactics"
ENGINE_NODES, ENGINE_SECONDS = 100_000, 10
OWN_DEPTH, OWN_NODES = 4, 8000
LINE_PLIES = 8
POLL_SECONDS = 2.0

Evaluation = tuple[Score, tuple[chess.Move, ...]]


class Analyst:
    """`on_step` is called after each position, and `on_wait` every so often while it waits."""

    def __init__(
        self,
        state: Path,
        settings: EngineSettings,
        on_step: Callable[[], object] = lambda: None,
        on_wait: Callable[[], object] = lambda: None,
    ) -> None:
        self.has_engine = find_engine(settings) is not None
        self._state, self._settings = state, settings
        self._on_step, self._on_wait = on_step, on_wait
        self._engine: chess.engine.SimpleEngine | None = None
        self._name = "" if self.has_engine else OWN_SEARCH

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_engine()

    def analyse(self, game: Parsed) -> Analysis:
        """From the last position back, so that the engine knows what each one led to."""
        board, notes = game.board.copy(), []
        sans = [board.san_and_push(move) for move in game.moves]
        score, _ = self._evaluate(board, game)
        self._on_step()
        for san in reversed(sans):
            move, after = board.pop(), score
            score, line = self._evaluate(board, game)
            is_other = bool(move and line) and line[0] != move
            if is_other and not self.has_engine and grading.fault(score, after, board.turn):
                score, line = self._second_look(board, line[0], game)
            nag = grading.fault(score, after, board.turn) if is_other else 0
            self._on_step()
            notes.append(Note(san, after, nag, _in_san(board, line) if nag else ()))
        self.give_way()
        fen = pgntext.read_tags(game.pgn).get("FEN", "")
        return Analysis(self._name or "the rules", fen, score, tuple(reversed(notes)))

    def would_improve(self, stored: Analysis | None) -> bool:
        """There is none, or an engine has been installed since."""
        return stored is None or (self.has_engine and stored.engine == OWN_SEARCH)

    def give_way(self) -> None:
        """Returns once no game is in progress. Meanwhile the engine's memory is free."""
        while self._is_clock_busy():
            self._close_engine()
            self._on_wait()
            time.sleep(POLL_SECONDS)

    def _is_clock_busy(self) -> bool:
        try:
            return giving_way.play_on_clock(self._state) is not Play.NONE
        except NoDaemon:
            return True

    def _evaluate(self, board: chess.Board, game: Parsed) -> Evaluation:
        self.give_way()
        if board.is_checkmate():
            return _score(board.turn, 0, 0), ()
        if board.is_stalemate() or board.is_insufficient_material():
            return Score(0), ()
        if self.has_engine:
            return self._ask_engine(board, game)
        line = search.best_line(board, OWN_DEPTH, OWN_NODES)
        return _score(board.turn, line.score, line.mate), line.moves

    def _second_look(self, board: chess.Board, best: chess.Move, game: Parsed) -> Evaluation:
        """A shallow search changes its mind with each ply, so both moves get the same search."""
        board.push(best)
        score, line = self._evaluate(board, game)
        board.pop()
        if score.mate is not None and (score.cp > 0) == board.turn:
            score = Score(score.cp, score.mate + 1)
        return score, (best, *line)

    def _ask_engine(self, board: chess.Board, game: Parsed) -> Evaluation:
        engine = self._engine = self._engine or open_engine(self._settings)
        self._name = pgntext.one_line(engine.id.get("name", "")) or "a UCI engine"
        limit = chess.engine.Limit(nodes=ENGINE_NODES, time=ENGINE_SECONDS)
        if not all(board.move_stack):  # Annotators write a pass, which no engine can be told.
            board = board.copy(stack=False)
        watchdog = threading.Timer(ENGINE_SECONDS + PATIENCE, engine.close)
        watchdog.start()
        try:
            with engine.analysis(board, limit, game=game) as thinking:
                scored = [info for info in thinking if "score" in info and info.get("pv")]
        except FAILURES as error:
            raise self._failure(str(error) or "it is silent") from None
        finally:
            watchdog.cancel()
        if not scored:
            raise self._failure("it gives no score")
        # A search that is cut short may end on a bound, whose line is a move or two long.
        exact = [info for info in scored if not info.keys() & {"lowerbound", "upperbound"}]
        info = (exact or scored)[-1]
        score = info["score"].relative
        return _score(board.turn, score.score() or 0, score.mate()), tuple(info["pv"])

    def _failure(self, cause: str) -> ChessitizeError:
        remedy = "try again, or with another engine"
        return ChessitizeError(f"{self._name} failed ({cause}); {remedy}")

    def _close_engine(self) -> None:
        if self._engine:
            self._engine.close()
            self._engine = None


def _score(turn: chess.Color, cp: int, mate: int | None) -> Score:
    """From one for the side to move."""
    sign = 1 if turn == chess.WHITE else -1
    if mate is None:
        return Score(sign * cp)
    return Score(sign * (grading.CEILING if mate > 0 else -grading.CEILING), abs(mate))


def _in_san(board: chess.Board, line: tuple[chess.Move, ...]) -> tuple[str, ...]:
    return tuple(map(board.copy(stack=False).san_and_push, line[:LINE_PLIES]))
