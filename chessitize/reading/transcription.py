"""Reads the games in a series of picture files, or in a video."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import chess
import numpy as np

from chessitize.corners import Corners
from chessitize.errors import BoardError, ChessitizeError, UsageError
from chessitize.reading.game import Game, game_of
from chessitize.reading.reader import GameReader
from chessitize.reading.sources import Known, Onlooker, Progress, Source, find_sources
from tracker.starts.unstated import Start
from tracker.tree import Tracker
from vision.locating import describe_misplaced
from vision.pictures import PictureError, load_picture, reduction_for
from vision.pyramid import Pyramid

_LOG = logging.getLogger("chessitize")
_TRIES = 4
"""How many readable pictures may come before one that shows the start position."""
_NOTHING_READ = "None of the pictures can be read. Copy them from the camera again."


def read_games(
    paths: Iterable[str | Path],
    corners: Corners | None = None,
    board: Start | None = None,
    result: str | None = None,
    *,
    fixes: Sequence[tuple[int, chess.Move]] = (),
    progress: Progress | None = None,
) -> list[Game]:
    """From one video or folder, or from pictures. The other arguments are about the first game."""
    source, *others = find_sources(paths)
    if others:
        raise UsageError(
            f"{source.path} and {others[0].path} are separate recordings. Give one at a time."
        )
    return read_source(source, Known(corners, board, result, tuple(fixes)), progress)


def read_source(
    source: Source, known: Known, progress: Progress | None = None, onlooker: Onlooker | None = None
) -> list[Game]:
    """One game, or more if the pieces are set up again."""
    progress = progress or (lambda _: None)
    if source.pictures:
        return _read_pictures(source.pictures, known, onlooker, progress)
    from chessitize.reading.video.games import read_video  # FFmpeg is a large library to load.

    return read_video(source.path, known, onlooker, progress)


def _read_pictures(
    files: Sequence[Path], known: Known, onlooker: Onlooker | None, progress: Progress
) -> list[Game]:
    reduction = _reduction(files)
    reader = GameReader(known.start, known.reduced_corners(reduction))
    troubles: list[BoardError] = []
    for number, file in enumerate(files):
        picture = _pyramid(file, reduction, reader.halvings)
        reader.add(picture)
        if onlooker and picture is not None:
            onlooker(f"{number:03}", number, picture, reader)
        progress((number + 1) / len(files))
        if picture is None or reader.trouble is None:
            continue
        if reader.corners is not None:
            _LOG.warning("%s: the board cannot be seen. It counts as a missed picture.", file)
            continue
        troubles.append(BoardError(reader.trouble.kind, f"{file}: {reader.trouble}"))
        if len(troubles) > _TRIES:
            break
    if reader.corners is None:
        raise troubles[0] if troubles else ChessitizeError(_NOTHING_READ)
    for trouble in troubles:
        _LOG.warning("%s", trouble)
    if reader.misplaced:
        _LOG.warning("%s", describe_misplaced(reader.misplaced))
    return _games_of(reader, known, known.full_corners(reader, reduction))


def _games_of(reader: GameReader, known: Known, corners: Corners) -> list[Game]:
    """The reader's game, and any that were played after it."""
    games = [game_of(known.finish(reader), corners, known.result)]
    tracker: Tracker = reader.tracker
    first = 0
    while rematch := tracker.rematch():
        first, tracker = first + rematch[0], rematch[1]
        if (reading := tracker.finish()).plies:
            games.append(game_of(reading, corners, None, first))
    return games


def _reduction(files: Sequence[Path]) -> int:
    for file in files:
        try:
            return reduction_for(file)
        except PictureError:
            continue
    return 1


def _pyramid(file: Path, reduction: int, halvings: int) -> Pyramid | None:
    small = _load(file, reduction << halvings)
    return None if small is None else Pyramid(small, halvings, lambda: _load(file, reduction))


def _load(file: Path, reduction: int) -> np.ndarray | None:
    try:
        return load_picture(file, reduction)
    except PictureError as error:
        _LOG.warning("%s It counts as a missed picture.", error)
        return None
