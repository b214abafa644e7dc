import json

import pytest

from tests.upload.rig import make_game
from upload.errors import UploadError


@pytest.mark.parametrize(
    "content", [b"", b'{"version": 1, "ga', b"\0\xff", b"[]", b'{"version":1}']
)
def test_a_damaged_record_blocks_no_other_and_can_be_made_again(rig, lichess, content):
    rig.queue.submit(make_game("1"))
    (rig.folder / "outbox/waiting/1.json").write_bytes(content)
    rig.play("2")
    assert len(lichess.imports) == 1
    assert "`chessitize games send 1`" in rig.status()["problems"][0]
    rig.play("1")
    assert (len(lichess.imports), rig.status()["problems"]) == (2, [])


def test_a_newer_record_is_never_overwritten(rig):
    rig.queue.submit(make_game())
    path = rig.folder / "outbox/waiting/1.json"
    newer = json.dumps(json.loads(path.read_text()) | {"version": 2})
    path.write_text(newer)
    rig.run()
    with pytest.raises(UploadError, match="newer chessitize"):
        rig.queue.submit(make_game(result="0-1"))
    assert path.read_text() == newer
    assert "Upgrade" in rig.status()["problems"][0]


def test_a_record_of_version_1_is_read(rig, lichess):
    record = {
        "version": 1,
        "game": {"id": "7", "pgn": '[Result "0-1"]\n\n1. d4 0-1\n', "white": "", "black": ""},
        "state": "waiting",
        "deliveries": {"import": {"text": '[Result "1-0"]\n\n1. e4 1-0\n', "revision": "0"}},
    }
    (rig.folder / "outbox/waiting").mkdir(parents=True)
    (rig.folder / "outbox/waiting/7.json").write_text(json.dumps(record))
    rig.run()
    assert [each.moves for each in lichess.imports] == [("e2e4",)]


@pytest.mark.parametrize("game_id", ["", "../x", ".hidden", "a/b"])
def test_an_id_cannot_name_another_file(rig, game_id):
    with pytest.raises(UploadError, match="not a game's id"):
        rig.queue.submit(make_game(game_id))
