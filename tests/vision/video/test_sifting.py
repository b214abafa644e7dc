from types import SimpleNamespace

import chess
import numpy as np

from tracker.evidence import Evidence
from tracker.line import CONTENT_OF_CODE, codes_of
from vision.video.sifting import Sifter


def seen(moves="", *, lifted=(), hand=(), phantom=None):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    for square in lifted:
        board.remove_piece_at(square)
    if phantom is not None:
        board.set_piece_at(phantom, chess.Piece.from_symbol("P"))
    content, hidden = np.eye(3)[CONTENT_OF_CODE[codes_of(board)]], np.zeros(64)
    content[list(hand)], hidden[list(hand)] = 1 / 3, 1
    return Evidence(content, np.full(64, -5.0), hidden, np.full((64, 6), 1 / 6))


def kept(*looks):
    """From (still, evidence) a second apart: each kept frame's time, and its landings'."""
    sifter, news = Sifter(seen()), []
    for time, (still, evidence) in enumerate(looks):
        news += sifter.sift(SimpleNamespace(time=time, still=still), evidence)
    return [(item.pick.time, item.landings) for item in [*news, *sifter.flush()]]


CORNER = (chess.A1, chess.B1, chess.A2)


def test_a_move_is_kept_from_its_best_frame_and_timed_from_its_first():
    looks = (False, seen("e4", hand=CORNER)), (True, seen("e4")), (True, seen("e4"))
    assert kept(*looks) == [(1, {chess.E4: 0})]


def test_a_piece_in_the_air_is_no_news():
    held = seen(lifted=[chess.G1], hand=[chess.F3, chess.G3])
    looks = (True, held), (True, seen(lifted=[chess.G1])), (True, seen("Nf3"))
    assert kept(*looks) == [(2, {chess.F3: 2})]


def test_a_finger_taken_for_a_piece_is_dropped():
    assert kept((False, seen(hand=CORNER, phantom=chess.C3)), (True, seen())) == []


def test_what_does_not_last_counts_as_covered_in_a_frame_that_is_kept():
    sifter, first = Sifter(seen()), seen("e4", lifted=[chess.H7], hand=CORNER, phantom=chess.C3)
    assert not list(sifter.sift(SimpleNamespace(time=0, still=False), first))
    news, _ = sifter.sift(SimpleNamespace(time=1, still=True), seen("e4 e5"))
    assert np.flatnonzero(news.covered).tolist() == [chess.C3, chess.H7]


def test_each_move_is_kept_though_the_board_is_never_clear():
    game = ["e4", "e5", "Nf3", "Nc6", "Bb5", "Nf6", "d3", "d6"]
    looks = [(False, seen(" ".join(game[: n + 1]), hand=CORNER)) for n in range(len(game))]
    found = kept(*looks, (True, looks[-1][1]))
    assert [time for time, _ in found] == list(range(8))


def test_the_last_frame_is_kept_if_a_piece_left_for_somewhere_unseen():
    assert kept((True, seen(lifted=[chess.G1]))) == [(0, {})]


def test_each_capture_of_a_quick_exchange_on_one_square_is_kept():
    game = ["e4", "Nf6", "Nc3", "d5", "exd5", "Nxd5", "Nxd5", "Qxd5", "a3"]
    looks = [(False, seen(" ".join(game[: n + 1]), hand=[chess.H4])) for n in range(len(game))]
    assert [time for time, _ in kept(*looks, (True, looks[-1][1]))] == list(range(9))


def test_a_piece_carried_over_an_enemy_is_not_taken_to_have_captured_it():
    passing = seen("e4 e5", lifted=[chess.G1], phantom=chess.E5, hand=CORNER)
    looks = (True, seen("e4 e5")), (False, passing), (True, seen("e4 e5 Nf3 Nc6"))
    assert [time for time, _ in kept(*looks)] == [0, 2]


def test_a_piece_that_lands_unseen_is_news_once_the_other_side_moves():
    looks = (True, seen(lifted=[chess.G1])), (True, seen("Nf3 d5", lifted=[chess.F3]))
    assert kept(*looks) == [(0, {}), (1, {chess.D5: 1})]


def test_the_square_of_a_piece_that_is_still_in_the_air_counts_as_covered():
    sifter, carried = Sifter(seen()), seen("e4", lifted=[chess.G8], hand=CORNER)
    looks = (True, seen()), (False, carried), (True, seen("e4 Nf6"))
    news = [n for still, e in looks for n in sifter.sift(SimpleNamespace(time=0, still=still), e)]
    assert np.flatnonzero(news[0].covered).tolist() == [chess.G8]


def test_a_landing_whose_colour_is_misread_once_is_borne_out():
    misread = seen("e4", lifted=[chess.G8], phantom=chess.F6)
    looks = (True, seen("e4")), (False, misread), (False, seen("e4 Nf6", hand=CORNER))
    moved_on = seen("e4 Nf6 Nf3 Nxe4")
    assert [time for time, _ in kept(*looks, (True, moved_on))][:2] == [0, 1]
