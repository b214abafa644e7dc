"""The thread that owns the camera: a picture for each press, and looks in between.

A look is held for a moment before the reader judges it. Usually a press follows and makes it
needless. When none does, as after a mate, the frame is safe however soon the pieces are swept.
"""

import math
import queue
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from chessitize.daemon import messages
from chessitize.daemon.system import now_ms
from chessitize.daemon.worker.arms import before_the_arm, past_the_arm
from chessitize.daemon.worker.reading_thread import ReadingThread
from chessitize.journal import events
from chessitize.journal.album import Album
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot, playing_order
from chessitize.journal.store import GameStore
from vision.cameras.camera import Camera, CameraError
from vision.cameras.reopening import ReopeningCamera
from vision.motion import difference, thumbnail

HOLD_MS = 1500
RESTLESS_SCOUT_MS = 4000  # In a busy room the view is never still.
ARM_SECONDS, ARM_FRAMES = 0.8, 12
QUICKEST_MOVE_MS = 250
MAX_WAITING_LOOKS = 8
LATE_MS = 3000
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
        self.inbox: queue.Queue[tuple[object, int]] = queue.Queue()
        """Each message with the `time.monotonic_ns()` at which it came."""
        self._camera, self._reader, self._send, self._now = camera, reading_thread, send, now
        self._store = GameStore(setup.state)
        self._interval = setup.config.game.look_interval
        self._game, self._album = "", Album(setup.state)
        self._record: Record | None = None
        self._stale: set[Shot] = set()
        self._held: deque[tuple[np.ndarray, int, bool]] = deque()
        """Each look, with its time and whether the clocks were paused."""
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
        may_help = self._camera_has_worked or (stuck and not self._reader.has_games_to_read)
        return lost and may_help and not self._reader.saver.trouble

    def post(self, message: object) -> None:
        self.inbox.put((message, time.monotonic_ns()))

    def step(self) -> None:
        try:
            message, posted_ns = self.inbox.get(timeout=self._interval)
        except queue.Empty:
            return self.look()
        match message:
            case messages.Follow():
                with self._reader.shooting():
                    self._follow(message, posted_ns)
            case messages.Happened(event) if self._record:
                with self._reader.shooting():
                    self._happen(self._record.apply(event), event)
            case messages.Scout():
                self._record = self._last_offered = None
                self._reader.post(self._reader.leave)
                self.look()
            case messages.NextStart():
                self._reader.plan, self._last_offered = message, None
            case messages.OnAir(on):
                self._reader.post(self._reader.go_on_air, on)
            case messages.Pose():
                self._look_if_due()
            case messages.Peek():
                self._look_if_due()
                self._peek()
            case messages.Scan():
                self._scan()
            case messages.Settle(game):
                self._reader.post(self._reader.settle, game)
            case messages.Prune(before, keep):
                self._reader.post(self._reader.prune, before, keep)

    def _look_if_due(self) -> None:
        """A stream of messages from the page must not keep the looks from being taken."""
        if self.inbox.empty() and self._now() - self._looked_at >= self._interval * 1000:
            self.look()

    def _peek(self) -> None:
        if self._last_frame is None:
            self._capture()
        frame = self._last_frame
        self._send(messages.Frame() if frame is None else self._reader.frame(frame))

    def _scan(self) -> None:
        if (frame := self._capture()) is None:
            self._send(messages.Scanned(trouble="The camera gives no picture. Check its cable."))
        else:
            self._reader.post(self._reader.scan, frame)

    def look(self) -> None:
        self._looked_at = self._now()
        while self._held and self._now() - self._held[0][1] >= HOLD_MS:
            self._release_look()
        before, frame = self._last_frame, self._capture()
        corners, waiting = self._reader.corners, self._reader.waiting
        overdue = self._now() - self._scouted_at >= RESTLESS_SCOUT_MS
        record = None if self._record and self._record.end else self._record
        guided = record and record.guided
        # A reply must not wait for ever because its thumbnail is too like the last.
        is_awaited = guided and guided.behind and overdue
        if frame is None or not (is_awaited or differ(self._last_offered, frame, corners)):
            return
        still = not differ(before, frame, corners)
        if (guided or not record) and (still or overdue) and not waiting:
            look = partial(self._reader.look, frame, self._now(), False)
            self._reader.post(look if guided else partial(self._reader.scout, frame))
            self._last_offered, self._scouted_at = frame, self._now()
        elif record and not guided and (still or not waiting):
            self._held.append((frame, self._now(), record.clock.paused))
            self._last_offered = frame

    def _release_look(self) -> None:
        look = self._held.popleft()
        if self._reader.waiting < MAX_WAITING_LOOKS:  # Frames are big.
            self._reader.post(self._reader.look, *look)

    def _follow(self, follow: messages.Follow, posted_ns: int) -> None:
        game, record, reader = self._store.game(follow.game), follow.record, self._reader
        origin = record.start.origin
        earlier = self._album if origin and origin.game == self._game else None
        self._album = reader.album_of(game, record, earlier)
        self._game, self._record, self._last_offered = game.id, record, None
        self._held.clear()
        taken = self._album.shots()
        # A picture can reach the disk ahead of a press that a power cut then loses.
        self._stale = {shot for shot in taken if shot.press > record.presses}
        ready, reader.ready_picture = reader.ready_picture, None
        is_read = record.end and (follow.reading or game.written_pgn())
        for press in range(record.presses, record.presses_in_game if is_read else -1, -1):
            if origin and not press:
                break
            # The board has moved on since any press but the last, and since the end.
            is_last = (
                press == record.presses + (record.start.moved and not press) and not record.end
            )
            at = record.pressed[press - 1].at if press else record.start.at - 1
            # A stamp from before a reboot may lie in the future. A guided game acts on a press's
            # picture at once, so there not even a moment may have passed unseen.
            is_fresh = 0 <= self._now() - at <= LATE_MS and not record.guided
            is_late = bool(press) and (record.clock.paused or not is_fresh)
            before_ns = 0 if is_last and not is_late else posted_ns
            if Shot(press) in taken or self._shoot(press, at, before_ns, ready):
                continue
            if is_last and is_late and Shot(press, 1) not in taken and self._last_frame is not None:
                # It may show the move, but whatever else it shows was not there at the press.
                reader.save(self._album, Shot(press, 1), self._last_frame)
                taken.add(Shot(press, 1))
            break
        if (
            ready is not None
            and not (record.presses or origin)
            and Shot(0) not in self._album.shots()
        ):
            reader.save(self._album, Shot(0), ready)
        self._send(messages.Pictured(game.id, record.presses))
        shots = playing_order(taken, record.presses)
        in_game = [shot for shot in shots if shot.press <= record.presses_in_game]
        reader.post(reader.follow, follow, self._album, in_game)
        for shot in shots[len(in_game) :]:
            reader.post(reader.take, record, shot, 0)
        if not self._news:
            self._capture()

    def _happen(self, record: Record, event: events.Event) -> None:
        before, self._record, reader = self._record, record, self._reader
        if isinstance(event, events.Press):
            self._shoot(record.presses, event.at)
            self._send(messages.Pictured(self._game, record.presses))
            return reader.post(reader.take, record, Shot(record.presses), event.at)
        if isinstance(event, events.End | events.Pause):
            # A last move needs no press. Whatever comes after this picture is no move.
            is_running = before and not before.clock.paused
            if (picture := self._first_frame(event.at) if is_running else None) is not None:
                picture, _ = past_the_arm(picture, self._later_frames(), reader.glance)
            while self._held:
                self._release_look()
            if picture is not None:
                reader.post(reader.look, picture, event.at, False, isinstance(event, events.End))
            self._send(messages.Pictured(self._game, record.presses, event.at))
        if isinstance(event, events.End | events.Resume | events.Guiding):
            self._last_offered = None
        reader.post(reader.update, record, isinstance(event, events.Rewind | events.Reread))

    def _shoot(
        self, press: int, at: int, before_ns: int = 0, ready: np.ndarray | None = None
    ) -> bool:
        for shot in [shot for shot in self._stale if shot.press == press]:
            self._stale.remove(shot)
            with suppress(OSError):
                self._album.discard(shot)
        picture, clear = self._first_frame(at, before_ns, is_start=not press), True
        if picture is None:
            clear = False
        elif press and not before_ns:
            picture, clear = past_the_arm(picture, self._later_frames(), self._reader.glance)
        elif not before_ns and ready is not None:
            picture = before_the_arm(ready, picture, self._later_frames(), self._reader.corners)
        while self._held and not clear:
            self._release_look()
        self._held.clear()
        if picture is not None:
            self._reader.save(self._album, Shot(press), picture)
            self._last_offered = picture
        return picture is not None

    def _first_frame(
        self, at: int, before_ns: int = 0, *, is_start: bool = False
    ) -> np.ndarray | None:
        """After `at`. None if it came so late that the board has moved on."""
        # A stamp from before a reboot may lie in the future.
        frame = self._capture(min(at * 1_000_000, time.monotonic_ns()))
        moved_on = before_ns or self._moved_on(at if is_start else at + QUICKEST_MOVE_MS)
        return frame if self._camera.exposed_ns < moved_on else None

    def _later_frames(self) -> Iterator[np.ndarray]:
        """For as long as an arm takes to leave, unless another picture is due."""
        deadline = time.monotonic() + ARM_SECONDS
        for _ in range(ARM_FRAMES):
            frame = None if self._is_called_away() else self._capture()
            if frame is None or self._is_called_away() or time.monotonic() > deadline:
                return
            yield frame

    def _is_called_away(self) -> bool:
        urgent = events.Press, events.Pause, events.End, messages.Follow, messages.Scout
        waiting = (getattr(message, "event", message) for message, _ in self.inbox.queue.copy())
        return any(isinstance(each, urgent) for each in waiting)

    def _moved_on(self, since: int) -> float:
        """When word came of another game, or of a press at or after that time."""
        for message, posted_ns in self.inbox.queue.copy():
            event = getattr(message, "event", None)
            pressed = isinstance(event, events.Press) and event.at >= since
            is_new = isinstance(message, messages.Follow) and not message.record.start.origin
            if is_new or isinstance(message, messages.Scout) or pressed:
                return posted_ns
        return math.inf

    def _capture(self, after_ns: int | None = None) -> np.ndarray | None:
        try:
            self._last_frame, trouble = self._camera.capture(after_ns), None
            self._camera_has_worked, self._failing = True, None
        except CameraError as error:
            self._last_frame, trouble = None, str(error)
            self._failing = self._failing[0] if self._failing else self._now(), self._now()
        news = messages.CameraNews(self._camera.name or "camera", trouble)
        if news != self._news:
            self._news = news
            self._send(news)
        return self._last_frame
