import chess
import numpy as np
import pytest

from chessitize.mock.simulator.scene import Scene
from vision.grid import Grid
from vision.stillness import Corners
from vision.view import CELL, Sampler


@pytest.mark.parametrize("pixels", [0, 0.15, 0.3])
def test_a_shift_of_a_fraction_of_a_pixel_is_measured_whatever_the_light(pixels):
    scene = Scene.demo()
    picture, grid = scene.render(chess.Board(None)), Grid.from_corners(scene.corners)
    shifted = Grid(grid.matrix @ [[1, 0, pixels / CELL], [0, 1, 0], [0, 0, 1]], grid.bend)
    before, after = (Sampler(g, scene.lens.position, 0).view(picture)[0] for g in (grid, shifted))
    shifts = Corners(before).shifts(after // 2 + 20)
    assert np.median(shifts) == pytest.approx(pixels, abs=0.03, rel=0.3)
    assert np.isinf(Corners(before).shifts(np.zeros_like(after))).all()
