"""Fakes of picamera2 and of OpenCV's V4L2 capture, with the traps of the real ones."""

import sys
import threading
import time
import types

import cv2
import numpy as np
import pytest

MODES = {  # size: the share of the view's width that it sees
    "imx708": {(4608, 2592): 1, (2304, 1296): 1, (1536, 864): 2 / 3},
    "imx219": {(3280, 2464): 1, (1640, 1232): 1, (1920, 1080): 0.59, (640, 480): 0.39},
}
CONTROLS = ["ExposureTime", "AnalogueGain", "AwbEnable", "ColourGains", "FrameDurationLimits"]


class Rig:
    """The scene and the wiring, which outlive each opening of a camera."""

    def __init__(self):
        self.model, self.plugged, self.dead_openings = "imx708", True, 0
        self.light, self.honest, self.opened = 1.0, True, []
        self.hang = None
        self.history = [(0, (10, 20, 30))]

    def show(self, bgr):
        self.history.append((time.monotonic_ns(), bgr))

    def seen_at(self, instant):
        return [bgr for since, bgr in self.history if since <= instant][-1]

    def open(self, device):
        if any(other.is_open for other in self.opened):
            return False
        self.opened.append(device)
        device.dead, self.dead_openings = self.dead_openings > 0, self.dead_openings - 1
        return True


class Request:
    def __init__(self, camera, metadata, pixels):
        self.camera, self.metadata, self.pixels = camera, metadata, pixels
        camera.lent += 1

    def get_metadata(self):
        return self.metadata

    def make_array(self, stream):
        width, height = self.camera.config[stream]["size"]
        order = {"RGB888": 1, "BGR888": -1}[self.camera.config[stream]["format"]]
        return np.full((height, width, 3), self.pixels[::order], np.uint8)

    def release(self):
        self.camera.lent -= 1


class Picamera2:
    rig: Rig

    @classmethod
    def global_camera_info(cls):
        ribbon = [{"Id": f"/base/soc/i2c0mux/i2c@1/{cls.rig.model}@1a"}] * cls.rig.plugged
        return [*ribbon, {"Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.3:1.0-046d:0825"}]

    def __init__(self, camera_num=0):
        assert "/usb" not in self.global_camera_info()[camera_num]["Id"]
        if not self.rig.open(self):
            raise RuntimeError("Camera __init__ sequence did not complete.")
        self.is_open, self.started, self.waiting_job, self.lent = True, False, False, 0
        self.sensor_resolution = max(MODES[self.rig.model])
        self.camera_properties = {"Model": self.rig.model}
        self.camera_controls = dict.fromkeys([*CONTROLS, "AeFlickerMode", "AeFlickerPeriod"])
        if self.rig.model == "imx708":
            self.camera_controls |= dict.fromkeys(["AfMode", "LensPosition"])
        self.controls, self.pending = {}, []
        self.exposure, self.gain, self.lens = 1000, 1.0, 1.0
        self.queued_at = time.monotonic_ns()

    def create_preview_configuration(self, *, main, raw, buffer_count, controls, sensor=None):
        size = (sensor or {}).get("output_size", main["size"])
        return {"main": main, "size": size, "buffers": buffer_count, "controls": controls}

    def configure(self, config):
        modes = MODES[self.rig.model]
        self.view = modes[min(modes, key=lambda mode: abs(mode[0] - config["size"][0]))]
        self.config = config
        self.set_controls(config["controls"])

    def start(self):
        self.started = True

    def set_controls(self, controls):
        for name in controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self.pending = [*self.pending, *[{}] * (4 - len(self.pending)), controls]

    def capture_request(self, wait=None, flush=None):
        assert self.started and isinstance(wait, float), "this could wait for ever"
        if self.dead or self.lent >= self.config["buffers"]:
            self.waiting_job = True
            raise TimeoutError
        exposed = self.queued_at if self.queued_at >= (flush or 0) else time.monotonic_ns()
        self.queued_at = time.monotonic_ns()
        return Request(self, self._next_frame(), self.rig.seen_at(exposed))

    def _next_frame(self):
        self.controls |= self.pending.pop(0) if self.pending else {}
        drifting = self.exposure + (26_000 / self.rig.light - self.exposure) * 0.3
        self.exposure = self.controls.get("ExposureTime") or round(drifting)
        self.gain = self.controls.get("AnalogueGain") or 2.0
        frame = {"ExposureTime": self.exposure, "AnalogueGain": self.gain, "ColourGains": (2, 1.5)}
        if "AfMode" not in self.camera_controls:
            return frame
        scanning = self.controls.get("AfMode") == 2 and self.lens < 2.5
        self.lens += 0.0625 * scanning
        if self.controls.get("AfMode") == 0:
            self.lens = self.controls["LensPosition"]
        return frame | {"LensPosition": self.lens, "AfState": 1 if scanning else 2}

    def cancel_all_and_flush(self):
        self.waiting_job = False

    def close(self):
        assert not self.waiting_job, "stopping would queue behind the job for ever"
        self.is_open = False


class VideoCapture:
    rig: Rig

    def __init__(self, index, backend):
        self.is_open = self.rig.plugged and index == 0 and self.rig.open(self)
        self.values = {cv2.CAP_PROP_BUFFERSIZE: 4, cv2.CAP_PROP_AUTO_EXPOSURE: 3}
        self.values[cv2.CAP_PROP_EXPOSURE] = 10
        self.buffered = [time.monotonic_ns()] * 5  # four buffers, and a frame on its way

    def isOpened(self):
        return self.is_open

    @property
    def automatic(self):
        return self.values[cv2.CAP_PROP_AUTO_EXPOSURE] == 3

    def get(self, prop):
        if prop == cv2.CAP_PROP_EXPOSURE and self.automatic and self.rig.honest:
            return 100 / self.rig.light
        return self.values.get(prop, -1)

    def set(self, prop, value):
        if prop in (cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS):
            return False
        self.values[prop] = value
        return True

    def grab(self):
        if hang := self.rig.hang:
            self.grabbing = True
            hang.wait()
            self.grabbing = False
        self.buffered.append(time.monotonic_ns())
        self.exposed = self.buffered.pop(0)
        return not self.dead

    def retrieve(self):
        gain = 1 if self.automatic else self.values[cv2.CAP_PROP_EXPOSURE] * self.rig.light / 100
        return True, np.full((720, 1280, 3), np.multiply(self.rig.seen_at(self.exposed), gain), "B")

    def release(self):
        self.released_mid_grab = getattr(self, "grabbing", False)
        self.is_open = False


@pytest.fixture
def rig(monkeypatch):
    rig = Picamera2.rig = VideoCapture.rig = Rig()
    monkeypatch.setitem(sys.modules, "picamera2", types.SimpleNamespace(Picamera2=Picamera2))
    monkeypatch.setattr(cv2, "VideoCapture", VideoCapture)
    for module in ("pi", "webcam"):
        monkeypatch.setattr(f"vision.cameras.{module}.SETTLE_SECONDS", 60)
    return rig


@pytest.fixture
def hang():
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def camera_with(rig):
    from vision.cameras.settings import CameraSettings
    from vision.cameras.sources import open_camera

    cameras = []

    def make(**settings):
        cameras.append(open_camera(CameraSettings(**{"timeout": 30.0} | settings)))
        return cameras[-1]

    yield make
    for camera in cameras:
        camera.close()
