import sys

import chess
import pytest

from chessitize.reading.prior.network import MoveNetwork
from tests.training.moves.test_games import FIRST_MOVES
from training.moves.__main__ import main


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["moves", *map(str, arguments)])
    main()


def test_a_club_trains_on_its_own_games(tmp_path, monkeypatch, capsys):
    pytest.importorskip("torch", reason="needs the training extra")
    games, weights = tmp_path / "club.pgn", tmp_path / "club.onnx"
    games.write_text("".join(f"1. {san} Nh6 *\n\n" for san in [*FIRST_MOVES, "Ke2"]))
    run(monkeypatch, games, "--epochs", 60, "--out", weights, "--compare")
    printed = capsys.readouterr().out
    assert "Skipped: 1 bad\nTraining: 12 games, 24 positions" in printed
    assert "| LSTM |" in printed
    board = chess.Board()
    board.push_san("e4")
    assert MoveNetwork(weights)(board, board.move_stack)[board.parse_san("Nh6")] > 0.5


@pytest.mark.parametrize(("name", "said"), [("words.pgn", "No game"), ("absent.pgn", "absent")])
def test_without_games_the_weights_are_left_alone(name, said, tmp_path, monkeypatch):
    (tmp_path / "words.pgn").write_text("Minutes of the meeting")
    (tmp_path / "club.onnx").write_text("old")
    with pytest.raises(SystemExit, match=said):
        run(monkeypatch, tmp_path / name, "--out", tmp_path / "club.onnx")
    assert (tmp_path / "club.onnx").read_text() == "old"
