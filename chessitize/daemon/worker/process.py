"""The worker's main thread: passes messages on, and falls silent if the camera or reader hangs."""

import os
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress

from chessitize.daemon import messages
from chessitize.daemon.worker.analyst import Analyst
from chessitize.daemon.worker.choice import choose_camera
from chessitize.daemon.worker.job import Eyes
from chessitize.daemon.worker.photographer import Photographer
from vision.cameras.camera import Camera

CAMERA_HANG_SECONDS = 15
READER_HANG_SECONDS = 300


class _Thread(threading.Thread):
    """Runs `step` for ever. If it raises, the process ends and the supervisor starts another."""

    def __init__(self, step: Callable[[], object], hang_seconds: float) -> None:
        super().__init__(daemon=True)
        self._step, self._hang_seconds = step, hang_seconds
        self._stepped = time.monotonic()
        self.start()

    @property
    def hangs(self) -> bool:
        return time.monotonic() - self._stepped > self._hang_seconds

    def run(self) -> None:
        try:
            while True:
                self._step()
                self._stepped = time.monotonic()
        except ConnectionError:
            os._exit(0)  # The daemon has gone.
        except BaseException:
            traceback.print_exc()
            os._exit(1)


def main(eyes: Eyes | None = None, camera: Camera | None = None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the daemon, which then ends us.
    link = messages.Link(socket.socket(fileno=sys.stdin.fileno()))
    with suppress(EOFError):
        setup = link.receive()
        assert isinstance(setup, messages.Setup)
        analyst = Analyst(setup, link.send, eyes or Eyes())
        photographer = Photographer(setup, camera or choose_camera(setup), analyst, link.send)
        camera_limit = CAMERA_HANG_SECONDS + 6 * setup.config.camera.timeout
        threads = (
            _Thread(photographer.step, camera_limit),
            _Thread(analyst.step, READER_HANG_SECONDS),
        )

        def beat() -> None:
            if photographer.needs_new_process:
                print("chessitize: the camera has stopped answering", file=sys.stderr, flush=True)
                os._exit(1)
            if not any(thread.hangs for thread in threads):
                link.send(messages.Alive())
            time.sleep(1)

        _Thread(beat, READER_HANG_SECONDS)
        while True:
            photographer.post(link.receive())
    os._exit(0)  # At once: a new daemon may already want the camera.
