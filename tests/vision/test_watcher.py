import chess
import numpy as np

from chessitize.mock.simulator.scene import Scene
from chessitize.mock.simulator.table import Table
from vision.locating import locate
from vision.watcher import Watcher


def test_change_is_not_measured_from_a_square_that_was_covered():
    board = chess.Board()
    table = Table(Scene.demo(), board, np.random.default_rng(0))
    first = table.picture()
    watcher = Watcher(first, locate(first, board).sampler)
    assert watcher.see(first, np.arange(64) == chess.E4).hidden[chess.E4] == 1
    board.push_san("e4")
    table.show(board)
    change = watcher.see(table.picture()).change
    assert change[chess.E4] == 0
    assert change[chess.E2] > 4
