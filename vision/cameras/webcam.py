"""A USB webcam, through OpenCV."""

import sys
import time

import cv2
import numpy as np

from vision.cameras.camera import CameraError
from vision.cameras.reopening import SETTLE_SECONDS, Controls
from vision.cameras.settings import CameraSettings

# For each automatic switch: its on and off values in V4L2, and the control that it drives.
SWITCHES = {
    cv2.CAP_PROP_AUTO_EXPOSURE: (3, 1, cv2.CAP_PROP_EXPOSURE),
    cv2.CAP_PROP_AUTO_WB: (1, 0, cv2.CAP_PROP_WB_TEMPERATURE),
    cv2.CAP_PROP_AUTOFOCUS: (1, 0, cv2.CAP_PROP_FOCUS),
}


class Webcam:
    def __init__(self, settings: CameraSettings) -> None:
        backend = cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY
        self._video = video = cv2.VideoCapture(settings.device, backend)
        if not video.isOpened():
            video.release()
            raise CameraError(
                f"Webcam {settings.device} cannot be opened. Plug it in, close other programs that"
                " use it, join the group `video`, or choose another with [camera] device."
            )
        # Uncompressed frames of this size come at only 5 to 10 a second over USB 2.
        video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        video.set(cv2.CAP_PROP_FRAME_WIDTH, settings.width)
        video.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.width * 3 // 4)
        self._width = settings.width
        self._buffers = max(1, int(video.get(cv2.CAP_PROP_BUFFERSIZE)))
        try:
            height, width = self.capture(0).shape[:2]  # The first frame can take seconds.
        except Exception:
            video.release()
            raise
        self.name = f"webcam {settings.device} {width}x{height}"

    def capture(self, after_ns: int) -> np.ndarray:
        """A frame exposed after this call, and so after any instant that has passed."""
        # The driver's buffers hold frames from long ago, and one more is on its way.
        for _ in range(self._buffers + 2):
            if not self._video.grab():
                raise OSError("no frame came")
        decoded, frame = self._video.retrieve()
        if not decoded:
            raise OSError("a frame was damaged")
        if (scale := self._width / frame.shape[1]) < 1:
            return cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return frame

    def settle(self) -> Controls:
        deadline = time.monotonic() + SETTLE_SECONDS
        self.hold({})
        before, settled = self._look(), self._look()
        while not np.allclose(before, settled, rtol=0.03) and time.monotonic() < deadline:
            before, settled = settled, self._look()
        held: dict[int, float] = {}
        for switch, (_, _, control) in SWITCHES.items():
            # Many webcams report a stale value while automatic: holding it spoils the picture.
            trial = held | {switch: self._video.get(control)}
            self.hold(trial)
            if np.allclose(self._look(), settled, rtol=0.15):
                held = trial
        self.hold(held)
        return held

    def hold(self, controls: Controls) -> None:
        for switch, (on, off, control) in SWITCHES.items():
            if switch not in controls:
                self._video.set(switch, on)
            elif self._video.set(switch, off):
                self._video.set(control, controls[switch])

    def close(self) -> None:
        try:
            self.hold({})  # A webcam keeps its controls for the next program.
        finally:
            self._video.release()

    def _look(self) -> np.ndarray:
        """The picture's mean colour and its sharpness."""
        frame = self.capture(0)
        edges = cv2.Laplacian(cv2.pyrDown(frame), cv2.CV_32F)
        return np.array([*cv2.mean(frame)[:3], edges.std()]) + 1
