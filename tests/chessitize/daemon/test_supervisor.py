import errno
import os
import resource
import signal
from contextlib import suppress

import pytest

from chessitize import saver
from chessitize.config import Config
from chessitize.daemon import requests, supervisor
from chessitize.daemon.service import Daemon
from chessitize.errors import ChessitizeError
from chessitize.journal.events import End
from chessitize.journal.store import GameStore, StoredGame
from tests.chessitize import toy
from tests.chessitize.live import press_on, read_moves, status_when, toy_daemon, wait_for
from tests.chessitize.rig import read_pgn, sans
from tests.chessitize.toy import OPENING
from vision.cameras.settings import CameraSettings


def test_a_hung_and_then_killed_worker_delays_no_press_and_loses_no_game(state, opening_pictures):
    with toy_daemon(state, opening_pictures) as daemon:
        daemon.ask("new")
        press_on(daemon, 3)
        status_when(daemon, backlog=0)
        os.kill(daemon.supervisor.pid, signal.SIGSTOP)
        press_on(daemon, 5)
        assert (daemon.ask("status")["backlog"], daemon.ask("status")["turn"]) == (5, "white")
        os.kill(daemon.supervisor.pid, signal.SIGKILL)
        status = status_when(daemon, backlog=0)
        assert read_moves(status) == OPENING[:8]
        assert "restarted" in status["error"]


def test_an_absent_webcam_is_in_the_status_and_not_all_over_the_log(state, capfd):
    config = Config(camera=CameraSettings(source="webcam", device=63))
    with Daemon(state, config, mock=True, webcam=True, environ={}).in_background() as daemon:
        wait_for(lambda: "Webcam 63" in daemon.ask("status")["camera"]["trouble"])
    assert "WARN" not in capfd.readouterr().err


def test_a_silent_worker_is_replaced(state, opening_pictures, monkeypatch):
    monkeypatch.setattr(supervisor, "SILENT_SECONDS", 2.5)
    with toy_daemon(state, opening_pictures) as daemon:
        daemon.ask("new")
        status_when(daemon, board="ready")
        os.kill(daemon.supervisor.pid, signal.SIGSTOP)
        monkeypatch.undo()
        press_on(daemon, 2)
        assert read_moves(status_when(daemon, backlog=0)) == OPENING[:2]


def test_a_picture_that_keeps_killing_the_worker_is_passed_over(tmp_path, state):
    with toy_daemon(state, toy.write_game(tmp_path / "game", OPENING, {2: "fatal"})) as daemon:
        daemon.ask("new")
        press_on(daemon, 4)
        assert read_moves(status_when(daemon, backlog=0)) == OPENING[:4]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="limits another process's files")
def test_games_read_while_the_disk_was_full_outlive_the_worker(
    state, opening_pictures, monkeypatch
):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with toy_daemon(state, opening_pictures) as daemon:
        status_when(daemon, board="ready")
        resource.prlimit(daemon.supervisor.pid, resource.RLIMIT_FSIZE, (0, 0))
        monkeypatch.setattr(StoredGame, "write_up", refuse)
        monkeypatch.setattr(requests, "WRITE_UP_SECONDS", 0)
        for plies in (3, 2):
            daemon.ask("new")
            press_on(daemon, plies)
            daemon.ask("end", result="1-0")
        wait_for(lambda: len(daemon.core.state.write_ups) == 2)
        games = list(GameStore(state).newest_first())
        assert [game.written_pgn() for game in games] == [None, None]
        for picture in list(opening_pictures.iterdir())[1:]:
            picture.unlink()  # A real camera cannot take them again.
        os.kill(daemon.supervisor.pid, signal.SIGKILL)
        wait_for(lambda: "restarted" in (daemon.core.state.error or ""))
        monkeypatch.undo()
        wait_for(lambda: all(game.written_pgn() for game in games))
        wait_for(lambda: daemon.housekeeping.disk_trouble is None)
    assert [sans(read_pgn(game.written_pgn())) for game in games] == [OPENING[:2], OPENING[:3]]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="limits another process's files")
def test_a_game_queued_as_the_disk_gets_room_outlives_a_restart(
    state, opening_pictures, monkeypatch
):
    refusals = [OSError(errno.ENOSPC, "No space left on device")]

    def append(game, *events, really=StoredGame.append):
        if refusals and isinstance(events[-1], End):
            raise refusals.pop()
        really(game, *events)

    monkeypatch.setattr(StoredGame, "append", append)
    monkeypatch.setattr(saver, "RETRY_SECONDS", 0.1)
    with toy_daemon(state, opening_pictures) as daemon:
        status_when(daemon, board="ready")
        resource.prlimit(daemon.supervisor.pid, resource.RLIMIT_FSIZE, (0, 0))
        daemon.ask("new")
        press_on(daemon, 3)
        with suppress(ChessitizeError):
            daemon.ask("end", result="1-0")
        game = GameStore(state).find("last")
        queued = wait_for(lambda: daemon.uploads.queue.outbox.get(game.id)).game
        assert (refusals, game.record().result) == ([], "1-0")
    for picture in list(opening_pictures.iterdir())[1:]:
        picture.unlink()
    with toy_daemon(state, opening_pictures):
        assert wait_for(game.written_pgn) == queued.pgn
    assert sans(read_pgn(queued.pgn)) == OPENING[:3]
