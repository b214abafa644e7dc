import sys
from importlib.machinery import PathFinder

import pytest

from chessitize.config import Config
from chessitize.daemon.messages import Setup
from chessitize.daemon.worker.choice import choose_camera
from chessitize.mock.cameras import FolderCamera
from tests.chessitize import toy
from tests.chessitize.toy import OPENING
from vision.cameras.camera import CameraError


@pytest.mark.parametrize(("press", "plies"), [(0, 0), (7, 7), (12, 12), (40, 12)])
def test_picture_n_is_shown_from_press_n_on(opening_pictures, press, plies):
    camera = FolderCamera(opening_pictures)
    camera.stage(press, None)
    assert toy.see(camera.capture())[0] == toy.spell(toy.after(OPENING[:plies]))


def test_an_unreadable_picture_is_a_camera_fault_that_names_it(opening_pictures):
    (opening_pictures / "000.png").write_bytes(b"not a picture")
    with pytest.raises(CameraError, match=r"000\.png"):
        FolderCamera(opening_pictures).capture()


def test_the_real_camera_gets_the_libraries_that_the_installer_linked(tmp_path, monkeypatch):
    (tmp_path / "camera").mkdir()
    (tmp_path / "camera" / "av.py").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "path", list(sys.path))
    choose_camera(Setup(tmp_path, Config()))
    assert PathFinder.find_spec("av").origin == str(tmp_path / "camera" / "av.py")
