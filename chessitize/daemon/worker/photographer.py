"""The thread that owns the camera: a picture for each press, and looks in between.

A look is held for a moment before the reader judges it. Usually a press follows and makes it
needless. When none does, as after a mate, the frame is safe however soon the pieces are swept.
"""

import queue
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from chessitize.daemon import messages
from chessitize.daemon.system import now_ms
from chessitize.daemon.worker.reading_thread import ReadingThread
from chessitize.journal.album import Album
from chessitize.journal.events import Event
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot, playing_order
from chessitize.journal.store import GameStore
from chessitize.mock.cameras import StagedCamera
from vision.cameras.camera import Camera, CameraError
from vision.cameras.reopening import ReopeningCamera
from vision.motion import difference, thumbnail

HOLD_MS = 1500
RESTLESS_SCOUT_MS = 4000  # In a busy room the view is never still.
HAND_WAIT_SECONDS = 0.8
MAX_WAITING_LOOKS = 8
LOST_CAMERA_MS = 10_000


def differ(one: np.ndarray | None, other: np.ndarray, corners: np.ndarray | None) -> bool:
    """A cheap test, so that a board on which nothing moves costs next to nothing."""
    if one is None or one is other:
        return one is None
    return difference(thumbnail(one, corners), thumbnail(other, corners)) > 0


class Photographer:
    def __init__(
        self,
        setup: messages.Setup,
        camera: Camera,
        reading_thread: ReadingThread,
        send: Callable[[object], None],
        now: Callable[[], int] = now_ms,
    ) -> None:
        self.inbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._camera, self._reading_thread, self._send, self._now = (
            camera,
            reading_thread,
            send,
            now,
        )
        self._store = GameStore(setup.state)
        self._interval = setup.config.game.look_interval
        self._staged = camera if isinstance(camera, StagedCamera) else None
        self._game, self._album = "", Album(setup.state)
        self._record: Record | None = None
        self._on_the_board: tuple[str, bool] | None = None
        """By the newest message, handled or not: the game, and whether it has had a press."""
        self._stale: set[Shot] = set()
        self._held: deque[tuple[np.ndarray, int]] = deque()
        self._last_frame: np.ndarray | None = None
        self._last_offered: np.ndarray | None = None
        self._scouted_at = -RESTLESS_SCOUT_MS
        self._looked_at = 0
        self._news: messages.CameraNews | None = None
        self._camera_has_worked = False
        self._failing: tuple[int, int] | None = None
        """When the camera first and last failed, since its last picture."""

    @property
    def needs_new_process(self) -> bool:
        """A call that never returns keeps the device from being opened again in this one.

        A camera that has neither worked nor hung here is absent instead. One that hangs in every
        process must leave time for games to be read. Unsaved pictures would be lost.
        """
        lost = self._failing is not None and self._failing[1] - self._failing[0] >= LOST_CAMERA_MS
        stuck = isinstance(self._camera, ReopeningCamera) and self._camera.is_stuck
        may_help = self._camera_has_worked or (stuck and not self._reading_thread.waiting)
        return lost and may_help and not self._reading_thread.saver.trouble

    def post(self, message: object) -> None:
        """From any one thread."""
        match message:
            case messages.Follow(game, _):
                self._on_the_board = game, False
            case messages.Happened({"kind": "press"}) if self._on_the_board:
                self._on_the_board = self._on_the_board[0], True
            case messages.Scout():
                self._on_the_board = "", False
        self.inbox.put(message)

    def _is_too_late_for(self, press: int) -> bool:
        """Whether the board has gone on to another game, or from the start position."""
        game, pressed = self._on_the_board or (self._game, False)
        return not self._is_never_late and (game != self._game or (pressed and press == 0))

    def step(self) -> None:
        try:
            message = self.inbox.get(timeout=self._interval)
        except queue.Empty:
            self.look()
        else:
            self.handle(message)

    def handle(self, message: object) -> None:
        match message:
            case messages.Follow(game, events):
                self._follow(game, Record.replay(events), moved=bool(events[0].get("moved")))
            case messages.Happened(event) if self._record:
                self._happen(self._record.apply(event), event)
            case messages.Scout():
                self._record = self._last_offered = None
                self._reading_thread.post(self._reading_thread.leave)
                self.look()
            case messages.NextStart():
                self._reading_thread.plan, self._last_offered = message, None
            case messages.Pose(fen) if self._staged:
                self._staged.posed = fen
                self._look_if_due()
            case messages.Peek():
                self._look_if_due()
                self._peek()
            case messages.Settle(game):
                self._reading_thread.post(self._reading_thread.settle, game)
            case messages.Prune(before, keep):
                self._reading_thread.post(self._reading_thread.prune, before, keep)

    def _look_if_due(self) -> None:
        """A stream of messages from the page must not keep the looks from being taken."""
        if self.inbox.empty() and self._now() - self._looked_at >= self._interval * 1000:
            self.look()

    def _peek(self) -> None:
        if self._record and self._record.end:  # No looks are being taken.
            self._capture(self._record.presses)
        frame = self._last_frame
        self._send(messages.Frame() if frame is None else self._reading_thread.frame(frame))

    @property
    def _is_never_late(self) -> bool:
        return bool(self._staged and not self._staged.posed)

    def look(self) -> None:
        self._looked_at = self._now()
        while self._held and self._now() - self._held[0][1] >= HOLD_MS:
            self._release_look()
        if self._record and self._record.end:
            if self._failing:  # Or its trouble would be shown until the next game.
                self._capture(self._record.presses)
            return
        before, frame = self._last_frame, self._capture(self._record.presses if self._record else 0)
        corners, waiting = self._reading_thread.corners, self._reading_thread.waiting
        if frame is None or not differ(self._last_offered, frame, corners):
            return
        still = not differ(before, frame, corners)
        overdue = self._now() - self._scouted_at >= RESTLESS_SCOUT_MS
        if not self._record and (still or overdue) and not waiting:
            self._reading_thread.post(self._reading_thread.scout, frame)
            self._last_offered, self._scouted_at = frame, self._now()
        elif self._record and (still or not waiting):
            self._held.append((frame, self._now()))
            self._last_offered = frame

    def _release_look(self) -> None:
        look = self._held.popleft()
        if self._reading_thread.waiting < MAX_WAITING_LOOKS:  # Frames are big.
            self._reading_thread.post(self._reading_thread.look, *look)

    def _follow(self, game_id: str, record: Record, *, moved: bool) -> None:
        game = self._store.game(game_id)
        self._game, self._record, self._album = game_id, record, Album(game.pictures)
        self._held.clear()
        taken = self._album.shots()
        # A picture can reach the disk ahead of a press that a power cut then loses.
        self._stale = {shot for shot in taken if shot.press > record.presses}
        ready, self._reading_thread.ready_picture = self._reading_thread.ready_picture, None
        moved |= not record.presses and Shot(0) not in taken and self._is_too_late_for(0)
        if moved and ready is not None and not self._is_never_late:
            self._put(Shot(0), ready)
            taken.add(Shot(0))
        for press in self._still_to_be_had(record, written=game.written_summary() is not None):
            if Shot(press) not in taken and not (moved and press == 0 and not self._is_never_late):
                self._shoot(press, self._now())
        self._send(messages.Pictured(game_id, record.presses))
        shots = playing_order(taken, record.presses)
        in_game = [shot for shot in shots if shot.press <= record.presses_in_game]
        self._reading_thread.post(self._reading_thread.follow, game, record, self._album, in_game)
        for shot in shots[len(in_game) :]:
            self._reading_thread.post(self._reading_thread.take, record, shot, 0)
        if not record.end:
            with suppress(CameraError):  # The next capture will tell.
                self._camera.settle()
        elif not self._news:
            self._capture(record.presses)

    def _still_to_be_had(self, record: Record, *, written: bool) -> range:
        """The presses whose pictures can be taken late. A real board shows only the last."""
        if self._is_never_late:
            return range(record.presses_in_game + 1 if written else 0, record.presses + 1)
        return range(record.presses, record.presses + (not record.end))

    def _happen(self, record: Record, event: Event) -> None:
        self._record = record
        if event["kind"] == "press":
            self._shoot(record.presses, event["at"])
            self._send(messages.Pictured(self._game, record.presses))
            self._reading_thread.post(
                self._reading_thread.take, record, Shot(record.presses), event["at"]
            )
            return
        if event["kind"] == "end":
            picture, _ = self._clear_frame(record.presses, event["at"])
            while self._held:
                self._release_look()
            if picture is not None:
                self._reading_thread.post(self._reading_thread.keep, picture, self._now())
            self._camera.unlock()
        self._reading_thread.post(self._reading_thread.update, record)

    def _shoot(self, press: int, at: int) -> None:
        for shot in [shot for shot in self._stale if shot.press == press]:
            self._stale.remove(shot)
            with suppress(OSError):
                self._album.discard(shot)
        picture, clear = self._clear_frame(press, at)
        while self._held and not clear:
            self._release_look()
        self._held.clear()
        if picture is not None:
            self._put(Shot(press), picture)
            self._last_offered = picture

    def _put(self, shot: Shot, picture: np.ndarray) -> None:
        self._album.put(shot, picture)
        self._reading_thread.saver.attempt(self._album, self._album.save)

    def _clear_frame(self, press: int, at: int) -> tuple[np.ndarray | None, bool]:
        """The first frame after `at` with no hand in it or, if none comes soon, the very first."""
        first = frame = self._capture(press, at * 1_000_000)
        if self._is_too_late_for(press):
            return None, False
        deadline = time.monotonic() + HAND_WAIT_SECONDS
        while frame is not None:
            if self._staged or press == 0 or self._reading_thread.is_clear(frame):
                return frame, True
            if not self.inbox.empty() or time.monotonic() > deadline:
                break
            frame = self._capture(press)
        return first, False

    def _capture(self, press: int, after_ns: int | None = None) -> np.ndarray | None:
        if self._staged:
            self._staged.stage(press, (self._record or self._reading_thread.plan).fen)
        try:
            self._last_frame, trouble = self._camera.capture(after_ns), None
            self._camera_has_worked, self._failing = not self._staged, None
        except CameraError as error:
            self._last_frame, trouble = None, str(error)
            self._failing = self._failing[0] if self._failing else self._now(), self._now()
        news = messages.CameraNews(self._camera.name or "camera", trouble)
        if news != self._news:
            self._news = news
            self._send(news)
        return self._last_frame
