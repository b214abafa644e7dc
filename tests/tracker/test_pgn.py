import io

import chess.pgn
from hypothesis import given
from hypothesis import strategies as st

from tests.tracker.sketch import Sketch
from tracker.pgn import write_pgn
from tracker.reading import Reading


def parsed(text):
    stream = io.StringIO(text)
    game = chess.pgn.read_game(stream)
    assert not game.errors
    assert chess.pgn.read_game(stream) is None
    return game


def test_the_seven_tags_and_clock_times():
    reading = Sketch().play("f3 e5 g4 Qh4#").finish()
    game = parsed(write_pgn(reading, {"White": "Ann"}, {0: 59.96, 1: 3725.04, 3: -2}))
    assert list(game.headers) == ["Event", "Site", "Date", "Round", "White", "Black", "Result"]
    assert (game.headers["White"], game.headers["Result"]) == ("Ann", "0-1")
    assert [node.clock() for node in game.mainline()] == [60, 3725, None, 0]


def test_a_start_position_is_named():
    fen = "8/8/8/8/8/1k6/p7/4K3 b - - 0 60"
    game = parsed(write_pgn(Sketch(fen).play("a1=Q+").finish()))
    assert (game.headers["FEN"], game.headers["SetUp"], game.next().san()) == (fen, "1", "a1=Q+")


def test_a_doubtful_ply_names_its_best_alternative():
    reading = Sketch().play("a4", unsure={"a3": (0.5, 0.5, 0), "a4": (0.4, 0.6, 0)}).finish()
    (comment,) = parsed(write_pgn(reading)).next().comments
    assert comment.startswith("Doubtful: ")
    assert ", or a3 (" in comment


def test_play_after_an_illegal_move_is_kept_in_a_comment():
    sketch = Sketch().play("e4 e5")
    sketch.board = sketch.moved("g1g3")
    sketch.board.turn = chess.BLACK
    last = parsed(write_pgn(sketch.show().play("d6 d3 Nf6").finish())).end()
    assert last.san() == "e5"
    assert "illegal move, g1-g3" in last.comments[1]
    assert last.comments[2].endswith("with 2... d6 3. d3 Nf6")


@given(st.text())
def test_a_name_stays_inside_its_tag(name):
    game = parsed(write_pgn(Reading(), {"White": name, "Black": "Bo"}))
    assert (len(game.headers), game.headers["Black"], game.next()) == (7, "Bo", None)


def test_quotes_and_other_scripts_survive():
    name = 'Ёж "the \\ hog" [1]'
    assert parsed(write_pgn(Reading(), {"White": f"{name}\n"})).headers["White"] == name
