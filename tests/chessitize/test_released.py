"""A state folder that the first release wrote opens whole."""

import json
import tarfile

import pytest

from chessitize import cli
from chessitize.config import Config
from chessitize.daemon.service import Daemon
from chessitize.journal import events
from chessitize.journal.store import GameStore
from chessitize.journal.transcript import Transcript
from tests.chessitize.live import status_when, wait_for
from upload.settings import LichessSettings


@pytest.fixture
def expected(shared, state):
    with tarfile.open(shared / "released" / "25a7058.tar.xz") as archive:
        archive.extractall(state.parent, filter="data")
    return json.loads((state.parent / "expected.json").read_text())


def printed(capsys, *words):
    capsys.readouterr()
    assert cli.main(list(words)) == 0
    return json.loads(capsys.readouterr().out)


def check_games(expected, capsys):
    for game in expected["games"]:
        shown = printed(capsys, "games", game["id"], "--json")
        assert {key: shown[key] for key in game} == game


def test_games_uploads_players_and_clocks_come_back_and_nothing_is_sent(
    expected, state, lichess, capsys
):
    check_games(expected, capsys)
    assert printed(capsys, "players", "--json") == expected["players"]
    config, environ = Config(lichess=LichessSettings(lichess.url)), {"LICHESS_TOKEN": lichess.token}
    keys = [
        "state",
        "turn",
        "white_ms",
        "black_ms",
        "flag",
        "time_control",
        "game",
        "white",
        "black",
        "presses",
        "fen",
    ]
    for damage in (False, True):
        with Daemon(state, config, mock=True, environ=environ).in_background() as daemon:
            status = status_when(daemon, backlog=0, uploads_pending=0)
            assert [status[key] for key in keys] == [expected["status"][key] for key in keys]
            for game in expected["games"][:4] if not damage else ():
                assert cli.main(["games", "edit", game["id"], "--white", game["white"]]) == 0
            wait_for(lambda: len(daemon.uploads.queue.outbox.places()) == 4)
            status_when(daemon, uploads_pending=0)
            check_games(expected, capsys)
        for path in state.glob("outbox/*/*.json"):  # The journals now hold what these held.
            path.unlink()
    assert lichess.requests == []


def test_events_and_readings_are_written_as_they_were(expected, state):
    for game in GameStore(state).newest_first():
        events.append_events(copy := state / game.id, game.events())
        assert copy.read_bytes() == game.journal.read_bytes()
        if (reading := game.folder / "reading.json").exists():
            assert Transcript.load(game).to_bytes() == reading.read_bytes()
