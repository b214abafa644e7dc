import chess
import pytest

from tests.tracker.prior.test_openings import TABLE
from tracker.line import Line
from tracker.prior import lookahead
from tracker.prior.openings import Openings, parse_eco
from tracker.prior.opinions import WHIM, BlunderCheck, HumanMoves, KnownLines


def line_of(sans, fen=chess.STARTING_FEN):
    line = Line(chess.Board(fen))
    for san in sans.split():
        line = line.then(line.board.parse_san(san))
    return line


def uniform(board, history):
    moves = list(board.legal_moves)
    return dict.fromkeys(moves, 1 / len(moves))


@pytest.mark.parametrize("sans", ["e4", "e4 f6 Qh5+ g6"])
def test_a_ply_gains_nothing_from_a_lack_of_choice(sans):
    assert HumanMoves(uniform)(line_of(sans)) == pytest.approx(0)


def test_opinions_average_zero_so_that_length_gains_nothing():
    start = line_of("")
    odds = {move: (i + 1) / 210 for i, move in enumerate(start.board.legal_moves)}
    opinion = HumanMoves(lambda board, history: odds)
    opinions = [opinion(start.then(move)) for move in odds]
    played = [(1 - WHIM) * p + WHIM / 20 for p in odds.values()]
    assert opinions == sorted(set(opinions))
    assert sum(p * o for p, o in zip(played, opinions, strict=True)) == pytest.approx(0)


def test_the_model_hears_the_last_plies_in_order_and_once():
    heard = []
    opinion = HumanMoves(lambda board, history: heard.append(history) or uniform(board, history))
    for last in ("Bc5", "Nf6"):
        opinion(line_of(f"e4 e5 Nf3 Nc6 Bc4 {last}"))
    assert [[move.uci() for move in h] for h in heard] == [["e7e5", "g1f3", "b8c6", "f1c4"]]


def test_an_underpromotion_is_not_doubted_twice():
    fen, opinion = "4k3/P7/8/8/8/8/8/4K3 w - - 0 1", HumanMoves(uniform)
    assert opinion(line_of("a8=N", fen)) == opinion(line_of("a8=Q", fen))


@pytest.mark.parametrize(
    ("sans", "suspect"),
    [
        ("e4 d5 Qg4 a6", True),
        ("e4 d5 Qg4", False),
        ("e4 d5 Qg4 Bxg4", False),
        ("e4 d5 exd5 Qxd5", False),
        ("e4", False),
    ],
)
def test_only_a_hung_piece_that_is_ignored_is_suspect(sans, suspect):
    opinion = BlunderCheck(lookahead.evaluate)(line_of(sans))
    assert opinion < -1 if suspect else opinion == 0


def test_known_lines_count_only_while_the_game_is_in_one():
    opinion = KnownLines(Openings(parse_eco(TABLE)))
    assert opinion(line_of("e4 c5")) > 0 > opinion(line_of("e4 c6"))
    assert opinion(line_of("e4 c6 d4")) == 0
    assert opinion(line_of("e4", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1")) == 0
    assert KnownLines(Openings(()))(line_of("e4")) == 0
