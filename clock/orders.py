"""What the menu asks of whoever owns the game.

A `Correct` or a `Penalty` is the time rules' own event. Whoever obeys it gives it its time.
"""

from dataclasses import dataclass
from typing import Literal

from clock.control import TimeControl
from clock.guidance import Search, Terms, Wish
from clock.keys import Side
from clock.timing import Correct, Penalty
from clock.view import Choices


@dataclass(frozen=True)
class Start:
    control: TimeControl
    freeze: bool
    white_side: Side
    white: str = ""
    black: str = ""
    moved: bool = False
    """White moved and pressed without waiting for Black to start the clock."""
    pressed: Side | None = None
    terms: Terms | None = None


@dataclass(frozen=True)
class DrawArray:
    """The next game is Chess960, from an array drawn now."""


@dataclass(frozen=True)
class Scan:
    """Whether the next game starts from any position, or as usual from a lined-up one."""

    scan: bool = True


@dataclass(frozen=True)
class Press:
    side: Side


@dataclass(frozen=True)
class Pause:
    pass


@dataclass(frozen=True)
class Resume:
    pass


@dataclass(frozen=True)
class End:
    result: str
    reason: Literal["resignation", "agreement", "declared"]


@dataclass(frozen=True)
class PlayOn:
    """The pieces looked swept away, but the game goes on."""


@dataclass(frozen=True)
class Answer:
    """To the view's question. None if the players cannot say."""

    label: str | None


@dataclass(frozen=True)
class LastResult:
    """Of the game before this one."""

    result: str


@dataclass(frozen=True)
class Rematch:
    """This game is between the last one's players."""


@dataclass(frozen=True)
class SkipUpload:
    skip: bool


@dataclass(frozen=True)
class Dismiss:
    """Leave the finished game, and wait for the next."""


@dataclass(frozen=True)
class Remember:
    choices: Choices


@dataclass(frozen=True)
class SetEvent:
    """For the next games. 0 is none."""

    key: Literal["round", "board"]
    number: int


@dataclass(frozen=True)
class Seat:
    """The next game is between this board's pairing."""


@dataclass(frozen=True)
class NameGame:
    """The game in play is."""


@dataclass(frozen=True)
class Forfeit:
    result: str


@dataclass(frozen=True)
class Ask:
    """In a guided game."""

    wish: Wish


@dataclass(frozen=True)
class SayMove:
    """The move that the clock was in doubt about, in UCI. None if no move was made."""

    move: str | None


@dataclass(frozen=True)
class Listen:
    """To lichess, for challenges to this player. None stops that, and any search."""

    player: str | None


@dataclass(frozen=True)
class Find:
    """A game on lichess. None gives up the search."""

    search: Search | None


@dataclass(frozen=True)
class AnswerChallenge:
    id: str
    accept: bool


@dataclass(frozen=True)
class ShutDown:
    pass


@dataclass(frozen=True)
class Open:
    """One of the view's extras was chosen."""

    name: str
    answer: str = ""
    """To its question."""


Order = (
    Start
    | DrawArray
    | Scan
    | Press
    | Pause
    | Resume
    | Correct
    | Penalty
    | End
    | PlayOn
    | Answer
    | LastResult
    | Rematch
    | SkipUpload
    | Dismiss
    | Remember
    | SetEvent
    | Seat
    | NameGame
    | Forfeit
    | Ask
    | SayMove
    | Listen
    | Find
    | AnswerChallenge
    | ShutDown
    | Open
)
