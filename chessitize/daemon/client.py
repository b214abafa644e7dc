"""Talking to the daemon: one JSON line each way over a Unix socket. Imports nothing heavy."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from chessitize.errors import ChessitizeError, UsageError
from chessitize.places import state_dir

SOCKET_NAME = "control.sock"
_LONGEST_ADDRESS = 100


class NoDaemon(ChessitizeError):
    """Nothing answers on the control socket."""


class NotRunning(NoDaemon):
    """So the request has surely had no effect."""


@contextmanager
def socket_address(state: Path) -> Iterator[str]:
    """A name for the socket that fits in a socket address, however long the folder's path is."""
    if len(os.fsencode(state / SOCKET_NAME)) <= _LONGEST_ADDRESS:
        yield str(state / SOCKET_NAME)
        return
    import tempfile

    with tempfile.TemporaryDirectory(dir="/tmp") as short:
        link = Path(short, "state")
        link.symlink_to(state)
        yield str(link / SOCKET_NAME)


def request(
    command: str, state: Path | None = None, timeout: float = 30, /, **arguments: Any
) -> dict[str, Any]:
    """The daemon's answer. Its refusals are raised as ChessitizeError or UsageError."""
    state = state or state_dir()
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(timeout)
            with socket_address(state) as address:
                connection.connect(address)
            connection.sendall(json.dumps({"command": command, **arguments}).encode() + b"\n")
            with connection.makefile("rb") as replies:
                reply = json.loads(replies.readline())
    except PermissionError:
        raise NoDaemon(f"you may not use {state / SOCKET_NAME}; join its owner's group") from None
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        remedy = "start one with `chessitize run`, or set CHESSITIZE_STATE_DIR to its folder"
        raise NotRunning(f"no daemon is running in {state}; {remedy}") from None
    except (OSError, ValueError):
        remedy = "see `chessitize status` before trying again"
        raise NoDaemon(f"the daemon in {state} did not answer; {remedy}") from None
    if "error" in reply:
        raise (UsageError if reply.get("usage") else ChessitizeError)(reply["error"])
    answer: dict[str, Any] = reply["answer"]
    return answer
