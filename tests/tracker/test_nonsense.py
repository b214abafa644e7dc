"""Pictures of pieces that stand anyhow cause no second reading of the game."""

import random
from unittest import mock

import chess
import pytest

from tests.tracker.sketch import Sketch, sans
from tracker.piece_tracker import PieceTracker
from tracker.starts.contest import Contest
from tracker.starts.unstated import Unstated
from tracker.tree import Tracker

OPENING = "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6"


def lined_up():
    sketch = Sketch()
    sketch.tracker = PieceTracker(Unstated.LINED_UP)
    return sketch.show()


def scattered(seed):
    board, pieces = chess.Board(None), chess.Board().piece_map().values()
    board.set_piece_map(dict(zip(random.Random(seed).sample(range(64), 32), pieces, strict=True)))
    return board


@pytest.mark.parametrize(("owner", "name"), [(Contest, "hold"), (Tracker, "_widen")])
def test_nothing_is_read_again_at_nonsense_and_the_game_goes_on(owner, name):
    sketch = lined_up().play(OPENING)
    with mock.patch.object(owner, name, autospec=True, side_effect=getattr(owner, name)) as work:
        for seed in range(4):
            sketch.show(scattered(seed))
    assert work.call_count == 0
    assert sans(sketch.show().play("d3 d6").tracker.finish()) == f"{OPENING} d3 d6"


def test_a_rematch_is_read_once():
    sketch = lined_up().play(OPENING)
    sketch.board.reset()
    sketch.show().play("d4 d5 c4 e6")
    with mock.patch.object(Tracker, "add", autospec=True, side_effect=Tracker.add) as pictures:
        first, rematch = sketch.tracker.rematch()
    assert (first, pictures.call_count, sans(rematch.finish())) == (9, 5, "d4 d5 c4 e6")
