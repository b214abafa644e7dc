"""Reads the games in a series of picture files, or in a video."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import chess
import numpy as np

from chessitize.corners import Corners
from chessitize.errors import BoardError, ChessitizeError, UsageError
from chessitize.reading.game import Game, game_of
from chessitize.reading.reader import GameReader
from chessitize.reading.retakes import Retakes
from chessitize.reading.sources import Known, Onlooker, Progress, Source, find_sources
from chessitize.reading.takes import SourceReader, Take
from tracker.reading import Reading
from tracker.starts.unstated import Start
from vision.locating import describe_misplaced
from vision.pictures import PictureError, RefusedPictureError, load_picture, reduction_for
from vision.pyramid import Pyramid

_LOG = logging.getLogger("chessitize")
_TRIES = 4
"""How many readable pictures may come before one that shows the start position."""
_IDLE = 2
"""After so many pictures with no move, none is due in the next."""
_NOTHING_READ = "None of the pictures can be read. Copy them from the camera again."
_LAST_UNSEEN = (
    "The last picture ({}) is damaged or shows no board, so a last move may be missing. "
    "If none was made, leave that picture out."
)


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
    return best_take(source, known, progress, onlooker).games


def best_take(
    source: Source, known: Known, progress: Progress | None = None, onlooker: Onlooker | None = None
) -> Take:
    reads = Retakes(source, partial(_read, source), onlooker, progress or (lambda _: None))
    try:
        reads.choose_board(known)
        reads.slow_down()
        reads.unmirror()
    finally:
        for warning in [*reads.take.warnings, *reads.notes]:
            _LOG.warning("%s", warning)
    return reads.take


def _read(
    source: Source, known: Known, take: Take, onlooker: Onlooker | None, progress: Progress
) -> None:
    if source.pictures:
        return _read_pictures(source.pictures, known, take, onlooker, progress)
    from chessitize.reading.video.games import read_video  # FFmpeg is a large library to load.

    return read_video(source.path, known, take, onlooker, progress)


def _read_pictures(
    files: Sequence[Path], known: Known, take: Take, onlooker: Onlooker | None, progress: Progress
) -> None:
    reduction = _reduction(files)
    reader = take.reader = SourceReader(known.start, known.reduced_corners(reduction))
    reader.choice = known.choice
    troubles: list[BoardError] = []
    before_last = None
    names = [f"{number:03}" for number in range(len(files))]
    for number, file in enumerate(files):
        picture = _pyramid(file, reduction, reader.halvings, take.warnings)
        if number == len(files) - 1 and reader.seen:
            before_last = reader.fork()
        reader.add(picture)
        take.located += reader.location is None
        if onlooker and picture is not None:
            onlooker(names[number], number, picture, reader)
        progress((number + 1) / len(files))
        if picture is None or reader.trouble is None:
            continue
        if reader.corners is not None:
            take.warnings.append(
                f"{file}: the board cannot be seen. It counts as a missed picture."
            )
            continue
        troubles.append(BoardError(reader.trouble.kind, f"{file}: {reader.trouble}"))
        if len(troubles) > _TRIES:
            break
    if reader.location is None:
        raise troubles[0] if troubles else ChessitizeError(_NOTHING_READ)
    take.warnings += [*map(str, troubles), *reader.warnings()]
    if reader.misplaced:
        take.warnings.append(describe_misplaced(reader.misplaced))
    take.other_boards = reader.location.rivals
    reading = known.finish(reader)
    if reading.problem and before_last and reader.seen is None:
        reading = _with_last_unseen(reading, known.finish(before_last), len(files) - 1)
    corners = known.full_corners(reader, reduction)
    take.games.append(game_of(reading, corners, known.result))
    take.names.append(dict(enumerate(names)))
    for first, later, result in _rematches(reader, known):
        take.games.append(game_of(later, corners, result, first))
        take.names.append(dict(enumerate(names[first:], first)))


def _with_last_unseen(reading: Reading, before: Reading, last: int) -> Reading:
    """`before` is the reading without the last picture, which showed nothing."""
    if before.problem:
        return reading
    moved = before.plies[-1].picture if before.plies else 0
    return before if last - moved > _IDLE else replace(reading, problem=_LAST_UNSEEN.format(last))


def _rematches(reader: GameReader, known: Known) -> Iterator[tuple[int, Reading, str | None]]:
    """Each game that was played after the reader's, its first picture's number and given result."""
    tracker = reader.tracker
    first, number = 0, 1
    while rematch := tracker.rematch():
        first, tracker = first + rematch[0], rematch[1]
        if tracker.finish().plies:
            told = known.of_game(number)
            yield first, told.finish(tracker), told.result
            number += 1


def _reduction(files: Sequence[Path]) -> int:
    for file in files:
        try:
            return reduction_for(file)
        except PictureError:
            continue
    return 1


def _pyramid(file: Path, reduction: int, halvings: int, warnings: list[str]) -> Pyramid | None:
    def load(reduction: int) -> np.ndarray | None:
        try:
            return load_picture(file, reduction)
        except RefusedPictureError as error:
            raise ChessitizeError(str(error)) from None
        except PictureError as error:
            warnings.append(f"{error} It counts as a missed picture.")
            return None

    small = load(reduction << halvings)
    return None if small is None else Pyramid(small, halvings, lambda: load(reduction))
