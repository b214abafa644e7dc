"""The computer as an opponent. It thinks on a thread of its own."""

import contextlib
import logging
import random
import threading
from dataclasses import replace
from typing import TYPE_CHECKING

import chess

from chessitize.errors import ChessitizeError
from chessitize.journal.events import Cause
from chessitize.opponents.engines import EngineSettings, absence, find_engine
from chessitize.opponents.levels import STRONGEST_OWN, good_move, own_move
from chessitize.opponents.opponent import Ended, Hint, Played, Remark, Say, Standing, Word
from chessitize.opponents.pawn_game import PawnBoard, board_for
from chessitize.opponents.pawn_search import pawn_move
from chessitize.opponents.search import best_line
from clock.guidance import LEVELS, Wish

if TYPE_CHECKING:
    from chessitize.opponents.engine_levels import EnginePlayer

log = logging.getLogger(__name__)

MOST_SECONDS = 5.0
_MOVES_TO_COME = 30
_ENGINE_START_MS = 20_000
"""With less time left than this, it does not wait for an engine to start."""
_LOSING = -150
_LEVEL = 30
_EARLIEST_DRAW = 30
"""Before this move it takes a draw only if it is losing."""


class Computer:
    def __init__(
        self, settings: EngineSettings, say: Say, chance: random.Random | None = None
    ) -> None:
        self._settings, self._say, self._chance = settings, say, chance or random.Random()
        self._changed = threading.Condition()
        self._standing: Standing | None = None
        self._jobs: list[Wish | None] = []
        """What is to be done about that standing. None is to reply."""
        self._is_closed = False
        self._engine: EnginePlayer | None = None
        self._has_lost_engine = False
        threading.Thread(target=self._run, name="computer", daemon=True).start()

    def follow(self, standing: Standing) -> None:
        self._post(standing, None)

    def ask(self, standing: Standing, wish: Wish) -> None:
        if wish in ("hint", "draw"):
            self._post(standing, wish)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()
        if self._engine:
            self._engine.close()

    def _post(self, standing: Standing, job: Wish | None) -> None:
        with self._changed:
            if not self._is_current(standing):
                # An offer outlives the move that it was made with.
                is_next = self._is_current(replace(standing, moves=standing.moves[:-1]))
                self._jobs = [kept for kept in self._jobs if kept == "draw" and is_next]
            self._standing = standing
            if job not in self._jobs:
                self._jobs.append(job)
            self._changed.notify()

    def _is_current(self, standing: Standing) -> bool:
        return self._standing is not None and _place(self._standing) == _place(standing)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs or self._is_closed)
                if self._is_closed or self._standing is None:
                    break
                standing, job = self._standing, self._jobs.pop(0)
            try:
                word = self._answer(standing, job)
            except Exception:
                log.exception("The computer could not answer in game %s", standing.game)
                word = Remark(standing.game, "Computer failed", lasting=True)
            with self._changed:
                is_wanted = not self._is_closed and (job == "draw" or self._is_current(standing))
                if is_wanted and job in self._jobs:  # It was told twice.
                    self._jobs.remove(job)
            if word and is_wanted:
                self._say(word)
        if self._engine:
            self._engine.close()

    def _answer(self, standing: Standing, job: Wish | None) -> Word | None:
        board = board_for(standing.terms, standing.fen, standing.moves)
        if _is_over(board):
            return None
        if job == "draw":
            if _takes_draw(board, standing):
                return Ended(standing.game, "1/2-1/2", Cause.AGREEMENT)
            return Remark(standing.game, "Draw declined")
        if job == "hint":
            move = self._hint(board, standing)
            return Hint(standing.game, standing.moves, board.uci(move), board.san(move))
        if board.turn in standing.terms.opponent:
            return Played(standing.game, (*standing.moves, board.uci(self._reply(board, standing))))
        if standing.terms.level > STRONGEST_OWN and not standing.terms.pawns:
            self._warm_up(standing)
        return None

    def _reply(self, board: chess.Board, standing: Standing) -> chess.Move:
        if isinstance(board, PawnBoard):
            return pawn_move(board, self._chance)
        level, ms = standing.terms.level, standing.ms[not board.turn] if standing.ms else None
        seconds = MOST_SECONDS if ms is None else min(MOST_SECONDS, ms / 1000 / _MOVES_TO_COME)
        is_ready = self._engine is not None and self._engine.is_running
        if level > STRONGEST_OWN and (is_ready or ms is None or ms > _ENGINE_START_MS):
            try:
                return self._player().move(board, level, self._chance, seconds)
            except ChessitizeError as error:
                self._lose_engine(standing, error)
        return own_move(board, min(max(level, LEVELS[0]), STRONGEST_OWN), self._chance, seconds)

    def _hint(self, board: chess.Board, standing: Standing) -> chess.Move:
        if isinstance(board, PawnBoard):
            return pawn_move(board, self._chance)
        if self._engine and self._engine.is_running:
            with contextlib.suppress(ChessitizeError):
                return self._engine.move(board, LEVELS[-1], self._chance, MOST_SECONDS)
        return good_move(board)

    def _warm_up(self, standing: Standing) -> None:
        """The engine starts in the person's time."""
        try:
            self._player().start()
        except ChessitizeError as error:
            self._lose_engine(standing, error)

    def _player(self) -> "EnginePlayer":
        if self._engine is None:
            if find_engine(self._settings) is None:
                raise ChessitizeError(absence(self._settings))
            from chessitize.opponents.engine_levels import EnginePlayer

            self._engine = EnginePlayer(self._settings)
        return self._engine

    def _lose_engine(self, standing: Standing, error: ChessitizeError) -> None:
        if not self._has_lost_engine and not self._is_closed:
            self._has_lost_engine = True
            log.warning("Level %d plays on. %s", STRONGEST_OWN, error)
            self._say(Remark(standing.game, f"No engine: level {STRONGEST_OWN}", lasting=True))


def _place(standing: Standing) -> object:
    return standing.game, standing.terms, standing.fen, standing.moves


def _is_over(board: chess.Board) -> bool:
    return board.winner() is not None if isinstance(board, PawnBoard) else board.is_game_over()


def _takes_draw(board: chess.Board, standing: Standing) -> bool:
    """When it is losing, or when the game is level and has been played out."""
    if isinstance(board, PawnBoard) or len(standing.terms.opponent) != 1:
        return False
    if board.is_repetition() or board.is_fifty_moves():
        return True
    (colour,) = standing.terms.opponent
    score = best_line(board, 3, 3000).score * (1 if board.turn == colour else -1)
    is_late = board.fullmove_number >= _EARLIEST_DRAW or board.occupied.bit_count() <= 12
    return score <= (_LEVEL if is_late else _LOSING)
