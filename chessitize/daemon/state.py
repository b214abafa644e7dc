"""All that the loop knows. It is replaced whole, never changed, so any thread may look at it."""

from dataclasses import dataclass, field
from typing import Literal

from chessitize.daemon.messages import BoardNews, CameraNews, Frame, NextStart, Progress
from chessitize.journal.record import Record
from chessitize.journal.store import Summary
from clock.view import Board


@dataclass(frozen=True)
class State:
    game: str | None = None
    """The game in progress, or else the last one."""
    record: Record | None = None
    dismissed: bool = False
    """The players have left the result, and the clock waits for the next game."""
    progress: Progress = field(default_factory=Progress)
    pictured: int = -1
    written: Summary | None = None
    unsent: frozenset[str] = frozenset()
    """Finished games that have not reached the outbox yet."""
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
    picture_trouble: str | None = None
    error: str | None = None

    @property
    def phase(self) -> Literal["idle", "running", "paused", "finished"]:
        if self.record is None or self.dismissed:
            return "idle"
        if self.record.end:
            return "finished"
        return "paused" if self.record.clock.paused else "running"

    @property
    def in_play(self) -> Record | None:
        return self.record if self.record and not self.record.end else None

    @property
    def backlog(self) -> int:
        return max(0, self.record.presses - self.progress.press) if self.record else 0

    @property
    def is_written_up(self) -> bool:
        return bool(self.record and self.written and self.written.revision == self.record.revision)

    @property
    def outcome(self) -> tuple[str, str]:
        """The result and the reason, which the final reading may still change."""
        if self.written and self.is_written_up:
            return self.written.result, self.written.reason
        return (self.record.result if self.record else "*"), ""

    @property
    def board_state(self) -> Board:
        return "no camera" if self.camera.trouble and self.camera.name else self.board.state
