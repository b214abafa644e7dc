"""What the loop and the worker process tell each other, and how it crosses the socket."""

import operator
import pickle
import socket
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from chessitize.config import Config
from chessitize.journal.events import Event, Result, Split
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot
from chessitize.opponents.opponent import Standing
from clock.guidance import Belongs, Named, Wish
from clock.keys import Side
from clock.view import Board
from upload.game import Game


class Channel:
    """One end of a socket pair that only the daemon and its own child hold.

    A `Progress` crosses without the first moves, as far as they are those of the one before.
    """

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._incoming = connection.makefile("rb")
        self._sending = threading.Lock()
        self._sent = self._received = Progress()

    def send(self, message: object) -> None:
        with self._sending:
            kept = 0
            if isinstance(message, Progress):
                same = [*map(operator.is_, self._sent.moves, message.moves), False]
                self._sent, kept = message, same.index(False)
                message = replace(message, moves=message.moves[kept:], shots=message.shots[kept:])
            self._connection.sendall(pickle.dumps((kept, message)))

    def receive(self) -> object:
        """Raises EOFError once the other end has gone or, past the timeout, fallen silent."""
        try:
            kept, message = pickle.load(self._incoming)
        except (OSError, pickle.UnpicklingError) as error:
            raise EOFError from error
        if isinstance(message, Progress):
            moves, shots = self._received.moves[:kept], self._received.shots[:kept]
            message = replace(message, moves=moves + message.moves, shots=shots + message.shots)
            self._received = message
        return message

    def close(self) -> None:
        self._incoming.close()
        self._connection.close()


# To the worker.


@dataclass(frozen=True)
class Setup:
    state: Path
    config: Config
    mock: bool = False
    pictures: Path | None = None
    avoid: frozenset[tuple[str, Shot]] = frozenset()
    """Pictures that keep killing the worker, to be taken as missed."""


@dataclass(frozen=True)
class Follow:
    """This game is now the one on the board."""

    game: str
    record: Record
    reading: bytes = b""
    """Its final reading, if the disk has refused that and perhaps its pictures too."""


@dataclass(frozen=True)
class Happened:
    event: Event


@dataclass(frozen=True)
class Scout:
    """No game is on the board: say when one is set up."""


@dataclass(frozen=True)
class NextStart:
    """The next game starts from this position, with the board at these corners."""

    fen: str | None = None
    corners: list[list[float]] | None = None
    chess960: int | None = None
    """The number of the array in `fen`, if one was drawn."""
    scan: bool = False
    """It starts from whatever stands on the board."""


@dataclass(frozen=True)
class Scan:
    """Send a `Scanned`."""


@dataclass(frozen=True)
class OnAir:
    """Whether there is a broadcast, for which the game is written up after each picture."""

    on: bool


@dataclass(frozen=True)
class Pose:
    """The rendered camera shows this position or, with None, the demo game."""

    fen: str | None = None


@dataclass(frozen=True)
class Peek:
    """Send a `Frame`."""


@dataclass(frozen=True)
class Settle:
    """Write up an earlier game from what is on the disk."""

    game: str


@dataclass(frozen=True)
class Prune:
    """Later games are spared, since it was not yet known whether they would be held."""

    before: str
    keep: frozenset[str]


@dataclass(frozen=True)
class Consult:
    """For the computer: to follow this game, to answer a wish or, with no game, to leave."""

    standing: Standing | None
    wish: Wish | None = None


# From the worker, which also sends each finished game's `WriteUp`, and the computer's `Word`s.


@dataclass(frozen=True)
class Alive:
    """Neither the camera nor the reader hangs."""


@dataclass(frozen=True)
class Working:
    picture: tuple[str, Shot] | None


@dataclass(frozen=True)
class CameraNews:
    name: str = ""
    trouble: str | None = "starting"


@dataclass(frozen=True)
class BoardNews:
    state: Board = "looking"
    white_side: Side | None = None
    advice: str | None = None
    scouted: bool = False
    """It says whether a game could start, and not whether the one in play is in view."""
    start: str | None = None
    """The position that it would start from, if that is sure."""
    start_words: str = ""
    off_array: tuple[str, ...] = ()
    """The squares that are surely not as in the Chess960 array that was drawn."""


@dataclass(frozen=True)
class Scanned:
    """The position in view, with the board's corners as it has them."""

    fen: str = ""
    unsure: tuple[str, ...] = ()
    corners: list[list[float]] | None = None
    trouble: str | None = None


@dataclass(frozen=True)
class Differences:
    """Since a pause, the pieces on these squares are not the game's."""

    game: str
    squares: tuple[str, ...]


@dataclass(frozen=True)
class Frame:
    """What the camera sees. Corners are in the pixels of `size`, not of the smaller JPEG."""

    jpeg: bytes = b""
    size: tuple[int, int] = (0, 0)
    corners: list[list[float]] | None = None
    advice: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pictured:
    """The camera has done what it can for this press, and for a pause after it."""

    game: str
    press: int
    paused_at: int | None = None


@dataclass(frozen=True)
class Sighting:
    """What the camera has made of a guided game's board, since its moves last changed."""

    version: int
    in_step: bool = False
    """The pieces have stood as they should."""
    wrong: tuple[Belongs, ...] = ()
    press: int = 0
    """The last that was read. It brought a sure `move`, a `doubt`, or nothing."""
    move: str | None = None
    doubt: tuple[Named, ...] = ()
    last_move: str | None = None
    """One that wins, seen with no press."""
    may_be_won: bool = False
    """Such a move seems to have been made, but the player will have to be asked."""
    set_up: bool = False
    """The pieces stand ready for another game."""
    back_at_start: bool = False
    """They stand as this game began, which may be a slip."""
    swept: bool = False
    """They were cleared away before a flag fell."""
    white_side: Side | None = None


@dataclass(frozen=True)
class Progress:
    """The reading, as plain data so that the loop's process needs no chess library."""

    game: str = ""
    reading_version: int = 0
    press: int = 0
    """The last press whose picture has been read."""
    taken_at: int = 0
    """When the last picture read was taken, or 0 if that was before a restart."""
    moves: list[dict[str, Any]] = field(default_factory=list)
    shots: tuple[Shot, ...] = ()
    """The picture in which each move was made."""
    fen: str | None = None
    start: str | None = None
    """It may change as moves show what the pieces are."""
    start_confidence: float = 1.0
    start_words: str = ""
    """How it surely differs from the usual one."""
    confidence: float = 1.0
    problem: str | None = None
    ending: str | None = None
    sure: bool = False
    result: Result = "*"
    """What the ending implies. It is `*` if the pieces were cleared away."""
    played_on: bool = False
    """A move has been made since the game ended."""
    stirred: bool = False
    """Since the last pressed move, the pieces have been moved as they are not in play."""
    set_up: bool = False
    """In a pause, the last press found the pieces set up again."""
    live: Game | None = None
    sighting: Sighting | None = None


@dataclass(frozen=True)
class NextGame:
    """Another game has begun. `progress` is the one before, as it stood then."""

    split: Split
    progress: Progress


@dataclass(frozen=True)
class Trouble:
    message: str


@dataclass(frozen=True)
class DiskNews:
    trouble: str | None
