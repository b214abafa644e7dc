"""What the clock and an opponent tell each other. Plain data, so that it crosses processes.

Moves are in UCI as `chess.Board.uci` spells them, colours are True for White, and pairs are
White's first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from chessitize.journal.events import Cause, Result
from clock.guidance import Offer, Terms, Wish


@dataclass(frozen=True)
class Standing:
    """A game as its journal has it."""

    game: str
    terms: Terms
    fen: str
    """The start position."""
    moves: tuple[str, ...] = ()
    heard: int = 0
    """How many of them lichess is known to have. It may yet have to be sent the next."""
    ms: tuple[int, int] | None = None
    """The time left, if the clocks count down."""


@dataclass(frozen=True)
class Played:
    """The moves are now these. The computer adds its reply; lichess may say anything."""

    game: str
    moves: tuple[str, ...]
    ms: tuple[int, int] | None = None
    """The time left, if the opponent keeps the clocks."""


@dataclass(frozen=True)
class Ended:
    game: str
    result: Result
    cause: Cause


@dataclass(frozen=True)
class Hint:
    game: str
    after: tuple[str, ...]
    move: str
    san: str


@dataclass(frozen=True)
class Offered:
    """What the player may accept now, or None once there is nothing."""

    game: str
    offer: Offer | None


@dataclass(frozen=True)
class Remark:
    """A few words for the display, such as "Draw declined". Empty takes the last one away."""

    game: str
    text: str
    lasting: bool = False
    """It names a fault, and stays past the next move."""


Word = Played | Ended | Hint | Offered | Remark
Say = Callable[[Word], None]


class Opponent(Protocol):
    """No method blocks. It answers through the `Say` that it was made with, from any thread."""

    def follow(self, standing: Standing) -> None:
        """After a start, a restart, a move or a takeback. It may be told the same twice."""

    def ask(self, standing: Standing, wish: Wish) -> None: ...

    def close(self) -> None:
        """The game is over. It lets go of its engine or its connections."""
