"""What one picture says of the board between games."""

import chess
import numpy as np

from chessitize.daemon.messages import BoardNews, NextStart, Scanned
from chessitize.reading.clock_reader import MakeReader
from chessitize.reading.reader import BoardError, GameReader
from chessitize.reading.set_up import off_the_array, side_of_white, start_of
from chessitize.start_words import start_words
from clock.arrays import back_rank
from tracker.fen import board_at
from tracker.starts.unstated import Start, Unstated
from vision.locating import describe_misplaced

_WORTH_SAYING = 0.85
"""Before a game a word costs the players only a glance, and one picture seldom proves a swap."""


def scout(
    picture: np.ndarray, plan: NextStart, make_reader: MakeReader
) -> tuple[np.ndarray, BoardNews]:
    """The corners of a board that is set up, and the news of it. Raises BoardError."""
    reader, corners = _read(picture, start_of(plan.fen, scan=plan.scan), plan, make_reader)
    if reader.misplaced:
        raise BoardError("wrong position", describe_misplaced(reader.misplaced, bool(plan.corners)))
    side, reading = side_of_white(corners), reader.reading()
    is_drawn = plan.chess960 is not None
    if is_drawn and (squares := off_the_array(picture, reading.fen, corners, make_reader)):
        names = tuple(map(chess.square_name, squares))
        advice = (
            f"The pieces on {', '.join(names)} are not those of array {plan.chess960}. "
            f"Set up {back_rank(plan.chess960 or 0)} from a to h, on both sides."
        )
        return corners, BoardNews("wrong position", side, advice, scouted=True, off_array=names)
    if reading.start_confidence < _WORTH_SAYING:
        return corners, BoardNews("ready", side, scouted=True)
    words = start_words(board_at(reading.fen))
    return corners, BoardNews("ready", side, scouted=True, start=reading.fen, start_words=words)


def scan(picture: np.ndarray, plan: NextStart, make_reader: MakeReader) -> Scanned:
    """Whatever position stands on the board."""
    try:
        reader, corners = _read(picture, Unstated.ANY, plan, make_reader)
    except BoardError as trouble:
        return Scanned(trouble=str(trouble))
    reading = reader.reading()
    unsure = tuple(map(chess.square_name, sorted({*reading.unsure_squares, *reader.misplaced})))
    return Scanned(reading.fen, unsure, corners.round(1).tolist())


def _read(
    picture: np.ndarray, start: Start, plan: NextStart, make_reader: MakeReader
) -> tuple[GameReader, np.ndarray]:
    reader = make_reader(start, plan.corners)
    reader.add(picture)
    if reader.corners is None:
        raise reader.trouble or BoardError("no board")
    return reader, reader.corners
