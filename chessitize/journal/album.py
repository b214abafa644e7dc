"""A game's pictures on disk. Imports OpenCV."""

import re
import struct
import threading
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from chessitize.journal import files
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot, parse_shots
from chessitize.journal.store import StoredGame

QUALITY = 92
MAX_UNSAVED_BYTES = 20_000_000
_BLOCK = 16  # A crop along JPEG's own blocks is encoded again with next to no loss.
_CROP_NOTE = re.compile(rb"\xff\xd8\xff\xfe..chessitize margins (\d+) (\d+) (\d+) (\d+);", re.S)

Box = tuple[int, int, int, int]


class Album:
    """A picture that is put stays in memory until `save` succeeds."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._unsaved: dict[Shot, bytes] = {}
        self._saving = threading.Lock()

    @classmethod
    def of(cls, game: StoredGame, record: Record, earlier: "Album | None" = None) -> "Album":
        """A game that began in another's record takes its first pictures from that one's album."""
        album, origin = cls(game.pictures), record.start.origin
        if origin and not game.written_summary():
            earlier = earlier or cls(game.folder.with_name(origin.game) / game.pictures.name)
            first, own = Shot(int(record.start.moved)), album.shots()
            for shot in earlier.shots():
                mine = Shot(shot.press - origin.press, shot.look)
                if first <= mine and mine.press <= record.presses and mine not in own:
                    album._unsaved[mine] = earlier._read(shot)
        return album

    def shots(self) -> set[Shot]:
        return parse_shots(path.name for path in self._folder.glob("*.jpg")) | {*self._unsaved}

    def put(self, shot: Shot, picture: np.ndarray) -> None:
        with self._saving:
            while sum(map(len, self._unsaved.values())) > MAX_UNSAVED_BYTES:
                del self._unsaved[min(self._unsaved)]
            self._unsaved[shot] = _encode(picture)

    def save(self) -> None:
        with self._saving:
            for shot in sorted(self._unsaved):
                files.replace(self._folder / shot.name, self._unsaved[shot])
                del self._unsaved[shot]

    def discard(self, shot: Shot) -> None:
        (self._folder / shot.name).unlink(missing_ok=True)

    def get(self, shot: Shot) -> np.ndarray | None:
        """The picture at its first size, even if it has been cropped. None if it is missing."""
        data = self._read(shot)
        picture = _decode(data)
        if picture is not None and (note := _CROP_NOTE.match(data)):
            return cv2.copyMakeBorder(picture, *map(int, note.groups()), cv2.BORDER_REPLICATE)
        return picture

    def crop(self, shot: Shot, box: Box) -> None:
        """Cut away all but x, y, width, height. The file notes the margins that it lost."""
        data = self._read(shot)
        picture = None if _CROP_NOTE.match(data) else _decode(data)
        if picture is None:
            return
        (x, y, width, height), (rows, columns) = box, picture.shape[:2]
        left, top = max(0, x - x % _BLOCK), max(0, y - y % _BLOCK)
        right, bottom = min(columns, x + width), min(rows, y + height)
        margins = top, rows - bottom, left, columns - right
        if left < right and top < bottom and any(margins):
            note = b"chessitize margins %d %d %d %d;" % margins
            head = b"\xff\xd8\xff\xfe" + struct.pack(">H", len(note) + 2) + note
            cropped = _encode(picture[top:bottom, left:right])
            with suppress(FileNotFoundError):  # The game was deleted meanwhile.
                files.overwrite(self._folder / shot.name, head + cropped[2:])

    def _read(self, shot: Shot) -> bytes:
        try:
            return self._unsaved.get(shot) or (self._folder / shot.name).read_bytes()
        except OSError:
            return b""


def _encode(picture: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()


def _decode(data: bytes) -> np.ndarray | None:
    # OpenCV paints the rest of a truncated JPEG grey, which would read as missing pieces.
    if not data.endswith(b"\xff\xd9"):
        return None
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
