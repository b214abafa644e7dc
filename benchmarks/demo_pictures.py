"""The game that the daemon's benchmarks play."""

from pathlib import Path

import chess
import cv2

from chessitize.mock.demo_game import MOVES
from chessitize.mock.simulator.scene import Scene


def render_demo_game(folder: Path) -> Path:
    scene, board = Scene.demo(), chess.Board()
    folder.mkdir()
    for number, move in enumerate([*MOVES, None]):
        cv2.imwrite(str(folder / f"{number:03}.jpg"), scene.render(board))
        if move:
            board.push_san(move)
    return folder
