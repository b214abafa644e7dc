import chess
import numpy as np
import pytest

from chessitize.mock.simulator.lens import Lens, viewpoint
from chessitize.mock.simulator.scene import Scene
from vision import view
from vision.grid import BEND_TERMS, OUTLINE, Grid, transform
from vision.view import CELL, HEIGHTS, MARGIN, Sampler, camera_position, facing, squares_in_view

SIZE = (640, 480)


def lens_and_grid(angle, bearing):
    lens = Lens.aimed(viewpoint(angle, bearing, 13), 0, SIZE, 1)
    return lens, Grid.from_corners(transform(lens.ground, OUTLINE))


@pytest.mark.parametrize(("bearing", "side"), [(270, 0), (10, 1), (80, 2), (200, 3)])
def test_the_camera_is_placed_from_the_corners(bearing, side):
    lens, grid = lens_and_grid(68, bearing)
    camera = camera_position(grid, SIZE)
    assert np.linalg.norm(camera - lens.position) < 1.3
    assert facing(camera) == side


@pytest.mark.parametrize("cropped", [False, True])
def test_a_close_camera_is_placed_whether_or_not_the_picture_was_cropped(cropped):
    lens = Lens.aimed(viewpoint(55, 215, 8), 0, SIZE, 1)
    axis = lens.project(np.array([4, 4, 0])) - np.array(SIZE) / 2
    grid = Grid.from_corners(transform(lens.ground, OUTLINE) - axis * (not cropped))
    assert np.linalg.norm(camera_position(grid, SIZE) - lens.position) < 0.5


@pytest.mark.parametrize("bearing", [270, 10, 80, 200])
@pytest.mark.parametrize("plane", range(len(HEIGHTS)))
def test_each_plane_shows_its_height_over_the_right_square(bearing, plane):
    lens, grid = lens_and_grid(60, bearing)
    picture = np.zeros((SIZE[1], SIZE[0], 3), np.uint8)
    x, y = lens.project(np.array([2.5, 5.5, HEIGHTS[plane]])).round().astype(int)
    picture[y - 2 : y + 3, x - 2 : x + 3] = 255
    sampler = Sampler(grid, lens.position, facing(lens.position))
    spot = np.argwhere(sampler.view(picture)[plane, ..., 0] > 100).mean(axis=0)
    row, column = ((spot - MARGIN) // CELL).astype(int)
    assert squares_in_view(sampler.side)[row, column] == 5 * 8 + 2
    assert transform(sampler.to_board, spot[::-1]) == pytest.approx([2.5, 5.5], abs=0.08)


def test_a_turned_grid_keeps_its_bend():
    bend = np.random.default_rng(0).normal(0, 0.05, (BEND_TERMS, 2))
    grid = Grid(lens_and_grid(40, 30)[1].matrix, bend)
    assert grid.turned(1).corners == pytest.approx(np.roll(grid.corners, -1, axis=0), abs=1e-3)


@pytest.mark.parametrize(("width", "blur"), [(420, 2), (540, 3)])
def test_blurring_an_even_board_gives_much_the_same_view_as_oversampling(monkeypatch, width, blur):
    lens = Lens.aimed(viewpoint(10, 4, 14), 0.1, (width, width), 1)
    scene = Scene(1_000_003, 1_000_003, lens)
    picture, grid = scene.render(chess.Board()), Grid.from_corners(scene.corners)
    quick = Sampler(grid, lens.position, 1)
    monkeypatch.setattr(view, "_EVEN", 0)
    slow = Sampler(grid, lens.position, 1)
    assert (quick._blur, slow._blur) == (blur, 0)
    assert abs(quick.view(picture).astype(int) - slow.view(picture)).mean() < 1.5


@pytest.mark.parametrize("shift", [0, -300, 300, -3000, 3000])
def test_the_view_is_as_if_the_whole_picture_were_resampled(shift, monkeypatch):
    lens, grid = lens_and_grid(10, 200)
    grid = Grid.from_corners(grid.corners + shift)
    picture = np.random.default_rng(0).integers(0, 256, (SIZE[1], SIZE[0], 3), np.uint8)
    cropped = Sampler(grid, lens.position, 0).view(picture)
    monkeypatch.setattr(view, "_SPARE", 10_000)
    whole = Sampler(grid, lens.position, 0).view(picture)
    assert np.abs(cropped.astype(int) - whole).mean() < 0.01
    assert cropped.any() == (abs(shift) < 1000)
