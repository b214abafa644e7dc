import pytest

from chessitize.reading.prior.parts import DEFAULT, PARTS, VARIABLE, build_prior
from chessitize.reading.reader import GameReader
from tests.tracker.prior.test_rescoring import BLURRED, sketch_with
from tests.tracker.sketch import doubts, sans


def parts_of(prior):
    return [type(opinion).__name__ for opinion in prior.opinions], prior.judge is not None


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("none", ([], False)),
        ("Blunders, engine", (["BlunderCheck"], True)),
        ("moves openings", (["HumanMoves", "KnownLines"], False)),
    ],
)
def test_the_environment_chooses_the_readers_parts(value, expected, monkeypatch):
    monkeypatch.setenv(VARIABLE, value)
    assert parts_of(GameReader().tracker.prior) == expected


def test_an_unknown_part_is_named_and_the_default_is_used(monkeypatch, caplog):
    monkeypatch.setenv(VARIABLE, "blunders,luck")
    assert parts_of(build_prior()) == parts_of(build_prior(DEFAULT))
    assert "'luck'" in caplog.text


@pytest.mark.parametrize(
    ("part", "move"), [("none", "Qg4"), ("moves", "Qf3"), ("blunders", "Qf3"), ("engine", "Qf3")]
)
def test_a_queen_seen_dimly_is_not_hung(part, move):
    sketch = sketch_with(build_prior([part])).play("e4 d5").play("Qf3 a6", unsure=BLURRED)
    assert sketch.finish().plies[2].san == move


def test_a_queen_seen_clearly_is_hung():
    reading = sketch_with(build_prior(PARTS)).play("e4 d5 Qg4 a6 Qg3 a5").finish()
    assert (sans(reading), doubts(reading)) == ("e4 d5 Qg4 a6 Qg3 a5", [])
