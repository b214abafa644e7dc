import chess
import numpy as np

from chessitize.mock.simulator.scene import Scene
from tracker.evidence import Evidence, contents_of
from vision import locating
from vision.grid import Grid


def test_a_grid_with_a_file_off_the_board_loses_though_that_file_reads_as_hidden(monkeypatch):
    scene, content = Scene.demo(), np.eye(3)[contents_of(chess.Board())]
    right = Grid.from_corners(scene.corners)
    astray = Grid(right.matrix @ np.array([[1, 0, -0.3], [0, 1, 0], [0, 0, 1]]))
    murky = content.copy()
    murky[[chess.H1, chess.H8]] = 0.9, 0.05, 0.05
    blank, kind = np.zeros(64), np.full((64, 6), 1 / 6)
    seen = {
        astray: Evidence(content, blank, (np.arange(64) % 8 == 0) * 1.0, kind),
        right: Evidence(murky, blank, blank, kind),
    }
    monkeypatch.setattr(locating, "find_grids", lambda _: [right, astray])
    monkeypatch.setattr(locating, "_RANK_COST", 0)
    monkeypatch.setattr(locating, "_look", lambda _, grid: seen[grid])
    assert locating.locate(scene.render(chess.Board()), chess.Board()).sampler.grid is right
