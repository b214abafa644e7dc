import json
import os
import signal
import socket
import time

import pytest

from chessitize import cli
from chessitize.config import GameSettings, StorageSettings
from chessitize.daemon import client
from chessitize.daemon.system import Calendar
from chessitize.errors import ChessitizeError
from chessitize.journal.store import GameStore
from tests.chessitize import toy
from tests.chessitize.live import press_on, read_moves, status_when, toy_daemon, wait_for
from tests.chessitize.rig import Rig, read_pgn, sans
from tests.chessitize.toy import FOOLS_MATE, OPENING
from upload.settings import BroadcastSettings


def test_a_mate_is_broadcast_finishes_by_itself_and_is_imported_once(tmp_path, state, lichess):
    pictures = toy.write_game(tmp_path / "mate", FOOLS_MATE)
    sections = {"game": GameSettings(end_wait=0.2), "broadcast": BroadcastSettings(enabled=True)}
    with toy_daemon(state, pictures, lichess, **sections) as daemon:
        daemon.ask("new", white="Ann")
        press_on(daemon, 3)
        wait_for(lambda: any(path.endswith("/push") for _, path in lichess.requests))
        press_on(daemon, 1)
        status = status_when(daemon, state="finished", uploads_pending=0)
        assert (status["result"], read_moves(status)) == ("0-1", FOOLS_MATE)
        assert status["uploads"]["games"][0]["url"] == lichess.imports[0].url
        press_on(daemon, 2)
        daemon.ask("end", result="0-1")
    with toy_daemon(state, pictures, lichess, **sections) as daemon:
        wait_for(lambda: daemon.core.state.written and not daemon.core.state.unsettled)
        status = status_when(daemon, state="finished", uploads_pending=0, backlog=0)
        assert read_moves(status) == FOOLS_MATE
    assert lichess.requests.count(("POST", "/api/import")) == 1
    game = read_pgn(lichess.imports[0].pgn)
    assert (sans(game), game.headers["White"]) == (FOOLS_MATE, "Ann")


def test_with_no_token_the_game_waits_and_status_says_how_to_add_one(state, opening_pictures):
    with toy_daemon(state, opening_pictures) as daemon:
        daemon.ask("new")
        press_on(daemon, 2)
        assert daemon.ask("end", result="1-0")["uploads_pending"] == 1
        wait_for(lambda: "token" in " ".join(daemon.ask("status")["uploads"]["problems"]))


def test_a_correction_by_another_process_reaches_the_running_daemon(state, opening_pictures):
    with toy_daemon(state, opening_pictures) as daemon:
        daemon.ask("new")
        press_on(daemon, 2)
        daemon.ask("end", result="1-0")
        wait_for(lambda: daemon.core.state.written)
        assert cli.main(["games", "edit", "last", "--black", "Bo", "--result", "0-1"]) == 0
        status = status_when(daemon, result="0-1", black="Bo", backlog=0)
    assert read_moves(status) == OPENING[:2]


def test_a_deleted_game_is_brought_back_by_no_order_and_no_new_worker(state, opening_pictures):
    with toy_daemon(state, opening_pictures) as daemon:
        daemon.ask("new")
        press_on(daemon, 2)
        daemon.ask("end", result="*")
        wait_for(lambda: not daemon.core.state.unsettled)
        assert cli.main(["games", "delete", "last"]) == 0
        for order in (["press", "white"], ["end", "1-0"]):
            assert cli.main(order) == 1
        os.kill(daemon.supervisor.pid, signal.SIGKILL)
        wait_for(lambda: daemon.core.state.error)
        second = daemon.ask("new")["game"]
        press_on(daemon, 1)
        status_when(daemon, backlog=0)
    assert (GameStore(state).ids(), second[:6]) == ([second], "000002")


def test_a_second_daemon_is_refused_and_a_long_path_is_not(tmp_path, opening_pictures):
    state = tmp_path / ("long folder " * 12) / ("ł" * 100)
    with toy_daemon(state, opening_pictures):
        with pytest.raises(ChessitizeError, match="already running"):
            toy_daemon(state, None).__enter__()
        assert client.request("status", state)["state"] == "idle"
        assert (state / "control.sock").stat().st_mode & 0o777 == 0o660
    with pytest.raises(client.NoDaemon, match="chessitize run"):
        client.request("status", state)


def test_stopping_the_daemon_pauses_the_game_exactly(state, opening_pictures):
    with toy_daemon(state, opening_pictures) as daemon:
        daemon.ask("press", color="black")
        press_on(daemon, 1)
    assert GameStore(state).find("last").record().clock == daemon.core.state.record.clock
    assert (daemon.core.state.phase, daemon.core.state.record.presses) == ("paused", 1)


def test_systemd_hears_that_the_daemon_is_ready_and_alive(tmp_path, state, opening_pictures):
    systemd = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    systemd.settimeout(60)
    with systemd, client.socket_address(tmp_path) as address:
        systemd.bind(address)
        environ = {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "200000"}
        with toy_daemon(state, opening_pictures, environ=environ):
            heard = [systemd.recv(100) for _ in range(3)]
    assert heard == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]


def test_games_that_a_power_cut_kept_from_the_outbox_are_sent(state, opening_pictures, lichess):
    rig = Rig(state)
    for plies in (1, 2):
        rig.show(toy.after([]))
        rig.start()
        rig.play(OPENING[:plies])
        rig.worker_runs = plies == 1
        rig.end("1-0")
    rig.start()
    with toy_daemon(state, opening_pictures, lichess):
        wait_for(lambda: len(lichess.imports) == 2)
    assert {sans(read_pgn(each.pgn)) for each in lichess.imports} == {OPENING[:1], OPENING[:2]}


def test_old_pictures_are_pruned_but_not_pgns_nor_a_held_games(state, opening_pictures):
    with toy_daemon(state, opening_pictures, storage=StorageSettings(pictures_mb=0)) as daemon:
        for result in ("*", "1-0", "0-1"):
            daemon.ask("new")
            press_on(daemon, 2)
            daemon.ask("end", result=result)
        newest, older, held = GameStore(state).newest_first()
        wait_for(lambda: not older.pictures.exists() and newest.written_pgn())
        assert daemon.ask("status")["uploads"]["held"] == 1
    assert (len(list(held.pictures.iterdir())), newest.pictures.exists()) == (4, True)
    assert all(game.written_pgn() for game in (newest, older, held))


def test_a_pi_dates_its_games_once_a_phone_tells_the_time(tmp_path, state, opening_pictures):
    (tmp_path / "proc/device-tree").mkdir(parents=True)
    (tmp_path / "proc/device-tree/model").write_text("Raspberry Pi Zero 2 W Rev 1.0\0")

    def dates():
        texts = [game.written_pgn() for game in GameStore(state).newest_first()]
        return all(texts) and [read_pgn(text).headers["Date"] for text in texts]

    with toy_daemon(state, opening_pictures, calendar=Calendar(tmp_path)) as daemon:
        for _ in range(2):
            daemon.ask("new")
            daemon.ask("end", result="1-0")
        assert wait_for(dates) == ["????.??.??"] * 2
        daemon.ask("date", unix_time=str(int(time.mktime((2031, 5, 17, 12, 0, 0, 0, 0, -1)))))
        wait_for(lambda: dates() == ["2031.05.17"] * 2)


def test_files_of_a_newer_format_are_left_alone(state, opening_pictures):
    journal = state / "games" / "000007-abcd" / "journal.jsonl"
    journal.parent.mkdir(parents=True)
    for path in (journal, state / "choices.json"):
        path.write_text(json.dumps({"version": 2}))
    with toy_daemon(state, opening_pictures) as daemon:
        assert "upgrade chessitize" in daemon.ask("status")["error"]
        daemon.housekeeping.remember(daemon.panel.choices)
        assert daemon.ask("new")["game"].startswith("000008-")
    assert {path.read_text() for path in (journal, state / "choices.json")} == {'{"version": 2}'}
