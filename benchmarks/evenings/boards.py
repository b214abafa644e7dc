"""Games to play, each with a picture of every position."""

import functools
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.pgn
import cv2
import numpy as np

from chessitize.daemon.worker.game_reading import Readers
from chessitize.reading.reader import locate
from chessitize.reading.set_up import side_of_white
from clock.keys import Side
from tests.chessitize import toy

FEWEST_PLIES = 34
_MATES = (
    "e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1 Bxf7+ Ke7 Nd5#",
    "e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5 Qg5 Nxf7 Qxg2 Rf1 Qxe4+ Be2 Nf3#",
)


@dataclass(frozen=True)
class Script:
    name: str
    moves: list[chess.Move]
    result: str
    """What the last position shows."""
    picture: Callable[[int], np.ndarray]
    white_side: Side | None
    """None if the camera cannot tell."""


@dataclass(frozen=True)
class Club:
    """An evening's games are all of one list, since one camera takes them."""

    cameras: list[list[Script]]
    readers: Readers


def photographed(folder: Path) -> Club:
    by_size: dict[tuple[int, ...], list[Script]] = {}
    for path in sorted(folder.rglob("game.pgn")):
        with path.open(encoding="utf-8") as file:
            game = chess.pgn.read_game(file) or chess.pgn.Game()
        moves, paths = list(game.mainline_moves()), sorted(path.parent.glob("*.jpg"))
        if len(paths) == len(moves) + 1 > FEWEST_PLIES and "FEN" not in game.headers:
            picture = functools.partial(_photo, tuple(paths))
            side, result = side_of_white(locate(picture(0))), game.end().board().result()
            script = Script(path.parent.name, moves, result, picture, side)
            by_size.setdefault(picture(0).shape, []).append(script)
    return Club([each for each in by_size.values() if len(each) > 1], Readers())


@functools.lru_cache(8)
def _photo(paths: tuple[Path, ...], plies: int) -> np.ndarray:
    return np.asarray(cv2.imread(str(paths[plies])))


def spelled_out() -> Club:
    """Pictures that spell out their position, for a reader that takes no time."""
    games = [toy.after(text.split()) for text in _MATES]
    chance = random.Random(1)
    while len(games) < 10:
        board, seen = chess.Board(), set()
        while board.ply() < FEWEST_PLIES and not board.is_game_over():
            board.push(chance.choice(list(board.legal_moves)))
            seen.add(board.board_fen())
        games += [board] * (len(seen) == FEWEST_PLIES and not board.is_game_over())
    scripts = [
        Script(f"toy {n}", each.move_stack, each.result(), _spelling(each), Side.LEFT)
        for n, each in enumerate(games)
    ]
    return Club([scripts], toy.READERS)


def _spelling(board: chess.Board) -> Callable[[int], np.ndarray]:
    @functools.cache
    def picture(plies: int) -> np.ndarray:
        shown = board.root()
        for move in board.move_stack[:plies]:
            shown.push(move)
        return np.asarray(toy.draw(shown))

    return picture
