"""Runs a guided game on the loop, between the player, the camera and the opponent."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from chessitize.daemon import guidance, messages, referee
from chessitize.daemon.state import Keeper
from chessitize.errors import ChessitizeError
from chessitize.journal import events
from chessitize.journal.events import Cause, Result
from chessitize.journal.guided import Guided
from chessitize.journal.record import Record
from chessitize.opponents import opponent
from chessitize.opponents.opponent import Opponent, Say, Standing, Word
from clock.control import Method
from clock.guidance import Terms, Wish
from upload.pgntext import USUAL_START

_NOT_GUIDED = "no game against an opponent is in progress; start one first"


class Relay:
    """The computer as the loop sees it. It thinks in the worker, and answers as that does."""

    def __init__(self, tell_worker: Callable[[object], None]) -> None:
        self._tell_worker = tell_worker

    def follow(self, standing: Standing) -> None:
        self._tell_worker(messages.Consult(standing))

    def ask(self, standing: Standing, wish: Wish) -> None:
        self._tell_worker(messages.Consult(standing, wish))

    def close(self) -> None:
        self._tell_worker(messages.Consult(None))


class Guide:
    def __init__(self, core: Keeper, tell_worker: Callable[[object], None]) -> None:
        self._core, self._computer = core, Relay(tell_worker)
        self.meet_online: Callable[[Terms, Say], Opponent] | None = None
        self.say: Say = lambda word: None
        """Brings an opponent's word to the loop, from any thread."""
        self._opponent: Opponent | None = None
        self._told: object = None

    @property
    def is_online(self) -> bool:
        record = self._core.state.in_play
        return bool(record and record.guided and record.guided.terms.lichess)

    def close(self) -> None:
        if self._opponent:
            self._opponent.close()
        self._opponent = self._told = None

    def tell_again(self) -> None:
        """A new worker has a new computer."""
        self._told = None

    def advance(self, now: int, patience: int) -> None:
        """Tell the opponent of any change, and end the game if it is over."""
        record = self._core.state.in_play
        if not (record and (guided := record.guided)):
            return
        if ruling := referee.guided_ruling(self._core.state, now, patience):
            return self._end(events.End(now, *ruling))
        if not self.is_online:
            self._opponent = self._computer
        elif self.meet_online and not self._opponent:
            self._opponent = self.meet_online(guided.terms, self.say)
        is_due = self.is_online or not (guided.behind and guided.is_opponents_turn)
        if self._opponent and is_due and self._told != (guided.version, guided.heard):
            self._told = guided.version, guided.heard
            self._opponent.follow(self._standing(now))

    def _standing(self, now: int) -> Standing:
        state, (record, guided) = self._core.state, self._game()
        clock = record.clock.at(now)
        ms = (
            None
            if clock.period(clock.turn).method is Method.UP
            else (clock.white.ms, clock.black.ms)
        )
        fen = record.start.fen or USUAL_START
        return Standing(state.game or "", guided.terms, fen, guided.moves, guided.heard, ms)

    def see(self, now: int) -> None:
        """Act on what the camera has made of the board."""
        record, sighting = self._core.state.in_play, guidance.sighting(self._core.state)
        if not (record and record.guided and sighting):
            return
        guided, emit = record.guided, self._core.emit
        is_read = guided.pending and guided.pending == sighting.press
        if is_read and sighting.move:
            return self._move(events.Move(now, sighting.move, made=True))
        is_open = not (guided.pending or record.clock.frozen)
        if sighting.last_move and is_open:  # If the game is paused, it was made before that.
            return self._move(events.Move(now, sighting.last_move, made=True))
        if sighting.may_be_won and is_open and not record.clock.paused:
            return emit(events.Press(now, guided.turn))
        if guided.behind and sighting.in_step:
            emit(events.Made(now))
        if is_read and not sighting.doubt:
            emit(events.NoMove(now))
            if not guided.behind:
                self._talk(remark="Not a legal move" if sighting.wrong else "No move was seen")

    def say_move(self, move: str | None, at: int) -> None:
        """The answer to the clock's doubt, in UCI or SAN."""
        doubt = guidance.doubt(self._core.state)
        if not doubt:
            raise ChessitizeError("the clock has no doubt about a move; make one and press")
        if move is None:
            return self._core.emit(events.NoMove(at))
        named = [
            each.uci for each in doubt if move.rstrip("+#") in (each.uci, each.san.rstrip("+#"))
        ]
        if not named:
            legal = " ".join(sorted(each.san for each in doubt))
            raise ChessitizeError(f"{move[:20]!r} is no legal move; give one of {legal}")
        self._move(events.Move(at, named[0], made=True, asked=True))

    def _move(self, event: events.Move | events.Takeback) -> None:
        self._core.emit(event)
        talk = self._core.state.talk
        self._core.set(talk=replace(talk, hint=None, remark=""), quiet_since=event.at)

    def hear(self, word: Word, now: int) -> None:
        state = self._core.state
        if word.game != state.game or not (state.in_play and (guided := state.in_play.guided)):
            return
        match word:
            case opponent.Played(moves=moves, ms=ms) if self.is_online:
                self._take_over(guided.moves, moves, now)
                self._core.emit(events.Heard(now, *ms or ()))
            case opponent.Played(moves=moves) if moves[:-1] == guided.moves:
                if moves and guided.is_opponents_turn and not state.in_play.clock.at(now).frozen:
                    self._move(events.Move(now, moves[-1]))
            case opponent.Ended():
                self._talk(ended=word)
            case opponent.Hint(after=after) if after == guided.moves and not self.is_online:
                self._talk(hint=word)
            case opponent.Offered(offer=offer):
                self._talk(offer=offer)
            case opponent.Remark(text=text, lasting=lasting):
                self._talk(**{"fault": text} if lasting or not text else {"remark": text})

    def _take_over(self, ours: tuple[str, ...], theirs: tuple[str, ...], now: int) -> None:
        same = [*(one == other for one, other in zip(ours, theirs, strict=False)), False]
        if (shared := same.index(False)) < len(ours):
            self._move(events.Takeback(now, shared))
        for move in theirs[shared:]:
            self._move(events.Move(now, move))

    def ask(self, wish: Wish, at: int) -> None:
        record, guided = self._game()
        if wish not in (wishes := guidance.wishes(self._core.state)):
            raise ChessitizeError(f"that cannot be asked now; choose from: {', '.join(wishes)}")
        if record.clock.paused and wish != "resign":
            self._core.emit(events.Resume(at))
        self._talk(remark="")
        if wish == "made":
            self._core.emit(events.Made(at, asked=True))
        elif self.is_online or wish in ("hint", "draw"):
            if self._opponent:
                self._opponent.ask(self._standing(at), wish)
        elif wish == "takeback" and guided.pending:  # The move that is meant has not counted yet.
            self._core.emit(events.NoMove(at))
        elif wish == "takeback":
            self._move(events.Takeback(at, guidance.plies_kept(guided) or 0))
        else:
            loser = not guided.terms.opponent[0] if guided.terms.opponent else guided.turn
            self._core.emit(events.End(at, referee.loss_for(loser), Cause.RESIGNATION))

    def end_online(self, result: Result, at: int) -> None:
        """Only lichess gives a result. A game may be left only while lichess cannot be told."""
        talk = self._core.state.talk
        if talk.ended:
            return self._end(events.End(at, talk.ended.result, talk.ended.cause))
        if result == "*" and (talk.fault or not self._opponent):
            self._end(events.End(at, "*", Cause.DECLARED))
            return self._talk(remark="You left the game")
        if result in ("*", referee.loss_for(self._game()[1].terms.opponent[0])):
            raise ChessitizeError("lichess gives the result; you can resign, or offer a draw")
        self.ask("draw" if result == "1/2-1/2" else "resign", at)

    def _end(self, end: events.End) -> None:
        """A move that lichess is not known to have is no part of its game."""
        guided = self._game()[1]
        if self.is_online and guided.heard < len(guided.plies):
            self._core.emit(events.Takeback(end.at, guided.heard))
        self._core.emit(end)

    def _talk(self, **changes: Any) -> None:
        self._core.set(talk=replace(self._core.state.talk, **changes))

    def _game(self) -> tuple[Record, Guided]:
        record = self._core.state.in_play
        if not (record and record.guided):
            raise ChessitizeError(_NOT_GUIDED)
        return record, record.guided
