"""The stand-in's routes, its socket, and the faults that it can be told to have."""

import json
import re
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from chessitize.mock.lichess.accounts import Accounts, Grant
from chessitize.mock.lichess.broadcasts import Broadcasts
from chessitize.mock.lichess.faults import Fault
from chessitize.mock.lichess.imports import Imported, Imports
from chessitize.mock.lichess.limits import MINUTE, TOO_MANY, Limit
from chessitize.mock.lichess.messages import Refusal, Reply, Request, as_page
from chessitize.mock.lichess.pairing import Pairing
from chessitize.mock.lichess.play import Play
from chessitize.mock.lichess.rival import Rival
from chessitize.mock.lichess.streams import Stream
from chessitize.mock.lichess.studies import Studies

_LARGEST_BODY = 1_000_000
_INSTEAD = {
    Fault.RESET: Reply(),
    Fault.HANG: Reply(),
    Fault.UNAVAILABLE: as_page("Maintenance", "", 503),
    Fault.REJECTED_TOKEN: Refusal(401, "No such token").reply,
    Fault.RATE_LIMITED: Refusal(429, TOO_MANY).reply,
    Fault.SIGN_IN_PAGE: as_page("Club Wi-Fi", "<p>Accept the terms to go on.</p>"),
    Fault.SIGN_IN_REDIRECT: Reply(302, "", {"Location": "/wifi-sign-in"}),
}


class StandIn:
    """lichess on a free loopback port, for as long as the `with` block lasts.

    `now` is the time by which limits pass and delays end.
    """

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._port = _reserve_port()
        self.url = "http://{}:{}".format(*self._port.getsockname())
        self.accounts = Accounts(now)
        self.importer = Imports(self.url, self.accounts, now)
        self.studies = Studies(self.url, self.accounts, now)
        self.broadcasts = Broadcasts(self.url, self.accounts, now)
        self.play = Play(self.accounts, now)
        self.pairing = Pairing(self.accounts, self.play, now)
        self.rival = Rival(self.accounts, self.pairing, self.play, now)
        self.keep_alive = 7.0
        """Real seconds of silence, after which a stream carries a blank line."""
        self.streams: set[Stream] = set()
        """Those whose connections are up."""
        self.address_limit = Limit(now, 300, MINUTE)
        """For all requests together. lichess has such a limit, but does not publish its size."""
        self.faults: deque[Fault | None] = deque()
        """One is used up by each request. None lets a request pass."""
        self.requests: list[tuple[str, str]] = []
        """The method and path of each request, added once it has had its effect."""
        self._routes = self._make_routes()
        self.lock = threading.RLock()
        """Hold it to act as the other player."""

    def __enter__(self) -> Self:
        self._listen()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_listening()
        self._port.close()

    @property
    def imports(self) -> list[Imported]:
        with self.lock:
            return list(self.importer.games.values())

    def add_account(self, user: str, scopes: str = "study:read study:write board:play") -> str:
        """A new token for the account."""
        return self.accounts.issue(Grant(user.lower(), tuple(scopes.split())))

    @contextmanager
    def unplugged(self) -> Iterator[None]:
        """Cut the streams, and refuse connections meanwhile."""
        self._stop_listening()
        try:
            yield
        finally:
            self._listen()

    def cut_streams(self) -> None:
        with self.lock:
            for stream in self.streams:
                stream.cut()

    def stall_streams(self) -> None:
        with self.lock:
            for stream in self.streams:
                stream.is_stalled = True

    def tick(self) -> None:
        """Do what has fallen due. Each request and each open stream sees to that."""
        with self.lock:
            for part in (self.pairing, self.play, self.rival):
                part.tick()

    def answer(self, request: Request) -> tuple[Reply, Fault | None]:
        with self.lock:
            self.tick()
            fault = self.faults.popleft() if self.faults else None
            try:
                reply = (fault and _INSTEAD.get(fault)) or self._route(request)
            except Refusal as refusal:
                reply = refusal.reply
            self.requests.append((request.method, request.path))
            if reply.stream and fault:
                reply.stream.cut()
            elif reply.stream:
                self.streams.add(reply.stream)
        return (as_page("Bad gateway", "", 502) if fault is Fault.BAD_GATEWAY else reply), fault

    def _route(self, request: Request) -> Reply:
        self.address_limit.spend()
        for route, handler in self._routes.items():
            pattern = re.sub("USER|WORD", r"([\\w-]+)", re.escape(route)).replace("ID", r"(\w{8})")
            if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
                return handler(request, *found.groups())
        raise Refusal(404, "Not found")

    def _make_routes(self) -> dict[str, Callable[..., Reply]]:
        return {
            "POST /api/import": self.importer.add,
            "GET /api/games/export/imports": self.importer.export,
            "GET /ID": self.importer.page,
            "POST /api/token/test": self.accounts.test_tokens,
            "GET /api/account": self.accounts.profile,
            "GET /oauth": self.accounts.consent_page,
            "POST /oauth": self.accounts.consent,
            "POST /api/token": self.accounts.exchange,
            "DELETE /api/token": self.accounts.revoke,
            "POST /api/study": self.studies.create,
            "GET /api/study/by/USER": self.studies.list_of,
            "GET /api/study/ID.pgn": self.studies.export,
            "POST /api/study/ID/import-pgn": self.studies.add_chapters,
            "POST /api/study/ID/ID/moves": self.studies.replace_moves,
            "POST /api/study/ID/ID/tags": self.studies.update_tags,
            "DELETE /api/study/ID/ID": self.studies.delete_chapter,
            "GET /study/ID/ID": self.studies.page,
            "POST /broadcast/new": self.broadcasts.create,
            "POST /broadcast/ID/new": self.broadcasts.create_round,
            "GET /api/broadcast/by/USER": self.broadcasts.list_of,
            "GET /api/broadcast/ID": self.broadcasts.describe,
            "GET /api/broadcast/-/-/ID": self.broadcasts.describe_round,
            "POST /api/broadcast/round/ID/push": self.broadcasts.push,
            "GET /api/broadcast/round/ID.pgn": self.broadcasts.export,
            "GET /broadcast/-/-/ID": self.broadcasts.page,
            "GET /api/stream/event": self.pairing.events,
            "GET /api/account/playing": self.play.now_playing,
            "POST /api/board/seek": self.pairing.seek,
            "POST /api/challenge/ai": self.pairing.challenge_computer,
            "POST /api/challenge/USER": self.pairing.challenge,
            "POST /api/challenge/ID/WORD": self.pairing.answer,
            "GET /api/board/game/stream/ID": self.play.watch,
            "POST /api/board/game/ID/WORD": self.play.act,
            "POST /api/board/game/ID/WORD/WORD": self.play.act,
        }

    def _listen(self) -> None:
        self._server = _Server(self._port.getsockname(), _Handler)
        self._server.stand_in = self
        serve = self._server.serve_forever
        threading.Thread(target=serve, name="lichess stand-in", daemon=True).start()

    def _stop_listening(self) -> None:
        with suppress(OSError):  # Where it works, this saves waiting for the server's next poll.
            self._server.socket.shutdown(socket.SHUT_RDWR)
        self._server.shutdown()
        self._server.server_close()
        self.cut_streams()


def _reserve_port() -> socket.socket:
    """A socket that keeps the port ours while nothing listens on it."""
    keeper = socket.socket()
    keeper.bind(("127.0.0.1", 0))
    keeper.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    keeper.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    return keeper


class _Server(ThreadingHTTPServer):
    allow_reuse_port = True
    request_queue_size = 64
    stand_in: StandIn


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        with suppress(OSError):  # The client went away.
            try:
                self._send(*self.server.stand_in.answer(self._read()))
            except Refusal as refusal:
                self._send(refusal.reply, None)

    do_POST = do_DELETE = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _read(self) -> Request:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > _LARGEST_BODY:
            raise Refusal(413, "Request too large")
        data = self.rfile.read(int(length))
        if len(data) < int(length):
            raise ConnectionResetError
        body = data.decode(errors="replace")
        address = urlsplit(self.path)
        fields = dict(parse_qsl(address.query)) | _fields(self.headers.get_content_type(), body)
        token = self.headers.get("Authorization", "").removeprefix("Bearer ") or None
        return Request(self.command, address.path, fields, body, token)

    def _send(self, reply: Reply, fault: Fault | None) -> None:
        if fault in (Fault.HANG, Fault.LATE_REPLY):
            self.connection.recv(1)
        if fault in (Fault.HANG, Fault.LATE_REPLY, Fault.RESET, Fault.LOST_REPLY):
            return
        if reply.stream:
            return self._stream(reply, reply.stream)
        body = reply.body.encode()
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        if fault is not Fault.TRICKLE:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        while fault is Fault.TRICKLE and self.server.socket.fileno() >= 0:
            self.wfile.write(b" ")
            time.sleep(0.01)
        self.wfile.write(body[: len(body) // 2] if fault is Fault.CUT_REPLY else body)

    def _stream(self, reply: Reply, stream: Stream) -> None:
        stand_in, self.protocol_version = self.server.stand_in, "HTTP/1.1"
        framing = {"Transfer-Encoding": "chunked", "Connection": "close"}
        try:
            self.send_response(reply.status)
            for name, value in (reply.headers | framing).items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in stream.chunks(stand_in.keep_alive):
                if select.select([self.connection], [], [], 0)[0]:  # The client has hung up.
                    break
                self.wfile.write(chunk)
                stand_in.tick()
        finally:
            with stand_in.lock:
                stream.is_open = False
                stand_in.streams.discard(stream)


def _fields(content_type: str, body: str) -> dict[str, str]:
    if content_type == "application/x-www-form-urlencoded":
        return dict(parse_qsl(body))
    if content_type != "application/json":
        return {}
    try:
        return {name: str(value) for name, value in json.loads(body).items() if value is not None}
    except (ValueError, AttributeError):
        raise Refusal(400, "Invalid JSON") from None
