"""The opponent on lichess. One thread follows the game's stream, and another sends.

A move is *owed* from its press until the stream shows it. It goes out only while the stream is up
and shows the position before it. After any answer but a plain yes the stream is opened afresh, and
what lichess then says decides whether the move is sent again, has landed, or is given up.
"""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from chessitize.journal.events import Cause
from chessitize.opponents.lichess.failures import LOST, in_words
from chessitize.opponents.lichess.line import Account, Line, start_thread
from chessitize.opponents.lichess.states import GameState
from chessitize.opponents.opponent import Ended, Offered, Played, Remark, Say, Standing
from clock.guidance import Offer, Terms, Wish
from upload.errors import BadToken, Failure, Missing, NoAnswer, Refused

if TYPE_CHECKING:
    from chessitize.opponents.lichess.api import Api

GONE = "Game not on lichess: resign to close it"
RESIGNING = "No link: resigning once it is back"
NOT_SENT = "Not sent: ask again"
REFUSED = "lichess refused the move"
TOO_LATE = "The game ended before the move"
OVERTAKEN = "The game went on without the move"


@dataclass
class _Owed:
    moves: tuple[str, ...]
    sent_on: int | None = None
    """The number of the stream that was up when it was last sent."""
    is_refused: bool = False
    failures: int = 0
    not_before: float = 0
    echo_by: float = math.inf


class Remote:
    """An `Opponent`."""

    def __init__(self, account: Account, terms: Terms, say: Say) -> None:
        self._account, self._id, self._say = account, terms.lichess, say
        self._patience, self._theirs = account.patience, terms.opponent[0]
        self._changed = threading.Condition()
        self._hurry = threading.Event()
        self._stream, self._sending = Line(), Line()
        self._is_closed = self._is_chess960 = False
        self._standing: Standing | None = None
        self._state: GameState | None = None
        """None while the stream is down."""
        self._streams = 0
        self._fault: Exception | None = None
        self._owed: _Owed | None = None
        self._wishes: deque[tuple[Wish, Offer | None]] = deque()
        """Each with the offer that stood when it was made."""
        self._win_at = math.inf
        self._played: Played | None = None
        self._offer: Offer | None = None
        self._lasting = ""
        self._asked_back = False
        """A takeback may have been granted that a stalled stream has not shown."""

    def follow(self, standing: Standing) -> None:
        with self._changed:
            before, self._standing = self._standing, standing
            if standing == before or self._is_closed:
                return
            plies = len(standing.moves)
            last_mover = (" w " in standing.fen) == (plies % 2 == 1)
            is_unheard = plies > standing.heard and last_mover != self._theirs
            if is_unheard and not (self._owed and self._owed.moves == standing.moves):
                self._owed = _Owed(standing.moves)
                self._hurry.set()
                if self._asked_back:
                    self._reopen()
                self._reconcile()
            if before is None:
                start_thread("game", partial(self._listen, standing.fen))
                start_thread("moves", self._send)

    def ask(self, standing: Standing, wish: Wish) -> None:
        self.follow(standing)
        with self._changed:
            if wish in ("hint", "made") or self._is_closed:
                return
            if wish == "resign" and isinstance(self._fault, BadToken | Refused):
                self._say(Ended(self._game, "*", Cause.DECLARED))  # lichess cannot be told.
                return self.close()
            if self._fault and wish != "resign":
                return self._remark(NOT_SENT)
            self._wishes.append((wish, self._offer))
            self._show_fault()
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._stream.close()
            self._sending.close()
            self._hurry.set()
            self._changed.notify_all()

    @property
    def _game(self) -> str:
        return self._standing.game if self._standing else ""

    def _remark(self, text: str) -> None:
        self._say(Remark(self._game, text))

    def _set_lasting(self, text: str) -> None:
        if text != self._lasting and not self._is_closed:
            self._lasting = text
            self._say(Remark(self._game, text, lasting=bool(text)))

    def _show_fault(self) -> None:
        if isinstance(self._fault, NoAnswer) and "resign" in dict(self._wishes):
            self._set_lasting(RESIGNING)
        elif self._fault:
            self._set_lasting(GONE if isinstance(self._fault, Missing) else in_words(self._fault))

    def _reopen(self) -> None:
        self._state, self._asked_back = None, False
        self._stream.close()
        self._hurry.set()

    # The stream's thread.

    def _listen(self, fen: str) -> None:
        failures = 0
        while True:
            with self._changed:
                if self._is_closed:
                    return
                self._hurry.clear()
                line = self._stream = Line()
                self._streams += 1
            began = time.monotonic()
            try:
                with self._account.api(line) as api:
                    for event in api.game(self._id):
                        state = GameState.within(event, fen)  # Slow, so not under the lock.
                        with self._changed:
                            if not line.is_closed:
                                self._hear(event, state)
                fault: Exception = NoAnswer(LOST)
            except Exception as error:
                fault = error
            with self._changed:
                if line.is_closed:
                    continue
                self._state, self._fault = None, fault
                self._sending.hang_up()  # Its idle connection has most likely gone the same way.
                self._show_fault()
            failures = 0 if time.monotonic() - began > self._patience.silence else failures
            self._hurry.wait(self._patience.wait(failures, fault))
            failures += 1

    def _hear(self, event: dict[str, Any], state: GameState | None) -> None:
        before, self._state = self._state, state or self._state
        match event["type"]:
            case "gameFull":
                self._is_chess960 = event["variant"]["key"] == "chess960"
                self._fault, self._win_at = None, math.inf
            case "opponentGone":
                seconds = event.get("claimWinInSeconds") if event["gone"] else None
                self._win_at = math.inf if seconds is None else time.monotonic() + seconds
                self._remark("Opponent has left" if event["gone"] else "Opponent is back")
        self._reconcile()
        if state and not state.ending:
            self._comment(before, state)

    def _comment(self, before: GameState | None, state: GameState) -> None:
        ours = not self._theirs
        if before and before.moves == state.moves:
            for kind, color in sorted(before.offers ^ state.offers):
                if color == ours:
                    outcome = "offered" if (kind, ours) in state.offers else "declined"
                    self._remark(f"{kind.capitalize()} {outcome}")
        elif state.first_move_ms and state.board.turn == ours and not self._owed:
            self._remark(f"Move within {state.first_move_ms // 1000} s")
        if before and ("takeback", ours) in before.offers - state.offers:
            self._asked_back = False

    # Either thread, holding the lock.

    def _reconcile(self) -> None:
        """Tell the clock what lichess has, unless that only lacks a move that is on its way."""
        self._changed.notify_all()
        if not (state := self._state):
            return
        owed, loss = self._owed, ""
        if owed and state.moves[: len(owed.moves)] != owed.moves:
            if state.ending or state.moves != owed.moves[:-1]:
                loss = TOO_LATE if state.ending else OVERTAKEN
            elif owed.is_refused and owed.sent_on != self._streams:
                loss = REFUSED
            else:
                return None if owed.failures else self._set_lasting("")
        self._set_lasting("")
        self._owed, played = None, Played(self._game, state.moves, state.ms)
        if played != self._played or loss:
            self._played = played
            self._say(played)
        if loss:
            self._remark(loss)
        self._update_offer(state)
        if state.ending:
            result, cause, words = state.ending
            if words and not loss:
                self._remark(words)
            self._say(Ended(self._game, result, cause))
            self.close()

    def _update_offer(self, state: GameState) -> None:
        offers = sorted(kind for kind, color in state.offers if color == self._theirs)
        offer = "win" if time.monotonic() >= self._win_at else next(iter(offers), None)
        if (offer := None if state.ending else offer) != self._offer:
            self._offer = offer
            self._say(Offered(self._game, offer))

    # The sending thread.

    def _send(self) -> None:
        while not self._is_closed:
            try:
                with self._account.api(self._sending) as api:
                    while task := self._next_task():
                        task(api)
            except Exception as error:
                with self._changed:
                    self._set_lasting(in_words(error))
                    self._changed.wait_for(lambda: self._is_closed, self._patience.longest_wait)
                    self._reopen()

    def _next_task(self) -> Callable[["Api"], None] | None:
        with self._changed:
            while not self._is_closed:
                now, owed, state = time.monotonic(), self._owed, self._state
                if not state:
                    self._changed.wait()
                    continue
                self._update_offer(state)
                times = [self._win_at]
                if owed and owed.sent_on != self._streams:
                    if now >= owed.not_before:
                        owed.sent_on, owed.echo_by = self._streams, math.inf
                        move = state.spell(owed.moves[-1], is_chess960=self._is_chess960)
                        return partial(self._send_move, owed, move)
                    times.append(owed.not_before)
                elif owed and now >= owed.echo_by:
                    self._reopen()
                    continue
                elif owed:
                    times.append(owed.echo_by)
                elif self._wishes:
                    wish, offer = self._wishes.popleft()  # An answer is to that offer alone.
                    return partial(self._send_wish, wish, offer if offer == self._offer else None)
                soonest = min((each for each in times if each > now), default=math.inf)
                self._changed.wait(None if soonest == math.inf else soonest - now)
        return None

    def _send_move(self, owed: _Owed, move: str, api: "Api") -> None:
        try:
            api.move(self._id, move)
        except Failure as failure:
            with self._changed:
                owed.is_refused = isinstance(failure, Refused)
                owed.not_before = time.monotonic() + self._patience.wait(owed.failures, failure)
                owed.failures += 1
                if owed is self._owed and not self._is_closed:
                    owed.sent_on = self._streams
                    self._reopen()
                    if not owed.is_refused:
                        self._set_lasting(str(failure))
        else:
            with self._changed:
                owed.sent_on, owed.echo_by = self._streams, time.monotonic() + self._patience.echo

    def _send_wish(self, wish: Wish, offer: Offer | None, api: "Api") -> None:
        try:
            match (offer, wish == "accept") if wish in ("accept", "decline") else (wish, True):
                case "draw", yes:
                    api.draw(self._id, yes)
                case "takeback", yes:
                    self._asked_back = yes
                    api.takeback(self._id, yes)
                case "win", True:
                    api.claim_victory(self._id)
                case "win", False:
                    self._win_at = math.inf
                case "resign", _:
                    api.resign(self._id)
        except Failure as failure:
            with self._changed:
                if not self._is_closed:
                    self._remark(str(failure) if isinstance(failure, Refused) else NOT_SENT)
                    self._reopen()
