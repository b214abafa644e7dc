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
