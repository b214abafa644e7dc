import chess
import cv2
import numpy as np

import chessitize
from chessitize.mock.simulator.scene import Scene
from chessitize.mock.simulator.table import Table
from chessitize.reading import transcription
from vision.pyramid import Pyramid

PICTURE = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)


def test_the_full_picture_is_loaded_once_and_only_if_needed():
    loads = []
    pyramid = Pyramid(PICTURE[::2, ::2].copy(), 1, lambda: loads.append(1) or PICTURE)
    assert (pyramid.size, pyramid.level(2).shape, loads) == ((64, 48), (12, 16, 3), [])
    assert pyramid.full is PICTURE
    assert pyramid.full is PICTURE
    assert loads == [1]


def test_a_file_that_has_gone_meanwhile_is_made_up_from_the_small_picture():
    assert Pyramid(PICTURE, 1, lambda: None).full.shape == (96, 128, 3)


def test_a_large_board_is_read_at_half_size_even_when_it_slides(tmp_path, monkeypatch):
    board, rng = chess.Board(), np.random.default_rng(0)
    table = Table(Scene.random(1_000_001, 20, size=(1280, 960)), board, rng)
    cv2.imwrite(str(tmp_path / "0.jpg"), table.picture())
    for number, san in enumerate(["e4", "e5", "Nf3"], 1):
        board.push_san(san)
        table.show(board)
        cv2.imwrite(str(tmp_path / f"{number}.jpg"), np.roll(table.picture(), number // 2 * 50, 1))
    reductions, load = [], transcription.load_picture
    monkeypatch.setattr(
        transcription, "load_picture", lambda f, n: reductions.append(n) or load(f, n)
    )
    assert [move.san for move in chessitize.transcribe(tmp_path).moves] == ["e4", "e5", "Nf3"]
    assert reductions == [1, 2, 2, 2]
