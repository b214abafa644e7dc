"""The shipped network on drawn sets that it was not trained on."""

import chess
import numpy as np
import pytest

from chessitize.mock.simulator.scene import Scene
from chessitize.reading.reader import GameReader
from tracker.fen import board_at

SEEDS = (3_000_001, 3_000_002, 3_000_003)


def read(scene, fen, moves="", *, stated=False):
    board = board_at(fen)
    reader = GameReader(board.copy() if stated else None, scene.corners)
    reader.add(scene.render(board))
    for san in moves.split():
        board.push_san(san)
        reader.add(scene.render(board))
    return reader


def scene_of(seed):
    return Scene.random(seed, 50, size=(960, 640), beside=True)


def test_kinds_are_named_wherever_they_stand():
    board, right = chess.Board("8/1k2r3/5P1B/2n5/Q3b3/2p3N1/5q2/1R3K2 w - - 0 1"), []
    for seed in SEEDS:
        portraits = read(scene_of(seed), board.fen(), stated=True).evidence.portraits
        for square, piece in board.piece_map().items():
            named = square in portraits and portraits[square].likeness.kinds.argmax() + 1
            right.append(named == piece.piece_type)
    assert np.mean(right) > 0.8


@pytest.mark.parametrize("seed", SEEDS)
def test_an_array_is_found_from_pictures(seed):
    fen = "qnrbbkrn/pppppppp/8/8/8/8/PPPPPPPP/QNRBBKRN w KQkq - 0 1"
    assert read(scene_of(seed), fen, "Ng3 Ng6 O-O Nc6").finish().fen == fen


@pytest.mark.parametrize("seed", SEEDS)
def test_a_knight_that_mates_is_seen(seed):
    fen = "6nb/5Ppk/7p/8/8/8/8/K7 w - - 0 1"
    reading = read(scene_of(seed), fen, "f8=N#", stated=True).finish()
    assert ([ply.san for ply in reading.plies], reading.result) == (["f8=N#"], "1-0")


def test_a_usual_picture_has_only_what_changed_cut():
    portraits = read(scene_of(SEEDS[0]), chess.STARTING_FEN, "Nf3").evidence.portraits
    assert chess.F3 in portraits and len(portraits) <= 2
