"""The work that a picture with no board may cause. `benchmarks.worst` times it."""

from unittest import mock

import chess
import numpy as np
import pytest

from benchmarks.bad_pictures import KINDS
from chessitize.mock.simulator.scene import Scene
from vision import following
from vision.choosing import boards_in
from vision.finder import attempts, mend, search
from vision.locating import locate
from vision.watcher import Watcher


@pytest.fixture(scope="module")
def scene():
    return Scene.demo()


@pytest.fixture(scope="module")
def start(scene):
    return scene.render(chess.Board())


def counted(module, name):
    return mock.patch.object(module, name, wraps=getattr(module, name))


def spoilt(kind, picture, scene, seed=0):
    return KINDS[kind](picture, scene.corners, np.random.default_rng(seed))


@pytest.mark.parametrize("kind", ["black", "noise"])
def test_a_blank_picture_is_not_searched(kind, scene, start):
    with counted(attempts, "find_saddles") as searches:
        assert boards_in(spoilt(kind, start, scene)) == []
    assert searches.call_count == 0


def test_a_board_is_found_in_noise_that_is_stronger_than_its_squares(start):
    noise = np.random.default_rng(0).normal(20, 8, start.shape)
    assert boards_in((start * 0.06 + noise).clip(0, 255).astype(np.uint8))


def test_no_board_is_tried_on_clutter(scene, start):
    with counted(search, "_placements") as tries:
        assert boards_in(spoilt("something else", start, scene)) == []
    assert tries.call_count <= 1


def test_one_picture_is_searched_once_until_it_is_drawn_on(start):
    picture = start[::-1].copy()
    (grids,) = boards_in(picture)
    with counted(attempts, "find_saddles") as searches:
        assert boards_in(picture.copy()) == [grids]
        assert mend(picture, grids[0])
    assert searches.call_count == 0
    picture[:] = 0
    assert boards_in(picture) == []


def test_a_cloth_is_fully_searched_once_and_a_board_that_then_lies_elsewhere_is_found(scene, start):
    watcher = Watcher(start, locate(start, chess.Board()).sampler)
    corners = watcher.grid.corners
    with counted(following, "boards_in") as searches:
        for seed in range(5):
            assert watcher.see(spoilt("cloth", start, scene, seed)) is None
        assert [call.kwargs["quick"] for call in searches.call_args_list] == [True, False]
        assert watcher.see(start[::-1, ::-1].copy()) is not None
    assert np.abs(start.shape[1::-1] - watcher.grid.corners - corners).max() < 5
