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
from chessitize.journal.transcript import is_start_sure
from chessitize.reading.clock_reader import MakeReader
from chessitize.reading.reader import GameReader
from clock.keys import Side
from tracker.fen import board_at, position_of
from tracker.reading import Reading
from tracker.starts.unstated import Start, Unstated

MOST_PLIES = 5
_MISREAD = 2
_MOST_ODDS = 2
"""With more pieces missing than this, the players are taken to be still setting up."""
_UNMOVED = frozenset(chess.SquareSet(chess.BB_BACKRANKS & ~chess.BB_FILE_B & ~chess.BB_FILE_G))
"""No first move touches these, so a fault there is a misreading or an odds game."""


@dataclass(frozen=True)
class SetUp:
    moves: list[chess.Move]
    white_side: Side | None
    fen: str | None
    corners: list[list[float]] | None


def start_of(fen: str | None, *, scan: bool = False) -> Start:
    """What a reader is told."""
    return board_at(fen) if fen else Unstated.ANY if scan else Unstated.LINED_UP


def off_the_array(
    picture: np.ndarray, fen: str, corners: np.ndarray, make_reader: MakeReader
) -> tuple[chess.Square, ...]:
    """The squares that surely hold another piece than this Chess960 array has there."""
    reader = make_reader(Unstated.CHESS960, corners.tolist())
    reader.add(picture)
    reading = reader.reading()
    if reader.corners is None or not (is_start_sure(reading) or reading.unsure_squares):
        return ()
    seen, wanted = board_at(reading.fen), board_at(fen)
    squares = chess.SquareSet(chess.BB_BACKRANKS) - chess.SquareSet(reading.unsure_squares)
    return tuple(square for square in squares if seen.piece_at(square) != wanted.piece_at(square))


def side_of_white(corners: np.ndarray) -> Side | None:
    """The camera faces the board, so its right is the left of someone facing the displays."""
    a1, h1, h8, a8 = corners
    across, down = (a1 + h1) - (a8 + h8)
    if abs(across) <= abs(down):
        return None
    return Side.LEFT if across > 0 else Side.RIGHT


def find_set_up(
    record: Record,
    picture: np.ndarray,
    plies: int,
    make_reader: MakeReader = GameReader,
    *,
    last: Reading | None = None,
    at_odds: bool = True,
) -> SetUp | None:
    """The board is found afresh, since it may have been moved or turned for the next game.

    `last` is the record's reading. Unless `at_odds`, missing pieces may have been captured in it.
    """
    most = min(plies, MOST_PLIES)
    for fen, corners in _starts(record, last):
        read = partial(_read, picture, fen, corners, make_reader)
        if (longest := read(most)).corners is None:
            continue
        for count in range(1, most + 1):  # Not every press need have been for a move.
            reader = longest if count == most else read(count)
            reading, found = reader.reading(), reader.corners
            if found is None or reader.differences() is None or len(reading.plies) > count:
                continue
            if not (fen or _is_whole(reading, last, at_odds)):
                continue
            if shows(picture, reading.board(), found, make_reader, _UNMOVED):
                moves = [ply.move for ply in reading.plies]
                return SetUp(moves, side_of_white(found), fen, corners)
    return None


def _is_whole(found: Reading, last: Reading | None, at_odds: bool) -> bool:
    """Whether a lined-up start has all the pieces that a game may begin with."""
    board = board_at(found.fen)
    if last and board.occupied == board_at(last.fen).occupied:
        return True
    fewer, more = sorted(16 - chess.popcount(army) for army in board.occupied_co)
    return fewer == 0 and more <= _MOST_ODDS * at_odds


def _read(
    picture: np.ndarray,
    fen: str | None,
    corners: list[list[float]] | None,
    make_reader: MakeReader,
    plies: int,
) -> GameReader:
    """A reader that has missed every picture before this one, which is of that many plies."""
    reader = make_reader(start_of(fen), corners)
    if fen is None:  # A ply brings out one piece at most, and to seek the plies is slow.
        reader.most_misplaced = plies + _MISREAD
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
    reader = make_reader(position_of(board), corners.tolist())
    reader.add(picture)
    return reader.corners is not None and all(each in excused for each in reader.misplaced)


def _starts(
    record: Record, last: Reading | None
) -> Iterator[tuple[str | None, list[list[float]] | None]]:
    """A lined-up start or the last game's; the finder's grid or the last game's, either way."""
    given = record.start.corners
    scanned = last.fen if last and record.start.scan and is_start_sure(last) else None
    is_chess = not (record.guided and record.guided.terms.pawns)
    for fen in dict.fromkeys((None, (record.fen or scanned) if is_chess else None)):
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
