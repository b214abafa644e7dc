"""Keeps the worker process running, and brings each new one up to date."""

import os
import queue
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from chessitize.daemon import messages
from chessitize.daemon.messages import Channel
from chessitize.journal.shots import Shot

WORKER = (sys.executable, "-P", "-m", "chessitize.daemon.worker")
STARTING_SECONDS = 120.0
SILENT_SECONDS = 15.0
LONGEST_PAUSE = 10.0
DEATHS_TO_AVOID_A_PICTURE = 3
_LEAN = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
_QUIET = {"OPENCV_LOG_LEVEL": "ERROR"}  # Or each try at an absent webcam adds two lines to the log.


class Supervisor:
    """`post` runs a job on the loop, where `briefing` cannot cross with what is sent from there."""

    def __init__(
        self,
        setup: messages.Setup,
        hear: Callable[[object], None],
        post: Callable[[Callable[[], None]], None],
        briefing: Callable[[], Iterable[object]],
        command: Sequence[str] = WORKER,
    ) -> None:
        self._setup, self._hear, self._command = setup, hear, command
        self._post, self._briefing = post, briefing
        self._outgoing: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._deaths: Counter[tuple[str, Shot] | None] = Counter()
        self._process: subprocess.Popen[bytes] | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="supervisor", daemon=True)

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._process:
            self._process.kill()
        self._thread.join(5)

    def send(self, message: object) -> None:
        """Never blocks. What a worker misses, the next one has from its briefing."""
        self._outgoing.put(message)

    def _run(self) -> None:
        pause = 0.0
        while not self._closing.wait(pause):
            began = time.monotonic()
            try:
                cause = f"status {self._run_worker()}"
            except OSError as error:
                cause = str(error)
            if not self._closing.is_set():
                self._hear(messages.CameraNews("camera", "its process is starting again"))
                self._hear(messages.DiskNews(None))  # The next worker tells only of its own.
                self._hear(messages.Trouble(f"the camera's process stopped ({cause}); restarted"))
            lasted = time.monotonic() - began > 30
            pause = 0.0 if lasted else min(LONGEST_PAUSE, max(0.1, pause * 2))

    def _run_worker(self) -> int:
        ours, theirs = socket.socketpair()
        environ = {**_LEAN, **_QUIET, **os.environ}
        environ.pop("LICHESS_TOKEN", None)
        with ours:
            with theirs:
                process = subprocess.Popen(self._command, stdin=theirs.fileno(), env=environ)
            self._process, channel = process, Channel(ours)
            outgoing = self._start_sending(channel)
            try:
                self._listen(channel, ours)
            finally:
                process.kill()
                outgoing.put(None)
                channel.close()
        return process.wait()

    def _start_sending(self, channel: Channel) -> "queue.SimpleQueue[object]":
        outgoing = queue.SimpleQueue[object]()
        avoid = {key for key, n in self._deaths.items() if key and n >= DEATHS_TO_AVOID_A_PICTURE}
        outgoing.put(replace(self._setup, avoid=frozenset(avoid)))

        def brief() -> None:
            for message in self._briefing():
                outgoing.put(message)
            self._outgoing = outgoing

        def send_all() -> None:
            with suppress(OSError):
                for message in iter(outgoing.get, None):
                    channel.send(message)

        self._post(brief)
        threading.Thread(target=send_all, name="to worker", daemon=True).start()
        return outgoing

    def _listen(self, channel: Channel, connection: socket.socket) -> None:
        picture = None
        connection.settimeout(STARTING_SECONDS)
        with suppress(EOFError):
            while not self._closing.is_set():
                match channel.receive():
                    case messages.Alive():
                        connection.settimeout(SILENT_SECONDS)
                    case messages.Working(working_on):
                        picture = working_on
                    case news:
                        self._hear(news)
        self._deaths[picture] += 1
