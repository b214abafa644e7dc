"""Finding the game again after pictures that are blocked or absent."""

import itertools
import random

import chess
import numpy as np
import pytest

from chessitize.reading.prior.parts import build_prior
from tests.tracker.sketch import Sketch, doubts, sans
from tracker.gaps.assignment import assign
from tracker.gaps.bridges import BridgeSearch
from tracker.gaps.journey import Journey
from tracker.line import CONTENT_OF_CODE, Line
from tracker.pgn import write_pgn
from tracker.reading import Ending

_OPERA = (
    "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 "
    "O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#"
)
OPERA = _OPERA.split()


def sensible(fen=chess.STARTING_FEN):
    sketch = Sketch(fen)
    sketch.tracker.prior = build_prior(["moves"])
    return sketch


def lose(sketch, moves, how):
    """Each move, with no picture of the board after it."""
    for san in moves.split() if isinstance(moves, str) else moves:
        sketch.play_unseen(san)
        if how == "blocked":
            sketch.miss()
        elif how == "hidden":
            sketch.show(hidden=" ".join(chess.SQUARE_NAMES))
    return sketch


def with_gap(first, stop, how, last=None):
    sketch = sensible().play(" ".join(OPERA[:first]))
    return lose(sketch, OPERA[first:stop], how).play(" ".join(OPERA[stop:last]))


def files(names):
    return " ".join(square for square in chess.SQUARE_NAMES if square[0] in names)


def doubtful_plies(reading):
    return [i for i, ply in enumerate(reading.plies) if ply.doubtful]


@pytest.fixture
def searches(monkeypatch):
    """The effort of each search for a bridge."""
    efforts, run = [], BridgeSearch.run
    monkeypatch.setattr(BridgeSearch, "run", lambda s, n: efforts.append(n) or run(s, n))
    return efforts


@pytest.mark.parametrize("how", ["blocked", "absent", "hidden"])
@pytest.mark.parametrize(("first", "stop"), [(0, 6), (10, 20), (18, 26)])
def test_the_game_is_read_on_and_just_the_bridge_is_doubtful(first, stop, how):
    reading = with_gap(first, stop, how).finish()
    assert (reading.problem, reading.ending) == (None, Ending.CHECKMATE)
    assert sans(reading).split()[stop + 1 :] == OPERA[stop + 1 :]
    assert doubtful_plies(reading) == list(range(first, stop + 1))


def test_blocked_pictures_are_bridged_at_once_with_a_ply_for_each():
    reading = with_gap(10, 18, "blocked", last=19).tracker.reading()
    assert reading.complete
    assert [ply.picture for ply in reading.plies] == list(range(1, 20))


def test_a_gap_is_bridged_with_no_chess_sense():
    sketch = lose(Sketch().play(" ".join(OPERA[:10])), OPERA[10:17], "blocked")
    assert sketch.play(" ".join(OPERA[17:])).finish().ending is Ending.CHECKMATE


def test_two_gaps():
    sketch = lose(with_gap(2, 9, "absent", last=14), OPERA[14:21], "blocked")
    reading = sketch.play(" ".join(OPERA[21:])).finish()
    assert reading.board().fen() == sketch.board.fen()


def test_castling_in_a_gap_of_chess960():
    sketch = sensible("rk4nr/pppppppp/8/8/8/8/PPPPPPPP/RK4NR w KQkq - 0 1")
    reading = lose(sketch, "Nf3 e5 O-O Nf6 e4 O-O", "blocked").play("b3 d6 d3").finish()
    assert reading.board().board_fen() == sketch.board.board_fen()


@pytest.mark.parametrize(
    ("gap", "after"),
    [
        ("Nc3 a6 Be3 b6 h3 h6", "a3 g6 b3 g5 h4 a5 g3 b5 Nd5"),
        ("Bd2 a6 Bc3 b6 Nd2 h6 Nf1 g6 Ne3 g5", "a3 a5 b3 b5 h3 h5 Nd5"),
    ],
)
def test_a_later_move_tells_which_piece_came_where(gap, after):
    sketch = lose(sensible("4k3/pp4pp/8/8/8/8/PP4PP/1NB4K w - - 0 1"), gap, "absent")
    reading = sketch.play(after).finish()
    assert (reading.problem, reading.board().board_fen()) == (None, sketch.board.board_fen())


@pytest.mark.parametrize("how", ["blocked", "absent"])
def test_one_correction_settles_the_order_of_a_bridge(how):
    gap = "Nc3 Nf6 Nf3 Nc6 Bb5 Bb4"
    sketch = lose(sensible().play("e4 e5"), gap, how).play("O-O O-O d3 d6")
    assert sans(sketch.finish()).split()[2] != "Nc3"
    sketch.tracker.fix(2, chess.Move.from_uci("b1c3"))
    reading = sketch.finish()
    assert reading.board().board_fen() == sketch.board.board_fen()
    assert (reading.plies[2].san, reading.plies[2].doubtful) == ("Nc3", False)
    assert (
        sum(ply.san == san for ply, san in zip(reading.plies[2:], gap.split(), strict=False)) >= 4
    )


@pytest.mark.parametrize("how", ["blocked", "absent"])
def test_a_bridge_is_doubtful_until_it_is_typed_in(how):
    sketch = with_gap(10, 17, how, last=20)
    sketch.tracker.fix(13, sketch.tracker.reading().plies[13].move)
    assert doubtful_plies(sketch.finish())[:3] == [10, 11, 12]
    for ply in range(10, 18):
        sketch.tracker.fix(ply, sketch.board.move_stack[ply])
    assert (sans(sketch.finish()).split(), doubts(sketch.finish())) == (OPERA[:20], [])


def test_far_fewer_plies_than_presses_are_doubtful():
    sketch = lose(sensible().play("e4 e5"), "Be2 Be7 Bd3 Bd6 Bc4", "blocked")
    assert doubtful_plies(sketch.play("Bc5 d3 d6").finish())[:2] == [2, 3]


@pytest.mark.parametrize("how", ["blocked", "absent"])
@pytest.mark.parametrize(
    "fen",
    [
        "8/8/8/8/8/8/8/8",
        chess.STARTING_BOARD_FEN,
        "rn2kb1r/ppp2ppp/8/8/8/8/PPP2PPP/RN2K2R",
    ],
    ids=["cleared", "set up", "some pieces taken off"],
)
def test_clearing_up_is_not_bridged_to(fen, how, searches):
    sketch = lose(sensible().play(" ".join(OPERA[:10])), OPERA[10:17], how)
    reading = sketch.show(chess.BaseBoard(fen)).show(chess.BaseBoard(fen)).finish()
    assert (sans(reading).split(), searches, reading.sequels) == (OPERA[:10], [], ())


def test_the_next_game_is_not_bridged_to():
    sketch = lose(sensible().play("Nf3 Nf6 Nc3 Nc6 Nd4 Nd5"), "Ne4 Ne5 Nb3 Nb6 Ng3 Ng6", "blocked")
    sketch.board.reset()
    assert sans(sketch.show().play("d4 d5 c4 e6").finish()) == "Nf3 Nf6 Nc3 Nc6 Nd4 Nd5"


def test_pieces_that_are_moved_about_and_put_back_are_no_gap(searches):
    sketch = sensible().play(" ".join(OPERA[:10]))
    mess = sketch.moved("a2a4", "b2b4", "c2c4", "a7a5", "b7b6", "h7h5", "g2g3")
    reading = sketch.show(mess).show(mess).show().play(" ".join(OPERA[10:])).finish()
    assert (sans(reading).split(), doubts(reading), searches) == (OPERA, [], [])


def test_a_plain_game_or_short_gaps_need_no_bridge(searches):
    assert sans(with_gap(10, 11, "absent").finish()).split() == OPERA
    assert sans(with_gap(6, 8, "blocked").finish()).split() == OPERA
    assert searches == []


def test_bridges_can_be_turned_off(searches):
    sketch = sensible()
    sketch.tracker.bridges = False
    reading = lose(sketch, OPERA[:12], "blocked").play(" ".join(OPERA[12:20])).finish()
    assert (reading.complete, reading.sequels, searches) == (False, (), [])


def test_a_position_that_no_plies_lead_to_is_sought_only_a_few_times(searches):
    sketch = Sketch().play("e4 e5 d4 d5")
    sketch.board = chess.Board("rnbqkb1r/pp3ppp/2p1pn2/3p4/3P4/2N1PN2/PPP2PPP/R1BQKB1R w - - 0 5")
    after = "a3 a6 h3 h6 b3 b6 g3 g6 a4 a5 h4 h5 Bg2 Bg7 Bb2 Bb7"
    reading = sketch.show().play(after).finish()
    assert sans(reading) == "e4 e5 d4 d5"
    assert 1 <= len(searches) <= 4
    assert sans(reading.sequels[0]) == after


def test_after_too_long_a_gap_the_rest_is_a_continuation():
    reading = with_gap(2, 26, "blocked").finish()
    assert (sans(reading), reading.complete) == ("e4 e5", False)
    (sequel,) = reading.sequels
    truth = Sketch().play_unseen(" ".join(OPERA)).board.move_stack
    assert [(p.picture, p.move) for p in sequel.plies] == list(enumerate(truth, 1))[27:]
    assert "Play went on from" in write_pgn(reading)


def test_a_ply_that_no_picture_shows_is_doubtful_whatever_chess_sense_says():
    sketch = sensible("1r2k2q/p1p1n3/3p2pb/P2Pp3/1pP1P1QP/3B2P1/PR6/4KR2 w - - 0 1")
    reading = sketch.play("Qe6 Kd8").play_unseen("Qf7 c6 Qf2").play("cxd5 Qxa7 Rc8").finish()
    assert doubts(reading) == ["Qf7", "Qf2"]
    assert len(reading.plies[2].alternatives) == 2


@pytest.mark.parametrize("order", ["Bf4 Qe7 Bd3", "Bd3 Qe7 Bf4"])
def test_an_order_that_a_missed_and_a_half_hidden_picture_leave_open_is_doubtful(order):
    first, second, third = order.split()
    sketch = sensible().play("d4 d5 c4 e6 Nc3 Be7 e4 dxe4 Nxe4 Nf6 Nxf6+ Bxf6 Nf3 O-O")
    sketch.play_unseen(first).miss().play(second, hidden=" ".join(chess.SQUARE_NAMES[:32]))
    assert sorted(doubts(sketch.play(f"{third} Rd8").finish())) == ["Bd3", "Bf4"]


def test_a_move_that_was_dropped_under_an_arm_is_found_again():
    sketch = sensible("r4rk1/1p1bb1p1/p1n1pn1p/q7/B3Q3/P4N2/1P1N1PPP/R1B1R1K1 w - - 0 17")
    sketch.play("Qc2 Rac8").play_unseen("Qd1").miss().play("Bc5", hidden=files("abcd"))
    assert sans(sketch.play("h3 Qb6").finish()) == "Qc2 Rac8 Qd1 Bc5 h3 Qb6"


def test_an_order_is_doubtful_though_the_plies_fall_in_other_pictures():
    sketch = sensible("r3r1k1/pb1nq3/1p1b1n1p/1Ppp1pp1/P2P4/N3PNP1/5PBP/R1BQ1RK1 w - - 0 17")
    sketch.play("Qd3", hidden=files("cdef")).play_unseen("Ne4").miss()
    sketch.play("Bb2", hidden=files("cdef"))
    assert 0 in doubtful_plies(sketch.play("Ndf6 dxc5").finish())


def test_plies_that_would_fill_the_same_squares_with_other_kinds_are_doubtful():
    sketch = sensible("r2qk1nr/p1p2p2/3p2p1/2p1Pb1p/5N1P/3Q1N2/PPP2PP1/2KR3R w kq - 3 16")
    sketch.play("Qd5", hidden=files("abcd")).play_unseen("Ne7").miss()
    first = sketch.play("Qc4", hidden=files("efgh")).play("O-O Ng5").finish().plies[0]
    assert first.doubtful or first.san == "Qd5"


def test_an_order_that_a_half_hidden_picture_shows_is_sure():
    sketch = sensible().play("e4 e5").play_unseen("Nf3").miss()
    sketch.play("Nc6", hidden=" ".join(chess.SQUARE_NAMES[32:]))
    assert doubts(sketch.play("Bc4 Bc5").finish()) == []


def test_the_assignment_is_the_cheapest():
    rng = np.random.default_rng(0)
    for _ in range(40):
        table = rng.integers(-3, 6, (4, 6))
        columns = assign(table.tolist())
        least = min(table[range(4), each].sum() for each in itertools.permutations(range(6), 4))
        assert (len(set(columns)), table[range(4), columns].sum()) == (4, least)


def test_the_moves_needed_after_a_move_are_as_if_worked_out_afresh():
    rng, lines = random.Random(0), [Line(chess.Board())]
    for _ in range(40):
        lines.append(lines[-1].then(rng.choice(list(lines[-1].board.legal_moves))))
    line, shown = lines[30], CONTENT_OF_CODE[lines[40].codes]
    content = np.where(shown[:, None] == CONTENT_OF_CODE, 0.0, -4.6)
    journey = Journey(line, chess.WHITE, content, content)
    moves, after = line.successors(chess.BB_ALL)
    sources, targets = np.array([(move.from_square, move.to_square) for move in moves]).T
    afresh = [journey.plan(codes).moves for codes in after]
    assert journey.after_moving(line.codes, sources, targets) == pytest.approx(afresh, abs=1e-4)


@pytest.mark.parametrize("bridges", [True, False])
def test_many_captures_in_a_gap_are_not_taken_for_clearing_up(bridges):
    sketch = sensible("3rk3/p2r4/8/8/3q4/3Q4/P2R4/3R3K w - - 0 1")
    sketch.tracker.bridges = bridges
    lose(sketch, "Qxd4 Rxd4 Rxd4 Rxd4 Rxd4 Ke7", "absent")
    reading = sketch.show().play("a3 a6 Kg2 Ke6").finish()
    assert (reading.ending, reading.complete) == (None, bridges)
    assert not bridges or reading.board().board_fen() == sketch.board.board_fen()


@pytest.mark.parametrize("how", ["blocked", "absent"])
def test_an_unseen_recapture_casts_no_doubt_on_an_earlier_gap(how, searches):
    sketch = lose(sensible(), "e4", how).play("d5 Nc3 e6")
    lose(sketch, "a3", how).play("a6 h3 h6 Nf3 Nf6")
    lose(sketch, "d3", how).play("dxe4 dxe4 Nc6 Bd3")
    lose(sketch, "Nxe4", how).play("Nxe4 b6 Ng3 Bb7")
    assert (doubts(sketch.finish()), searches) == ([], [])
