"""One TOML file, checked against the dataclasses in which each package defines its sections."""

import difflib
import json
import math
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from chessitize.errors import ChessitizeError
from chessitize.opponents.engines import EngineSettings
from chessitize.places import config_path, state_dir
from clock.settings import ClockSettings, DisplaySettings, PinSettings
from clock.wiring import clashes
from upload.settings import BroadcastSettings, EventSettings, LichessSettings, StudySettings
from vision.cameras.settings import CameraSettings

__all__ = ["Config", "ConfigError", "config_path", "load_config", "parse_config", "state_dir"]

MAX_BYTES = 100_000
_EXPECTED: dict[object, str] = {
    bool: "true or false, without quotes",
    int: "a whole number, without quotes",
    float: "a number, without quotes",
    str: "text in quotes",
    int | None: "a whole number, without quotes",
    int | Literal["none"]: 'a whole number without quotes, or "none"',
}


class ConfigError(ChessitizeError):
    """The configuration cannot be used."""


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong with the settings. It stays the same when its line moves."""

    place: str
    """A few words for the display, such as `[event] bord`."""
    cause: str
    line: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}" if self.line else self.cause


@dataclass(frozen=True)
class GameSettings:
    end_wait: float = 60.0
    look_interval: float = 0.4

    def __post_init__(self) -> None:
        if not 0 < self.end_wait <= 3600:
            raise ValueError("end_wait: give a number of seconds above 0 and at most 3600")
        if not 0.05 <= self.look_interval <= 10:
            raise ValueError("look_interval: give 0.05 to 10 seconds")


@dataclass(frozen=True)
class StorageSettings:
    pictures_mb: int = 2000
    crop: bool = True
    reserve_mb: int = 500

    def __post_init__(self) -> None:
        if self.pictures_mb < 0:
            raise ValueError("pictures_mb: give a number of megabytes, 0 or more")
        if self.reserve_mb < 0:
            raise ValueError("reserve_mb: give a number of megabytes, or 0 for no reserve")


@dataclass(frozen=True)
class WebSettings:
    port: int = 8080
    listen: Literal["auto", "loopback", "network", "off"] = "auto"

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise ValueError("port: give a number from 1 to 65535, or 0 for any free port")


@dataclass(frozen=True)
class Config:
    clock: ClockSettings = field(default_factory=ClockSettings)
    game: GameSettings = field(default_factory=GameSettings)
    pins: PinSettings = field(default_factory=PinSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    storage: StorageSettings = field(default_factory=StorageSettings)
    lichess: LichessSettings = field(default_factory=LichessSettings)
    event: EventSettings = field(default_factory=EventSettings)
    study: StudySettings = field(default_factory=StudySettings)
    broadcast: BroadcastSettings = field(default_factory=BroadcastSettings)
    web: WebSettings = field(default_factory=WebSettings)
    engine: EngineSettings = field(default_factory=EngineSettings)

    @property
    def faults(self) -> tuple[Fault, ...]:
        """Only `salvage.read_config` gives settings that have any."""
        return ()

    @property
    def doubts(self) -> frozenset[tuple[str, str]]:
        """The sections and keys that a faulty line may have been meant to set."""
        return frozenset()


SECTIONS: dict[str, type] = get_type_hints(Config)


class Mistake(Exception):
    def __init__(self, section: str, key: str, message: str) -> None:
        super().__init__(message)
        self.section, self.key = section, key


def load_config(path: Path | None = None) -> Config:
    """The settings in the file, or the defaults if there is no file."""
    path = path or config_path()
    text = ""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ConfigError(f"{path} is over {MAX_BYTES} bytes, so is not the settings file")
        text = data.decode("utf-8-sig")
        return parse_config(tomllib.loads(text))
    except FileNotFoundError:
        return Config()
    except OSError as error:
        raise ConfigError(f"cannot read the settings in {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:  # A TOMLDecodeError, or an endless number.
        advice = 'write [section] lines, then key = 1 or key = "text" lines, each key once'
        raise ConfigError(f"{path} is not valid TOML: {error}; {advice}") from None
    except Mistake as mistake:
        raise ConfigError(f"{path}{_line_of(mistake, text)}: {mistake}") from None


def parse_config(tables: dict[str, Any]) -> Config:
    config = Config(**{name: parse_section(name, table) for name, table in tables.items()})
    for section, key, cause in clashes(config.pins, config.display, buzzer=config.clock.buzzer):
        raise Mistake(section, key, f"[{section}] {key}: {cause}")
    return config


def parse_section(name: str, table: object) -> Any:
    if not isinstance(table, dict):
        advice = f"write [{name}] on a line of its own" if name in SECTIONS else _home_of(name)
        raise Mistake("", name, f"{name} is outside any section; {advice or 'remove it'}")
    if name not in SECTIONS:
        raise Mistake(name, "", f"there is no section [{name}]; {_suggest(name, SECTIONS)}")
    kinds = get_type_hints(SECTIONS[name])
    try:
        return SECTIONS[name](**{key: parse_value(key, table[key], kinds) for key in table})
    except ValueError as error:
        raise Mistake(name, str(error).partition(":")[0], f"[{name}] {error}") from None


def parse_value(key: str, value: object, kinds: dict[str, Any]) -> object:
    if key not in kinds:
        raise ValueError(f"{key}: there is no such key; {_home_of(key) or _suggest(key, kinds)}")
    kind = kinds[key]
    if get_origin(kind) is Literal:
        if any(type(value) is type(choice) and value == choice for choice in get_args(kind)):
            return value
        expected = "one of " + ", ".join(map(json.dumps, get_args(kind)))
    elif type(value) in get_args(kind) or (value == "none" and Literal["none"] in get_args(kind)):
        return value
    elif kind is float and type(value) is int and abs(value) < 2**63:
        return float(value)
    elif type(value) is kind and not (isinstance(value, float) and not math.isfinite(value)):
        return value
    else:
        expected = _EXPECTED[kind]
    raise ValueError(f"{key}: {json.dumps(value, default=str)[:60]} will not do; give {expected}")


def _home_of(key: str) -> str:
    if key == "token":
        return "tokens are not kept here: set LICHESS_TOKEN, or see `chessitize players --help`"
    homes = [f"[{name}]" for name, section in SECTIONS.items() if key in get_type_hints(section)]
    return f"put it under {' or '.join(homes)}" if homes else ""


def _suggest(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name.lower(), known, n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"


def _line_of(mistake: Mistake, text: str) -> str:
    """tomllib keeps no positions, so look for the key as it is usually written."""
    section = ""
    for number, line in enumerate(text.splitlines(), 1):
        header = re.match(r"\s*\[+\s*([^\]]*?)\s*\]", line)
        section = header[1] if header else section
        key = "" if header else line.partition("=")[0].strip(" \t\"'") or None
        if (section, key) == (mistake.section, mistake.key):
            return f", line {number}"
    return ""
