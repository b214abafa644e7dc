import errno
import subprocess
import sys

import pytest

from chessitize.mock.lichess.faults import Fault
from tests.upload.rig import make_game, wait_for
from upload import files, service
from upload.players import Link
from upload.service import Uploads


@pytest.fixture
def uploads(rig, monkeypatch):
    monkeypatch.setattr(service, "POLL", 0.01)
    rig.restart(broadcast={"enabled": True})
    uploads = Uploads(rig.folder, rig.settings, rig.journal, rig.environ)
    uploads.submit = lambda game: rig.journal.put(game) or uploads.renew(game.id)
    yield uploads
    uploads.close()


def test_importing_it_loads_nothing_heavy():
    code = "import sys, upload.service; print({'chess', 'requests'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_game_is_counted_at_once_and_sent_in_the_background(uploads, lichess):
    uploads.submit(make_game())
    assert uploads.status()["pending"] == 1
    uploads.start()
    wait_for(lambda: uploads.status()["pending"] == 0)
    assert uploads.status()["games"][0]["url"] == lichess.imports[0].url


def test_the_live_game_is_pushed_and_its_link_shown(uploads, lichess):
    uploads.start()
    uploads.live(make_game(moves="e4", result="*"))
    wait_for(lambda: uploads.status()["broadcast"])
    (round_id,) = lichess.broadcasts.rounds
    assert uploads.status()["broadcast"] == f"{lichess.url}/broadcast/-/-/{round_id}"


def test_no_call_waits_for_a_request_that_hangs(uploads, rig, lichess):
    lichess.faults.append(Fault.HANG)
    uploads.start()
    uploads.submit(make_game("1"))
    wait_for(lambda: lichess.requests)
    uploads.submit(make_game("2"))
    uploads.submit(make_game("3", result="*"))
    rig.journal.skip("2")
    uploads.renew("2")
    assert (uploads.status()["pending"], uploads.held_ids()) == (1, {"3"})
    assert len(lichess.requests) == 1


def test_a_release_by_another_process_is_noticed(uploads, rig, lichess):
    uploads.start()
    uploads.submit(make_game(result="*"))
    wait_for(lambda: uploads.status()["broadcast"])
    other = Uploads(rig.folder, rig.settings, rig.journal, {})
    rig.send("1")
    assert not other.send_now(), "there is only ever one sender"
    wait_for(lambda: lichess.imports)


def test_a_full_disk_is_shown_and_the_game_follows_when_there_is_room(
    uploads, lichess, monkeypatch
):
    def full(*args, **kwargs):
        raise OSError(errno.ENOSPC, "No space left on device")

    uploads.submit(make_game())
    with monkeypatch.context() as patch:
        patch.setattr(files, "write_json", full)
        uploads.start()
        wait_for(lambda: "No space left" in str(uploads.status()["problems"]))
        assert uploads.status()["pending"] == 1
    wait_for(lambda: uploads.status()["pending"] == 0)
    assert len(lichess.imports) == 1
    wait_for(lambda: not uploads.status()["problems"])


def test_a_damaged_list_of_players_stops_sending_until_it_is_mended(uploads, rig, lichess):
    rig.folder.mkdir()
    (rig.folder / "players.json").write_text("")
    uploads.start()
    uploads.submit(make_game())
    assert "players.json is damaged" in uploads.status()["problems"][0]
    assert (uploads.status()["pending"], lichess.requests) == (1, [])
    (rig.folder / "players.json").unlink()
    wait_for(lambda: lichess.imports)


def test_token_checks_name_the_fix(uploads, rig):
    rig.link("Ann")
    uploads.players.add("Bob", link=Link("lip_revoked"))
    uploads.players.add("Cy")
    checks = uploads.check_tokens()
    assert [(each.who, each.ok) for each in checks] == [
        ("owner", True),
        ("Ann", True),
        ("Bob", False),
    ]
    assert "players add --link" in checks[2].message
