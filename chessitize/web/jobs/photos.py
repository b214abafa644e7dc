"""Sorting an upload, seeking its board and reading it. Each gives what `batch_queue` stores."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import chess
import cv2
import numpy as np

from chessitize import codec
from chessitize.castling import spelt_for
from chessitize.daemon.page.site import Site
from chessitize.errors import BoardError, ChessitizeError, UsageError
from chessitize.reading import game as reading
from chessitize.reading.reader import GameReader, find_position
from chessitize.reading.sources import Known, Source, parse_start, picture_files
from chessitize.reading.transcription import best_take
from chessitize.reading.video.segment import PLIES_MISSED
from chessitize.web.batch import Batch
from chessitize.web.batch_record import About, Fix, Found, Game, Plan, Reading, Shares, Sighting
from chessitize.web.helper import report
from tracker.fen import board_at
from tracker.starts.unstated import Start, Unstated
from vision.pictures import (
    PictureError,
    RefusedPictureError,
    load_picture,
    reduction_for,
    upright_size,
)
from vision.pyramid import Pyramid

PREVIEW_SIDE, THUMBNAIL_SIDE = 1280, 360
_STILL_SECONDS = (0, 1, 2, 4, 8, 16, 32, 64, 128)

Outcome = dict[str, Any]


class _Notes(logging.Handler):
    """The reader's warnings, with the files under the names that their owner knows."""

    def __init__(self, batch: Batch, about: About) -> None:
        super().__init__()
        self.notes: list[str] = []
        self._names = {str(batch.files / file.stored): file.name for file in about.files}
        self._path = re.compile(re.escape(f"{batch.files}/") + r"[\w-]*\.\w+")
        logging.getLogger("chessitize").addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self.notes.append(self.renamed(record.getMessage()))

    def renamed(self, message: object) -> str:
        return self._path.sub(lambda path: self._names.get(path[0], path[0]), str(message))


def sort(site: Site, batch: Batch, about: About) -> Outcome:
    numbers = {batch.files / file.stored: n for n, file in enumerate(about.files)}
    try:
        paths = () if about.video else picture_files([batch.files])
        for done, path in enumerate(paths, 1):
            _save_previews(batch, path, numbers[path])
            report(progress=done / len(paths))
    except ChessitizeError as error:
        raise ChessitizeError(_Notes(batch, about).renamed(error)) from None
    order = [numbers[path] for path in paths] or [0]
    return {"order": order} | _seek(batch, about, Plan(order))


def _save_previews(batch: Batch, path: Path, number: int) -> None:
    for name, picture in _alone(path, number):
        _save_preview(batch.previews / name, picture)
        _save_preview(batch.previews / f"small-{name}", picture, THUMBNAIL_SIDE)


def find(site: Site, batch: Batch, about: About) -> Outcome:
    return _seek(batch, about, _plan(about))


def _plan(about: About) -> Plan:
    assert about.due and about.due.plan
    return about.due.plan


def _seek(batch: Batch, about: About, plan: Plan) -> Outcome:
    """The board in the first picture, or in the first of a video's stills that shows the start."""
    try:
        start = parse_start(plan.fen or None)
    except UsageError:  # It is still being typed.
        start = Unstated.ANY
    first = plan.order[0]
    path = batch.files / about.files[first].stored
    seen = []
    try:
        for name, picture in _stills(batch, path) if about.video else _alone(path, first):
            seen.append(_sighting(name, picture, start, PLIES_MISSED if about.video else 0))
            if about.video and (len(seen) == 1 or seen[-1].corners):
                _save_preview(batch.previews / "small-0.jpg", picture, THUMBNAIL_SIDE)
            if not seen[-1].trouble:
                break
    except ChessitizeError as error:
        raise ChessitizeError(_Notes(batch, about).renamed(error)) from None
    best = min(
        seen or [Sighting(None, None, "damaged")], key=lambda s: (not s.corners, bool(s.trouble))
    )
    stills = [each.picture for each in seen if about.video]
    return {"found": codec.to_data(Found(first, plan.fen, best)), "stills": stills}


def _alone(path: Path, number: int) -> Iterator[tuple[str, np.ndarray]]:
    """Nothing if it is damaged. Reading will name it."""
    with suppress(PictureError):
        try:
            yield f"{number}.jpg", load_picture(path, reduction_for(path, PREVIEW_SIDE))
        except RefusedPictureError as error:
            raise ChessitizeError(str(error)) from None


def _stills(batch: Batch, path: Path) -> Iterator[tuple[str, np.ndarray]]:
    from vision.video.decoding import Video, VideoError  # FFmpeg is a large library to load.

    due = list(_STILL_SECONDS)
    try:
        with Video(path) as video:
            for frame in video:
                if frame.time >= due[0]:
                    name, picture = f"still-{int(frame.time)}.jpg", frame.picture()
                    _save_preview(batch.previews / name, picture)
                    yield name, picture
                    if not (due := [seconds for seconds in due if seconds > frame.time]):
                        return
                    report(progress=1 - len(due) / len(_STILL_SECONDS))
    except VideoError as error:
        raise ChessitizeError(str(error)) from None


def _sighting(name: str, picture: np.ndarray, start: Start, plies: int) -> Sighting:
    try:
        corners = find_position(picture, start, plies=plies).sampler.grid.corners
    except BoardError as error:
        if error.kind == "wrong position" and start is not Unstated.ANY:
            return replace(_sighting(name, picture, Unstated.ANY, 0), trouble=error.kind)
        return Sighting(name, None, error.kind)
    return Sighting(name, _shares(corners, picture.shape[1::-1]))


def _shares(corners: Any, size: tuple[int, ...]) -> Shares:
    return [(x, y) for x, y in ((np.asarray(corners) + 0.5) / size).round(4).tolist()]


def read(site: Site, batch: Batch, about: About) -> Outcome:
    plan, notes = _plan(about), _Notes(batch, about)
    paths = tuple(batch.files / about.files[number].stored for number in plan.order)

    def preview(name: str) -> str:
        if about.video:
            return f"frame-{name.replace('.', '-')}.jpg"
        return f"{plan.order[int(name)]}.jpg"

    def keep_frame(name: str, number: int, picture: Pyramid, reader: GameReader) -> None:
        _save_preview(batch.previews / preview(name), picture.full)

    try:
        size = _size(paths, about.video)
        take = best_take(
            Source(paths[0], () if about.video else paths),
            _known(about, plan, size),
            lambda share: report(progress=share),
            keep_frame if about.video else None,
        )
    except ChessitizeError as error:
        raise ChessitizeError(notes.renamed(error)) from None
    games = []
    for number, (game, names) in enumerate(zip(take.games, take.names, strict=True)):
        shown = (min(names), *(move.picture for move in game.moves))
        pictures = [preview(names[n]) if n in names else "none" for n in shown]
        board = None
        if about.video or number == 0:  # A later game in pictures is read on the first's grid.
            located = pictures[0] if about.video else preview(names[take.located])
            board = Sighting(located, _shares(game.corners, size))
        fixes = about.corrections_of(number).fixes
        read = codec.from_data(Game, game.as_dict())
        unfit = _unfit(game, fixes)
        games.append(replace(read, pictures=pictures, board=board, fixes=fixes, notes=unfit))
    return {"reading": codec.to_data(Reading(plan, games, notes.notes))}


def _size(paths: tuple[Path, ...], is_video: bool) -> tuple[int, int]:
    """In the pixels that corners are given in. Reading names a file that has none."""
    if is_video:
        from vision.video.decoding import Video, VideoError

        with suppress(VideoError), Video(paths[0]) as video:
            return video.stored[::-1] if video.quarters % 2 else video.stored
    for path in paths:
        with suppress(PictureError):
            return upright_size(path)
    return PREVIEW_SIDE, PREVIEW_SIDE


def _known(about: About, plan: Plan, size: tuple[int, int]) -> Known:
    def told(game: int) -> Known:
        said = about.corrections_of(game)
        fixes = tuple((fix.ply, _move(fix)) for fix in said.fixes)
        positions = tuple(fix.position for fix in said.fixes)
        return Known(result=said.result, fixes=fixes, fixed_in=positions)

    return replace(
        told(0),
        corners=(np.array(plan.corners) * size - 0.5).round(1).tolist() if plan.corners else None,
        board=parse_start(plan.fen or None),
        later=tuple(map(told, range(1, len(about.corrections)))),
    )


def _move(fix: Fix) -> chess.Move:
    return spelt_for(board_at(fix.position), chess.Move.from_uci(fix.move))


def _unfit(game: reading.Game, fixes: list[Fix]) -> list[str]:
    """A word on each correction that the game lacks, unless a later one has overruled it."""
    board, played = board_at(game.fen), set()
    for each in game.moves:
        played.add((board.board_fen(), each.move))
        board.push(each.move)
    notes = []
    for number, fix in enumerate(fixes):
        if all(later.ply > fix.ply for later in fixes[number + 1 :]):
            board, move = board_at(fix.position), _move(fix)
            if (board.board_fen(), move) not in played:
                name = board.variation_san([move])
                notes.append(f"Your correction {name} does not fit this reading, and is set aside.")
    return notes


def _save_preview(path: Path, picture: np.ndarray, longest: int = PREVIEW_SIDE) -> None:
    scale = min(1, longest / max(picture.shape[:2]))
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    path.parent.mkdir(exist_ok=True)
    part = path.with_name(".part")  # The page may be sending the one that this replaces.
    part.write_bytes(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes())
    part.replace(path)
