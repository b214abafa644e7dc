"""All that the loop knows. It is replaced whole, never changed, so any thread may look at it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from chessitize.daemon.life import Stage
from chessitize.daemon.messages import BoardNews, CameraNews, Frame, NextStart, Progress, Scanned
from chessitize.journal.events import Cause, Event
from chessitize.journal.record import Record
from chessitize.journal.store import Question, Summary, WriteUp
from chessitize.opponents.opponent import Ended, Hint
from clock.guidance import Offer
from clock.view import Board, Phase
from upload.status import Status

ASK_MS = 180_000
"""For so long a question stays on the display."""
FALSE_START = 2
"""A game of so many plies, or fewer, has not been played."""


@dataclass(frozen=True)
class LastGame:
    """The one before the game on the clock."""

    id: str
    names: tuple[str, str] | None = None
    """Its White and Black, if they may now be playing each other again."""
    needs_result: bool = False


@dataclass(frozen=True)
class Talk:
    """What has been said in a guided game, besides its moves."""

    hint: Hint | None = None
    offer: Offer | None = None
    remark: str = ""
    fault: str = ""
    ended: Ended | None = None


@dataclass(frozen=True)
class State:
    game: str | None = None
    """The game in progress, or else the last one."""
    record: Record | None = None
    dismissed: bool = False
    """The players have left the result, and the clock waits for the next game."""
    progress: Progress = field(default_factory=Progress)
    talk: Talk = field(default_factory=Talk)
    pictured: int = -1
    pause_pictured: int | None = None
    written: Summary | None = None
    question: Question | None = None
    asked_at: int = 0
    declined: bool = False
    """The players have no more answers."""
    differences: tuple[str, ...] = ()
    """The squares that have not been as in the game since a pause."""
    last_game: LastGame | None = None
    unsettled: Mapping[str, int] = field(default_factory=dict)
    """Games whose files or outbox record are behind, each with the number of its latest change."""
    write_ups: Mapping[str, WriteUp] = field(default_factory=dict, repr=False)
    """Those of them that the worker has written up."""
    quiet_since: int = 0
    ending_seen_at: int = 0
    playing_on: bool = False
    """The players say that the game goes on, whatever the camera saw."""
    camera: CameraNews = field(default_factory=CameraNews)
    board: BoardNews = field(default_factory=BoardNews)
    plan: NextStart = field(default_factory=NextStart)
    posed: str | None = None
    """The position made on the page for the rendered camera."""
    frame: Frame | None = field(default=None, repr=False)
    scanned: Scanned | None = None
    picture_trouble: str | None = None
    error: str | None = None

    @property
    def stage(self) -> Stage:
        if self.record is None or self.dismissed:
            return "idle"
        if self.record.end:
            return "over" if self.record.end.provisional else "finished"
        return "paused" if self.record.clock.paused else "running"

    @property
    def phase(self) -> Phase:
        """The stage, as the players see it."""
        return "finished" if (stage := self.stage) == "over" else stage

    @property
    def shown(self) -> Record | None:
        """The game on the displays, which the worker follows."""
        return None if self.dismissed else self.record

    @property
    def in_play(self) -> Record | None:
        return self.record if self.record and not self.record.end else None

    @property
    def is_played(self) -> bool:
        """By its presses too, since the camera may have seen nothing."""
        presses = self.record.presses_in_game if self.record else 0
        return max(presses, len(self.progress.moves)) > FALSE_START

    @property
    def backlog(self) -> int:
        return max(0, self.record.presses - self.progress.press) if self.record else 0

    @property
    def start(self) -> str | None:
        """The start position of the game, as it is now read."""
        return (self.progress.start or self.record.fen) if self.record else None

    @property
    def first_mover(self) -> bool:
        return self.start is None or " w " in self.start

    @property
    def start_words(self) -> str:
        """What is surely unusual in the start of the game shown, or else of the next."""
        return self.progress.start_words if self.shown else self.board.start_words

    @property
    def outcome(self) -> tuple[str, str]:
        """The result and the reason, which the final reading may still change."""
        if self.written and self.record and self.written.pgn_version == self.record.pgn_version:
            return self.written.result, self.written.reason
        is_forfeit = bool(self.record and self.record.is_forfeit)
        return (self.record.result if self.record else "*"), Cause.FORFEIT.value * is_forfeit

    def followed_by(self, game: str, record: Record) -> "State":
        last = None
        if self.game and self.record:
            white, black = (self.record.tags.get(tag, "?") for tag in ("White", "Black"))
            was_alone = self.record.start.terms and self.record.start.terms.opponent
            may_go_on = record.start.origin and not was_alone
            names = (white, black) if may_go_on and (white, black) != ("?", "?") else None
            is_asking = self.question and self.question.is_for_result and not self.dismissed
            last = LastGame(self.game, names, bool(is_asking))
        lasting = "unsettled", "write_ups", "camera", "posed", "picture_trouble", "error"
        state = State(game, record, last_game=last, **{k: getattr(self, k) for k in lasting})
        return replace(state, quiet_since=record.start.at, board=replace(self.board, scouted=False))

    def open_question(self, now: int) -> Question | None:
        record, written = self.shown, self.written
        is_current = record and record.end and written and written.pgn_version == record.pgn_version
        in_time = now - self.asked_at < ASK_MS and not self.declined
        return self.question if is_current and in_time else None

    @property
    def board_state(self) -> Board:
        return "no camera" if self.camera.trouble and self.camera.name else self.board.state

    def games_pending(self, uploads: Status) -> int:
        """In the outbox, or on the way there."""
        counted = {game["id"] for game in uploads["games"] if game["state"] == "waiting"}
        in_play = {self.game} if self.in_play else set()
        return uploads["pending"] + len(self.unsettled.keys() - counted - in_play)


class Keeper(Protocol):
    """The core, as its parts see it."""

    state: State

    def set(self, **changes: Any) -> None: ...

    def emit(self, event: Event) -> None: ...

    def dismiss(self) -> None: ...
