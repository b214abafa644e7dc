import chess
import numpy as np
import pytest

from chessitize.mock.simulator.scene import Scene
from tracker.evidence import BLACK, WHITE, Evidence, contents_of
from vision import locating
from vision.expecting import LinedUp, Position, Verdict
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
    monkeypatch.setattr(locating, "boards_in", lambda _: [[right, astray]])
    monkeypatch.setattr(locating, "_RANK_COST", 0)
    monkeypatch.setattr(locating, "_look", lambda _, grid: seen[grid])
    assert locating.locate(scene.render(chess.Board()), chess.Board()).sampler.grid is right


def seen_as(fen, **misread):
    contents = contents_of(chess.BaseBoard(fen))
    for name, content in misread.items():
        contents[chess.parse_square(name)] = content
    return Evidence(np.eye(3)[contents], np.zeros(64), np.zeros(64), np.full((64, 6), 1 / 6))


@pytest.mark.parametrize("expected", [LinedUp(), Position(chess.BaseBoard())])
def test_a_colour_misread_on_an_armys_own_ranks_is_no_alarm(expected):
    red = dict.fromkeys(["a1", "b1", "c1", "a2", "b2", "c2", "e2", "g2"], BLACK)
    assert expected.judge(seen_as(chess.STARTING_BOARD_FEN, **red), 0) == Verdict()


def test_a_logo_on_h1_is_no_alarm_but_a_piece_on_g1_is():
    fen = "3k4/8/8/8/3R4/8/8/3K4"
    judge = Position(chess.BaseBoard(fen)).judge
    assert judge(seen_as(fen, h1=WHITE), 0) == Verdict()
    assert judge(seen_as(fen, g1=WHITE), 0) == Verdict((chess.G1,))


@pytest.mark.parametrize(
    "fen", ["8/8/8/8/8/8/8/8", "8/8/8/8/8/8/PPPPPPPP/RNBQKBNR", "3k4/8/8/8/3R4/8/8/3K4"]
)
def test_what_is_not_two_armies_is_not_lined_up(fen):
    assert LinedUp().judge(seen_as(fen), 0).refused
