"""A Raspberry Pi camera, through picamera2."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from vision.cameras.camera import CameraError
from vision.cameras.reopening import SETTLE_SECONDS, Controls
from vision.cameras.settings import CameraSettings

# The values of libcamera's enumerations.
AF_MANUAL, AF_CONTINUOUS, AF_SCANNING, FLICKER_MANUAL = 0, 2, 1, 1
FRAME_MICROSECONDS = (66_666, 100_000)  # 10 to 15 frames a second: little CPU, little blur
CONTROL_DELAY_FRAMES = 6
STEADY_FRAMES = 4
AUTOMATIC = {"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": True, "AfMode": AF_CONTINUOUS}


def attached_cameras() -> list[int]:
    """picamera2's numbers for the cameras on ribbon cables; it lists webcams too."""
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise CameraError(
            "picamera2 is not installed. Run `sudo apt install python3-picamera2`, and make the"
            " virtual environment with --system-site-packages."
        ) from error
    except ValueError as error:
        raise CameraError(
            f"picamera2 cannot load ({error}). Remove pip's numpy and use the one from apt."
        ) from error
    listed = Picamera2.global_camera_info()
    return [number for number, camera in enumerate(listed) if "/usb" not in camera["Id"]]


class PiCamera:
    def __init__(self, settings: CameraSettings) -> None:
        numbers = attached_cameras()
        if settings.device >= len(numbers):
            raise CameraError(
                f"There is no Pi camera {settings.device}. Switch off and check both ends of the"
                " ribbon cable; `rpicam-hello --list-cameras` shows what is attached."
            )
        from picamera2 import Picamera2

        self._settings = settings
        self._camera = Picamera2(numbers[settings.device])
        try:
            self.name = self._start()
        except Exception:
            self._camera.close()
            raise

    def capture(self, after_ns: int) -> np.ndarray:
        with self._request(after_ns) as request:
            return np.ascontiguousarray(request.make_array("main"))

    def settle(self) -> Controls:
        deadline = time.monotonic() + SETTLE_SECONDS
        self.hold({})
        history = [self._metadata()]
        while not _is_steady(history[-STEADY_FRAMES:]) and time.monotonic() < deadline:
            history.append(self._metadata())
        controls = self._controls_for(history[-1])
        self.hold(controls)
        return controls

    def hold(self, controls: Controls) -> None:
        self._camera.set_controls(self._supported(controls or AUTOMATIC))
        for _ in range(CONTROL_DELAY_FRAMES):
            self._metadata()

    def close(self) -> None:
        self._camera.cancel_all_and_flush()
        self._camera.close()

    def _start(self) -> str:
        # Half the sensor's size is the binned mode with the whole view. Smaller modes crop.
        full_width, full_height = self._camera.sensor_resolution
        binning = 2 if full_width // 2 >= self._settings.width else 1
        width = min(self._settings.width, full_width) // 32 * 32
        height = round(width * full_height / full_width / 2) * 2
        controls: dict[str, Any] = {"FrameDurationLimits": FRAME_MICROSECONDS}
        if self._flicker_period:
            controls |= {"AeFlickerMode": FLICKER_MANUAL, "AeFlickerPeriod": self._flicker_period}
        configuration = self._camera.create_preview_configuration(
            main={"format": "RGB888", "size": (width, height)},  # RGB888 is B, G, R in memory.
            sensor={"output_size": (full_width // binning, full_height // binning)},
            raw=None,
            buffer_count=3,
            controls=self._supported(controls),
        )
        self._camera.configure(configuration)
        self._camera.start()
        return f"{self._camera.camera_properties['Model']} {width}x{height}"

    @property
    def _flicker_period(self) -> int:
        return self._settings.mains_hz and 500_000 // self._settings.mains_hz

    def _supported(self, controls: Controls) -> dict[str, Any]:
        known = self._camera.camera_controls
        return {name: value for name, value in controls.items() if name in known}

    @contextmanager
    def _request(self, after_ns: int | None) -> Iterator[Any]:
        request = self._camera.capture_request(wait=self._settings.timeout, flush=after_ns)
        try:
            yield request
        finally:
            request.release()

    def _metadata(self) -> dict[str, Any]:
        with self._request(None) as request:
            return request.get_metadata()

    def _controls_for(self, metadata: dict[str, Any]) -> Controls:
        exposure, period = metadata["ExposureTime"], self._flicker_period
        # The sensor reports 29,990 for 30,000. Rounding down leaves the gain at or above 1.
        periods = int(exposure / period + 0.02) if period else 0
        held = periods * period or exposure
        gain = metadata["AnalogueGain"] * metadata.get("DigitalGain", 1) * exposure / held
        controls = {"ExposureTime": held, "AnalogueGain": gain}
        if "ColourGains" in metadata:
            controls |= {"AwbEnable": False, "ColourGains": metadata["ColourGains"]}
        if "LensPosition" in metadata:
            controls |= {"AfMode": AF_MANUAL, "LensPosition": metadata["LensPosition"]}
        return controls


def _is_steady(frames: list[dict[str, Any]]) -> bool:
    if len(frames) < STEADY_FRAMES or any(f.get("AfState") == AF_SCANNING for f in frames):
        return False
    levels = np.array(
        [[f["ExposureTime"] * f["AnalogueGain"], *f.get("ColourGains", ())] for f in frames]
    )
    return bool(np.allclose(levels, levels[-1], rtol=0.02))
