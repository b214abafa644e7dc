"""Drawn pictures through vision and the tracker."""

from types import SimpleNamespace

import chess
import cv2
import numpy as np
import pytest

from chessitize.errors import BoardError
from chessitize.mock.simulator.arms import Arm
from chessitize.mock.simulator.lens import Lens, viewpoint
from chessitize.mock.simulator.scene import Scene
from chessitize.mock.simulator.table import Table
from chessitize.reading.reader import GameReader, Glance, locate
from tests.tracker.sketch import doubts, sans
from tracker.evidence import BLACK
from tracker.reading import Ending
from tracker.starts.unstated import Unstated
from vision.grid import CENTRES, Grid

SIZE = (640, 420)
SEED = 1_000_003
ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5"


def lens(angle=55, bearing=3, roll=0.0, margin=0.9):
    return Lens.aimed(viewpoint(angle, bearing, 13), roll, SIZE, margin)


def scene(**view):
    return Scene(SEED, SEED, lens(**view))


def well_laid(**view):
    """`scene`'s board happens to lie the wrong way round, with a light a1."""
    return Scene(SEED + 1, SEED, lens(**view))


class Play:
    def __init__(self, fen=chess.STARTING_FEN, **view):
        self.board = chess.Board(fen)
        self.table = Table(scene(**view), self.board, np.random.default_rng(0))
        self.reader = GameReader(chess.Board(fen))
        self.reader.add(self.table.picture())

    def move(self, sans):
        for san in sans.split():
            self.board.push_san(san)
            self.table.show(self.board)
        return self

    def press(self, sans, spoil=lambda picture: picture, arm=None):
        for san in sans.split():
            self.reader.add(spoil(self.move(san).table.picture(arm)))
        return self

    def assert_reads(self, moves):
        reading = self.reader.finish()
        assert (sans(reading), doubts(reading), reading.problem) == (moves, [], None)
        return reading


@pytest.mark.parametrize("bearing", [0, 90, 180, 270, 40])
@pytest.mark.parametrize("angle", [10, 65])
def test_the_board_and_whites_side_are_found(angle, bearing):
    drawn = scene(angle=angle, bearing=bearing)
    assert locate(drawn.render(chess.Board())) == pytest.approx(drawn.corners, abs=5)


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        ("no board", lambda: np.full((420, 640, 3), 90, np.uint8)),
        ("no board", lambda: np.random.default_rng(0).integers(0, 255, (420, 640, 3), np.uint8)),
        ("out of view", lambda: scene(angle=20).render(chess.Board())[:, :400]),
        ("wrong position", lambda: scene().render(chess.BaseBoard(None))),
        ("wrong position", lambda: scene(angle=20).render(Play().move("e4").board)),
    ],
)
def test_each_reason_for_not_being_ready_is_named(kind, make):
    with pytest.raises(BoardError) as caught:
        locate(np.ascontiguousarray(make()))
    assert caught.value.kind == kind


@pytest.mark.parametrize("angle", [5, 45, 70])
def test_castling_en_passant_and_promotion(angle):
    moves = "e4 Nf6 e5 d5 exd6 Bf5 dxc7 Nc6 cxd8=Q+ Rxd8 Nf3 e6 Bc4 Be7 O-O O-O"
    Play(angle=angle).press(moves).assert_reads(moves)


def test_a_repetition_by_odd_moves_is_no_takeback():
    moves = "e4 e5 Nf3 Nf6 Ng1 Ng8 Ke2 Ke7 Qe1 Qe8 Qd1 Qd8"
    Play(angle=30).press(moves).assert_reads(moves)


def test_an_arm_over_the_move():
    play = Play().press("e4 e5").press("Nf3", arm=Arm((5.5, 2.5), 270)).press("Nc6 Bc4")
    play.assert_reads("e4 e5 Nf3 Nc6 Bc4")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda p: p // 30,
        lambda p: np.full_like(p, 60),
        lambda p: cv2.blur(p, (45, 15)),
        lambda p: None,
    ],
    ids=["dark", "blocked", "blurred", "missing"],
)
def test_a_spoilt_picture(spoil):
    Play().press("e4 e5").press("Nf3", spoil).press("Nc6 Bc4 Bc5").assert_reads(ITALIAN)


def test_a_missing_first_picture():
    play = Play()
    play.reader = GameReader()
    play.reader.add(None)
    play.press(ITALIAN).assert_reads(ITALIAN)


def test_nudged_pieces_and_one_on_the_edge_of_its_square():
    play = Play(angle=35).press("e4 e5").move("Nf3")
    knight = play.table.men[chess.F3]
    play.table.men[chess.F3] = type(knight)(knight.piece, 5.12, 2.5)
    play.reader.add(play.table.picture())
    for square in (chess.A2, chess.E4, chess.H8, chess.D7):
        play.table.nudge(square)
    play.press("Nc6 Bc4 Bc5").assert_reads(ITALIAN)


@pytest.mark.parametrize(
    "view",
    [{"roll": 0.04}, {"bearing": 20, "margin": 1.6}, {"angle": 35, "roll": -0.2}],
    ids=["tapped", "pushed", "put elsewhere"],
)
def test_a_knocked_camera_is_followed(view):
    play = Play().press("e4 e5")
    play.table.scene.move_camera(lens(**view))
    assert sans(play.press("Nf3 Nc6 Bc4 Bc5").reader.finish()) == ITALIAN
    assert play.reader.grid.corners == pytest.approx(play.table.scene.corners, abs=5)


def test_a_board_slid_one_square_along_the_diagonal_is_followed():
    play = Play(angle=1, bearing=270, margin=1.5).press("e4 e5")
    step = round((play.reader.corners[1, 0] - play.reader.corners[0, 0]) / 8)
    play.press("Nf3 Nc6 Bc4 Bc5", lambda p: np.roll(p, (step, step), (0, 1))).assert_reads(ITALIAN)


@pytest.mark.parametrize("turn", [cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180])
def test_a_phone_that_turns_some_pictures(turn):
    play = Play(angle=8, bearing=270).press("e4 e5").press("Nf3 Nc6", lambda p: cv2.rotate(p, turn))
    plies = play.press("Bc4 Bc5").assert_reads(ITALIAN).plies
    assert [ply.picture for ply in plies] == [1, 2, 3, 4, 5, 6]


def test_a_pawn_left_standing_on_the_last_rank():
    play = Play("8/1P6/8/7k/8/8/8/K7 w - - 0 1", angle=30)
    pawn = play.table.men[chess.B7].piece
    for san, square in [("b8=Q", "b8"), ("Kg4", "b8"), ("Qe5", "e5"), ("Kf3", "e5")]:
        play.board.push_san(san)
        shown = play.board.copy()
        shown.set_piece_at(chess.parse_square(square), pawn)
        play.table.show(shown)
        play.reader.add(play.table.picture())
    play.assert_reads("b8=Q Kg4 Qe5 Kf3")


def test_an_illegal_move_that_stands():
    play = Play(angle=30).press(ITALIAN)
    play.board.set_piece_at(chess.E3, play.board.remove_piece_at(chess.C1))
    play.board.turn = chess.BLACK
    play.table.show(play.board)
    play.reader.add(play.table.picture())
    reading = play.press("Bxe3 fxe3 d6").reader.finish()
    assert (sans(reading), doubts(reading), reading.complete) == (ITALIAN, ["Bc5"], False)
    assert sans(reading.sequels[0]) == "Bxe3 fxe3 d6"


def test_kings_in_the_centre():
    play = Play().press("e3 e6 Ke2 Ke7 Kd3 Kd6")
    for source, target in ((chess.D3, chess.D4), (chess.D6, chess.E5)):
        play.board.set_piece_at(target, play.board.remove_piece_at(source))
    play.table.show(play.board)
    play.reader.add(play.table.picture())
    assert play.assert_reads("e3 e6 Ke2 Ke7 Kd3 Kd6").result == "0-1"


def test_pieces_swept_away():
    play = Play().press(ITALIAN)
    play.table.show(chess.BaseBoard(None))
    play.reader.add(play.table.picture())
    assert play.assert_reads(ITALIAN).ending is Ending.SWEPT


def test_a_glance_tells_of_hands_and_moves_and_leaves_no_trace():
    play = Play().press("e4")
    glance, table = play.reader.glance, play.table
    assert glance(table.picture()) == Glance(seen=True, clear=True, changed=False)
    assert not glance(table.picture(Arm((4.5, 4.5), 90))).clear
    assert not glance(np.zeros((420, 640, 3), np.uint8)).seen
    assert glance(play.move("e5").table.picture()) == Glance(seen=True, clear=True, changed=True)
    play.assert_reads("e4")


def test_the_surroundings_hold_the_board_and_leave_out_the_room():
    play = Play(angle=20, margin=4)
    x, y, width, height = play.reader.surroundings()
    assert (play.reader.corners > [x, y]).all()
    assert (play.reader.corners < [x + width, y + height]).all()
    assert width * height < 0.4 * SIZE[0] * SIZE[1]


@pytest.mark.parametrize("start", [Unstated.LINED_UP, Unstated.CHESS960])
@pytest.mark.parametrize(
    ("fen", "misplaced"),
    [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1N2K1N1", ()),
        ("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3", ()),
        ("rnbqkbnr/pppppppp/8/1q6/4Q3/8/PPPPPPPP/RNBQKBNR", (chess.E4, chess.B5)),
    ],
)
def test_lined_up_armies_may_lack_pieces_but_have_none_between_them(start, fen, misplaced):
    drawn, reader = scene(angle=35), GameReader(start)
    reader.add(drawn.render(chess.BaseBoard(fen)))
    assert reader.misplaced == misplaced
    assert reader.corners == pytest.approx(drawn.corners, abs=5)


@pytest.mark.parametrize("bearing", [0, 90, 180, 270])
def test_a_scanned_board_has_a_dark_a1_on_the_side_of_the_white_pieces(bearing):
    drawn = well_laid(angle=35, bearing=bearing)
    picture = drawn.render(chess.BaseBoard("8/6k1/8/8/8/1R6/1K6/8"))
    assert locate(picture, Unstated.ANY) == pytest.approx(drawn.corners, abs=5)


def test_corners_grid_and_evidence_turn_with_the_tracker():
    drawn, reader = well_laid(angle=35), GameReader(Unstated.ANY)
    reader.add(drawn.render(chess.BaseBoard("8/6k1/8/8/8/1R6/1K6/8")))
    reader.tracker = SimpleNamespace(quarters=1)
    assert reader.corners == pytest.approx(np.roll(drawn.corners, -1, axis=0), abs=5)
    assert reader.grid.corners == pytest.approx(reader.corners, abs=0.1)
    black_king = CENTRES[reader.evidence.content[:, BLACK].argmax()]
    on_g7 = Grid.from_corners(drawn.corners).project(CENTRES[chess.G7])
    assert reader.grid.project(black_king) == pytest.approx(on_g7, abs=5)


@pytest.mark.parametrize(
    "outline",
    [
        [[0, 0], [8, 0], [9.5, 8], [0, 8]],
        [[2, 2], [8, 0], [8, 8], [0, 8]],
        [[1, 0], [9, 0], [9, 8], [1, 8]],
    ],
    ids=["dragged out", "dragged in", "a file out"],
)
def test_corners_that_are_off_the_squares_are_mended(outline):
    drawn = scene(angle=35, margin=2)
    reader = GameReader(Unstated.ANY, Grid.from_corners(drawn.corners).project(np.array(outline)))
    reader.add(drawn.render(chess.BaseBoard("8/6k1/8/8/8/1R6/1K6/8")))
    assert (reader.mended, reader.fitted) == (True, True)
    assert reader.corners == pytest.approx(drawn.corners, abs=5)


def test_corners_that_lie_on_no_board_are_refused():
    reader = GameReader(corners=[[5, 100], [100, 100], [100, 5], [5, 5]])
    reader.add(scene(angle=20, margin=4).render(chess.Board()))
    assert "corners do not lie on a board's squares" in str(reader.trouble)


@pytest.mark.parametrize("lines_show_later", [False, True])
def test_moves_on_a_grid_that_was_never_seen_to_fit_are_doubtful(monkeypatch, lines_show_later):
    play = Play()
    monkeypatch.setattr("vision.locating.mend", lambda *_: [])
    if not lines_show_later:
        monkeypatch.setattr("chessitize.reading.reader.refine", lambda _, grid: grid)
    play.reader = GameReader(corners=play.table.scene.corners)
    play.reader.add(play.table.picture())
    assert doubts(play.press("e4 e5").reader.finish()) == ([] if lines_show_later else ["e4", "e5"])
