import os

import pytest

from chessitize.errors import ChessitizeError, NewerFormat
from chessitize.journal.events import Cause, End, Skip, Start
from chessitize.journal.pruning import Pruner
from chessitize.journal.store import GameStore, StoredGame, Summary, WriteUp, next_id
from tests.chessitize.rig import Rig

START = Start(at=0, time="5+3", tags={"White": "Ann"})
END = End(9, "1-0", Cause.DECLARED)


@pytest.fixture
def store(state):
    store, game_id = GameStore(state), None
    for _ in range(12):
        game = store.game(game_id := next_id(game_id))
        game.append(START, END)
        game.write_up(WriteUp(Summary(game.id, "finished", pgn_version=1), "1. e4 1-0\n"))
        game.pictures.mkdir()
        (game.pictures / "000.jpg").write_bytes(bytes(100))
    (store.folder / ".DS_Store").touch()
    return store


def test_a_game_is_found_by_id_number_or_as_the_last(store):
    newest = store.ids()[-1]
    assert {store.find(text).id for text in (newest, "12", "000012", "last")} == {newest}
    for text in ("13", "", "..", "../games/" + newest):
        with pytest.raises(ChessitizeError, match="there is no game"):
            store.find(text)


def test_starting_up_opens_only_the_newest_game(store, state, monkeypatch):
    Rig(state)  # Which queues them all.
    opened, events = set(), StoredGame.events
    monkeypatch.setattr(StoredGame, "events", lambda game: opened.add(game.id) or events(game))
    Rig(state)
    assert opened == {store.ids()[-1]}


def test_an_event_after_a_torn_line_is_read(store):
    game = store.find("1")
    with (game.folder / "journal.jsonl").open("ab") as journal:
        journal.write(b'{"kind":"press","at":12')
    game.append(Skip(True))
    assert game.events() == [START, END, Skip(True)]


def test_pruning_takes_the_oldest_pictures_that_are_read_and_not_kept(store):
    store.find("2").retract_summary()
    Pruner(store).prune(350, before=store.ids()[-1], keep={store.find("5").id})
    kept = [int(game.id[:6]) for game in store.newest_first() if game.pictures.exists()]
    assert kept == [12, 11, 10, 5, 2]
    assert all(game.written_pgn() for game in store.newest_first())


def test_pruning_that_comes_late_spares_the_games_played_since(store):
    Pruner(store).prune(0, before=store.find("11").id, keep=())
    assert [int(game.id[:6]) for game in store.newest_first() if game.pictures.exists()] == [12, 11]


def test_pruning_again_measures_only_the_games_that_have_changed(store, monkeypatch):
    for game in store.newest_first():
        os.utime(game.pictures, (0, 0))
    pruner, newest, measured = Pruner(store), store.ids()[-1], []
    pruner.prune(1200, newest, keep=())
    (store.find("9").pictures / "001.jpg").write_bytes(bytes(200))
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", lambda at, real=os.scandir: measured.append(at) or real(at))
        pruner.prune(1400, newest, keep=())
    assert measured == [str(store.find("9").pictures)]
    pruner.prune(1200, newest, keep=())
    assert [int(game.id[:6]) for game in store.newest_first() if not game.pictures.exists()] == [
        2,
        1,
    ]


@pytest.mark.parametrize("journal", [None, b"", b'{"version":1,"kind":"sta'])
def test_a_start_that_never_reached_the_disk_hides_no_game(rig, state, journal):
    rig.start()
    rig.play(["e4"])
    unbegun = rig.store.game(next_id(rig.game.id))
    unbegun.pictures.mkdir(parents=True)
    (unbegun.pictures / "000.jpg").touch()
    if journal is not None:
        (unbegun.folder / "journal.jsonl").write_bytes(journal)
    again = Rig(state, board=rig.board)
    assert (again.state.phase, again.moves, again.state.error) == ("paused", ("e4",), None)
    assert rig.store.ids() == [rig.game.id]


def test_only_a_game_in_progress_cannot_be_deleted(store):
    store.find("3").delete()
    playing = store.game(next_id(store.ids()[-1]))
    playing.append(START)
    with pytest.raises(ChessitizeError, match="in progress"):
        playing.delete()
    assert len(list(store.folder.iterdir())) == 13
    assert (playing.summary().state, playing.summary().white) == ("in progress", "Ann")


def test_a_newer_format_is_refused_and_not_overwritten(store):
    game = store.find("1")
    (game.folder / "summary.json").write_text('{"version": 2}')
    with pytest.raises(NewerFormat, match="upgrade chessitize"):
        game.write_up(WriteUp(Summary(game.id, "finished"), "*\n"))
    assert (game.written_pgn(), game.summary().state) == ("1. e4 1-0\n", "unreadable")
