"""Accuracy on real photos, which nothing shipped was trained on."""

import json
from pathlib import Path

import chess.pgn
import numpy as np
import pytest

import chessitize

SHARED = Path(__file__).resolve().parents[2] / "shared"
GAMES = [f"{p.parent.name}/{p.name}" for p in sorted(SHARED.glob("games/*/*"))] or ["none"]
MORE = [p.name for p in sorted(SHARED.glob("more/games/*"))] or ["none"]
CORNERS = ("a1", "h1", "h8", "a8")


@pytest.mark.parametrize("name", GAMES)
def test_a_real_game_is_read_exactly_with_no_corners_given(shared, name):
    folder = shared / "games" / name
    with (folder / "game.pgn").open() as file:
        truth = chess.pgn.read_game(file)
    stated = truth.board() if "FEN" in truth.headers else None
    game = chessitize.transcribe(sorted(folder.glob("*.jpg")), board=stated)
    assert game.fen == truth.board().fen()
    assert [move.move for move in game.moves] == list(truth.mainline_moves())
    assert game.complete
    assert sum(move.doubtful for move in game.moves) <= 0.03 * len(game.moves) + 1


@pytest.mark.parametrize("name", MORE)
def test_a_game_from_another_source_is_read_exactly(shared, name):
    """Only a start that is not lined up is stated."""
    folder = shared / "more/games" / name
    with (folder / "game.pgn").open() as file:
        truth = chess.pgn.read_game(file)
    is_lined_up = not truth.board().occupied & ~chess.Board().occupied
    game = chessitize.transcribe(
        sorted(folder.glob("*.jpg")), board=None if is_lined_up else truth.board()
    )
    assert game.fen == truth.board().fen()
    assert [move.move for move in game.moves] == list(truth.mainline_moves())


def test_whites_side_is_found_on_real_boards(shared):
    boards = json.loads((shared / "boards/boards.json").read_text())
    for board in (b for b in boards if b["position"] == "start"):
        found = np.array(chessitize.transcribe(shared / "boards" / board["file"]).corners)
        truth = np.array([board["corners"][name] for name in CORNERS])
        square = np.linalg.norm(truth[0] - truth[1]) / 8
        assert np.linalg.norm(found - truth, axis=1).max() < square / 5, board["file"]
