"""Sorting and reading an upload. Each job gives what is to be stored in its `batch.json`."""

import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import chess
import cv2
import numpy as np

from chessitize.castling import spelt_after
from chessitize.daemon.page.site import Site
from chessitize.errors import ChessitizeError
from chessitize.reading.reader import GameReader
from chessitize.reading.sources import Known, Source, parse_start, picture_files
from chessitize.reading.transcription import read_source
from chessitize.web.batches import Batch, start_read
from chessitize.web.helper import report
from vision.pictures import PictureError, load_picture, reduction_for
from vision.pyramid import Pyramid

PREVIEW_SIDE = 720

About = dict[str, Any]


class _Notes(logging.Handler):
    """The reader's warnings, with the files under the names that their owner knows."""

    def __init__(self, batch: Batch, about: About) -> None:
        super().__init__()
        self.notes: list[str] = []
        self._names = {str(batch.files / file["stored"]): file["name"] for file in about["files"]}
        self._path = re.compile(re.escape(f"{batch.files}/") + r"[\w-]*\.\w+")
        logging.getLogger("chessitize").addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self.notes.append(self.renamed(record.getMessage()))

    def renamed(self, message: object) -> str:
        return self._path.sub(lambda path: self._names.get(path[0], path[0]), str(message))


class _Frames:
    """A video's frames. It has a reader for each false start and each game."""

    def __init__(self, batch: Batch) -> None:
        self._folder = batch.previews
        self._readers: dict[GameReader, dict[int, str]] = {}

    def keep(self, name: str, number: int, picture: Pyramid, reader: GameReader) -> None:
        names = self._readers.setdefault(reader, {})
        names[number] = f"frame-{len(self._readers)}-{number}.jpg"
        _save_preview(self._folder / names[number], picture.full)

    def names(self, numbers: list[int]) -> list[str]:
        """The first game's first frame, and then these."""
        enough = (
            n for reader, n in self._readers.items() if len(reader.reading().plies) >= len(numbers)
        )
        names = next(enough, {})
        return [names.get(number, "none") for number in (min(names, default=0), *numbers)]


def sort(site: Site, batch: Batch, about: About) -> About:
    if about["video"]:
        return {"order": [0]}
    notes = _Notes(batch, about)
    numbers = {batch.files / file["stored"]: n for n, file in enumerate(about["files"])}
    try:
        paths = picture_files([batch.files])
    except ChessitizeError as error:
        raise ChessitizeError(notes.renamed(error)) from None
    for done, path in enumerate(paths, 1):
        with suppress(PictureError):  # Reading will name it.
            picture = load_picture(path, reduction_for(path, PREVIEW_SIDE))
            _save_preview(batch.previews / f"{numbers[path]}.jpg", picture)
        report(progress=done / len(paths))
    return {"order": [numbers[path] for path in paths]}


def read(site: Site, batch: Batch, about: About) -> About:
    frames = _Frames(batch)
    order, is_video, notes = about["order"], about["video"], _Notes(batch, about)
    paths = tuple(batch.files / about["files"][number]["stored"] for number in order)
    fixes = tuple((ply, _fixed_move(about, ply, move)) for ply, move in about["fixes"])
    try:
        game, *later = read_source(
            Source(paths[0], () if is_video else paths),
            Known(None, parse_start(about["fen"] or None), about.get("result"), fixes),
            lambda share: report(progress=share),
            frames.keep if is_video else None,
        )
    except ChessitizeError as error:
        raise ChessitizeError(notes.renamed(error)) from None
    numbers = [move.picture for move in game.moves]
    pictures = frames.names(numbers) if is_video else [f"{order[n]}.jpg" for n in (0, *numbers)]
    if later:
        notes.notes.append("The pieces were set up again. The PGN holds the later games too.")
    return {
        "game": game.as_dict(),
        "later": [each.pgn for each in later],
        "pictures": pictures,
        "notes": notes.notes,
    }


def _fixed_move(about: About, ply: int, uci: str) -> chess.Move:
    before = (chess.Move.from_uci(move["uci"]) for move in about["game"]["moves"][:ply])
    return spelt_after(start_read(about), before, chess.Move.from_uci(uci))


def _save_preview(path: Path, picture: np.ndarray) -> None:
    scale = min(1, PREVIEW_SIDE / max(picture.shape[:2]))
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes())
