"""Opens the camera that the daemon was asked to use: a mock one or the real one."""

import sys
from pathlib import Path

from chessitize.daemon.messages import Setup
from chessitize.mock.cameras import FolderCamera, RenderedCamera
from vision.cameras.camera import Camera
from vision.cameras.sources import open_camera


def choose_camera(setup: Setup) -> Camera:
    if setup.pictures:
        return FolderCamera(setup.pictures)
    if setup.mock:
        return RenderedCamera()
    prefer_picamera2s_libraries()
    return open_camera(setup.config.camera)


def prefer_picamera2s_libraries() -> None:
    """Those of apt's that pip's would hide, which systemd/make-venv.sh links in this folder."""
    if (links := Path(sys.prefix, "camera")).is_dir():
        sys.path.insert(0, str(links))
