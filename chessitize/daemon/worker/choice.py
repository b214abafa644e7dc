"""Opens the camera that the daemon was asked to use: a mock one or the real one."""

import sys
from collections.abc import Callable
from pathlib import Path

from chessitize.daemon.messages import Setup
from chessitize.mock.cameras import FolderCamera, RenderedCamera
from vision.cameras.camera import Camera
from vision.cameras.sources import open_camera


def choose_camera(
    setup: Setup, listen: Callable[[Callable[[object], None]], object] = id
) -> Camera:
    """`listen` signs a mock up for the daemon's messages."""
    if setup.pictures or setup.mock:
        mock = FolderCamera(setup.pictures) if setup.pictures else RenderedCamera()
        listen(mock.hear)
        return mock
    prefer_picamera2s_libraries()
    return open_camera(setup.config.camera)


def prefer_picamera2s_libraries() -> None:
    """Those of apt's that pip's would hide, which systemd/make-venv.sh links in this folder."""
    if (links := Path(sys.prefix, "camera")).is_dir():
        sys.path.insert(0, str(links))
