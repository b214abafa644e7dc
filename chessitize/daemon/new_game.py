"""What is chosen for a game before it starts."""

from dataclasses import dataclass, replace

from chessitize.corners import parse_corners
from chessitize.errors import UsageError
from clock.arrays import ARRAYS, array_fen, draw_array
from clock.control import TimeControl
from clock.guidance import LEVELS, PAWN_GAMES, Terms
from clock.keys import Side

MAX_NAME = 100
SCAN = "scan"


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
    chess960: int | None = None
    scan: bool = False
    pressed: Side | None = None
    """The button that started it."""
    terms: Terms | None = None
    tags: dict[str, str] | None = None
    """What lichess says of the game and its players."""


def parse_new_game(
    time: str = "5+3",
    white: str = "",
    black: str = "",
    fen: str | None = None,
    corners: str | None = None,
    chess960: str | None = None,
) -> NewGame:
    """From the arguments of `chessitize new`."""
    try:
        control = TimeControl.parse(time)
    except ValueError as error:
        raise UsageError(str(error)) from None
    new = NewGame(control, white=_parse_name(white), black=_parse_name(black))
    if corners is not None:
        new = replace(new, corners=parse_corners(corners))
    if chess960 is not None:
        if fen is not None:
            raise UsageError("give --chess960 or --fen, not both; a Chess960 FEN needs no flag")
        number = _parse_array(chess960)
        return replace(new, fen=array_fen(number), chess960=number)
    if fen is None or fen.strip().lower() == SCAN:
        return replace(new, scan=fen is not None)
    from chessitize import arguments  # It imports chess, which the clock's process seldom needs.

    return replace(new, fen=arguments.parse_fen(fen).fen())


def parse_terms(computer: int | None, colour: str | None, pawns: int | None) -> Terms | None:
    """`colour` is the player's."""
    if computer is not None and computer not in LEVELS:
        raise UsageError(f"there is no level {computer}; give 1 to 8")
    if pawns is not None and pawns not in PAWN_GAMES:
        raise UsageError("the pawn game is played on 5 or 8 ranks and files; give one of those")
    if not pawns and computer is None and colour:
        raise UsageError("a colour is yours against the clock; give the computer's level too")
    if not pawns and colour == "none":
        raise UsageError("the clock plays itself only at the pawn game; choose white or black")
    if computer is None and colour is None:
        return Terms(pawns=pawns) if pawns else None
    opponent = (True, False) if colour == "none" else (colour == "black",)
    return Terms(opponent, computer or 1, pawns or 0)


def _parse_array(text: str) -> int:
    if text == "random":
        return draw_array()
    if not (text.isdecimal() and int(text[:9]) in ARRAYS):
        raise UsageError(f"{text!r} is no Chess960 array; give 0 to 959, or none to draw one")
    return int(text)


def _parse_name(text: str) -> str:
    if len(text) > MAX_NAME:
        raise UsageError(f"a name can have at most {MAX_NAME} characters")
    return text.encode("utf-8", "replace").decode().strip()
