import contextlib

import chess
import pytest

from tests.tracker.sketch import Sketch, doubts, sans
from tracker.prior import lookahead
from tracker.prior.rescoring import CLOSE, MOST, Prior

A3_OR_A4 = {"a3": (0.45, 0.55, 0), "a4": (0.55, 0.45, 0)}
BLURRED = {"g4": (0.47, 0.53, 0), "f3": (0.53, 0.47, 0)}


def sketch_with(prior):
    sketch = Sketch()
    sketch.tracker.prior = prior
    return sketch


def liking(san, amount):
    return Prior([lambda line: amount * (line.san == san)])


def judge():
    return contextlib.nullcontext(lookahead.evaluate)


@pytest.mark.parametrize("liked", ["a3", "a4"])
def test_the_prior_breaks_a_tie(liked):
    sketch = sketch_with(liking(liked, 3)).play("e4 e5").play("a3", unsure=A3_OR_A4)
    assert sans(sketch.finish()) == f"e4 e5 {liked}"


def test_the_prior_orders_plies_that_one_picture_shows():
    for first, second in (("Nf3", "Nc3"), ("Nc3", "Nf3")):
        prior = Prior([lambda line, first=first: 3.0 * (line.length == 1 and line.san == first)])
        sketch = sketch_with(prior).play_unseen("Nf3 e5").play("Nc3").play("a6")
        assert sans(sketch.finish()) == f"{first} e5 {second} a6"


def test_clear_pictures_are_never_put_to_the_prior():
    def refuse(*arguments):
        raise AssertionError("consulted")

    reading = sketch_with(Prior([refuse], refuse)).play("e4 d5 Qg4 a6 a3 a5").finish()
    assert (sans(reading), doubts(reading)) == ("e4 d5 Qg4 a6 a3 a5", [])


def test_no_opinion_is_strong_enough_to_overrule_a_fairly_clear_picture():
    fairly = {"a3": (0.003, 0.997, 0), "a4": (0.998, 0.002, 0)}
    unmoved, moved = (
        sketch_with(prior).play("a3", unsure=fairly).finish().plies[0]
        for prior in (Prior(), liking("a4", 1000))
    )
    assert MOST < CLOSE
    assert (unmoved.san, moved.san) == ("a3", "a3")
    assert moved.confidence < unmoved.confidence


def hung_queen_or_not(prior):
    """The queen went to g4, where it hung unnoticed, or to f3. Then it went to g3."""
    sketch = sketch_with(prior).play("e4 d5").play("Qf3 a6", unsure=BLURRED)
    return sketch.play("Qg3", unsure=BLURRED).play("a5 a3")


def test_the_final_pass_rewrites_the_middle_of_a_game_and_leaves_the_tracker_alone():
    sketch = hung_queen_or_not(Prior(judge=judge))
    before = sketch.tracker.reading()
    assert sans(before) == "e4 d5 Qg4 a6 Qg3 a5 a3"
    final = sketch.finish()
    assert sans(final) == "e4 d5 Qf3 a6 Qg3 a5 a3"
    assert [ply.picture for ply in final.plies] == list(range(1, 8))
    assert sketch.tracker.reading() == before
    assert sketch.finish() == final


def test_the_final_pass_keeps_takebacks_and_facts():
    sketch = hung_queen_or_not(Prior(judge=judge)).take_back(1).show().play("h3 h6")
    sketch.tracker.fix(7, chess.Move.from_uci("h7h6"))
    final = sketch.finish()
    assert sans(final) == "e4 d5 Qf3 a6 Qg3 a5 h3 h6"
    assert final.plies[-1].confidence == 1


def test_a_fact_outranks_the_final_pass():
    sketch = hung_queen_or_not(Prior(judge=judge))
    sketch.tracker.fix(2, chess.Move.from_uci("d1g4"))
    assert sans(sketch.finish()) == "e4 d5 Qg4 a6 Qg3 a5 a3"


def test_a_line_that_the_prior_keeps_disliking_is_still_there_when_the_pictures_prove_it():
    sketch = Sketch("8/P6k/8/8/8/8/7P/K7 w - - 0 1")
    sketch.tracker.prior = Prior([lambda line: -5.0 * bool(line.board.knights)])
    moves = "a8=N Kg7 Kb1 Kf7 Kc1 Ke7 Kd1 Kf6 Ke1 Kg6 Kf1 Kh6 Kg1 Kh7 Nb6 Kg7"
    assert sans(sketch.play(moves).finish()) == moves
