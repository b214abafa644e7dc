"""What the page's process is told when it starts."""

import logging
import socket
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from chessitize.config import Config

_TOKEN_SOURCES = ("LICHESS_TOKEN", "CREDENTIALS_DIRECTORY")
_BACKLOG = 1024
"""While the page starts, idle connections must not take every place in the queue."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Site:
    state: Path
    config: Config
    environ: Mapping[str, str] = field(default_factory=dict, repr=False)
    on_network: bool = False
    """Otherwise only this computer can connect, and it needs no pairing."""
    has_clock: bool = True


def token_sources(environ: Mapping[str, str]) -> dict[str, str]:
    return {name: environ[name] for name in _TOKEN_SOURCES if name in environ}


def listen(port: int, *, on_network: bool = False) -> socket.socket:
    """On that port or, if it cannot be had, on any other."""
    host = "0.0.0.0" if on_network else "127.0.0.1"
    try:
        return socket.create_server((host, port), backlog=_BACKLOG)
    except OSError:
        listener = socket.create_server((host, 0), backlog=_BACKLOG)
        log.warning("port %d cannot be had, so the page takes %d", port, listener.getsockname()[1])
        return listener
