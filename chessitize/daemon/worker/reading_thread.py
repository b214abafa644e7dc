"""The thread that reads pictures, writes up finished games, and tidies when it has time.

The game in play and whatever is posted come first, then a finished game that is still on the board,
and then the `Background`. The last two give way to the first, even within a step.
"""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import repeat
from typing import cast

import numpy as np

from chessitize import codec
from chessitize.daemon import messages
from chessitize.daemon.worker import scouting
from chessitize.daemon.worker.background import Background
from chessitize.daemon.worker.game_reading import GameReading, Readers
from chessitize.daemon.worker.giving_way import giving_way
from chessitize.daemon.worker.guided_reading import GuidedReading
from chessitize.daemon.worker.viewfinder import frame_of
from chessitize.journal.album import Album
from chessitize.journal.pruning import Pruner
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot, playing_order
from chessitize.journal.store import GameStore, StoredGame
from chessitize.journal.transcript import Transcript
from chessitize.journal.write_up import stored_transcript, write_up
from chessitize.reading.clock_reader import ClockReader
from chessitize.reading.guided import GuidedReader
from chessitize.reading.reader import BoardError, Glance
from chessitize.saver import Saver, describe
from clock.keys import Side
from clock.view import Board
from vision.locating import describe_misplaced

REPORT_SECONDS = 0.25
LIVE_SECONDS, SHORT_GAME = 2.0, 40
"""Past so many pictures, the whole PGN is made for a broadcast no oftener than it is pushed."""
FINALS_KEPT = 8
_SHOOTING_SECONDS = 0.05


class ReadingThread:
    """Other threads may use `post`, `save`, `album_of`, `glance`, `frame` and `shooting`."""

    def __init__(
        self, setup: messages.Setup, send: Callable[[object], None], readers: Readers
    ) -> None:
        self.saver = Saver(lambda error: send(messages.Trouble(error)))
        self.ready_picture: np.ndarray | None = None
        self.corners: np.ndarray | None = None
        self.plan = messages.NextStart()
        self.stepped_at = time.monotonic()
        """When the last step ended, even one within another."""
        self._setup, self._send, self._readers = setup, send, readers
        self._store = GameStore(setup.state)
        self._pruner = Pruner(self._store)
        self._tasks: queue.Queue[partial[object]] = queue.Queue()
        self._background = Background(self._store, self._open, self._write_up)
        self._interrupted: GameReading | None = None
        """Halfway through a step, so that nothing else may touch it."""
        self._is_busy = self._is_shooting = False
        self._reader_lock = threading.Lock()
        self._reading: GameReading | None = None
        self._finals: deque[tuple[str, Transcript]] = deque(maxlen=FINALS_KEPT)
        """The disk may have refused these games' pictures."""
        self._board, self._disk = messages.BoardNews(), messages.DiskNews(None)
        self._news_since: float | None = None
        self._on_air, self._owes_live, self._live_at = False, False, -LIVE_SECONDS

    def post(self, task: Callable[..., object], *arguments: object) -> None:
        self._tasks.put(partial(task, *arguments))

    @property
    def waiting(self) -> int:
        """How many things are to be done that come first."""
        return self._tasks.qsize() + self._is_busy

    @property
    def has_games_to_read(self) -> bool:
        reading = self._reading
        is_owed = reading and (reading.unread or self._owes_write_up(reading))
        return bool(self.waiting or is_owed or self._background.has_games)

    @contextmanager
    def shooting(self) -> Iterator[None]:
        """Meanwhile what can wait leaves the processor to the camera."""
        self._is_shooting = True
        try:
            yield
        finally:
            self._is_shooting = False

    def save(self, album: Album, shot: Shot, picture: np.ndarray) -> None:
        album.put(shot, picture)
        self.saver.put(album.save, key=album)
        self.saver.write_waiting()

    def album_of(self, game: StoredGame, record: Record, earlier: Album | None = None) -> Album:
        album = Album.of(game, record, earlier)
        self.saver.put(album.save, key=album)
        self.saver.write_waiting()
        return album

    def glance(self, picture: np.ndarray) -> Glance | None:
        """None until the board is found. A busy reader is not waited for."""
        if not self._reader_lock.acquire(timeout=0.05):
            return None
        try:
            reader = self._live_reader()
            if not reader or reader.corners is None:
                return None
            return reader.glance(picture, search=False)
        finally:
            self._reader_lock.release()

    def _live_reader(self) -> ClockReader | GuidedReader | None:
        reading = self._reading
        return reading.reader if reading else None

    def step(self, patience: float = 1.0) -> bool:
        """Do the most urgent thing. False if there was nothing to do."""
        can_wait = self._what_can_wait()
        if self._step_first(0 if can_wait else patience):
            return True
        if can_wait:
            self._attempt(can_wait)
        self._after_step()
        return can_wait is not None

    def _step_first(self, patience: float) -> bool:
        reading, was_busy = self._reading, self._is_busy
        if reading and self._is_live_behind():
            task: Callable[[], object] = partial(self._read, reading)
        else:
            try:
                task = self._tasks.get(timeout=_SHOOTING_SECONDS if self._is_shooting else patience)
            except queue.Empty:
                return self._is_shooting
        self._is_busy = True
        self._attempt(task)
        self._is_busy = was_busy
        self._after_step()
        return True

    def _after_step(self) -> None:
        if self._reading is not self._interrupted:
            self._attempt(self._report)
        if (disk := messages.DiskNews(self.saver.write_waiting())) != self._disk:
            self._disk = disk
            self._send(disk)
        self.stepped_at = time.monotonic()

    def _what_can_wait(self) -> Callable[[], object] | None:
        reading = self._reading
        if reading and reading.record.end:
            if self._owes_write_up(reading) and not (reading.unread or reading.next_game):
                return partial(self._unhurried, reading, self._write_up, reading)
            if reading.unread or reading.unchecked:
                return partial(self._unhurried, reading, self._read, reading)
        if self._background.has_work:
            return partial(self._unhurried, None, self._background.step)
        return None

    @staticmethod
    def _owes_write_up(reading: GameReading) -> bool:
        return bool(reading.record.end) and reading.written != reading.record.pgn_version

    def _unhurried(
        self, reading: GameReading | None, work: Callable[..., object], *arguments: object
    ) -> None:
        """`reading` is that of the game on the board, if the work is on that."""
        outer, self._interrupted = self._interrupted, reading
        try:
            with giving_way(self._is_wanted, self._catch_up):
                work(*arguments)
        finally:
            self._interrupted = outer

    def _is_wanted(self) -> bool:
        if not (tasks := self._tasks.queue):
            return self._is_shooting and not self._interrupted
        is_interrupted = self._interrupted and self._interrupted is self._reading
        return not (is_interrupted and tasks[0].func in (self.take, self.update, self.look))

    def _catch_up(self) -> None:
        while self._is_wanted() or self._is_live_behind():
            self._step_first(0)

    def _is_live_behind(self) -> bool:
        reading = self._reading
        return bool(reading and not reading.record.end and reading.unread)

    def _attempt(self, task: Callable[[], object]) -> None:
        try:
            task()
        except ConnectionError:
            raise
        except Exception as error:  # A new worker would meet it again, and read no later game.
            self._send(messages.Trouble(describe(error)))

    def _read(self, reading: GameReading) -> None:
        with nullcontext() if reading.record.end else self._reader_lock:
            reading.read_next(live=True) if reading.unread else reading.check_next()
        self._note_news()
        if reading.next_game and not reading.unread:
            self._send(messages.NextGame(reading.next_game, reading.progress(live=False)))
        else:
            self._tell_view(reading)

    def _tell_view(self, reading: GameReading) -> None:
        if (reader := reading.reader) and not (reading.unread or reading.record.end):
            self.corners = None if reader.grid is None else reader.grid.corners
            if reader.misplaced and not reading.record.presses:
                advice = describe_misplaced(reader.misplaced, bool(reading.record.start.corners))
                self._tell_board(BoardError("wrong position", advice))
            else:
                self._tell_board(reader.trouble)

    def _note_news(self) -> None:
        self._news_since = self._news_since or time.monotonic()
        self._owes_live = self._on_air

    def go_on_air(self, on: bool) -> None:
        self._on_air = self._owes_live = on

    def _report(self) -> None:
        reading, now = self._reading, time.monotonic()
        if reading is None:
            return
        is_due = len(reading.shots) <= SHORT_GAME or now - self._live_at >= LIVE_SECONDS
        live = self._owes_live and is_due
        busy = (reading.unread or self.waiting) and now - (self._news_since or 0) <= REPORT_SECONDS
        if (self._news_since or live) and not busy:
            self._news_since = None
            if live:
                self._owes_live, self._live_at = False, now
            self._send(reading.progress(live=live))

    def _tell_board(
        self, trouble: BoardError | None, white_side: Side | None = None, *, scouted: bool = False
    ) -> None:
        advice = str(trouble) if trouble else None
        state = cast(Board, trouble.kind) if trouble else "ready"
        self._tell(messages.BoardNews(state, white_side, advice, scouted))

    def _tell(self, board: messages.BoardNews) -> None:
        if board != self._board:
            self._board = board
            self._send(board)

    def _new_reading(
        self, follow: messages.Follow, album: Album, shots: Collection[Shot]
    ) -> GameReading:
        game, record = self._store.game(follow.game), follow.record
        kind = GuidedReading if record.guided else GameReading
        reading = kind(game, record, album, shots, self._readers, self._send)
        reading.avoid = {shot for game_id, shot in self._setup.avoid if game_id == game.id}
        if record.end:
            rescued = Transcript.from_json(codec.parse_object(follow.reading) or {})
            known = rescued or dict(self._finals).get(game.id)
            reading.final = known or stored_transcript(game, record)
        return reading

    def follow(self, follow: messages.Follow, album: Album, shots: Collection[Shot]) -> None:
        self.leave()  # In case the game's files have a newer format.
        self._reading = self._new_reading(follow, album, shots)
        self._note_news()

    def take(self, record: Record, shot: Shot, taken_at: int) -> None:
        if reading := self._reading:
            reading.record, reading.taken_at = record, taken_at
            reading.shots.append(shot)
            reading.astray &= bool(shot.look) or record.clock.paused
            self._note_news()

    def update(self, record: Record, afresh: bool) -> None:
        if reading := self._reading:
            if record.end and reading.record.end:  # A correction may take long.
                self._unhurried(reading, reading.update, record, afresh)
            else:
                with self._reader_lock:
                    reading.update(record, afresh)
            self._note_news()

    def look(self, picture: np.ndarray, taken_at: int, paused: bool, last: bool = False) -> None:
        """Keep a frame from between presses if it shows the pieces changed, or is the `last`."""
        if reading := self._reading:
            with self._reader_lock:
                shot = reading.shot_for(picture, taken_at, paused=paused, last=last)
            if reading.record.guided:
                self._note_news()
                self._tell_view(reading)
            if shot:
                self.save(reading.album, shot, picture)
                self.take(reading.record, shot, taken_at)

    def scout(self, picture: np.ndarray) -> None:
        """Say whether a board is set up for a game, unless another start is chosen meanwhile."""
        plan = self.plan
        try:
            self.corners, news = scouting.scout(picture, plan, self._readers.make_reader)
        except BoardError as trouble:
            if plan != self.plan:
                return
            # White's first move may come before the first press, and leaves White where it was.
            same_board = trouble.kind == "wrong position"
            if not same_board:
                self.corners = self.ready_picture = None
            self._tell_board(trouble, self._board.white_side if same_board else None, scouted=True)
        else:
            self.ready_picture = picture
            if plan == self.plan:
                self._tell(news)

    def scan(self, picture: np.ndarray) -> None:
        """For the page's board editor."""
        self._send(scouting.scan(picture, self.plan, self._readers.make_reader))

    def frame(self, picture: np.ndarray) -> messages.Frame:
        """For the page. In a game, the grid that the reader follows is drawn on it."""
        reader = self._live_reader()
        return frame_of(picture, self.corners, reader.grid if reader else None)

    def leave(self) -> None:
        """The game is over, and whatever is left to do of it can wait."""
        if (reading := self._reading) and self._owes_write_up(reading):
            if self._background.is_full and reading is not self._interrupted:
                reading.update(reading.record, afresh=True)
            self._background.take_over(reading)
        self._reading = self.corners = None
        self._board = messages.BoardNews()

    def settle(self, game_id: str) -> None:
        self._background.settle(game_id)

    def _open(self, game: StoredGame) -> GameReading:
        record = game.record()
        album = self.album_of(game, record)
        shots = playing_order(album.shots(), record.presses_in_game)
        return self._new_reading(messages.Follow(game.id, record), album, shots)

    def prune(self, before: str, keep: Collection[str]) -> None:
        storage = self._setup.config.storage
        budget, reserve = storage.pictures_mb * 1_000_000, storage.reserve_mb * 1_000_000
        self._background.prune(self._pruner.steps(budget, before, keep, reserve))

    def _write_up(self, reading: GameReading) -> None:
        game, record, album = reading.game, reading.record, reading.album
        if reading.written == record.pgn_version:
            return
        reading.written = record.pgn_version
        if not reading.concluded:
            reading.conclude()
        transcript = reading.final
        assert transcript
        self._finals.append((game.id, transcript))
        self._send(reading.progress(live=False))
        self._send(write_up(game.id, record, transcript))
        if transcript.box and self._setup.config.storage.crop:
            self._background.add_chore(map(album.crop, transcript.shots, repeat(transcript.box)))
