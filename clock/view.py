"""What the menu knows: a view of the game, and the choices made on its buttons."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from clock.control import TimeControl
from clock.guidance import LEVELS, Guidance, Lobby
from clock.keys import Side
from clock.settings import ClockSettings
from clock.timing import Clock

Phase = Literal["idle", "running", "paused", "finished"]
Board = Literal["ready", "looking", "no board", "out of view", "wrong position", "no camera"]

CHOICES_VERSION = 1
CUSTOM_SLOTS = 5
ColorChoice = Literal["white", "black", "random"]
COLOR_CHOICES: tuple[ColorChoice, ...] = ("white", "black", "random")


@dataclass(frozen=True)
class Extra:
    """One more entry, when not playing. It opens a page of `lines`, beside `qr` and `aside`."""

    name: str
    label: str
    lines: tuple[str, ...] = ()
    qr: str = ""
    aside: tuple[str, ...] = ()
    plus: str = ""
    minus: str = ""
    """The names of the extras that those two keys lead on to."""
    is_listed: bool = True
    question: str = ""
    """Asked before it opens. `answers` gives each answer's label."""
    answers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    text: str
    answers: tuple[str, ...]


@dataclass(frozen=True)
class View:
    state: Phase = "idle"
    clock: Clock | None = None
    white_side: Side | None = None
    """In a game, the game's; when idle, what the camera says."""
    board: Board = "looking"
    players: tuple[str, ...] = ()
    white_name: str = ""
    black_name: str = ""
    result: str = "*"
    reason: str = ""
    link: str = ""
    uploaded: bool = False
    waiting: int = 0
    skip_upload: bool = False
    ask_result: bool = False
    question: Question | None = None
    """About the finished game."""
    held: bool = False
    private: bool = False
    differences: tuple[str, ...] = ()
    """The squares that have not been as in the game since a pause."""
    set_up: bool = False
    """The game is paused, and the pieces stand ready for another."""
    last_result_due: bool = False
    """The game before this one has no result."""
    rematch: tuple[str, ...] | None = None
    """White's and Black's names, if the last game's players have changed colours."""
    just_begun: bool = False
    notice: str = ""
    notice_detail: str = ""
    """Shown only between games."""
    extras: tuple[Extra, ...] = ()
    start_words: str = ""
    """What is unusual in the start position."""
    array: int | None = None
    """The Chess960 array that was drawn for the next game."""
    off_array: tuple[str, ...] = ()
    """The squares that are not set up as in it."""
    scan: bool = False
    """The next game starts from whatever stands on the board."""
    given: bool = False
    """The next game's start position has been stated."""
    either_may_move: bool = False
    round: int = 0
    board_number: int = 0
    """Of the next game; 0 for none."""
    pairing: tuple[str, str] | None = None
    """White and Black at this board, if they have yet to play."""
    may_be_paired: bool = False
    """The game may be theirs, but does not have their names."""
    guidance: Guidance | None = None
    """If the game shown is a guided one."""
    lobby: Lobby = field(default_factory=Lobby)
    has_engine: bool = False
    """The computer's high levels can be played."""


class NewerChoices(ValueError):
    """The stored choices come from a later release, and must not be overwritten."""


@dataclass(frozen=True)
class Choices:
    """What the next game will be played with. It is kept across restarts."""

    control: TimeControl
    freeze: bool = False
    white_side: Side | None = None
    white_name: str = ""
    black_name: str = ""
    customs: tuple[TimeControl, ...] = ()
    """Newest first."""
    settings: ClockSettings | None = None
    """The configuration that these choices were made under."""
    level: int = LEVELS[0]
    color: ColorChoice = "white"
    """Of the last game against the clock. They are offered first, and start nothing."""

    @classmethod
    def restore(cls, settings: ClockSettings, saved: Choices | None = None) -> Choices:
        """The saved choices, except where the configuration has been edited since."""
        control = TimeControl.parse(settings.time)
        side = None if settings.white == "auto" else Side(settings.white)
        saved = saved or cls(control, settings.freeze, side)
        old = saved.settings or settings
        return replace(
            saved,
            control=saved.control if settings.time == old.time else control,
            freeze=saved.freeze if settings.freeze == old.freeze else settings.freeze,
            white_side=saved.white_side if settings.white == old.white else side,
            settings=settings,
        )

    def with_custom(self, control: TimeControl) -> Choices:
        others = (custom for custom in self.customs if custom != control)
        return replace(self, control=control, customs=(control, *others)[:CUSTOM_SLOTS])

    def to_json(self) -> dict[str, Any]:
        return {
            "version": CHOICES_VERSION,
            "control": str(self.control),
            "freeze": self.freeze,
            "white_side": self.white_side and self.white_side.value,
            "white_name": self.white_name,
            "black_name": self.black_name,
            "customs": [str(custom) for custom in self.customs],
            "settings": self.settings and asdict(self.settings),
            "level": self.level,
            "color": self.color,
        }

    @classmethod
    def from_json(cls, data: Any) -> Choices:
        """Raises ValueError if `data` is damaged, and NewerChoices if its format is newer."""
        try:
            if data["version"] > CHOICES_VERSION:
                raise NewerChoices(
                    f"the menu's choices are in format {data['version']}; upgrade chessitize"
                )
            return cls(
                TimeControl.parse(data["control"]),
                bool(data["freeze"]),
                Side(data["white_side"]) if data["white_side"] else None,
                str(data["white_name"]),
                str(data["black_name"]),
                tuple(map(TimeControl.parse, data["customs"][:CUSTOM_SLOTS])),
                ClockSettings(**data["settings"]) if data["settings"] else None,
                int(data["level"]) if data.get("level") in LEVELS else cls.level,
                data["color"] if data.get("color") in COLOR_CHOICES else cls.color,
            )
        except (AttributeError, KeyError, TypeError) as error:
            raise ValueError(f"the menu's choices are damaged ({error!r}); choose again") from error
