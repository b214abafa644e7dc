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


Panel = Face | Listing | Digits | Note | Code | Rank


@dataclass(frozen=True)
class Screen:
    left: Panel
    right: Panel
    lit: Side | None = None
    countdown: int | None = None
    """The buzzer sounds when this changes: seconds to the flag, and 0 once it has fallen."""
