from types import SimpleNamespace

import pytest

from chessitize.config import Config
from chessitize.daemon.page.site import Site
from chessitize.errors import ChessitizeError, NewerFormat
from chessitize.web.batches import MAX_FILES, MB, Batches


@pytest.fixture
def batches(state):
    return Batches(Site(state, Config()))


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ([], "Choose 1 to"),
        ([("a.jpg", 1)] * (MAX_FILES + 1), "Choose 1 to"),
        ([("a.jpg", 51 * MB)], "over 50 MB"),
        ([("a.mp4", 4001 * MB)], "over 4000 MB"),
        ([("a.mp4", 1), ("b.jpg", 1)], "Choose it alone"),
        ([("notes.txt", 1)], "no JPEG"),
    ],
)
def test_too_much_or_the_wrong_thing_is_refused_before_it_is_sent(batches, files, why):
    with pytest.raises(ChessitizeError, match=why):
        batches.announce(files)
    assert batches.newest_first() == []


def test_room_is_kept_for_games(batches, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=520 * MB))
    with pytest.raises(ChessitizeError, match="too little room"):
        batches.announce([("a.jpg", 30 * MB)])


def test_names_stay_in_their_folder_and_apart(batches):
    names = ["../../up.jpg", "é.JPG", "ü.jpg", "_-2.jpg", "_-5.jpg", "ö.jpg", "ä.jpg", "\0<b>.png"]
    batch = batches.announce([(name, 1) for name in names])
    assert len(list(batch.files.iterdir())) == len(names)
    assert [file["name"] for file in batch.load()["files"]] == names


def test_a_file_takes_just_what_was_announced(batches):
    batch = batches.announce([("a.jpg", 4)])
    batch.receive(0, 0, b"ab")
    for number, offset, piece in [(1, 0, b"x"), (0, 3, b"x"), (0, 2, b"xyz"), (0, -1, b"x")]:
        with pytest.raises(ChessitizeError):
            batch.receive(number, offset, piece)
    with pytest.raises(ChessitizeError, match="did not arrive"):
        batch.check_whole()
    batch.receive(0, 0, b"ab")
    batch.receive(0, 2, b"cd")
    batch.check_whole()
    assert (batch.files / "a.jpg").read_bytes() == b"abcd"


def test_a_newer_format_is_left_alone(batches):
    batch = batches.announce([("a.jpg", 4)])
    (batch.folder / "batch.json").write_text('{"version": 2}')
    with pytest.raises(NewerFormat):
        batch.update(order=[0])
