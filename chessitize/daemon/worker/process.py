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
from functools import partial

from chessitize.daemon import messages
from chessitize.daemon.worker.choice import choose_camera
from chessitize.daemon.worker.game_reading import Readers
from chessitize.daemon.worker.photographer import Photographer
from chessitize.daemon.worker.reading_thread import ReadingThread
from chessitize.daemon.worker.sparring import Sparring
from chessitize.opponents.opponent import Opponent, Say
from vision.cameras.camera import Camera

CAMERA_HANG_SECONDS = 15
READER_HANG_SECONDS = 300


class _Thread(threading.Thread):
    """Runs `step` for ever. If it raises, the process ends and the supervisor starts another."""

    def __init__(self, step: Callable[[], object]) -> None:
        super().__init__(daemon=True)
        self._step, self.stepped_at = step, time.monotonic()
        self.start()

    def run(self) -> None:
        try:
            while True:
                self._step()
                self.stepped_at = time.monotonic()
        except ConnectionError:
            os._exit(0)  # The daemon has gone.
        except BaseException:
            traceback.print_exc()
            os._exit(1)


def _computer(setup: messages.Setup, say: Say) -> Opponent:
    from chessitize.opponents.computer import Computer  # Most games do without its memory.

    return Computer(setup.config.engine, say)


def main(readers: Readers | None = None, camera: Camera | None = None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the daemon, which then ends us.
    channel = messages.Channel(socket.socket(fileno=sys.stdin.fileno()))
    with suppress(EOFError):
        setup = channel.receive()
        assert isinstance(setup, messages.Setup)
        reading_thread = ReadingThread(setup, channel.send, readers or Readers())
        sparring = Sparring(partial(_computer, setup), channel.send)
        listeners: list[Callable[[object], None]] = [sparring.hear]
        camera = camera or choose_camera(setup, listeners.append)
        photographer = Photographer(setup, camera, reading_thread, channel.send)
        camera_limit = CAMERA_HANG_SECONDS + 6 * setup.config.camera.timeout
        limits = (_Thread(photographer.step), camera_limit), (reading_thread, READER_HANG_SECONDS)
        _Thread(reading_thread.step)

        def beat() -> None:
            if photographer.needs_new_process:
                print("chessitize: the camera has stopped answering", file=sys.stderr, flush=True)
                os._exit(1)
            if all(time.monotonic() - each.stepped_at <= limit for each, limit in limits):
                channel.send(messages.Alive())
            time.sleep(1)

        _Thread(beat)
        while True:
            message = channel.receive()
            for hear in (*listeners, photographer.post):
                hear(message)
    os._exit(0)  # At once: a new daemon may already want the camera.
