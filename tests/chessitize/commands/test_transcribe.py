"""The command, and the Python functions that do the same."""

import json
import shutil

import chess
import cv2
import numpy as np
import pytest

import chessitize
from chessitize.cli import main
from chessitize.mock.simulator.scene import Scene

MOVES = ["e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"]
SCENE = Scene.demo()


def save(folder, first, moves, turned=False):
    board = chess.Board()
    for number, san in enumerate([None, *moves], first):
        if san:
            board.push_san(san)
        shown = board.transform(chess.flip_vertical).transform(chess.flip_horizontal)
        cv2.imwrite(str(folder / f"{number}.jpg"), SCENE.render(shown if turned else board))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    save(folder, 0, MOVES)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "game")


def games(capsys, *arguments):
    assert main(["transcribe", *map(str, arguments), "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def sans(game):
    return [move["san"] for move in game["moves"]]


def test_the_json_and_the_pgn(folder, capsys):
    (game,) = games(capsys, folder)
    assert (sans(game), game["result"], game["complete"]) == (MOVES, "1-0", True)
    first = game["moves"][0]
    assert (first["uci"], first["doubtful"], first["picture"]) == ("e2e4", False, 1)
    assert np.array(game["corners"]) == pytest.approx(SCENE.corners, abs=4)
    assert main(["transcribe", str(folder)]) == 0
    assert capsys.readouterr().out == game["pgn"] + "\n"
    assert game["pgn"].endswith("4. Qxf7# 1-0\n")


def test_the_python_function_gives_the_same(folder, capsys):
    game = chessitize.transcribe(folder)
    assert [game.as_dict()] == games(capsys, folder)
    assert str(game) == game.pgn


def test_a_single_picture_is_a_game_of_no_moves(folder, capsys):
    (game,) = games(capsys, folder / "0.jpg", "--result", "1/2-1/2")
    assert (game["moves"], game["complete"], game["result"]) == ([], True, "1/2-1/2")


def test_corners_are_in_full_size_pixels_however_large_the_pictures(folder, capsys):
    for path in folder.iterdir():
        cv2.imwrite(str(path), cv2.resize(cv2.imread(str(path)), None, fx=3, fy=3))
    corners = ",".join(map(str, SCENE.corners.ravel() * 3))
    assert sans(games(capsys, folder, f"--corners={corners}")[0]) == MOVES
    assert np.array(games(capsys, folder)[0]["corners"]) == pytest.approx(SCENE.corners * 3, abs=12)


@pytest.mark.parametrize("name", ["0.jpg", "3.jpg"])
def test_an_unreadable_picture_is_named_and_counts_as_missed(folder, capsys, caplog, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:3000])
    assert sans(games(capsys, folder)[0]) == MOVES
    assert f"{name}:" in caplog.text


def test_a_rematch_with_sides_changed_is_a_second_game(folder, capsys):
    save(folder, 8, ["d4", "d5", "c4"], turned=True)
    first, second = games(capsys, folder)
    assert (sans(first), sans(second)) == (MOVES, ["d4", "d5", "c4"])
    assert second["moves"][0]["picture"] == 9


def test_a_wrong_start_position_is_refused_and_its_fen_accepted(folder, capsys):
    pictures = [folder / f"{n}.jpg" for n in (5, 6, 7)]
    assert main(["transcribe", *map(str, pictures)]) == 1
    assert "5.jpg: The pieces are not in the start position" in capsys.readouterr().err
    fen = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3"
    assert sans(games(capsys, *pictures, "--fen", fen)[0]) == MOVES[5:]


def test_the_overlay(folder, capsys, tmp_path):
    games(capsys, folder, "--overlay", tmp_path / "seen")
    drawn, plain = (cv2.imread(str(p)) for p in (tmp_path / "seen/001-seen.jpg", folder / "1.jpg"))
    assert 0.01 < (cv2.absdiff(drawn, plain).max(axis=2) > 60).mean() < 0.2
    assert main(["transcribe", str(folder), "--overlay", str(folder)]) == 2


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["absent"], 1, "absent"),
        ([".", "--corners=1,2"], 2, "eight numbers"),
        ([".", "--fen", "e4"], 2, "no FEN"),
        ([".", "--result", "won"], 2, "no result"),
        ([".", "--corners=5000,900,5900,900,5900,0,5000,0"], 1, "out of view"),
    ],
)
def test_bad_input(folder, capsys, monkeypatch, arguments, status, cause):
    monkeypatch.chdir(folder)
    assert main(["transcribe", *arguments]) == status
    assert cause in capsys.readouterr().err


def test_rank_moves_takes_paths_and_arrays(folder):
    after = cv2.imread(str(folder / "1.jpg"))
    ranked = chessitize.rank_moves(folder / "0.jpg", after, chess.Board())
    assert ranked[0][0].uci() == "e2e4"
    assert {move for move, _ in ranked} == set(chess.Board().legal_moves)
    assert [p for _, p in ranked] == sorted((p for _, p in ranked), reverse=True)
    assert sum(p for _, p in ranked) == pytest.approx(1)
    with pytest.raises(chessitize.ChessitizeError, match="uint8"):
        chessitize.rank_moves(after / 255, after, chess.Board())
