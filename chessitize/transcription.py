"""Reads the games in a series of picture files."""

import logging
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import chess
import numpy as np

from chessitize.arguments import Corners
from chessitize.errors import BoardError, ChessitizeError
from chessitize.game import Game, game_of
from chessitize.reader import GameReader
from vision.locating import describe_misplaced
from vision.pictures import PictureError, list_pictures, load_picture, reduction_for

_LOG = logging.getLogger("chessitize")
_TRIES = 4
"""How many readable pictures may come before one that shows the start position."""

Onlooker = Callable[[Path, np.ndarray | None, GameReader], None]
"""Told of each picture once it is read."""


def picture_files(paths: Iterable[str | Path]) -> list[Path]:
    try:
        return list_pictures(paths)
    except PictureError as error:
        raise ChessitizeError(str(error)) from None


def read_pictures(
    files: Sequence[Path],
    corners: Corners | None = None,
    board: chess.Board | None = None,
    result: str | None = None,
    onlooker: Onlooker | None = None,
) -> list[Game]:
    """One game, or more if the pieces are set up again. `result` is the first game's."""
    reduction = _reduction(files)
    given = None if corners is None else (np.array(corners) + 0.5) / reduction - 0.5
    reader = GameReader(board, given)
    troubles: list[BoardError] = []
    for file in files:
        picture = _load(file, reduction)
        reader.add(picture)
        if onlooker:
            onlooker(file, picture, reader)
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
    found = ((reader.corners + 0.5) * reduction - 0.5).round(1).tolist()
    return games_of(reader, corners or found, result)


_NOTHING_READ = "None of the pictures can be read. Copy them from the camera again."


def games_of(reader: GameReader, corners: Corners, result: str | None) -> list[Game]:
    """The reader's game, and any that were played after it."""
    reading = reader.finish(result)
    games = [game_of(reading, corners, result)]
    if reading.result not in ("*", games[0].result):
        _LOG.warning("The pictures show %s, not %s. Check the result.", reading.result, result)
    tracker, first = reader.tracker, 0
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


def _load(file: Path, reduction: int) -> np.ndarray | None:
    try:
        return load_picture(file, reduction)
    except PictureError as error:
        _LOG.warning("%s It counts as a missed picture.", error)
        return None
