"""Waitress, made fit for a small machine: no connection keeps a place or a thread for nothing."""

import socket
import threading
import time
from contextlib import suppress
from typing import Any

from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.server import TcpWSGIServer
from waitress.task import ThreadedTaskDispatcher

MOST_OPEN = 200
IDLE_SECONDS = 10
"""For a request to begin, and then for its headers to be complete."""
STALL_SECONDS = 30
"""For which a body or a reply may stand still."""
SLOWEST_BODY = 500
"""Bytes a second, on average."""
FEWEST_THREADS = 4
_SENT_AT_ONCE = 65_536


class _Connection(HTTPChannel):
    request: Any
    _began = 0.0

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.sendbuf_len = min(self.sendbuf_len, _SENT_AT_ONCE)

    def received(self, data: bytes) -> bool:
        if self.request is None:
            self._began = time.time()
        return super().received(data)

    @property
    def deadline(self) -> float:
        """When it will have kept us waiting too long."""
        if self.total_outbufs_len:
            return self.last_activity + STALL_SECONDS
        if self.request is None:
            return self.last_activity + IDLE_SECONDS
        earned = self.request.body_bytes_received / SLOWEST_BODY
        return min(self._began + IDLE_SECONDS + earned, self.last_activity + STALL_SECONDS)

    def drop(self) -> None:
        """The loop closes it once it is writable, which a full one never is until it is shut."""
        self.will_close = True
        with suppress(OSError):
            if self.socket:
                self.socket.shutdown(socket.SHUT_RDWR)


class _Threads(ThreadedTaskDispatcher):
    """As many as there are requests under way."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._most, self._fitting = most, threading.Lock()

    def add_task(self, task: Any) -> None:
        super().add_task(task)
        self.fit(shrink=False)

    def fit(self, *, shrink: bool) -> None:
        with self._fitting:
            with self.lock:
                wanted = self.active_count + len(self.queue)
                fewest = FEWEST_THREADS if shrink else len(self.threads) - self.stop_count
            self.set_thread_count(min(max(wanted, fewest), self._most))


class Server(TcpWSGIServer):
    """The options are Waitress's, but `threads` is the most that there will be."""

    channel_class = _Connection
    active_channels: Any

    def __init__(self, app: Any, listener: socket.socket, **options: Any) -> None:
        settings = Adjustments(connection_limit=2 * MOST_OPEN, cleanup_interval=1, **options)
        self._threads = _Threads(settings.threads)
        address = listener.family, listener.type, listener.proto, listener.getsockname()
        super().__init__(
            app,
            _sock=listener,
            dispatcher=self._threads,
            adj=settings,
            sockinfo=address,
            bind_socket=False,
        )

    def handle_accept(self) -> None:
        others = self._awaited()
        super().handle_accept()
        if others and len(self.active_channels) > MOST_OPEN:
            min(others, key=lambda each: each.deadline).drop()

    def maintenance(self, now: float) -> None:
        for each in self._awaited():
            if each.deadline < now:
                each.drop()
        self._threads.fit(shrink=True)

    def _awaited(self) -> list[_Connection]:
        """Those that we wait for. One whose request is being answered, or held, waits for us."""
        connections = list(self.active_channels.values())
        return [each for each in connections if not (each.requests or each.will_close)]
