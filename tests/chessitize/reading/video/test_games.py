"""Whole videos, through the command and the Python function."""

import io
import json

import chess
import chess.pgn
import cv2
import numpy as np
import pytest

import chessitize
from benchmarks.video_film import Film, encode
from chessitize.cli import main
from chessitize.mock.simulator.lens import Lens, viewpoint
from chessitize.mock.simulator.scene import Scene
from chessitize.reading.transcription import read_games

FIRST, SECOND = "e4 d5 exd5 Qxd5 Nc3 Qa5", "f3 e5 g4 Qh4#"
TURNED = chess.Board().transform(chess.flip_vertical).transform(chess.flip_horizontal)


def new_film(board=None):
    lens = Lens.aimed(viewpoint(25, 4, 14), 0, (400, 304), 0.7)
    film = Film(Scene(1_000_003, 1_000_003, lens), board)
    film.wait(0.4)
    return film


def play(film, moves, pause=0.3, **manner):
    for san in moves.split():
        film.play(film.board.parse_san(san), **manner)
        film.wait(pause)


def sans(game):
    return " ".join(move.san for move in game.moves)


@pytest.fixture(scope="module")
def mate(tmp_path_factory):
    """Blitz in the dark, after black frames, with a hand on the board throughout."""
    film = new_film()
    film.brightness, film.fade_in = 0.2, 0.5
    film.wait(0.5)
    film.rest_hand(chess.WHITE, 10)
    play(film, SECOND, 0, blitz=True)
    film.wait(0.5)
    return encode(tmp_path_factory.mktemp("video") / "mate.mkv", film.frames(10), 10), film


def test_each_move_has_its_time_in_the_json_and_the_pgn(mate, capsys, tmp_path):
    path, film = mate
    corners = ",".join(map(str, film.scene.corners.ravel()))
    arguments = [str(path), "--json", f"--corners={corners}", "--overlay", str(tmp_path)]
    assert main(["transcribe", *arguments]) == 0
    game = json.loads(capsys.readouterr().out)
    assert ([m["san"] for m in game["moves"]], game["result"]) == (SECOND.split(), "0-1")
    times = np.array([move["time"] for move in game["moves"]])
    assert times - film.landings == pytest.approx([0.3] * 4, abs=0.5)
    comments = [
        node.comments[0] for node in chess.pgn.read_game(io.StringIO(game["pgn"])).mainline()
    ]
    assert comments == [f"[%ts 0:00:{time:04.1f}]" for time in times]
    assert len(list(tmp_path.glob("0-00-*-seen.jpg"))) >= 5


def test_setting_up_mishaps_and_a_rematch_with_sides_changed(tmp_path):
    film = new_film(chess.Board("r1bqkb1r/pp3ppp/2n2n2/8/8/2N2N2/PPP2PPP/R1BQKB1R w - - 0 1"))
    film.flicker = 0.3
    film.set_up()
    play(film, "e4")
    film.rest_hand(chess.WHITE, 2)
    play(film, "d5 exd5")
    play(film, "Qxd5", hold=1)
    film.cut_away(1.6)
    play(film, "Nc3", 1)
    play(film, "Qa5", 1)
    film.set_up(TURNED, at_once=8)
    film.wait(0.4)
    for uci in ("c7c6", "d2d4", "b7b5", "e1a5"):  # SECOND, from across the board.
        film.board.turn = film.board.color_at(chess.parse_square(uci[:2]))
        film.play(chess.Move.from_uci(uci))
        film.wait(0.3)
    shares = []
    path = encode(tmp_path / "two.mp4", film.frames(10), 10)
    first, second = read_games([path], progress=shares.append)
    assert (sans(first), first.complete, sans(second)) == (FIRST, True, SECOND)
    assert np.roll(second.corners, 2, axis=0) == pytest.approx(film.scene.corners, abs=4)
    assert (shares == sorted(shares), shares[0] < 0.2, shares[-1]) == (True, True, 1)


def test_pieces_half_set_up_are_no_game_though_they_look_like_an_opening(tmp_path):
    board = chess.Board()
    for san in ("e4", "d5", "exd5", "Qxd5"):
        board.push_san(san)
    film = new_film(board)
    film.wait(1)
    film.set_up()
    film.wait(0.5)
    play(film, "d4 Nf6")
    games = read_games([encode(tmp_path / "late.mp4", film.frames(10), 10)])
    assert [sans(game) for game in games] == ["d4 Nf6"]


def test_a_camera_that_comes_back_in_another_place(tmp_path, caplog):
    film = new_film()
    play(film, "e4 d5")
    film.cut_away(6)
    play(film, "exd5 Qxd5 Nc3", 1)
    play(film, "Qa5 d4")
    shift = cv2.getRotationMatrix2D((100, 100), 12, 0.8)
    frames = ((t, cv2.warpAffine(p, shift, (400, 304)) if t > 6 else p) for t, p in film.frames(5))
    assert sans(chessitize.transcribe(encode(tmp_path / "cut.mp4", frames, 5))) == f"{FIRST} d4"
    assert "cannot be seen from 0:00:0" in caplog.text


def test_a_file_cut_short_gives_the_moves_so_far(tmp_path, caplog):
    film = new_film()
    play(film, "e4 d5", 3)
    play(film, "exd5", 3)
    path = encode(tmp_path / "cut.mkv", film.frames(5), 5)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert sans(chessitize.transcribe(path)) in ("e4", "e4 d5")
    assert "cut short" in caplog.text


def test_several_at_once_come_in_order_and_a_bad_one_stops_no_other(mate, tmp_path, capsys, caplog):
    (tmp_path / "bad.mp4").write_text("no video")
    assert main(["transcribe", str(tmp_path / "bad.mp4"), str(mate[0]), "--json"]) == 1
    game = json.loads(capsys.readouterr().out)
    assert (game["source"], game["result"]) == (str(mate[0]), "0-1")
    assert "bad.mp4: it is neither a video" in caplog.text
    odd = tmp_path / 'the "mate".mp4'
    odd.write_bytes(mate[0].read_bytes())
    assert main(["transcribe", str(odd), str(tmp_path / "bad.mp4")]) == 1
    assert '[Source "the \\"mate\\".mp4"]\n\n1. f3' in capsys.readouterr().out
    with pytest.raises(chessitize.ChessitizeError, match="separate recordings"):
        chessitize.transcribe([mate[0], tmp_path / "bad.mp4"])


def test_a_video_with_no_start_is_refused(tmp_path):
    film = new_film(chess.Board("4k3/8/8/3q4/8/8/4P3/4K3 w - - 0 1"))
    path = encode(tmp_path / "ending.mp4", film.frames(10), 10)
    with pytest.raises(chessitize.BoardError, match=r"ending\.mp4: .* not in the start position"):
        chessitize.transcribe(path)
    assert chessitize.transcribe(path, board=film.board).moves == ()
    black = encode(tmp_path / "black.mp4", [(0, np.zeros((48, 64, 3), np.uint8))], 10)
    with pytest.raises(chessitize.BoardError, match="blank"):
        chessitize.transcribe(black)


@pytest.mark.parametrize("name", ["fahl-scholars", "hoomic-scholars-dark"])
def test_real_videos(shared, name):
    folder = shared / "videos" / name
    (game,) = read_games(folder.glob("video.*"))
    truth = chess.pgn.read_game(io.StringIO((folder / "game.pgn").read_text()))
    assert [move.move for move in game.moves] == list(truth.mainline_moves())


@pytest.mark.parametrize(("dark_squares", "doubted"), [(4, ["e5"]), (30, [])])
def test_black_moves_to_squares_too_dark_to_see_are_doubtful(
    tmp_path, caplog, dark_squares, doubted
):
    film = Film(Scene(1_000_004, 1_000_003, new_film().scene.lens))
    film.wait(0.4)
    play(film, "e4 e5 d4 d5")
    frames = list(film.frames(5))
    squares = film.scene.render(chess.BaseBoard(None))[100:200, 150:250]
    gain = dark_squares / np.percentile(squares.mean(axis=2), 25)
    dimmed = ((time, cv2.convertScaleAbs(picture, alpha=gain)) for time, picture in frames)
    game = chessitize.transcribe(encode(tmp_path / "dim.mp4", dimmed, 5))
    assert (sans(game), [m.san for m in game.moves if m.doubtful]) == ("e4 e5 d4 d5", doubted)
    assert ("too dark" in caplog.text) == bool(doubted)
