"""Pruning for the disk's sake."""

import os
import shutil
from types import SimpleNamespace

import pytest

from chessitize.config import StorageSettings
from chessitize.journal import pruning
from chessitize.journal.events import Skip
from chessitize.journal.pruning import Pruner
from tests.chessitize.rig import Rig

MB = 1_000_000


@pytest.fixture
def disk(state, monkeypatch):
    """It has `room` for pictures, less those that are on it."""
    disk = SimpleNamespace(room=10**12)

    def usage(_):
        pictures = state.glob("games/*/pictures/*")
        return SimpleNamespace(free=disk.room - sum(each.stat().st_size for each in pictures))

    monkeypatch.setattr(shutil, "disk_usage", usage)
    return disk


@pytest.fixture(scope="module")
def four_games(tmp_path_factory):
    rig = Rig(tmp_path_factory.mktemp("state"))
    for _ in range(4):
        rig.start()
        rig.end("1-0")
        rig.change(Skip(True))
    return rig.folder


@pytest.fixture
def rig(four_games, state, disk):
    """Each game has 40 MB of pictures."""
    shutil.copytree(four_games, state, dirs_exist_ok=True)
    for picture in state.glob("games/*/pictures/000.jpg"):
        os.truncate(picture, 40 * MB)
    return Rig(state)


def pictured(rig):
    return [int(game.id[:6]) for game in rig.store.newest_first() if game.has_pictures]


@pytest.mark.parametrize("occasion", ["start-up", "new game", "end of a game"])
def test_the_oldest_pictures_make_up_the_reserve(rig, disk, state, occasion):
    if occasion == "end of a game":
        rig.start()
    disk.room = (160 + 450) * MB
    if occasion == "start-up":
        Rig(state)
    else:
        rig.start() if occasion == "new game" else rig.end("*")
    assert pictured(rig)[-2:] == [4, 3]
    assert all(rig.store.find(number).written_pgn() for number in "12")


@pytest.mark.parametrize(("free_mb", "left"), [(300, [4, 3, 2, 1]), (20, [4, 3, 2]), (-500, [4])])
def test_a_disk_full_of_other_things_gets_only_room_for_a_game(rig, disk, free_mb, left):
    assert pruning.ROOM_FOR_A_GAME == 50 * MB
    disk.room = (160 + free_mb) * MB
    rig.start()
    assert pictured(rig) == [5, *left]


def test_no_reserve_is_no_pruning_for_space(rig, disk, state):
    disk.room = 161 * MB
    Rig(state, storage=StorageSettings(reserve_mb=0))
    assert pictured(rig) == [4, 3, 2, 1]


def test_games_that_are_kept_or_changed_meanwhile_are_spared(rig, disk):
    disk.room, ids = 161 * MB, rig.store.ids()
    steps = Pruner(rig.store).steps(10**12, ids[3], {ids[0]}, 500 * MB)
    next(steps)
    rig.store.game(ids[1]).mark(unsettled=True)
    list(steps)
    assert pictured(rig) == [4, 2, 1]
