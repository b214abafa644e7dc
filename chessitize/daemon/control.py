"""The control socket's server. Each caller gets a thread, so none can hold up another."""

import json
import logging
import socketserver
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from chessitize.codec import parse_object
from chessitize.daemon.client import SOCKET_NAME, socket_address
from chessitize.errors import ChessitizeError, UsageError

MAX_REQUEST_BYTES = 16_384

Answer = Callable[[dict[str, Any]], dict[str, Any]]

log = logging.getLogger(__name__)


def reply_to(line: bytes, answer: Answer) -> dict[str, Any]:
    try:
        request = parse_object(line) if len(line) <= MAX_REQUEST_BYTES else None
        if request is None:
            raise UsageError(f"send one JSON object on a line of under {MAX_REQUEST_BYTES} bytes")
        return {"answer": answer(request)}
    except ChessitizeError as error:
        return {"error": str(error), "usage": isinstance(error, UsageError)}
    except Exception as error:
        log.exception("A command failed")
        return {"error": f"the daemon failed ({error!r}); its log has the details", "usage": False}


class _Caller(socketserver.StreamRequestHandler):
    timeout = 10
    server: "ControlServer"

    def handle(self) -> None:
        with suppress(OSError):
            reply = reply_to(self.rfile.readline(MAX_REQUEST_BYTES + 1), self.server.answer)
            self.wfile.write(json.dumps(reply).encode() + b"\n")


class ControlServer(socketserver.ThreadingUnixStreamServer):
    """Replaces any socket in the folder, so hold the folder's lock first."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, state: Path, answer: Answer) -> None:
        self.answer = answer
        self._path = state / SOCKET_NAME
        self._path.unlink(missing_ok=True)
        with socket_address(state) as address:
            super().__init__(address, _Caller)
        self._path.chmod(0o660)
        threading.Thread(target=self.serve_forever, name="control", daemon=True).start()

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        self.shutdown()
        self.server_close()
