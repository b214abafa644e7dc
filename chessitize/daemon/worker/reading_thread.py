"""The thread that reads pictures, writes up finished games, and tidies when it has time."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Collection
from functools import partial
from typing import cast

import numpy as np

from chessitize import codec
from chessitize.daemon import messages
from chessitize.daemon.worker import scouting
from chessitize.daemon.worker.game_reading import GameReading, Readers
from chessitize.daemon.worker.guided_reading import GuidedReading
from chessitize.daemon.worker.viewfinder import frame_of
from chessitize.journal.album import Album
from chessitize.journal.pruning import Pruner
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot, playing_order
from chessitize.journal.store import GameStore, StoredGame
from chessitize.journal.transcript import Transcript
from chessitize.journal.write_up import stored_transcript, write_up
from chessitize.reading.reader import BoardError, Glance
from chessitize.saver import Saver, describe
from clock.keys import Side
from clock.view import Board
from vision.locating import describe_misplaced

REPORT_SECONDS = 0.25
LIVE_SECONDS, SHORT_GAME = 2.0, 40
"""Past so many pictures, the whole PGN is made for a broadcast no oftener than it is pushed."""
FINALS_KEPT = 8


class ReadingThread:
    """Only `post`, `save`, `album_of`, `glance`, `frame` and properties are for other threads."""

    def __init__(
        self, setup: messages.Setup, send: Callable[[object], None], readers: Readers
    ) -> None:
        self.saver = Saver(lambda error: send(messages.Trouble(error)))
        self.ready_picture: np.ndarray | None = None
        self.corners: np.ndarray | None = None
        self.plan = messages.NextStart()
        self._setup, self._send, self._readers = setup, send, readers
        self._store = GameStore(setup.state)
        self._pruner = Pruner(self._store)
        self._tasks: queue.Queue[Callable[[], object]] = queue.Queue()
        self._chores: deque[Callable[[], object]] = deque()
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
        return self._tasks.qsize() + self._reader_lock.locked()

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
            reader = self._reading and self._reading.reader
            if not reader or reader.corners is None:
                return None
            return reader.glance(picture, search=False)
        finally:
            self._reader_lock.release()

    def step(self, patience: float = 1.0) -> bool:
        """Do the most urgent thing. False if there was nothing to do."""
        reading = self._reading
        is_behind = reading and (reading.unread or reading.unchecked)
        task = partial(self._read, reading) if reading and is_behind else self._next_task(patience)
        if task:
            self._attempt(task)
        reading = self._reading
        if reading and reading.record.end and not (reading.unread or reading.next_game):
            self._attempt(partial(self._write_up, reading))
        self._attempt(self._report)
        if (disk := messages.DiskNews(self.saver.write_waiting())) != self._disk:
            self._disk = disk
            self._send(disk)
        return task is not None

    def _next_task(self, patience: float) -> Callable[[], object] | None:
        try:
            return self._tasks.get(timeout=0 if self._chores else patience)
        except queue.Empty:
            return self._chores.popleft() if self._chores else None

    def _attempt(self, task: Callable[[], object]) -> None:
        try:
            task()
        except ConnectionError:
            raise
        except Exception as error:  # A new worker would meet it again, and read no later game.
            self._send(messages.Trouble(describe(error)))

    def _read(self, reading: GameReading) -> None:
        with self._reader_lock:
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
        reader = self._reading and self._reading.reader
        return frame_of(picture, self.corners, reader.grid if reader else None)

    def leave(self) -> None:
        """The game is over and done with."""
        self._reading = self.corners = None
        self._board = messages.BoardNews()

    def settle(self, game_id: str) -> None:
        game = self._store.game(game_id)
        record = game.record()
        album = self.album_of(game, record)
        shots = playing_order(album.shots(), record.presses_in_game)
        reading = self._new_reading(messages.Follow(game_id, record), album, shots)
        while reading.unread:
            with self._reader_lock:
                reading.read_next()
        self._write_up(reading)

    def prune(self, before: str, keep: Collection[str]) -> None:
        budget = self._setup.config.storage.pictures_mb * 1_000_000
        self._chores.append(partial(self._pruner.prune, budget, before, keep))

    def _write_up(self, reading: GameReading) -> None:
        game, record = reading.game, reading.record
        if reading.written == record.pgn_version:
            return
        if not reading.concluded:
            with self._reader_lock:
                reading.conclude()
        transcript, reading.written = reading.final, record.pgn_version
        assert transcript
        self._finals.append((game.id, transcript))
        self._send(reading.progress(live=False))
        self._send(write_up(game.id, record, transcript))
        if transcript.box and self._setup.config.storage.crop:
            self._chores.extend(
                partial(reading.album.crop, s, transcript.box) for s in transcript.shots
            )
