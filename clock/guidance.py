"""A guided game, as the display and the page see it.

In such a game the clock knows the position, takes each move as it is pressed, and guides the pieces
back if they stray. Every game with an opponent is one, and so is the pawn game.
"""

from dataclasses import dataclass
from typing import Literal

LEVELS, ENGINE_LEVELS = range(1, 9), range(5, 9)
PAWN_GAMES = {
    8: "8/pppppppp/8/8/8/8/PPPPPPPP/8 w - - 0 1",
    5: "8/8/8/ppppp3/8/8/8/PPPPP3 w - - 0 1",
}
"""The start position for each number of ranks and files."""

Wish = Literal["hint", "takeback", "draw", "resign", "accept", "decline", "made"]
"""`accept` and `decline` answer an offer. `made` says that the board is right as it stands."""
Offer = Literal["draw", "takeback", "win"]
"""A win may be claimed once the opponent has left."""


@dataclass(frozen=True)
class Terms:
    """Who plays a guided game, and by which rules."""

    opponent: tuple[bool, ...] = ()
    """The colours that nobody at the board plays. True is White."""
    level: int = 0
    """The computer's."""
    pawns: int = 0
    """The ranks and files of a pawn game."""
    lichess: str = ""
    """The game's id there."""
    player: str = ""
    """Whose lichess account plays it, as `Lobby.players` names them."""


@dataclass(frozen=True)
class Named:
    uci: str
    san: str


@dataclass(frozen=True)
class Belongs:
    square: str
    piece: str
    """As in a FEN, or empty if the square should be."""


@dataclass(frozen=True)
class Guidance:
    terms: Terms
    fen: str
    """How the pieces should stand, with the reply made."""
    awaited: Named | None = None
    """The opponent's reply, until it has been made on the board."""
    wrong: tuple[Belongs, ...] = ()
    """Where the board is not as it should be, after a wrong or illegal move or a takeback."""
    thinking: bool = False
    """It is the opponent's turn."""
    doubt: tuple[Named, ...] = ()
    """The clock asks which move was pressed for. These are all the legal ones, likeliest first."""
    hint: Named | None = None
    offer: Offer | None = None
    remark: str = ""
    wishes: tuple[Wish, ...] = ()
    """Those that can be granted now."""


@dataclass(frozen=True)
class Search:
    """A way to get a game on lichess."""

    player: str
    way: Literal["seek", "challenge", "computer"]
    minutes: int
    increment: int
    color: Literal["white", "black", "random"] = "random"
    rated: bool = False
    user: str = ""
    """Whom to challenge."""
    level: int = 0
    """Of lichess's computer."""


@dataclass(frozen=True)
class Challenge:
    """One that has come in, and that the Board API can play."""

    id: str
    user: str
    words: str
    """Such as "10+5 rated, you are White"."""


@dataclass(frozen=True)
class Lobby:
    """lichess, between games."""

    players: tuple[str, ...] = ()
    """Those who are signed in."""
    player: str | None = None
    """The one for whom the clock is now listening to lichess."""
    search: Search | None = None
    """The one that is under way."""
    challenges: tuple[Challenge, ...] = ()
    rivals: tuple[str, ...] = ()
    """Users whom the buttons offer to challenge."""
    trouble: str = ""
