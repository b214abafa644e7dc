"""What the displays, LEDs and buzzer should show, with no pixels in it."""

from dataclasses import dataclass

from clock.keys import Side


@dataclass(frozen=True)
class Face:
    """One player's time."""

    time: str
    title: str = ""
    detail: str = ""
    footer: str = ""
    footer_is_menu: bool = False
    running: bool = False
    flag: bool = False
    blind: bool = False
    """The camera cannot see the board."""


@dataclass(frozen=True)
class Listing:
    title: str
    rows: tuple[str, ...]
    selected: int


@dataclass(frozen=True)
class Digits:
    """A number being edited; `cursor` is an index into `text`."""

    title: str
    text: str
    cursor: int


@dataclass(frozen=True)
class Note:
    """Paragraphs under an optional large heading."""

    lines: tuple[str, ...]
    heading: str = ""
    menu: str = ""


@dataclass(frozen=True)
class Code:
    """A QR code, with a few short words beside it."""

    text: str
    caption: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rank:
    """The letters of eight pieces, over those of their files."""

    title: str
    pieces: str
    marked: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Prompt:
    """Both times, each on its button's side, over what the player is to do."""

    times: tuple[str, str]
    running: Side | None = None
    heading: str = ""
    lines: tuple[str, ...] = ()
    menu: str = ""


@dataclass(frozen=True)
class Diagram:
    """A board, with a few short words beside it."""

    rows: tuple[str, ...]
    """From the top, in a FEN's letters, with a point for an empty square."""
    marked: frozenset[tuple[int, int]] = frozenset()
    """Rows and columns."""
    heading: str = ""
    caption: tuple[str, ...] = ()


Panel = Face | Listing | Digits | Note | Code | Rank | Prompt | Diagram


@dataclass(frozen=True)
class Chime:
    about: str
    beeps: int = 1


@dataclass(frozen=True)
class Screen:
    left: Panel
    right: Panel
    lit: Side | None = None
    countdown: int | None = None
    """The buzzer sounds when this changes: seconds to the flag, and 0 once it has fallen."""
    chime: Chime | None = None
    """It sounds once, when it appears or changes."""
