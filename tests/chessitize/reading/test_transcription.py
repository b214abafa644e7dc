"""Pictures and videos that a first reading gets wrong: mirrors, two boards, time-lapses."""

import json

import chess
import cv2
import numpy as np
import pytest

import chessitize
from benchmarks.find_boards import corner_error
from benchmarks.video_film import encode
from chessitize.cli import main
from chessitize.mock.simulator.lens import Lens, viewpoint
from chessitize.mock.simulator.scene import Scene
from chessitize.reading.transcription import read_games
from vision.grid import Grid

SIZE = (480, 360)
SICILIAN = "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6"
WELL_LAID, LIGHT_A1 = 1_000_004, 1_000_003


def boards(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen, chess960=fen != chess.STARTING_FEN)
    yield board.copy()
    for san in moves.split():
        board.push_san(san)
        yield board.copy()


def photos(moves, seed=WELL_LAID, margin=0.9, fen=chess.STARTING_FEN):
    scene = Scene(seed, LIGHT_A1, Lens.aimed(viewpoint(30, 4, 14), 0, SIZE, margin))
    return [scene.render(board) for board in boards(moves, fen)]


def diagram(board):
    """As a broadcast draws it, with discs for pieces."""
    squares = np.where(np.indices((8, 8)).sum(axis=0) % 2, 110, 200).astype(np.uint8)
    drawn = cv2.cvtColor(squares.repeat(42, 0).repeat(42, 1), cv2.COLOR_GRAY2BGR)
    for square, piece in board.piece_map().items():
        middle = 42 * (square % 8) + 21, 42 * (7 - square // 8) + 21
        cv2.circle(drawn, middle, 13, (250 * piece.color,) * 3, -1, cv2.LINE_AA)
        cv2.circle(drawn, middle, 13, (0, 0, 0), 1, cv2.LINE_AA)
    return np.pad(drawn, ((12, 12), (72, 72), (0, 0)), constant_values=40)


def saved(folder, pictures):
    for number, picture in enumerate(pictures):
        cv2.imwrite(str(folder / f"{number}.jpg"), picture)
    return folder


def filmed(folder, pictures, rate, frames=1):
    held = (np.ascontiguousarray(picture) for picture in pictures for _ in range(frames))
    return encode(folder / "game.mp4", ((n / rate, p) for n, p in enumerate(held)), rate)


def sans(game):
    return " ".join(move.san + "?" * move.doubtful for move in game.moves)


@pytest.fixture(scope="module")
def sicilian():
    return photos(SICILIAN)


@pytest.mark.parametrize("keep", [saved, lambda folder, pictures: filmed(folder, pictures, 2)])
def test_mirrored_pictures_are_read_as_if_flipped_back(sicilian, tmp_path, caplog, keep):
    game = chessitize.transcribe(keep(tmp_path, [picture[:, ::-1] for picture in sicilian]))
    assert sans(game) == SICILIAN
    assert "are mirrored, and were read" in caplog.text


def test_a_short_mirrored_game_is_told_by_the_kings_looks_or_else_doubted(
    sicilian, tmp_path, caplog, monkeypatch
):
    folder = saved(tmp_path, [picture[:, ::-1] for picture in sicilian[:4]])
    assert sans(chessitize.transcribe(folder)) == "e4 c5 Nf3"
    monkeypatch.setattr("chessitize.reading.mirrors._SUREST_LOOK", 0)
    assert sans(chessitize.transcribe(folder)) == "d4? f5? Nc3?"
    assert "or the pictures are mirrored" in caplog.text


def test_a_board_laid_the_wrong_way_round_is_no_mirror(tmp_path, caplog):
    assert sans(chessitize.transcribe(saved(tmp_path, photos(SICILIAN, LIGHT_A1)))) == SICILIAN
    assert not caplog.text


def test_the_mirror_image_of_a_stated_position_is_named(sicilian, tmp_path):
    folder = saved(tmp_path, [sicilian[-1][:, ::-1]])
    with pytest.raises(chessitize.BoardError, match="mirror image"):
        chessitize.transcribe(folder, board=list(boards(SICILIAN))[-1])


@pytest.mark.parametrize(("rate", "frames"), [(30, 1), (5, 1), (25, 3)])
def test_a_time_lapse(sicilian, tmp_path, caplog, rate, frames):
    assert sans(chessitize.transcribe(filmed(tmp_path, sicilian, rate, frames))) == SICILIAN
    assert "time-lapse" in caplog.text


@pytest.mark.parametrize("keep", [saved, lambda folder, pictures: filmed(folder, pictures, 2)])
@pytest.mark.parametrize("idle", ["", "d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7 e3 O-O Nf3 Nbd7"])
def test_of_two_boards_the_one_that_is_played_on_is_read(tmp_path, caplog, keep, idle):
    larger = photos(idle, margin=0.5)[-1]
    pictures = [np.hstack([larger, each]) for each in photos("e4 c5 Nf3", margin=1.5)]
    assert sans(chessitize.transcribe(keep(tmp_path, pictures))) == "e4 c5 Nf3"
    assert "More than one board" in caplog.text


def test_a_neighbours_board_is_not_followed_while_ours_is_blocked(sicilian, tmp_path):
    neighbour = photos("", margin=1.5)[0]
    shown = [*sicilian[:3], np.full_like(neighbour, 90), *sicilian[4:6]]
    game = chessitize.transcribe(saved(tmp_path, [np.hstack([neighbour, p]) for p in shown]))
    assert (sans(game), [m.picture for m in game.moves][-2:]) == ("e4 c5 Nf3 d6 d4", [4, 5])


def test_a_diagram_beside_the_board_is_passed_over(sicilian, tmp_path):
    pairs = zip(boards("e4 c5"), sicilian, strict=False)
    game = chessitize.transcribe(saved(tmp_path, [np.hstack([diagram(b), p]) for b, p in pairs]))
    assert (sans(game), np.min(game.corners, axis=0)[0] > SIZE[0]) == ("e4 c5", True)


def test_a_diagram_before_or_after_the_game_is_no_game(sicilian, tmp_path):
    replay = [diagram(board) for board in boards("d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7")]
    games = read_games([filmed(tmp_path, [*replay, *sicilian, *replay[:1] * 4, *replay], 1)])
    assert [sans(game) for game in games] == [SICILIAN]


@pytest.mark.parametrize(("idle", "problem"), [(0, "a last move may be missing"), (2, None)])
def test_a_corrupt_last_picture(sicilian, tmp_path, idle, problem):
    noise = np.random.default_rng(0).integers(0, 255, sicilian[0].shape, np.uint8)
    game = chessitize.transcribe(saved(tmp_path, [*sicilian[:3], *sicilian[2:3] * idle, noise]))
    assert [move.san for move in game.moves] == ["e4", "c5"]
    assert problem in game.problem if problem else game.complete


def test_a_dragged_corner_is_put_back(sicilian, tmp_path, caplog):
    folder = saved(tmp_path, sicilian[:4])
    right = chessitize.transcribe(folder).corners
    dragged = Grid.from_corners(right).project(np.array([[0, 0], [8, 0], [6.9, 7], [0, 8]]))
    game = chessitize.transcribe(folder, corners=dragged)
    assert (sans(game), "were moved" in caplog.text) == ("e4 c5 Nf3", True)
    assert np.array(game.corners) == pytest.approx(np.array(right), abs=3)


def test_a_stated_chess960_game_keeps_its_castling(tmp_path, capsys):
    fen = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha - 0 1"
    folder = saved(tmp_path, photos("O-O", fen=fen))
    assert main(["transcribe", str(folder), "--chess960", "--fen", fen, "--json"]) == 0
    game = json.loads(capsys.readouterr().out)
    assert (game["fen"].split()[:3], game["moves"][0]["san"]) == ([*fen.split()[:2], "KQkq"], "O-O")


@pytest.mark.parametrize("name", ["broadcast-diagram", "broadcast-dgt-glare"])
def test_real_broadcasts(shared, name):
    folder = shared / "more/boards" / name
    corners = np.array(list(json.loads((folder / "meta.json").read_text())["corners"].values()))
    found = chessitize.transcribe(folder, board="scan").corners
    assert corner_error(Grid.from_corners(found), corners) < 0.5
