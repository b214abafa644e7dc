"""The functions that `chessitize` exports."""

import os
import random
from collections.abc import Iterable
from contextlib import closing
from numbers import Integral
from pathlib import Path

import chess
import cv2
import numpy as np

from chessitize.arguments import checked_board, parse_result
from chessitize.corners import checked_corners
from chessitize.errors import BoardError, ChessitizeError, UsageError
from chessitize.opponents.levels import MOST_SECONDS, STRONGEST_OWN, own_move
from chessitize.reading.game import Game
from chessitize.reading.prior import network
from chessitize.reading.reader import find_position
from chessitize.reading.sources import parse_start
from chessitize.reading.transcription import read_games
from clock.guidance import LEVELS
from tracker.ranking import rank
from vision.grid import Grid
from vision.pictures import PictureError, load_picture
from vision.watcher import Watcher

PathLike = str | os.PathLike[str]


def transcribe(
    paths: PathLike | Iterable[PathLike],
    *,
    corners: Iterable | None = None,
    board: chess.Board | str | None = None,
    result: str | None = None,
) -> Game:
    """Read a game from a folder of pictures, from the pictures in order, or from a video.

    `corners` are x, y of the playing area's outer corners at a1, h1, h8 and a8 in the first
    picture; without them the board is found. `board` is the start position, or "scan" to read
    it from the pictures; without it each army stands on its own two ranks. A known `result`
    counts as evidence. If the pictures hold several games, this is the first.
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    return read_games(
        map(Path, given),
        None if corners is None else checked_corners(corners),
        checked_board(board) if isinstance(board, chess.Board) else parse_start(board),
        None if result is None else parse_result(result),
    )[0]


def rank_moves(
    before: PathLike | np.ndarray,
    after: PathLike | np.ndarray,
    board: chess.Board,
    *,
    corners: Iterable | None = None,
) -> list[tuple[chess.Move, float]]:
    """Each legal move with the probability that it was made between two pictures, best first.

    The pictures are paths, or arrays of bytes in OpenCV's BGR order. `board` is the position in
    the first, and `corners` are as for `transcribe`.
    """
    first, second = _picture(before), _picture(after)
    grid = None if corners is None else Grid.from_corners(checked_corners(corners))
    watcher = Watcher(first, find_position(first, board, grid, plies=4).sampler)
    evidence = watcher.see(second)
    if evidence is None:
        raise BoardError("no board", "The second picture does not show the first one's board.")
    return rank(watcher.first_evidence, evidence, board)


def move_odds(board: chess.Board) -> dict[chess.Move, float]:
    """The probability that a person plays each legal move, likeliest first.

    The last plies of `board.move_stack` count as history.
    """
    _check_is_chess(board)
    odds = network.shipped()(board, board.move_stack)
    return dict(sorted(odds.items(), key=lambda pair: -pair[1]))


def choose_move(board: chess.Board, level: int) -> chess.Move:
    """The move that the clock would play, at a level from 1 to 8. It varies from call to call.

    Levels 5 to 8 start the UCI engine that the settings name, and end it before returning.
    """
    _check_is_chess(board)
    if isinstance(level, bool) or not isinstance(level, Integral) or level not in LEVELS:
        raise UsageError(f"{level!r} is no level. Give a whole number from 1 to {LEVELS[-1]}.")
    checked_board(board)
    if outcome := board.outcome():
        cause = outcome.termination.name.lower().replace("_", " ")
        raise UsageError(f"The game is over ({cause}). Give a position with a move to play.")
    board, chance = board.copy(), random.Random(random.getrandbits(64))
    if level <= STRONGEST_OWN:
        return own_move(board, level, chance)
    from chessitize.opponents.engine_levels import EnginePlayer
    from chessitize.salvage import read_config

    with closing(EnginePlayer(read_config().engine)) as engine:
        while (move := engine.move(board, level, chance, MOST_SECONDS)) is None:
            pass
        return move


def _check_is_chess(board: object) -> None:
    if not isinstance(board, chess.Board) or board.uci_variant != "chess":
        raise UsageError(f"Give a chess.Board of standard chess, not a {type(board).__name__}.")


def _picture(source: PathLike | np.ndarray) -> np.ndarray:
    if not isinstance(source, np.ndarray):
        try:
            return load_picture(Path(source))
        except PictureError as error:
            raise ChessitizeError(str(error)) from None
    channels = {(): cv2.COLOR_GRAY2BGR, (1,): cv2.COLOR_GRAY2BGR, (4,): cv2.COLOR_BGRA2BGR, (3,): 0}
    shaped = source.ndim >= 2 and source.shape[2:] in channels and min(source.shape[:2]) >= 16
    if source.dtype != np.uint8 or not shaped:
        raise UsageError(
            f"An array of {source.dtype} with shape {source.shape} is no picture. "
            "Give uint8 with shape (height, width, 3), as cv2.imread does."
        )
    picture = np.ascontiguousarray(source)
    return (
        picture if source.shape[2:] == (3,) else cv2.cvtColor(picture, channels[source.shape[2:]])
    )
