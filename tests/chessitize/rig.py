"""The daemon's parts joined by hand, with no threads and a clock that moves only when told."""

import io
import time
from dataclasses import replace
from types import SimpleNamespace

import chess
import chess.pgn

from chessitize.config import Config
from chessitize.daemon import commands, messages
from chessitize.daemon.core import Core
from chessitize.daemon.housekeeping import Housekeeping
from chessitize.daemon.new_game import parse_new_game
from chessitize.daemon.organiser import Organiser
from chessitize.daemon.panel import Panel
from chessitize.daemon.seating import Seating
from chessitize.daemon.settings_watch import SettingsWatch
from chessitize.daemon.system import Calendar
from chessitize.daemon.worker.photographer import Photographer
from chessitize.daemon.worker.reading_thread import ReadingThread
from chessitize.daemon.worker.sparring import Sparring
from chessitize.journal.events import Cause
from chessitize.journal.store import GameStore, WriteUp
from chessitize.journal.writer import Writer
from clock.keys import Key
from clock.screen import Listing
from tests.chessitize import toy
from vision.cameras.camera import CameraError


def read_pgn(text):
    game = chess.pgn.read_game(io.StringIO(text))
    assert not game.errors
    return game


def sans(game):
    return tuple(node.san() for node in game.mainline())


class TableCamera:
    """Shows `coming` frames first, and then `frame`."""

    name = "table"

    def __init__(self, frame):
        self.frame, self.coming = frame, []

    def capture(self, after_ns=None):
        self.exposed_ns = time.monotonic_ns()
        if self.frame is None:
            raise CameraError("the cable is loose")
        return self.coming.pop(0) if self.coming else self.frame


class AtOnce:
    """A loop that runs each job as it comes."""

    def __init__(self, report):
        self.report = report

    def call(self, job):
        return job()

    post = call


class Rig:
    def __init__(
        self,
        folder,
        *,
        board=None,
        now=1_000_000,
        boot="first",
        calendar=None,
        frame=(),
        readers=toy.READERS,
        environ=(),
        computer=None,
        **sections,
    ):
        self.folder, self.now, self.store = folder, now, GameStore(folder)
        self.board = board or chess.Board()
        self.camera = TableCamera(toy.draw(self.board) if isinstance(frame, tuple) else frame)
        self.written, self._readers, self._computer = [], readers, computer
        self._config = config = replace(Config(), **sections)
        loop = AtOnce(lambda error: self.core.note_error(error))
        self.writer = Writer(self.store, loop.report)
        self.calendar = calendar or Calendar()
        self.calendar.boot = boot
        self.core = Core(config, self.calendar, self.writer, self._tell_worker)
        self.housekeeping = Housekeeping(
            folder, config, dict(environ), self.core, loop, self.writer, self._tell_worker
        )
        self._is_briefed, self.uploads = False, self.housekeeping.uploads
        self.settings = SettingsWatch(config, None)
        self.organiser = Organiser(folder, config, self.core, self.writer, self.housekeeping)
        self.organiser.open()
        self.seating = Seating(folder, self.core, self.writer, self.calendar, self.housekeeping)
        self.seating.open()
        self.core.recover(self.store, self.now)
        page = SimpleNamespace(extras=tuple, address=lambda path: f"http://clock.local/{path}")
        self.panel = Panel(self.core, self.housekeeping, page, ())
        self.new_worker()
        self.housekeeping.find_unsettled()
        self.settle()

    def new_worker(self):
        self.news, self.worker_runs, self._is_briefed = [], True, True
        setup = messages.Setup(self.folder, self._config)
        self.reading_thread = ReadingThread(setup, self.news.append, self._readers)
        self.photographer = Photographer(
            setup, self.camera, self.reading_thread, self.news.append, lambda: self.now
        )
        self.sparring = Sparring(self._computer, self.news.append)
        self.core.guide.say = self.news.append
        for message in self.core.briefing():
            self._tell_worker(message)
        self.settle()

    def _tell_worker(self, message):
        if self._is_briefed:
            self.sparring.hear(message)
            self.photographer.post(message)

    @property
    def state(self):
        return self.core.state

    @property
    def game(self):
        return self.store.game(self.state.game)

    @property
    def pgn(self):
        return read_pgn(self.game.written_pgn())

    @property
    def moves(self):
        return tuple(move["san"] for move in self.state.progress.moves)

    @property
    def clock(self):
        return self.state.record.clock_at(self.now)

    def settle(self):
        """Let every part do all that it has to."""
        before = None
        while self.state is not before:
            before = self.state
            self.core.guide.advance(self.now, round(self._config.game.end_wait * 1000))
            self.seating.follow(self.panel, self.now)
            self.writer.write_waiting()
            self.housekeeping.notice()
            self.housekeeping.write_waiting()
            while self.worker_runs and not self.photographer.inbox.empty():
                self.photographer.step()
            while self.worker_runs and self.reading_thread.step(0):
                pass
            while self.news:
                news = self.news.pop(0)
                self.core.hear(news, self.now)
                self.written += [news] if isinstance(news, WriteUp) else []
        self.panel.show(self.now)

    renders = False

    def tap(self, *keys):
        for key in keys:
            commands.obey(self, key, self.now)
            self.settle()

    def choose(self, label):
        """With the small buttons, on whatever page is showing."""
        for _ in range(20):
            left = self.screen.left
            is_list = isinstance(left, Listing)
            shown = [left.rows[left.selected]] if is_list else vars(left).values()
            if label in shown:
                return self.tap(Key.SELECT)
            self.tap(Key.PLUS)
        raise AssertionError(f"the menu has no {label!r}: {self.screen}")

    @property
    def screen(self):
        self.panel.show(self.now)
        return self.panel.screen

    def do(self, action):
        """So that the daemon's requests can be made of the rig."""
        action(self.now)
        self.settle()

    def change(self, *changes, game=None):
        self.housekeeping.change(game or self.state.game, *changes)
        self.settle()

    @property
    def entry(self):
        return self.housekeeping.uploads.queue.outbox.get(self.state.game)

    def wait(self, seconds, step=0.5):
        goal = self.now + round(seconds * 1000)
        while self.now < goal:
            self.now = min(goal, self.now + round(step * 1000))
            self.core.advance(self.now)
            if self.worker_runs:
                self.photographer.look()
            self.settle()

    def start(self, time="5+3", **options):
        freeze = options.pop("freeze", False)
        self.core.start(replace(parse_new_game(time, **options), freeze=freeze), self.now)
        self.settle()

    def show(self, board, mark=None):
        self.board, self.camera.frame = board, toy.draw(board, mark)

    def move(self, san, mark=None):
        self.board.push_san(san)
        self.show(self.board, mark)

    def press(self, color):
        self.core.press(self.state.record.side_of(color), self.now)
        self.settle()

    def play(self, moves, seconds=1):
        for san in moves:
            self.wait(seconds)
            self.move(san)
            self.press(not self.board.turn)

    def sweep(self):
        self.show(chess.Board(None))

    def end(self, result, cause=Cause.DECLARED):
        self.core.end(result, cause, self.now)
        self.settle()
