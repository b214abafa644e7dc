"""What is chosen for a game before it starts."""

from dataclasses import dataclass, replace

from chessitize.corners import parse_corners
from chessitize.errors import UsageError
from clock.control import TimeControl
from clock.keys import Side

MAX_NAME = 100


@dataclass(frozen=True)
class NewGame:
    control: TimeControl
    white_side: Side = Side.LEFT
    freeze: bool = False
    white: str = ""
    black: str = ""
    fen: str | None = None
    corners: list[list[float]] | None = None
    moved: bool = False
    """White's first move is on the board already."""


def parse_new_game(
    time: str = "5+3",
    white: str = "",
    black: str = "",
    fen: str | None = None,
    corners: str | None = None,
) -> NewGame:
    """From the arguments of `chessitize new`."""
    try:
        control = TimeControl.parse(time)
    except ValueError as error:
        raise UsageError(str(error)) from None
    new = NewGame(control, white=_parse_name(white), black=_parse_name(black))
    if corners is not None:
        new = replace(new, corners=parse_corners(corners))
    if fen is None:
        return new
    from chessitize import arguments  # It imports chess, which the clock's process seldom needs.

    return replace(new, fen=arguments.parse_fen(fen).fen())


def _parse_name(text: str) -> str:
    if len(text) > MAX_NAME:
        raise UsageError(f"a name can have at most {MAX_NAME} characters")
    return text.encode("utf-8", "replace").decode().strip()
