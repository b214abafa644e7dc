import random

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tracker.sketch import Sketch, doubts, sans
from tracker.reading import Ending

ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5"
A3_OR_A4 = {"a3": (0.45, 0.55, 0), "a4": (0.55, 0.45, 0)}


def assert_sure(sketch, moves):
    reading = sketch.finish()
    assert (sans(reading), doubts(reading), reading.problem) == (moves, [], None)
    return reading


def test_one_picture_is_a_game_of_no_moves():
    assert_sure(Sketch(), "")


def test_a_game_with_no_pictures_is_not_sure():
    assert Sketch().miss().miss().finish().confidence <= 0.5


@settings(max_examples=6)
@given(st.integers(0, 10**6))
def test_any_legal_game_is_read(seed):
    rng, sketch, moves = random.Random(seed), Sketch(), []
    while len(moves) < 120 and not sketch.board.is_game_over():
        legal = [m for m in sketch.board.legal_moves if m.promotion in (None, chess.QUEEN)]
        moves.append(sketch.board.san(rng.choice(legal)))
        sketch.play(moves[-1])
    reading = sketch.finish()
    assert sans(reading) == " ".join(moves)
    assert [ply.picture for ply in reading.plies] == list(range(1, len(moves) + 1))


@pytest.mark.parametrize(
    "moves",
    [
        "e4 d5 Nf3 Nc6 Be2 Be6 O-O Qd7 a3 O-O-O",
        "e4 a6 e5 d5 exd6 h5 a3 h4 g4 hxg3",
    ],
    ids=["castling", "en passant"],
)
def test_moves_that_touch_more_than_two_squares(moves):
    assert_sure(Sketch().play(moves), moves)


def test_a_start_from_any_position():
    fen = "r3k2r/8/8/8/3pP3/8/8/R3K2R b KQkq e3 0 30"
    assert assert_sure(Sketch(fen).play("dxe3 O-O O-O-O"), "dxe3 O-O O-O-O").fen == fen


def test_a_later_capture_settles_a3_or_a4():
    sketch = Sketch().play("e4 b5").play("a4", unsure=A3_OR_A4)
    early = sketch.tracker.reading().plies[-1]
    assert (early.san, early.doubtful) == ("a3", True)
    assert early.alternatives[0][0].uci() == "a2a4"
    assert_sure(sketch.play("bxa4"), "e4 b5 a4 bxa4")


def test_seeing_the_same_doubt_again_does_not_settle_it():
    sketch = Sketch().play("a4 e5 Nf3 Nc6 e3 d5 Be2 Nf6 O-O Be7 d3 O-O h3 h6", unsure=A3_OR_A4)
    assert doubts(sketch.finish()) == ["a3"]


def test_a_square_that_is_always_misread_makes_no_move():
    moves = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d3 d6 O-O O-O Re1 a6 Bb3 Ba7"
    assert_sure(Sketch().play(moves, unsure={"h2": (0.9, 0.1, 0), "h3": (0.1, 0.9, 0)}), moves)


def test_a_picture_with_no_new_move():
    assert_sure(Sketch().play("e4").show().show().play("e5"), "e4 e5")


@pytest.mark.parametrize("unseen", ["d5", "d5 exd5", "d5 exd5 Qxd5"])
def test_up_to_four_plies_between_pictures(unseen):
    rest = "d5 exd5 Qxd5 Nc3 Qa5 d4".removeprefix(unseen)
    assert_sure(Sketch().play("e4").play_unseen(unseen).play(rest), "e4 d5 exd5 Qxd5 Nc3 Qa5 d4")


def test_plies_whose_order_does_not_show_are_doubtful():
    reading = Sketch().play("e4 e5").play_unseen("Nf3 Nc6 Nc3").play("Nf6 a3").finish()
    assert reading.board().board_fen() == "r1bqkb1r/pppp1ppp/2n2n2/4p3/4P3/P1N2N2/1PPP1PPP/R1BQKB1R"
    assert sorted(doubts(reading)) == ["Nc3", "Nc6", "Nf3", "Nf6"]


def test_a_run_of_captures_on_one_square():
    before = "e4 e5 Nf3 Nc6 d4"
    sketch = Sketch().play(before).play_unseen("exd4 Nxd4 Nxd4").play("Qxd4 d6")
    reading = sketch.finish()
    assert reading.board().board_fen() == sketch.board.board_fen()
    # Either side could have taken with either piece first.
    assert [ply.doubtful for ply in reading.plies] == [False] * 5 + [True] * 4 + [False]
    assert_sure(Sketch().play(f"{before} exd4 Nxd4 Nxd4 Qxd4"), f"{before} exd4 Nxd4 Nxd4 Qxd4")


def test_a_piece_that_hides_the_square_it_left():
    sketch = Sketch("8/p7/3k4/8/8/8/P4K2/8 w - - 0 1").play("a3 a6")
    both = sketch.moved("f2e2")
    both.set_piece_at(chess.F2, chess.Piece(chess.KING, chess.WHITE))
    reading = sketch.show(both).finish()
    assert reading.plies[-1].doubtful


def test_an_arm_over_the_move():
    sketch = Sketch().play("e4 e5").play("Nf3", hidden="g1 g2 f1 f2 f3 g3 h3 e2").play("Nc6 Bc4")
    assert assert_sure(sketch, "e4 e5 Nf3 Nc6 Bc4").plies[2].picture == 3


def test_castling_with_the_rook_hidden():
    sketch = (
        Sketch()
        .play(ITALIAN)
        .play("O-O Nf6", unsure={"h1": (0.6, 0.2, 0.2), "f1": (0.6, 0.2, 0.2)})
    )
    assert_sure(sketch, f"{ITALIAN} O-O Nf6")


def test_plies_of_missing_pictures_are_given_to_those_pictures():
    sketch = (
        Sketch().play("e4 d5").play_unseen("exd5").miss().play_unseen("Qxd5").miss().play("Nc3")
    )
    reading = sketch.finish()
    assert sans(reading) == "e4 d5 exd5 Qxd5 Nc3"
    assert [ply.picture for ply in reading.plies] == [1, 2, 3, 4, 5]


def test_a_move_that_no_picture_shows_is_not_guessed():
    everything = " ".join(chess.SQUARE_NAMES)
    for sketch in (
        Sketch().play("e4 e5").play("Nf3", hidden=everything),
        Sketch().play("e4 e5").miss(),
    ):
        reading = sketch.finish()
        assert (sans(reading), doubts(reading), reading.complete) == ("e4 e5", ["e5"], False)


@pytest.mark.parametrize("shown", [True, False], ids=["pressed", "not pressed"])
@pytest.mark.parametrize("plies", [1, 2, 3, 4])
def test_only_the_moves_after_a_takeback_remain(plies, shown):
    sketch = (
        Sketch().play(ITALIAN).play(" ".join(["c3", "d6", "d4", "exd4"][:plies])).take_back(plies)
    )
    if shown:
        sketch.show()
    assert_sure(sketch.play("O-O Nf6 Re1"), f"{ITALIAN} O-O Nf6 Re1")


def test_two_plies_that_may_be_a_takeback_or_a_retreat_are_doubtful():
    sketch = Sketch().play(f"{ITALIAN} Nc3 Nf6").play_unseen("Nb1").play("Ng8 d3 d6")
    assert sketch.finish().plies[6].doubtful


def test_a_move_taken_back_and_played_again():
    assert_sure(Sketch().play(ITALIAN).take_back(1).show().play("Bc5 c3"), f"{ITALIAN} c3")


PROMOTING = "8/1P6/8/7k/8/8/6p1/K7 w - - 0 1"


@pytest.mark.parametrize(
    "moves",
    [
        "b8=Q Kg4 Qe5 Kf3 Qe1",
        "b8=N Kg4 Nc6 Kf3",
        "b8=R Kg4 Rb3 Kf4 Rb4+ Kf3 Rb1 Kf2 Rb2+ Kf1 Rb6 Ke2 Rb5 Kd3 Rb4 Kc3 Rb7 Kd4 Rb6 Kc5 Rb1",
    ],
)
def test_later_moves_settle_a_promotion(moves):
    read = sans(Sketch(PROMOTING).play(moves).finish())
    if "=R" in moves:
        # A queen can make all of a rook's moves. Only the other king's squares give it away.
        assert read.split()[0] == "b8=R"
    else:
        assert read == moves


def test_a_promotion_to_bishop_shows_when_a_king_stands_in_line():
    moves = "b8=B Kh6 Kb2 Kh7 Kc3 Kg8 Kd4 Kf8"
    assert sans(Sketch(PROMOTING).play(moves).play("Bd6+ Ke8").finish()) == f"{moves} Bd6+ Ke8"


def test_a_pawn_left_standing_is_a_queen_even_when_it_is_swapped_later():
    sketch = Sketch(PROMOTING)
    standing = sketch.moved("b7b8")
    sketch.play_unseen("b8=Q").show(standing).play("Kg4 Qe5")
    assert_sure(sketch, "b8=Q Kg4 Qe5")


@pytest.mark.parametrize("pressed_after", [True, False])
def test_an_illegal_move_that_is_retracted_leaves_no_trace(pressed_after):
    sketch = Sketch().play(ITALIAN)
    sketch.show(sketch.moved("b1b3"))
    if pressed_after:
        sketch.show()
    assert assert_sure(sketch.play("Nc3 Nf6"), f"{ITALIAN} Nc3 Nf6").sequels == ()


@pytest.mark.parametrize("illegal", ["b1b3", "c1e3", "b1e3", "d2d5", "e1g1"])
def test_an_illegal_move_that_stands_ends_the_legal_game(illegal):
    sketch = Sketch().play(ITALIAN if illegal != "e1g1" else "e4 e5 Nf3 Nc6 a3 Bc5")
    legal = sans(sketch.tracker.reading())
    sketch.board = sketch.moved(illegal)
    sketch.board.turn = chess.BLACK
    reading = sketch.show().play("a6 h3 h6 g3").finish()
    assert (sans(reading), reading.complete, reading.plies[-1].doubtful) == (legal, False, True)
    assert f"{illegal[:2]}-{illegal[2:]}" in reading.problem
    assert [sans(sequel) for sequel in reading.sequels] == ["a6 h3 h6 g3"]


@pytest.mark.parametrize(
    ("white", "black", "result"),
    [("e4", "d5", "1-0"), ("d5", "e4", "1-0"), ("d4", "e5", "0-1"), ("e4", "e5", "1/2-1/2")],
)
def test_kings_in_the_centre_give_the_result_and_no_move(white, black, result):
    sketch = Sketch("8/p7/3k4/8/8/4K3/P7/8 w - - 0 1").play("a3 a6")
    sketch.show(sketch.moved(f"e3{white}", f"d6{black}"))
    reading = assert_sure(sketch, "a3 a6")
    assert (reading.ending, reading.result) == (Ending.KINGS, result)


def test_the_first_king_to_reach_the_centre_made_no_move():
    sketch = Sketch("8/p7/3k4/8/8/4K3/P7/8 w - - 0 1").play("a3 a6")
    sketch.show(sketch.moved("e3e4"), pressed=False).show(
        sketch.moved("e3e4", "d6d5"), pressed=False
    )
    assert assert_sure(sketch, "a3 a6").result == "1-0"


def test_a_king_may_walk_to_the_centre():
    moves = "Ke4 Ke6 Kd4 Kf5 Kd5"
    assert assert_sure(Sketch("8/p7/3k4/8/8/4K3/P7/8 w - - 0 1").play(moves), moves).ending is None


@pytest.mark.parametrize("board", [chess.BaseBoard(None), chess.BaseBoard()])
@pytest.mark.parametrize("moves", ["", "e4", "e4 e5", ITALIAN])
def test_presses_with_no_picture_before_the_clearing_up_leave_the_game_incomplete(board, moves):
    reading = Sketch().play(moves).miss().miss().show(board, pressed=False).finish()
    assert not reading.complete
    assert reading.confidence <= 0.5


@pytest.mark.parametrize("board", [chess.BaseBoard(None), chess.BaseBoard()])
@pytest.mark.parametrize("moves", ["e4 e5", "e4 e5 Nf3", ITALIAN])
def test_a_press_pictured_after_the_clearing_up_leaves_the_game_incomplete(board, moves):
    sketch = Sketch().play(moves)
    reading = sketch.show(board, mover=sketch.board.turn).finish()
    assert not reading.complete or any(ply.doubtful for ply in reading.plies)


def test_a_press_after_a_look_has_seen_the_clearing_up_does_not_matter():
    sketch = Sketch().play(ITALIAN).show(chess.BaseBoard(), pressed=False)
    assert_sure(sketch.show(chess.BaseBoard(), mover=chess.WHITE), ITALIAN)


@pytest.mark.parametrize("before", ["", ITALIAN])
def test_a_last_gap_with_far_fewer_plies_than_presses_leaves_the_game_incomplete(before):
    sketch = Sketch().play(before)
    for _ in range(4):
        sketch.miss()
    sketch.board.push_san("Nc3")
    assert not sketch.show(pressed=False).finish().complete


def test_pictures_missed_after_the_clearing_up_do_not_matter():
    assert_sure(Sketch().play(ITALIAN).show(chess.BaseBoard()).miss().miss(), ITALIAN)


@pytest.mark.parametrize(
    ("board", "ending"), [(chess.BaseBoard(None), Ending.SWEPT), (chess.BaseBoard(), Ending.SET_UP)]
)
@pytest.mark.parametrize("moves", ["e4 e5 Nf3 Nc6", f"{ITALIAN} O-O Nf6 d3 d6"])
def test_clearing_up_ends_the_game_and_adds_no_move(board, ending, moves):
    reading = assert_sure(Sketch().play(moves).show(board).show(board), moves)
    assert (reading.ending, reading.result) == (ending, "*")


def test_a_game_after_the_pieces_are_set_up_again_is_a_new_one():
    sketch = Sketch().play(f"{ITALIAN} O-O Nf6")
    sketch.board.reset()
    sketch.show().play("d4 d5 c4 e6")
    assert_sure(sketch, f"{ITALIAN} O-O Nf6")
    assert sketch.tracker.set_up_again_in() == 9


def test_another_position_makes_the_game_unreadable_from_there():
    sketch = Sketch().play(ITALIAN)
    sketch.board = chess.Board(
        "r2q1rk1/pb2bppp/1pn1pn2/2pp4/2PP4/1PN1PN2/PB2BPPP/R2Q1RK1 w - - 0 11"
    )
    reading = sketch.show().play("Rc1 Rc8 cxd5 exd5 dxc5 bxc5 Na4 Ne4 h3 h6 a3 a6").finish()
    assert (sans(reading), doubts(reading)) == (ITALIAN, ["Bc5"])
    assert reading.problem == "The game is unreadable from White's move 4 (picture 7)."


def test_a_wider_search_crosses_a_gap_of_five_plies():
    gap = "d5 exd5 Qxd5 Nc3 Qa5"
    reading = Sketch().play("e4").play_unseen(gap).show().play("d4 Nf6 Nf3").finish()
    assert reading.board().board_fen() == "rnb1kb1r/ppp1pppp/5n2/q7/3P4/2N2N2/PPP2PPP/R1BQKB1R"
    assert reading.complete


def test_a_line_that_the_pictures_go_on_contradicting_is_never_sure():
    sketch = Sketch().play(ITALIAN)
    sketch.board = sketch.moved("a2a4", "h1h3")
    sketch.board.turn = chess.BLACK
    reading = sketch.show().play("d6 d3 Nf6 c3 a6").finish()
    assert any(ply.doubtful for ply in reading.plies[5:8])


MATE_OR_NOT = "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1"
A8_OR_A7 = {"a8": (0.3, 0.7, 0), "a7": (0.7, 0.3, 0)}


def test_a_mate_dies_if_play_goes_on():
    sketch = Sketch(MATE_OR_NOT).play("Ra7", unsure=A8_OR_A7)
    assert sketch.tracker.reading().ending is Ending.CHECKMATE
    reading = sketch.play("h6 h3", unsure=A8_OR_A7).finish()
    assert (sans(reading), reading.ending) == ("Ra7 h6 h3", None)


def test_a_forced_draw_dies_if_play_goes_on():
    unsure = {
        "c3": (0.3, 0.7, 0),
        "d3": (0.7, 0.3, 0),
        "c4": (0.6, 0.2, 0.2),
        "d4": (0.6, 0.2, 0.2),
    }
    unsure |= {"c3": (0.1, 0.7, 0.2)}
    sketch = Sketch("7k/8/8/8/8/2p5/3K4/8 w - - 0 1").play("Kd3", unsure=unsure)
    assert sketch.tracker.reading().ending is Ending.FORCED_DRAW
    assert sans(sketch.play("Kg7 Kc2 Kg6", unsure=unsure).finish()).startswith("Kd3 Kg7")


def test_the_known_result_counts_as_evidence():
    sketch = Sketch(MATE_OR_NOT).play("Ra8#", unsure=A8_OR_A7)
    assert sans(sketch.finish("1-0")) == "Ra8#"
    assert sans(sketch.finish("1/2-1/2")) == "Ra7"


@pytest.mark.parametrize(
    ("fen", "moves", "ending", "result"),
    [
        (chess.STARTING_FEN, "f3 e5 g4 Qh4#", Ending.CHECKMATE, "0-1"),
        ("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "Qg6", Ending.STALEMATE, "1/2-1/2"),
        (chess.STARTING_FEN, " ".join(["Nf3 Nf6 Ng1 Ng8"] * 4), Ending.FORCED_DRAW, "1/2-1/2"),
    ],
)
def test_endings_by_the_rules(fen, moves, ending, result):
    reading = assert_sure(Sketch(fen).play(moves), moves)
    assert (reading.ending, reading.result) == (ending, result)
    assert reading.ending_confidence > 0.99


def test_a_fact_replaces_a_ply_and_the_rest_is_read_again():
    sketch = Sketch().play("a4 e5 Nf3 Nc6", unsure=A3_OR_A4)
    sketch.tracker.fix(0, chess.Move.from_uci("a2a4"))
    assert_sure(sketch.play("e3", unsure=A3_OR_A4), "a4 e5 Nf3 Nc6 e3")


def test_a_fact_holds_against_clear_pictures_and_outlasts_an_earlier_fact():
    sketch = Sketch().play("a4 e5 Nf3 Nc6 h3", unsure=A3_OR_A4)
    sketch.tracker.fix(4, chess.Move.from_uci("h2h4"))
    sketch.tracker.fix(0, chess.Move.from_uci("a2a4"))
    assert sans(sketch.finish()) == "a4 e5 Nf3 Nc6 h4"


def test_a_fact_can_supply_a_last_move_that_no_picture_shows():
    sketch = Sketch().play("e4 e5").miss()
    sketch.tracker.fix(2, chess.Move.from_uci("g1f3"))
    assert_sure(sketch, "e4 e5 Nf3")


@pytest.mark.parametrize(("ply", "move"), [(0, "e2e5"), (1, "d2d4"), (7, "a2a3"), (-1, "a2a3")])
def test_an_impossible_fact_is_refused(ply, move):
    sketch = Sketch().play("e4 e5")
    with pytest.raises(ValueError, match=move):
        sketch.tracker.fix(ply, chess.Move.from_uci(move))
    assert_sure(sketch, "e4 e5")
