import chess
import cv2
import numpy as np
import pytest

from benchmarks.find_boards import corner_error, dimmed, real_boards, real_games
from chessitize.mock.simulator.scene import Scene
from vision.finder import find_grids, mend, refine
from vision.grid import OUTLINE, Grid, transform

SIZE = (800, 600)
CORNERS = np.array([[120, 520], [690, 500], [590, 110], [210, 120]], float)
NODES = np.mgrid[0:9, 0:9].reshape(2, -1).T.astype(float)
RUY_LOPEZ = "r1bq1rk1/2pnbppp/p2p1n2/1p2p3/3PP3/1BP2N1P/PP3PP1/RNBQR1K1 w - - 1 11"


def painted(corners=CORNERS, *, ink=None, gap=0.0, squares=8, over=None, warp=None):
    """An empty, framed board; `warp` moves places on it before they are read."""
    pixels = (np.mgrid[: 2 * SIZE[1], : 2 * SIZE[0]][::-1].transpose(1, 2, 0) - 0.5) / 2
    places = transform(np.linalg.inv(Grid.from_corners(corners).matrix), pixels)
    x, y = np.moveaxis(warp(places) if warp else places, -1, 0) - (8 - squares) / 2
    beyond = np.maximum(abs(x - squares / 2), abs(y - squares / 2)) - squares / 2
    in_gap = abs(y - 4) < gap / 2
    y = np.where(y < 4, y, y - 8) * 4 / (4 - gap / 2) + 8 * (y >= 4)
    grey = np.where((np.floor(x) + np.floor(y)) % 2, 190, 110)
    if ink is not None:
        grey[np.minimum(abs(x - x.round()), abs(y - y.round())) < 0.04] = ink
    grey[in_gap], grey[beyond > 0] = 20, 150
    table = np.full_like(grey, 70) if over is None else over[..., 0].repeat(2, 0).repeat(2, 1)
    grey = np.where(beyond > 0.5, table, grey).astype(np.uint8)
    return cv2.cvtColor(cv2.resize(grey, SIZE, interpolation=cv2.INTER_AREA), cv2.COLOR_GRAY2BGR)


def tiled_floor():
    return painted(np.array([[200, 420], [560, 520], [660, 160], [300, 60]]), squares=40)


def first_error(picture, corners):
    grids = find_grids(picture)
    return corner_error(grids[0], corners) if grids else np.inf


def test_real_boards_are_found_to_a_fifth_of_a_square(shared):
    errors = sorted(first_error(*case) for case in real_boards(shared))
    assert len(errors) >= 17
    assert errors[-2] < 0.2


def test_real_games_are_placed_even_in_dim_light(shared):
    errors = [first_error(*case) for case in dimmed(real_games(shared))]
    assert len(errors) >= 21
    assert max(errors) < 0.3


@pytest.mark.parametrize(
    ("angle", "fen"),
    [(angle, chess.STARTING_FEN) for angle in (0, 30, 50, 65, 75)]
    + [(angle, RUY_LOPEZ) for angle in (0, 50, 65)],
)
def test_rendered_board_with_pieces(angle, fen):
    scene = Scene.random(1_000_100 + angle, angle, size=(960, 540))
    assert first_error(scene.render(chess.Board(fen)), scene.corners) < 0.2


def test_placements_are_all_offered_where_pieces_hide_most_of_the_board():
    scene = Scene.random(1_000_175, 75, size=(960, 540))
    grids = find_grids(scene.render(chess.Board(RUY_LOPEZ)))
    assert min(corner_error(grid, scene.corners) for grid in grids) < 0.2


def test_flat_board_is_exact_unbent_and_anticlockwise():
    (grid,) = find_grids(painted())
    assert corner_error(grid, CORNERS) < 0.02
    assert not grid.bend.any()
    assert cv2.contourArea(grid.corners.astype(np.float32), oriented=True) < 0


@pytest.mark.parametrize("look", [{"ink": 0}, {"ink": 255}, {"gap": 0.15}])
def test_lines_and_gaps_between_the_squares(look):
    assert first_error(painted(**look), CORNERS) < 0.12


@pytest.mark.parametrize("scale", [0.375, 5])
def test_picture_size_does_not_matter(scale):
    picture = cv2.resize(painted(), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    assert first_error(picture, (CORNERS + 0.5) * scale - 0.5) < 0.04


@pytest.mark.parametrize("left", [0, -100, -200])
def test_board_cropped_exactly_or_partly_out_of_view(left):
    corners = np.array([[0, 600], [800, 600], [800, 0], [0, 0]]) + np.array([left, 0]) - 0.5
    assert first_error(painted(corners), corners) < 0.1


def test_neighbour_at_the_edge_is_passed_over():
    corners = CORNERS * 0.7 + [-30, 100]
    assert first_error(painted(corners, over=painted(corners + np.array([510, 0]))), corners) < 0.1


def test_chequered_floor_is_no_board_and_hides_none():
    assert find_grids(tiled_floor()) == []
    assert first_error(painted(over=tiled_floor()), CORNERS) < 0.1


def test_lens_distortion_is_followed():
    scene = Scene.random(1_000_200, 40, size=(960, 540), distortion=0.3)
    grid = find_grids(scene.render(chess.Board()))[0]
    assert corner_error(grid, scene.corners) < 0.15
    assert np.abs(grid.bent(OUTLINE) - OUTLINE).max() > 0.05


def test_curl_is_followed():
    def curl(places):
        return places + 0.25 * (1 - (places[..., :1] / 4 - 1) ** 2) * [0, 1]

    grid = refine(painted(warp=curl), Grid.from_corners(CORNERS))
    places = transform(np.linalg.inv(Grid.from_corners(CORNERS).matrix), grid.project(NODES))
    assert np.abs(curl(places) - NODES).max() < 0.05


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 3000, 3), (9, 9), (300, 400, 3)])
def test_nothing_is_found_in_noise_or_darkness(shape):
    assert find_grids(np.random.default_rng(0).integers(0, 255, shape, np.uint8)) == []
    assert find_grids(np.zeros(shape, np.uint8)) == []


def test_stripes_and_trellis_are_no_board():
    y, x = np.mgrid[:400, :500]
    for pattern in (np.sin((x + y) / 9), 2.0 * (np.minimum(x % 50, y % 50) < 8) - 1):
        noisy = np.random.default_rng(0).normal(128 + 60 * pattern, 6)
        assert find_grids(noisy.astype(np.uint8)) == []


@pytest.mark.parametrize(("turn", "slip"), [(0, 0.05), (1, 0.2), (3, 0.45)])
def test_refine_snaps_and_keeps_the_turn(turn, slip):
    scene = Scene.random(1_000_300, 55, size=(960, 540))
    truth = Grid.from_corners(np.roll(scene.corners, turn, 0))
    rough = truth.project(OUTLINE + slip * np.array([[1, 1], [-1, 1], [1, -1], [1, 0]]))
    grid = refine(scene.render(chess.Board()), Grid.from_corners(rough))
    assert np.abs(transform(np.linalg.inv(truth.matrix), grid.corners) - OUTLINE).max() < 0.1


@pytest.mark.parametrize(
    "corners", [CORNERS, CORNERS + 5000, CORNERS[[0, 2, 1, 3]], CORNERS / 1000]
)
def test_refine_returns_what_it_cannot_confirm(corners):
    grid = Grid.from_corners(corners)
    assert refine(np.full((600, 800, 3), 90, np.uint8), grid) is grid


def test_given_corners_are_borne_out_by_squares_that_differ_only_in_hue():
    share = (painted().astype(float) - 110) / 80
    picture = (share * [60, 150, 70] + (1 - share) * [60, 99, 170]).clip(0, 255).astype(np.uint8)
    assert find_grids(picture) == []
    grid = Grid.from_corners(CORNERS + 8)
    assert corner_error(refine(picture, grid), CORNERS) < 0.05


@pytest.mark.parametrize("drag", [(1.0, 0), (0, -1.5), (2.0, 0)])
def test_a_grid_that_half_fits_is_mended_and_not_offered(drag):
    dragged = Grid.from_corners(CORNERS).project(OUTLINE + np.outer([0, 0, 1, 0], drag))
    (grid,) = mend(painted(), Grid.from_corners(dragged))
    assert grid.corners == pytest.approx(CORNERS, abs=2)
