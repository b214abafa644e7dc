import json
import os
import shutil

import pytest
from hypothesis import HealthCheck, given, settings

from tests.fuzzing import spoilt
from tests.upload.rig import make_game
from upload.errors import UploadError
from upload.game import Game


@pytest.mark.parametrize(
    "content", [b"", b'{"version": 1, "ga', b"\0\xff", b"[]", b'{"version":1}']
)
def test_a_damaged_record_blocks_no_other_and_can_be_made_again(rig, lichess, content):
    rig.submit(make_game("1"))
    (rig.folder / "outbox/waiting/1.json").write_bytes(content)
    rig.play("2")
    assert len(lichess.imports) == 1
    assert "record of game 1 is damaged" in rig.status()["problems"][0]
    rig.play("1")
    assert (len(lichess.imports), rig.status()["problems"]) == (2, [])


RECORD = {
    "version": 1,
    "game": {"id": "1", "pgn": '[Result "1-0"]\n\n1. e4 1-0', "white": "Ann", "confidence": 1.0},
    "state": "waiting",
    "note": "",
    "skipped": False,
    "requests": 0,
    "deliveries": {"import": {"link": "", "revision": "", "text": "", "player": "", "problem": ""}},
}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(spoilt(RECORD))
def test_no_field_of_a_record_stops_the_sender(rig, lichess, record):
    shutil.rmtree(rig.folder / "outbox", ignore_errors=True)
    lichess.importer.games.clear()
    rig.time.now += 3600
    rig.journal.entries.clear()
    rig.restart()
    rig.submit(make_game("2", names=("Next", "Bob")))
    (rig.folder / "outbox/waiting/1.json").write_text(json.dumps(record))
    for _ in range(3):
        rig.sender.step()
    assert any('"Next"' in each.pgn for each in lichess.imports)
    json.dumps(rig.status())


def test_a_newer_record_is_never_overwritten(rig):
    rig.submit(make_game())
    path = rig.folder / "outbox/waiting/1.json"
    newer = json.dumps(json.loads(path.read_text()) | {"version": 2})
    path.write_text(newer)
    rig.run()
    with pytest.raises(UploadError, match="newer chessitize"):
        rig.submit(make_game(result="0-1"))
    assert path.read_text() == newer
    assert "Upgrade" in rig.status()["problems"][0]


def test_a_record_of_version_1_is_read(rig, lichess):
    record = {
        "version": 1,
        "game": {"id": "7", "pgn": '[Result "0-1"]\n\n1. d4 0-1\n', "white": "", "black": ""},
        "state": "waiting",
        "skipped": False,
        "requests": 0,
        "deliveries": {"import": {"text": '[Result "1-0"]\n\n1. e4 1-0\n', "revision": "0"}},
    }
    (rig.folder / "outbox/waiting").mkdir(parents=True)
    (rig.folder / "outbox/waiting/7.json").write_text(json.dumps(record))
    rig.journal.put(Game(**record["game"]))
    rig.run()
    assert [each.moves for each in lichess.imports] == [("e2e4",)]


@pytest.mark.parametrize("game_id", ["", "../x", ".hidden", "a/b"])
def test_an_id_cannot_name_another_file(rig, game_id):
    with pytest.raises(UploadError, match="not a game's id"):
        rig.submit(make_game(game_id))


def test_a_folder_at_rest_is_not_listed_again_until_it_changes(rig, monkeypatch):
    outbox, listed = rig.queue.outbox, []
    rig.submit(make_game("1"))
    os.utime(outbox.folder / "waiting", (0, 0))
    before = outbox.versions("waiting")
    monkeypatch.setattr(os, "listdir", lambda at, real=os.listdir: listed.append(at) or real(at))
    assert (outbox.versions("waiting"), listed) == (before, [])
    rig.submit(make_game("1", result="0-1"))
    assert outbox.versions("waiting")["1"] != before["1"]


def test_a_record_that_a_power_cut_left_in_two_folders_is_placed_as_waiting(rig):
    rig.play("1")
    outbox = rig.queue.outbox
    assert outbox.places() == {"1": "done"}
    shutil.copy(outbox.folder / "done/1.json", outbox.folder / "waiting")
    assert outbox.places() == {"1": "waiting"}
