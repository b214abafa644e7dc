"""The computer as an opponent. It thinks on a thread of its own."""

import logging
import math
import random
import threading
import time
from dataclasses import replace
from typing import TYPE_CHECKING

import chess

from chessitize.errors import ChessitizeError
from chessitize.journal.events import Cause
from chessitize.journal.guided_transcript import ending_of
from chessitize.opponents.engines import EngineSettings, absence, find_engine
from chessitize.opponents.levels import MOST_SECONDS, STRONGEST_OWN, good_move, nodes_in, own_move
from chessitize.opponents.opponent import Ended, Hint, Played, Remark, Say, Standing, Word
from chessitize.opponents.pawn_game import PawnBoard, board_for
from chessitize.opponents.pawn_search import pawn_move
from chessitize.opponents.search import best_line
from clock.guidance import LEVELS, Wish

if TYPE_CHECKING:
    from chessitize.opponents.engine_levels import EnginePlayer

log = logging.getLogger(__name__)

_MOVES_TO_COME = 30
_ENGINE_START = 25.0
"""With fewer seconds left than this, it does not wait for an engine to start."""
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
        self._played: Played | None = None
        """The reply to that standing, so that being told twice does not change it."""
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
                self._played = None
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
                standing, job, played = self._standing, self._jobs.pop(0), self._played
            try:
                word = played if played and not job else self._answer(standing, job)
            except Exception:
                log.exception("The computer could not answer in game %s", standing.game)
                word = Remark(standing.game, "Computer failed", lasting=True)
            if word and self._is_wanted(word, standing, job):
                self._say(word)
        if self._engine:
            self._engine.close()

    def _is_wanted(self, word: Word, standing: Standing, job: Wish | None) -> bool:
        with self._changed:
            if self._is_closed or not (job == "draw" or self._is_current(standing)):
                return False
            self._jobs = [] if isinstance(word, Ended) else [j for j in self._jobs if j != job]
            if isinstance(word, Played):
                self._played = word
            return True

    def _answer(self, standing: Standing, job: Wish | None) -> Word | None:
        board = board_for(standing.terms, standing.fen, standing.moves)
        if ending_of(board, claims=True)[1] != "*":
            return None
        if job == "draw":
            if self._takes_draw(board, standing):
                return Ended(standing.game, "1/2-1/2", Cause.AGREEMENT)
            return Remark(standing.game, "Draw declined")
        if job == "hint":
            move = self._hint(board, max(1, _allowance(standing, not board.turn)))
            return Hint(standing.game, standing.moves, board.uci(move), board.san(move))
        if board.turn in standing.terms.opponent:
            return Played(standing.game, (*standing.moves, board.uci(self._reply(board, standing))))
        if standing.terms.level > STRONGEST_OWN and not standing.terms.pawns:
            self._warm_up(standing)
        return None

    def _reply(self, board: chess.Board, standing: Standing) -> chess.Move:
        level, seconds = standing.terms.level, _allowance(standing, board.turn)
        if isinstance(board, PawnBoard):
            return pawn_move(board, self._chance, seconds)
        last_start = time.monotonic() + _seconds_left(standing, board.turn) - _ENGINE_START
        try:
            while level > STRONGEST_OWN and (self._running() or time.monotonic() < last_start):
                if move := self._player().move(board, level, self._chance, seconds):
                    return move
        except ChessitizeError as error:
            self._lose_engine(standing, error)
        return own_move(board, min(level, STRONGEST_OWN), self._chance, seconds)

    def _hint(self, board: chess.Board, seconds: float) -> chess.Move:
        if isinstance(board, PawnBoard):
            return pawn_move(board, self._chance)
        engine = self._running()
        move = engine.move(board, LEVELS[-1], self._chance, seconds) if engine else None
        return move or good_move(board, self._chance, seconds)

    def _takes_draw(self, board: chess.Board, standing: Standing) -> bool:
        """When it is losing, or when the game is level and has been played out."""
        if isinstance(board, PawnBoard) or len(standing.terms.opponent) != 1:
            return False
        (colour,), engine = standing.terms.opponent, self._running()
        seconds = _allowance(standing, colour)
        score = engine.score(board, seconds) if engine else None
        if score is None:
            score = best_line(board, 3, nodes_in(seconds, 3000)).score
        is_late = board.fullmove_number >= _EARLIEST_DRAW or board.occupied.bit_count() <= 12
        return (score if board.turn == colour else -score) <= (_LEVEL if is_late else _LOSING)

    def _running(self) -> "EnginePlayer | None":
        return self._engine if self._engine and self._engine.is_running else None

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


def _seconds_left(standing: Standing, colour: chess.Color) -> float:
    return standing.ms[not colour] / 1000 if standing.ms else math.inf


def _allowance(standing: Standing, colour: chess.Color) -> float:
    """Seconds for one move. An engine takes a limit of none as no limit."""
    return max(0.01, min(MOST_SECONDS, _seconds_left(standing, colour) / _MOVES_TO_COME))
