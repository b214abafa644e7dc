import shutil

import cv2
import numpy as np
import pytest

from chessitize.journal.album import Album
from chessitize.journal.shots import Shot, playing_order


@pytest.fixture
def album(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (120, 200, 3), np.uint8)
    album = Album(tmp_path)
    album.put(Shot(0), cv2.GaussianBlur(noise, (0, 0), 2))
    album.save()
    return album


def test_a_cropped_picture_keeps_its_coordinates_and_is_not_cropped_again(album, tmp_path):
    before = album.get(Shot(0)).astype(int)
    album.crop(Shot(0), (40, 20, 100, 500))
    album.crop(Shot(0), (50, 50, 10, 10))
    after = album.get(Shot(0))
    assert cv2.imread(str(tmp_path / "000.jpg")).shape == (104, 108, 3)
    assert after.shape == before.shape
    assert np.abs(after - before)[20:, 40:140].mean() < 1


def test_cropping_does_not_bring_back_a_game_deleted_meanwhile(album, tmp_path, monkeypatch):
    decode = cv2.imdecode
    monkeypatch.setattr(cv2, "imdecode", lambda *given: shutil.rmtree(tmp_path) or decode(*given))
    album.crop(Shot(0), (40, 20, 100, 500))
    assert not tmp_path.exists()


def test_a_picture_that_is_cut_short_is_a_missed_one(album, tmp_path):
    path = tmp_path / "000.jpg"
    path.write_bytes(path.read_bytes()[:-500])
    assert album.get(Shot(0)) is None


def test_looks_come_between_the_presses_whether_or_not_those_have_pictures():
    order = playing_order([Shot(1, 10), Shot(1, 2), Shot(0), Shot(3)], 2)
    assert [s.name for s in order] == ["000.jpg", "001.jpg", "001-2.jpg", "001-10.jpg", "002.jpg"]
