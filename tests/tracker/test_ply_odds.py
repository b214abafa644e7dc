import random

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tracker.sketch import Sketch, doubts, sans
from tracker import ply_odds
from tracker.ply_odds import PlyOdds

SHUFFLE = "Nf3 Nf6 Ng1 Ng8 {}3 {}6"


def untidy_turn(sketch, rng):
    """A move, a takeback, a gap or a misread picture."""
    chance, board = rng.random(), sketch.board
    if chance < 0.1 and board.move_stack:
        sketch.take_back(rng.randint(1, min(3, len(board.move_stack)))).show()
        return
    board.push(rng.choice(list(board.legal_moves)))
    if chance < 0.2:
        sketch.miss()
    elif chance < 0.5:
        squares = [board.peek().to_square, board.peek().from_square, rng.randrange(64)]
        sketch.show(unsure={chess.square_name(s): (0.4, 0.3, 0.3) for s in squares})
    else:
        sketch.show()


@settings(max_examples=6)
@given(st.integers(0, 10**6))
def test_a_kept_ledger_reads_the_same_as_a_blank_one(seed):
    rng, sketch = random.Random(seed), Sketch()
    for turn in range(50):
        if sketch.board.is_game_over():
            break
        untidy_turn(sketch, rng)
        tracker = sketch.tracker
        if turn == 35 and (plies := tracker.reading().plies):
            tracker.fix(len(plies) // 3, plies[len(plies) // 3].move)
        kept, past = tracker.reading(), tracker._past
        tracker._past = PlyOdds()
        blank, tracker._past = tracker.reading(), past
        assert (sans(kept), kept.problem) == (sans(blank), blank.problem)
        assert [p.picture for p in kept.plies] == [p.picture for p in blank.plies]
        expected = pytest.approx([p.confidence for p in blank.plies], abs=1e-4)
        assert [p.confidence for p in kept.plies] == expected


def test_an_old_contradiction_is_remembered():
    sketch = Sketch().play("e4 e5")
    for san in " ".join(SHUFFLE.format(file, file) for file in "abc").split():
        sketch.board.push_san(san)
        sketch.show(unsure={"h4": (0.001, 0.998, 0.001), "h5": (0.001, 0.998, 0.001)})
        reading = sketch.tracker.reading()
    assert sketch.tracker._past.picture > 5
    assert [ply.picture for ply in reading.plies if ply.confidence <= 0.6] == [3]


def test_a_reading_late_in_a_game_goes_over_only_its_last_plies(monkeypatch):
    sketch = Sketch().play(" ".join(SHUFFLE.format(file, file) for file in "abcdegh"))
    sketch.tracker.reading()
    written, write = [], ply_odds._ply
    monkeypatch.setattr(ply_odds, "_ply", lambda *row: written.append(row) or write(*row))
    reading = sketch.play("Nf3").tracker.reading()
    assert (len(reading.plies), doubts(reading)) == (43, [])
    assert 0 < len(written) <= 13
