import sys
import time

import pytest

from vision.cameras.camera import CameraError


def test_frame_is_bgr_and_exposed_after_the_press(rig, camera_with):
    camera = camera_with(source="picamera2")
    camera.capture()
    rig.show((1, 2, 3))
    assert camera.capture(time.monotonic_ns())[0, 0].tolist() == [1, 2, 3]
    assert rig.opened[0].lent == 0


@pytest.mark.parametrize(
    ("model", "width", "shape"),
    [("imx708", 1280, (720, 1280)), ("imx219", 640, (480, 640)), ("imx219", 1920, (1442, 1920))],
)
def test_whole_view_is_kept(rig, camera_with, model, width, shape):
    rig.model = model
    camera = camera_with(width=width)
    assert camera.capture().shape == (*shape, 3)
    assert rig.opened[0].view == 1
    assert camera.name == f"{model} {shape[1]}x{shape[0]}"


@pytest.mark.parametrize(("hz", "exposure"), [(50, 20_000), (60, 24_999), (0, 26_000)])
def test_settled_exposure_is_whole_flicker_periods(rig, camera_with, hz, exposure):
    camera_with(mains_hz=hz).settle()
    device = rig.opened[0]
    assert device.exposure == pytest.approx(exposure, abs=20)
    assert device.exposure * device.gain == pytest.approx(52_000, rel=0.01)
    assert device.lens == 2.5
    assert device.controls["AwbEnable"] is False


def test_short_exposure_and_fixed_focus_settle(rig, camera_with):
    rig.model, rig.light = "imx219", 10
    camera_with().settle()
    assert rig.opened[0].exposure == pytest.approx(2600, rel=0.02)


def test_hang_reopens_with_the_held_controls_until_unlocked(rig, camera_with):
    camera = camera_with()
    camera.settle()
    rig.opened[0].dead, rig.light = True, 4
    camera.capture()
    first, second = rig.opened
    assert not first.is_open
    assert (second.exposure, second.gain, second.lens) == (20_000, first.gain, 2.5)
    camera.unlock()
    assert second.exposure < 15_000


def test_dead_camera_is_reported_and_recovers(rig, camera_with):
    rig.dead_openings = 1
    camera = camera_with()
    with pytest.raises(CameraError, match=r"no picture in time.*cable"):
        camera.capture()
    assert camera.capture().shape == (720, 1280, 3)


def test_missing_camera_and_library_name_the_remedy(rig, camera_with, monkeypatch):
    rig.plugged = False
    with pytest.raises(CameraError, match="ribbon cable"):
        camera_with(source="picamera2").capture()
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(CameraError, match="apt install python3-picamera2"):
        camera_with(source="picamera2").capture()
