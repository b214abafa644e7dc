"""Choosing the camera that the settings ask for."""

from vision.cameras.camera import Camera, CameraError
from vision.cameras.pi import PiCamera, attached_cameras
from vision.cameras.reopening import Device, ReopeningCamera
from vision.cameras.settings import CameraSettings
from vision.cameras.webcam import Webcam


def open_camera(settings: CameraSettings) -> Camera:
    """Never fails or blocks: the device itself is opened by the first picture that is asked for."""
    source = settings.source

    def open_device() -> Device:
        nonlocal source
        if source == "auto":
            # The choice is kept, so that a loose cable never swaps cameras during a game.
            device = _any_device(settings)
            source = "webcam" if isinstance(device, Webcam) else "picamera2"
            return device
        return Webcam(settings) if source == "webcam" else PiCamera(settings)

    return ReopeningCamera(open_device, settings.timeout)


def _any_device(settings: CameraSettings) -> Device:
    try:
        attached, why_not = attached_cameras(), "check the ribbon cable."
    except CameraError as error:
        attached, why_not = [], str(error)
    if attached:
        return PiCamera(settings)
    try:
        return Webcam(settings)
    except CameraError as error:
        raise CameraError(f"No camera was found. {error} For a Pi camera: {why_not}") from error
