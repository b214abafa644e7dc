"""What a backup is: a zip of the state folder's files and the settings, with `backup.json` last."""

import re
import stat
import time
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from chessitize import codec
from chessitize.errors import ChessitizeError, NewerFormat
from upload import annotations

VERSION = 1
KIND = "chessitize backup"
MANIFEST, CONFIG, PLAYERS = "backup.json", "config.toml", "players.json"
LOOSE_FILES = (
    *("choices.json", "settings.json", "pairings.json", "owed-tags.json", "zone.json"),
    *("copies.jsonl", "outbox/study.json", "outbox/broadcast.json", "outbox/forfeits.json"),
)
DERIVED = ("summary.json", "game.pgn", "reading.json", annotations.FILE)
JOURNAL = "journal.jsonl"
TEXT_SUFFIXES = (".json", ".jsonl", ".pgn", ".toml")

_LARGEST_TEXT = 50_000_000
_PIECE = 1 << 16
_GAME, _NAME = r"[0-9]{6}-[0-9a-f]{4}", r"\w[\w.-]{0,99}"
_OF_A_GAME = re.compile(
    rf"games/({_GAME})/(?:{'|'.join(map(re.escape, (JOURNAL, *DERIVED)))}|pictures/{_NAME})"
    rf"|outbox/(?:waiting|held|done)/({_GAME})\.json"
)
_OF_AN_UPLOAD = re.compile(rf"photos/{_NAME}/(?:batch\.json|(?:files|previews)/{_NAME})")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


@dataclass(frozen=True)
class Manifest:
    games: list[str]
    files: int
    """How many there are besides this one."""
    linked: list[str] = field(default_factory=list)
    """The players whose tokens were left out, and "" for the owner."""
    notes: list[str] = field(default_factory=list)


class Archive:
    """A backup that has been found whole, safe and of a known version. Only known names count."""

    def __init__(self, path: Path, file: zipfile.ZipFile) -> None:
        self.path, self._file = path, file
        self._members = self._safe_members()
        self.manifest = self._read_manifest()
        self.games: dict[str, list[str]] = defaultdict(list)
        """The names of each game's files, with its record in the outbox."""
        for name in self._members:
            if found := _OF_A_GAME.fullmatch(name):
                self.games[found[1] or found[2]].append(name)
        self.uploads = list(filter(_OF_AN_UPLOAD.fullmatch, self._members))

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def size(self, name: str) -> int:
        return self._members[name].file_size

    def read(self, name: str) -> bytes:
        return b"".join(self.pieces(name))

    def pieces(self, name: str) -> Iterator[bytes]:
        try:
            with self._file.open(self._members[name]) as member:
                while piece := member.read(_PIECE):
                    yield piece
        except (*_ZIP_ERRORS, OSError, ValueError):
            raise self._damaged(f"{name} in it cannot be read") from None

    def _safe_members(self) -> dict[str, zipfile.ZipInfo]:
        members = {}
        for member in self._file.infolist():
            name = PureWindowsPath(member.filename)  # So that either slash counts.
            if name.anchor or ".." in name.parts or stat.S_ISLNK(member.external_attr >> 16):
                raise ChessitizeError(
                    f"{self.path} is refused: {member.filename!r} in it leads outside the state "
                    "folder, which nothing in a backup does; use another backup"
                )
            if name.suffix in TEXT_SUFFIXES and member.file_size > _LARGEST_TEXT:
                raise self._damaged(f"{member.filename!r} in it is far too large")
            if not member.is_dir():
                members[name.as_posix()] = member
        # A backup that was unpacked and zipped again has a folder around it.
        manifests = (name for name in members if name.rpartition("/")[2] == MANIFEST)
        around = min(manifests, key=len, default="").removesuffix(MANIFEST)
        return {n.removeprefix(around): each for n, each in members.items() if n.startswith(around)}

    def _read_manifest(self) -> Manifest:
        fields = (codec.parse_object(self.read(MANIFEST)) if MANIFEST in self else None) or {}
        if fields.get("kind") != KIND or not isinstance(fields.get("version"), int):
            raise _foreign(self.path)
        if fields["version"] > VERSION:
            raise NewerFormat(f"{self.path} was made by a newer chessitize; upgrade to restore it")
        try:
            manifest = codec.from_data(Manifest, fields)
        except ValueError:
            raise self._damaged(f"{MANIFEST} in it makes no sense") from None
        if len(self._members) <= manifest.files:
            raise self._damaged("some of its files are missing")
        return manifest

    def _damaged(self, fault: str) -> ChessitizeError:
        return _damaged(self.path, fault)


def default_name() -> str:
    return time.strftime("chessitize-backup-%Y-%m-%d-%H%M%S.zip")


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    if path.is_dir():
        raise ChessitizeError(f"{path} is a folder; if it is an unpacked backup, zip it again")
    with path.open("rb") as raw:
        is_zip = raw.read(2) == b"PK"
        try:
            file = zipfile.ZipFile(raw)
        except (*_ZIP_ERRORS, OSError, ValueError):
            raise (_damaged(path, "it is cut short") if is_zip else _foreign(path)) from None
        yield Archive(path, file)


def _damaged(path: Path, fault: str) -> ChessitizeError:
    return ChessitizeError(f"{path} is damaged: {fault}; copy it again, or use another backup")


def _foreign(path: Path) -> ChessitizeError:
    return ChessitizeError(
        f"{path} is not a whole chessitize backup; give a file that `chessitize backup` "
        "or the page has made"
    )
