"""Tells whether a picture shows the pieces set up again, with at most a few moves made."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import partial

import chess
import numpy as np

from chessitize.journal.album import Album
from chessitize.journal.events import Split
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot
from chessitize.reading.clock_reader import MakeReader
from chessitize.reading.reader import GameReader
from clock.keys import Side

MOST_PLIES = 5
_UNMOVED = frozenset(chess.SquareSet(chess.BB_BACKRANKS & ~chess.BB_FILE_B & ~chess.BB_FILE_G))
"""No first move touches these, so a fault there is a misreading or an odds game."""


@dataclass(frozen=True)
class SetUp:
    moves: list[chess.Move]
    white_side: Side | None
    fen: str | None
    corners: list[list[float]] | None


def side_of_white(corners: np.ndarray) -> Side | None:
    """The camera faces the board, so its right is the left of someone facing the displays."""
    a1, h1, h8, a8 = corners
    across, down = (a1 + h1) - (a8 + h8)
    if abs(across) <= abs(down):
        return None
    return Side.LEFT if across > 0 else Side.RIGHT


def find_set_up(
    record: Record, picture: np.ndarray, plies: int, make_reader: MakeReader = GameReader
) -> SetUp | None:
    """The board is found afresh, since it may have been moved or turned for the next game."""
    most = min(plies, MOST_PLIES)
    for fen, corners in _starts(record):
        read = partial(_read, picture, fen, corners, make_reader)
        if (longest := read(most)).corners is None:
            continue
        for count in range(1, most + 1):  # Not every press need have been for a move.
            reader = longest if count == most else read(count)
            reading, found = reader.reading(), reader.corners
            if found is None or reader.differences() is None or len(reading.plies) > count:
                continue
            if shows(picture, reading.board(), found, make_reader, _UNMOVED):
                moves = [ply.move for ply in reading.plies]
                return SetUp(moves, side_of_white(found), fen, corners)
    return None


def _read(
    picture: np.ndarray,
    fen: str | None,
    corners: list[list[float]] | None,
    make_reader: MakeReader,
    plies: int,
) -> GameReader:
    """A reader that has missed every picture before this one, which is of that many plies."""
    reader = make_reader(chess.Board(fen or chess.STARTING_FEN), corners)
    for _ in range(plies):
        reader.add(None)
    reader.add(picture)
    return reader


def shows(
    picture: np.ndarray,
    board: chess.Board,
    corners: np.ndarray,
    make_reader: MakeReader,
    excused: Container[chess.Square] = (),
) -> bool:
    """By a new reader, since one that has seen the picture excuses what it could not explain."""
    reader = make_reader(chess.Board(board.fen()), corners.tolist())
    reader.add(picture)
    return reader.corners is not None and all(each in excused for each in reader.misplaced)


def _starts(record: Record) -> Iterator[tuple[str | None, list[list[float]] | None]]:
    """The usual position or the last game's; the finder's grid or the last game's, either way."""
    given = record.start.corners
    for fen in dict.fromkeys((None, record.fen)):
        for corners in [None, given, given[2:] + given[:2]] if given else [None]:
            yield fen, corners


def find_split(record: Record, album: Album, presses: range) -> Split | None:
    """The first of these presses at which the pieces stand set up, or one move on."""
    for press in presses:
        picture = album.get(Shot(press))
        if picture is not None and (found := find_set_up(record, picture, 1)):
            details = found.white_side, found.fen, found.corners
            return Split(press, "", bool(found.moves), *details, by_hand=True)
    return None
