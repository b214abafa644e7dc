"""Settings from a file with faults: each faulty key has its default, and the others hold."""

import difflib
import json
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_type_hints

from chessitize.config import (
    MAX_BYTES,
    SECTIONS,
    Config,
    ConfigError,
    Fault,
    Mistake,
    load_config,
    parse_config,
    parse_section,
    parse_value,
)
from chessitize.overrides import in_force
from chessitize.places import config_path, state_dir
from chessitize.toml_lines import Statement, statements
from clock.settings import PIN_KEYS, PinSettings

MOST_FAULTS = 50
_KINDS = {name: get_type_hints(section) for name, section in SECTIONS.items()}
_EVERY_KEY = frozenset((name, key) for name in _KINDS for key in _KINDS[name])
_HARDWARE = ("pins", "display")
"""These hold under a mistyped header too, or the clock could not show the fault."""
_NO_LIMIT_MB = 10**9
_WHOLE_FILE = "the whole file"


@dataclass(frozen=True)
class Salvaged(Config):
    faults: tuple[Fault, ...] = ()
    doubts: frozenset[tuple[str, str]] = frozenset()


def read_config(path: Path | None = None) -> Config:
    """As `load_config`, but what that would refuse comes back with its `faults`."""
    path = path or config_path()
    try:
        return load_config(path)
    except ConfigError as error:
        refusal = Fault(_WHOLE_FILE, str(error))
    salvage = _Salvage()
    try:
        with path.open("rb") as file:
            salvage.take_file(file.read(MAX_BYTES + 1), refusal)
    except OSError:
        salvage.give_up(refusal)
    config = salvage.build()
    faults = sorted(salvage.faults, key=lambda fault: fault.line) or [refusal]
    return _cautious(Salvaged(**vars(config), faults=tuple(faults), doubts=salvage.doubts))


def read_and_warn() -> Config:
    """The settings in force, for a command that can do its work in spite of a fault."""
    config = read_config()
    for fault in config.faults:
        print(f"chessitize: {config_path()}: {fault}", file=sys.stderr)
    return in_force(state_dir(), config)


def _cautious(config: Salvaged) -> Salvaged:
    """A default must not delete pictures, or open the page, against what the owner meant."""
    storage, web = config.storage, config.web
    if ("storage", "pictures_mb") in config.doubts:
        storage = replace(storage, pictures_mb=_NO_LIMIT_MB, reserve_mb=0)
    if ("storage", "reserve_mb") in config.doubts:
        storage = replace(storage, reserve_mb=0)
    if ("storage", "crop") in config.doubts:
        storage = replace(storage, crop=False)
    if ("web", "listen") in config.doubts and web.listen != "off":
        web = replace(web, listen="loopback")
    return replace(config, storage=storage, web=web)


class _Salvage:
    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self._values: dict[str, dict[str, Any]] = {name: {} for name in SECTIONS}
        self._lines: dict[tuple[str, str], int] = {}
        self._meant: set[tuple[str, str]] = set()
        self._repeated: set[tuple[str, str]] = set()
        self._section, self._is_lost = "", False
        """Under a faulty header, the section is only a guess."""

    @property
    def doubts(self) -> frozenset[tuple[str, str]]:
        unset = {(name, key) for name, key in self._meant if key not in self._values[name]}
        return frozenset(unset | self._repeated)

    def give_up(self, fault: Fault) -> None:
        self.faults.append(fault)
        self._meant |= _EVERY_KEY

    def take_file(self, data: bytes, refusal: Fault) -> None:
        encoding = json.detect_encoding(data)
        text = data.decode(encoding, "replace")
        if len(data) > MAX_BYTES:
            self.give_up(refusal)
            text = text.rpartition("\n")[0]
        elif "\ufffd" in text or not encoding.startswith("utf-8"):
            line = text.count("\n", 0, text.find("\ufffd")) + 1 if "\ufffd" in text else 0
            self.faults.append(Fault("not UTF-8", "this is not UTF-8 text; save it as UTF-8", line))
        for statement in statements(text):
            if len(self.faults) >= MOST_FAULTS:
                return self.give_up(Fault(_WHOLE_FILE, "it has more faults; is it the right file?"))
            if statement.has_odd_space:
                cause = "this line has a no-break space; type it again with plain ones"
                self.faults.append(Fault("a no-break space", cause, statement.line))
            if _is_header(statement):
                self._take_header(statement)
            elif statement.parsed is None:
                self._take_broken(statement)
            else:
                self._take_keys(statement.parsed, statement.line)

    def _take_header(self, statement: Statement) -> None:
        name, table = next(iter((statement.parsed or {_first_word(statement.text): None}).items()))
        self._section, self._is_lost = _closest(name, SECTIONS), table != {} or name not in SECTIONS
        place, line = f"[{name[:30]}]", statement.line
        if table != {}:
            cause = f"write [{self._section or 'section'}] in brackets, on a line of its own"
            self.faults.append(Fault(place, f"this is no section header; {cause}", line))
            for word in re.findall(r"\w+", statement.text)[1:3]:  # A key may share the line.
                self._doubt(word, "")
        elif self._is_lost:
            self._refuse_section(name, table, line)
        elif self._lines.setdefault((name, ""), line) != line:
            cause = f"{place} is there twice; put its keys under one"
            self.faults.append(Fault(place, cause, line))

    def _take_broken(self, statement: Statement) -> None:
        """The line is not quoted, since it may hold a token."""
        word, section = _first_word(statement.text), self._section
        if not section and word in SECTIONS:  # As in web.listen = off
            section, word = word, _first_word(statement.text.partition(word)[2])
        self._doubt(word, section)
        place = f"[{section}] {word}" if word in _KINDS.get(section, ()) else ""
        advice = 'write key = 1, key = true or key = "text", with straight quotes'
        cause = f"{place or 'this line'} is not valid TOML; {advice}"
        self.faults.append(Fault(place or "a broken line", cause, statement.line))

    def _take_keys(self, parsed: dict[str, Any], line: int) -> None:
        ((name, value),) = parsed.items()
        if self._is_lost:
            self._doubt(name, self._section)
            if self._section in _HARDWARE and name in _KINDS[self._section]:
                self._take(self._section, name, value, line)
        elif self._section:
            self._take(self._section, name, value, line)
        elif name in SECTIONS and isinstance(value, dict):
            for key in list(value)[:MOST_FAULTS]:
                self._take(name, key, value[key], line)
        else:
            self._refuse_section(name, value, line)
            for key in list(value)[:MOST_FAULTS] if isinstance(value, dict) else [name]:
                self._doubt(key, _closest(name, SECTIONS))

    def _refuse_section(self, name: str, table: object, line: int) -> None:
        try:
            parse_section(name[:60], table)
        except Mistake as mistake:
            place = f"[{name[:30]}]" if mistake.section else name[:30]
            self.faults.append(Fault(place, str(mistake), line))

    def _take(self, section: str, key: str, value: object, line: int) -> None:
        key = key[:60]
        try:
            if (section, key) in self._lines:
                self._repeated |= {(section, key)} & _EVERY_KEY
                raise ValueError(f"{key}: it is given twice; remove one")
            value = parse_value(key, value, _KINDS[section])
            if "\ufffd" in str(value):
                return self._doubt(key, section)
            self._values[section][key], self._lines[section, key] = value, line
        except ValueError as error:
            self._doubt(key, section)
            self.faults.append(Fault(f"[{section}] {key}", f"[{section}] {error}", line))

    def _doubt(self, word: str, section: str) -> None:
        """Note the keys that a faulty line, which begins with that word, may have been about."""
        keys = _KINDS.get(section, {})
        if word in keys:
            self._meant.add((section, word))
            return
        near = _closest(word, keys)
        self._meant |= {(section, key) for key in keys if key == near or not near}
        elsewhere = _closest(word, {key for _, key in _EVERY_KEY})
        self._meant |= {(name, key) for name, key in _EVERY_KEY if key == elsewhere}

    def build(self) -> Config:
        """Take out a key at a time, until the rest are in range and agree."""
        pins = self._values["pins"]
        while True:
            for key in PIN_KEYS:
                # Otherwise one player's button could press the other's clock.
                if ("pins", key) in self.doubts and getattr(PinSettings, key) in self._pins_given():
                    pins[key] = None
            try:
                return parse_config(self._values)
            except Mistake as mistake:
                self._take_out(mistake)

    def _pins_given(self) -> set[object]:
        given = {number for key, number in self._values["pins"].items() if key in PIN_KEYS}
        return given | {self._values["display"].get("reset_pin")}

    def _take_out(self, mistake: Mistake) -> None:
        """Of two keys that conflict, the one that the file gives is at fault."""
        section, values = mistake.section, self._values[mistake.section]
        named = re.findall(r"\w+", str(mistake).partition(";")[0])[1:]
        key = next((word for word in named if values.get(word) is not None), mistake.key)
        if key in values or (section, key) not in self._meant:
            line = self._lines.get((section, key), 0)
            self.faults.append(Fault(f"[{section}] {key}", str(mistake), line))
        self._meant |= {(section, key)} & _EVERY_KEY
        if key in values:
            del values[key]
        elif section == "pins" and key in PIN_KEYS:  # The displays need its default.
            values[key] = None
        else:
            values.clear()


def _is_header(statement: Statement) -> bool:
    """Or meant as one, in which case the keys below it do not belong to the section above."""
    text = statement.text.partition("#")[0]
    if text.startswith("[") or statement.parsed is not None:
        return text.startswith("[")
    words = re.findall(r"\w+", text)
    is_name = len(words) == 1 and bool(_closest(words[0], SECTIONS))
    return "=" not in text and (is_name or "]" in text or "[" in text)


def _first_word(text: str) -> str:
    return found[0] if (found := re.search(r"[\w-]+", text)) else ""


def _closest(word: str, known: Iterable[str]) -> str:
    return next(iter(difflib.get_close_matches(word[:60].lower(), known, n=1)), "")
