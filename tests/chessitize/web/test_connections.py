import socket
import threading
import time
from contextlib import ExitStack, suppress

import pytest

from chessitize.daemon.page.site import listen
from chessitize.web import connections
from chessitize.web.connections import FEWEST_THREADS, IDLE_SECONDS, STALL_SECONDS, Server

GET = b"GET / HTTP/1.1\r\n\r\n"
HELD = b"GET /held HTTP/1.1\r\n\r\n"
UPLOAD = b"PUT / HTTP/1.1\r\nContent-Length: 100000\r\n\r\n"


class Rig:
    """The test turns the server's loop, and moves its time."""

    def __init__(self, stack):
        self.stack, self.ahead, self.news = stack, 0.0, threading.Event()
        self.listener = stack.enter_context(listen(0))

    def time(self):
        return time.time() + self.ahead

    def start(self):
        self.server = Server(self.app, self.listener, threads=12)
        self.stack.callback(self.server.asyncore.close_all, self.server._map)
        self.stack.callback(self.server.task_dispatcher.shutdown)
        self.stack.callback(self.news.set)
        return self

    def app(self, environ, start_response):
        if environ["PATH_INFO"] == "/held":
            self.news.wait()
        body = b"x" * (12_000_000 if environ["PATH_INFO"] == "/large" else 1)
        start_response("200 OK", [("Content-Length", str(len(body)))])
        return [body]

    def connect(self, data=b""):
        client = socket.create_connection(self.listener.getsockname(), timeout=5)
        client.sendall(data)
        client.setblocking(False)
        return self.stack.enter_context(client)

    def turn(self, times=20):
        self.server.asyncore.loop(0, map=self.server._map, count=times)

    def until(self, condition):
        deadline = time.monotonic() + 20
        while not (seen := condition()):
            assert time.monotonic() < deadline
            self.server.asyncore.loop(0.005, map=self.server._map, count=1)
        return seen

    def wait(self, seconds):
        self.turn()
        self.ahead += seconds
        self.turn()

    def is_answered(self, client):
        reply = bytearray()
        self.until(lambda: reply.extend(heard(client) or b"") or reply.endswith(b"x"))
        return reply.startswith(b"HTTP/1.1 200")

    def until_requests(self, count):
        open_ = self.server.active_channels
        self.until(lambda: sum(len(each.requests) for each in open_.values()) == count)


def heard(client):
    """None while it is open and silent."""
    with suppress(BlockingIOError):
        try:
            return client.recv(1000)
        except ConnectionResetError:
            return b""
    return None


@pytest.fixture
def rig(monkeypatch):
    with ExitStack() as stack:
        rig = Rig(stack)
        for module in ("chessitize.web.connections", "waitress.channel", "waitress.server"):
            monkeypatch.setattr(f"{module}.time", rig)
        yield rig


def test_a_silent_connection_and_one_kept_alive_are_dropped(rig):
    silent, kept = rig.start().connect(), rig.connect(GET)
    assert rig.is_answered(kept)
    rig.until_requests(0)
    rig.wait(IDLE_SECONDS / 2)
    assert [heard(silent), heard(kept)] == [None, None]
    rig.wait(IDLE_SECONDS)
    assert [heard(silent), heard(kept)] == [b"", b""]


@pytest.mark.parametrize("opening", [b"GET /", UPLOAD])
def test_dribbling_does_not_keep_a_connection(rig, opening):
    client = rig.start().connect(opening)
    for _ in range(3):
        assert heard(client) is None
        client.send(b"a")
        rig.wait(0.4 * IDLE_SECONDS)
    assert heard(client) == b""


def test_a_slow_upload_and_a_held_request_are_kept(rig):
    upload, held = rig.start().connect(UPLOAD), rig.connect(HELD)
    for _ in range(4):
        upload.send(bytes(20_000))
        rig.wait(STALL_SECONDS - 8)
    upload.send(bytes(20_000))
    assert rig.is_answered(upload)
    rig.news.set()
    assert rig.is_answered(held)


def test_a_reply_that_nobody_reads_is_given_up(rig):
    rig.start().connect(b"GET /large HTTP/1.1\r\n\r\n")
    rig.until(lambda: any(each.total_outbufs_len for each in rig.server.active_channels.values()))
    rig.until_requests(0)
    rig.until(lambda: rig.wait(STALL_SECONDS + 1) or not rig.server.active_channels)


def test_a_visitor_is_served_behind_hundreds_that_came_before_the_page_started(rig):
    held, upload = rig.connect(HELD), rig.connect(UPLOAD + bytes(50_000))
    idle = [rig.connect() for _ in range(320)]
    visitor = rig.connect(GET)
    assert rig.start().is_answered(visitor)
    dropped = len(idle) + 3 - connections.MOST_OPEN
    assert list(map(heard, idle)) == [b""] * dropped + [None] * (len(idle) - dropped)
    upload.send(bytes(50_000))
    rig.news.set()
    assert rig.is_answered(upload) and rig.is_answered(held)


def test_threads_come_with_requests_and_go_after_them(rig):
    threads = rig.start().server.task_dispatcher.threads
    held = [rig.connect(HELD) for _ in range(10)]
    rig.until_requests(10)
    rig.wait(2)
    assert rig.is_answered(rig.connect(GET))
    assert 10 <= len(threads) <= 12
    rig.news.set()
    assert all(map(rig.is_answered, held))
    rig.until(lambda: rig.wait(1) or len(threads) == FEWEST_THREADS)
