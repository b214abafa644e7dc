"""Games uploaded as photos or a video: their files, and the work of sorting and reading them."""

import re
import secrets
import shutil
import threading
import time
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any, Required, TypedDict

from chessitize import codec
from chessitize.daemon.page.site import Site
from chessitize.errors import ChessitizeError, DamagedGame, UsageError
from chessitize.journal.files import update
from chessitize.web import helper
from upload import pgntext
from vision.video.suffixes import VIDEO_SUFFIXES

MB = 1_000_000
PIECE_BYTES = 2 * MB
MAX_FILES = 1000
MAX_PICTURE_BYTES = 50 * MB
MAX_BATCH_BYTES = 4000 * MB
MAX_BATCHES = 100
KEEP_FREE_BYTES = 500 * MB
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".heic", ".heif")
_ID = re.compile(r"[0-9]{10}-[0-9a-f]{6}")


class _File(TypedDict):
    name: str
    size: int
    stored: str


class _Odds(TypedDict):
    uci: str
    confidence: float


class _Move(_Odds):
    alternatives: list[_Odds]


class _Game(TypedDict):
    moves: list[_Move]
    result: str
    problem: str | None
    pgn: str


class _About(TypedDict, total=False):
    files: Required[list[_File]]
    video: Required[bool]
    order: list[int]
    fen: str | None
    fixes: list[tuple[int, str]]
    tags: dict[str, str]
    result: str
    game: _Game
    later: list[str]
    pictures: list[str]
    notes: list[str]


class Batch:
    """`batch.json` holds the files' names and order, the corrections and the latest reading."""

    def __init__(self, folder: Path) -> None:
        self.id, self.folder = folder.name, folder
        self.files, self.previews = folder / "files", folder / "previews"

    def load(self) -> dict[str, Any]:
        """Raises DamagedGame."""
        about = codec.load(self.folder / "batch.json")
        try:
            codec.from_data(_About, about)
        except ValueError as error:
            remedy = f"Delete it and add the files again; they are in {self.files}."
            raise DamagedGame(f"Upload {self.id} is damaged ({error}). {remedy}") from None
        return about

    def update(self, **changes: Any) -> None:
        update(self.folder / "batch.json", **changes)

    def receive(self, number: int, offset: int, piece: bytes) -> None:
        """Sending a piece again does no harm."""
        files = self.load()["files"]
        if not 0 <= number < len(files):
            raise UsageError("That file was not announced. Choose the files again.")
        path = self.files / files[number]["stored"]
        if not 0 <= offset <= path.stat().st_size or offset + len(piece) > files[number]["size"]:
            raise UsageError(f"{files[number]['name']} has changed. Choose the files again.")
        with path.open("r+b") as file:
            file.seek(offset)
            file.write(piece)

    def check_whole(self) -> None:
        for file in self.load()["files"]:
            if (self.files / file["stored"]).stat().st_size != file["size"]:
                raise ChessitizeError(f"{file['name']} did not arrive. Choose the files again.")


class Batches:
    def __init__(self, site: Site) -> None:
        self.progress: dict[str, float] = {}
        self.errors: dict[str, str] = {}
        self._site, self._folder = site, site.state / "photos"
        self._lock = threading.Lock()

    @property
    def busy(self) -> bool:
        return bool(self.progress)

    def newest_first(self) -> list[Batch]:
        found = (path.parent for path in self._folder.glob("*/batch.json"))
        return [Batch(path) for path in sorted(found, reverse=True) if _ID.fullmatch(path.name)]

    def find(self, batch_id: str) -> Batch:
        batch = Batch(self._folder / batch_id)
        if not (_ID.fullmatch(batch_id) and (batch.folder / "batch.json").exists()):
            raise ChessitizeError("Those photos are no longer here. Add them again.")
        return batch

    def announce(self, files: Sequence[tuple[str, int]]) -> Batch:
        """Takes names and sizes, so that too much is refused before any of it is sent."""
        _check(files)
        self._folder.mkdir(parents=True, exist_ok=True)
        if len(self.newest_first()) >= MAX_BATCHES:
            raise ChessitizeError(f"{MAX_BATCHES} uploads are kept at most. Delete some.")
        if shutil.disk_usage(self._folder).free - sum(s for _, s in files) < KEEP_FREE_BYTES:
            raise ChessitizeError("The disk has too little room. Delete some earlier uploads.")
        batch = Batch(self._folder / f"{int(time.time()):010}-{secrets.token_hex(3)}")
        batch.files.mkdir(parents=True)
        entries = []
        for number, (name, size) in enumerate(files):
            path = batch.files / _plain(name)
            while path.exists():
                path = path.with_stem(f"{path.stem}-{number}")
            path.touch()
            entries.append({"name": name, "size": size, "stored": path.name})
        batch.update(files=entries, video=_suffix(files[0][0]) in VIDEO_SUFFIXES)
        return batch

    def delete(self, batch: Batch) -> None:
        with self._lock:
            if batch.id in self.progress:
                raise ChessitizeError("These photos are being read. Wait for that to finish.")
            shutil.rmtree(batch.folder)

    def start(self, batch: Batch, job: str, **changes: Any) -> None:
        """Run a job of `jobs/photos.py`. The changes are stored with its outcome, if it works."""
        with self._lock:
            if self.busy:
                raise ChessitizeError("Other photos are being read. Wait for that to finish.")
            self.progress[batch.id] = 0.0
            self.errors.pop(batch.id, None)
        threading.Thread(target=self._work, args=(batch, job, changes), daemon=True).start()

    def _work(self, batch: Batch, job: str, changes: dict[str, Any]) -> None:
        def note(share: float) -> None:
            self.progress[batch.id] = share

        try:
            about = batch.load() | changes
            outcome = helper.run(f"photos.{job}", self._site, batch, about, progress=note)
            batch.update(**changes | outcome)
        except (ChessitizeError, OSError) as error:
            self.errors[batch.id] = str(error)
        finally:
            del self.progress[batch.id]


def _check(files: Sequence[tuple[str, int]]) -> None:
    if not 1 <= len(files) <= MAX_FILES:
        raise UsageError(f"Choose 1 to {MAX_FILES} pictures, or one video.")
    for name, size in files:
        is_video = _suffix(name) in VIDEO_SUFFIXES
        if is_video and len(files) > 1:
            raise UsageError(f"{name} is a video. Choose it alone, or only pictures.")
        if not is_video and _suffix(name) not in PICTURE_SUFFIXES:
            raise UsageError(f"{name} is no JPEG, PNG, WebP or HEIC picture, and no video.")
        if size < 0 or (not is_video and size > MAX_PICTURE_BYTES):
            raise UsageError(f"{name} is over {MAX_PICTURE_BYTES // MB} MB. Scale it down.")
    if sum(size for _, size in files) > MAX_BATCH_BYTES:
        raise UsageError(f"That is over {MAX_BATCH_BYTES // MB} MB. Use `chessitize transcribe`.")


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _plain(name: str) -> str:
    """A safe file name that still sorts like the one given."""
    stem = re.sub(r"[^A-Za-z0-9-]", "_", PurePosixPath(name).stem)
    return stem[-80:] + _suffix(name)


def start_read(about: dict[str, Any]) -> str | None:
    """The start position of the game that was read, which nobody need have typed."""
    return pgntext.read_tags(about["game"]["pgn"]).get("FEN")
