import sys
import time
from importlib.machinery import PathFinder

import cv2
import pytest

from chessitize.config import Config
from chessitize.daemon.messages import Follow, Happened, Setup
from chessitize.daemon.worker.choice import choose_camera
from chessitize.journal.events import Press, Start
from chessitize.journal.record import Record
from chessitize.mock.cameras import FolderCamera, RenderedCamera
from chessitize.mock.demo_game import MOVES
from clock.guidance import Terms
from tests.chessitize import toy
from tests.chessitize.toy import OPENING
from vision.cameras.camera import CameraError


def started(folder, presses):
    camera = FolderCamera(folder)
    camera.hear(Follow("1", Record.replay([Start(at=100, time="5+0")])))
    for press in range(1, presses + 1):
        camera.hear(Happened(Press(100 + press, press % 2 == 1)))
    return camera


@pytest.mark.parametrize(("press", "plies"), [(0, 0), (7, 7), (12, 12), (40, 12)])
def test_picture_n_is_shown_from_press_n_on(opening_pictures, press, plies):
    camera = started(opening_pictures, press)
    assert toy.see(camera.capture())[0] == toy.spell(toy.after(OPENING[:plies]))


def test_the_frame_of_an_earlier_press_can_still_be_had(opening_pictures):
    camera = started(opening_pictures, 5)
    assert toy.see(camera.capture(102_000_000))[0] == toy.spell(toy.after(OPENING[:2]))
    assert camera.exposed_ns == 102_000_000


def test_a_folder_of_one_picture_is_live(tmp_path):
    camera = started(toy.write_game(tmp_path / "live", ()), 5)
    cv2.imwrite(str(tmp_path / "live/000.png"), toy.draw(toy.after(["h4"])))
    asked_ns = time.monotonic_ns()
    assert toy.see(camera.capture(102_000_000))[0] == toy.spell(toy.after(["h4"]))
    assert camera.exposed_ns >= asked_ns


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


@pytest.mark.parametrize(("terms", "plies"), [(None, 1), (Terms((False,), level=1), 0)])
def test_the_rendered_pieces_play_the_demo_but_for_a_guided_game(terms, plies):
    camera = RenderedCamera()
    camera._render = str
    camera.hear(Follow("1", Record.replay([Start(at=100, time="5+0", terms=terms)])))
    camera.hear(Happened(Press(101, True)))
    assert camera.capture() == toy.after(MOVES[:plies]).fen()
