"""What the threads that talk to lichess share. It imports nothing heavy, so the loop may use it."""

import random
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakSet

from chessitize.opponents.lichess.failures import Busy
from upload.errors import BadToken
from upload.players import Link, Players, Roster

if TYPE_CHECKING:
    from chessitize.opponents.lichess.api import Api

OWNER = "Owner"


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    answer: float = 5
    silence: float = 16
    """On a stream, where lichess sends a blank line every seven."""
    echo: float = 3
    """For a stream to show what lichess has said it did."""
    first_wait: float = 0.5
    longest_wait: float = 8

    def wait(self, failures: int, error: Exception | None) -> float:
        """Before trying again. It stays short, since the player's clock is running."""
        wait: float = min(self.first_wait * 2 ** min(failures, 20), self.longest_wait)
        asked = error.seconds if isinstance(error, Busy) else 0
        return max(asked, wait * random.uniform(0.75, 1))


class Line:
    """The sockets of one thread, so that another can hang up on whatever it is waiting for."""

    def __init__(self) -> None:
        self.is_closed = False
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._lock = threading.Lock()

    def add(self, connected: socket.socket) -> None:
        with self._lock:
            self._sockets.add(connected)
        if self.is_closed:
            self.hang_up()

    def hang_up(self) -> None:
        with self._lock:
            for each in self._sockets:
                with suppress(OSError):  # Beneath TLS, whose state belongs to the other thread.
                    socket.socket.shutdown(each, socket.SHUT_RDWR)

    def close(self) -> None:
        self.is_closed = True
        self.hang_up()


def signed_in(roster: Roster) -> dict[str, Link]:
    return {name or OWNER: link for name, link in roster.links().items()}


@dataclass(frozen=True)
class Account:
    """The token is looked up for each call, so that signing in again mends a game in progress."""

    url: str
    players: Players
    name: str
    patience: Patience = Patience()

    def token(self) -> str:
        if link := signed_in(self.players.roster()).get(self.name):
            return link.token
        raise BadToken("Signed out: sign in on the page")

    def api(self, line: Line) -> "Api":
        """Not on the loop: the first call loads requests."""
        from chessitize.opponents.lichess.api import Api

        return Api(self.url, self.token, line.add, self.patience.answer, self.patience.silence)


def start_thread(name: str, work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, name=f"online {name}", daemon=True)
    thread.start()
    return thread
