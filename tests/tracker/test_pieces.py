"""Starts that nobody stated, and promotions, from made-up evidence of how the pieces look."""

import dataclasses
from types import SimpleNamespace

import chess
import numpy as np
import pytest

from tests.tracker.sketch import Sketch, doubts, sans
from tracker.evidence import TURNS, Likeness
from tracker.fen import board_at
from tracker.piece_tracker import PieceTracker
from tracker.reading import SURE_ENDING
from tracker.starts.unstated import Unstated

SWAPPED = "rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1"
LIKE_BISHOPS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKNBR w KQkq - 0 1"
ARRAY = "qnrbbkrn/pppppppp/8/8/8/8/PPPPPPPP/QNRBBKRN w KQkq - 0 1"
ENDING = "8/2k2N2/6p1/3p4/3P1P1p/4K2P/p5P1/1R6 b - - 0 1"
PROMOTING = "r4b1r/1Ppbkppp/2n2q1n/3pp3/8/2NB1Q1N/P1PP1PPP/R1B1K2R w - - 0 1"


def clear(kind):
    return Likeness(np.where(np.arange(6) == kind - 1, 0.0, -9.0), np.eye(6)[kind - 1])


def blind(_):
    return Likeness(np.full(6, -np.log(6)), np.ones(6) / np.sqrt(6))


def royals_mistaken(kind):
    return clear({chess.QUEEN: chess.KING, chess.KING: chess.QUEEN}.get(kind, kind))


def royals_half_mistaken(kind):
    mistaken = royals_mistaken(kind)
    return Likeness(mistaken.kinds / 3, mistaken.features)


def all_rooks(_):
    return clear(chess.ROOK)


class Table(Sketch):
    """`eye` gives the likeness of a kind. The camera is `quarters` turns off."""

    def __init__(
        self, fen=chess.STARTING_FEN, eye=clear, start=Unstated.LINED_UP, quarters=0, **first
    ):
        self.board, self.eye, self.quarters = board_at(fen), eye, quarters
        self.pieces = PieceTracker(start)
        self.tracker = SimpleNamespace(add=self._add, finish=self.pieces.finish)
        self._shown, self.looked_at = None, 0
        self.show(**first)

    def show(self, board=None, **options):
        self._standing = (board or self.board).piece_map()
        return super().show(board, **options)

    def _add(self, evidence, **occasion):
        if evidence:
            portraits = {
                square: Portrait(self, piece.piece_type)
                for square, piece in self._standing.items()
                if evidence.change[square] > 0 or not evidence.since
            }
            content = evidence.content**2 / (evidence.content**2).sum(axis=1, keepdims=True)
            evidence = dataclasses.replace(evidence, content=content, portraits=portraits)
            evidence = evidence.reordered(TURNS[-self.quarters])
        self.pieces.add(evidence, **occasion)


@dataclasses.dataclass(eq=False)
class Portrait:
    table: Table
    kind: int
    steepness: float = 0.6

    @property
    def likeness(self):
        self.table.looked_at += 1
        return self.table.eye(self.kind)


@pytest.mark.parametrize("eye", [clear, blind, all_rooks])
def test_the_usual_start_is_never_doubted_without_cause(eye):
    table = Table(eye=eye)
    assert table.pieces.reading().start_confidence > 0.99
    reading = table.play("e4 e5 a3 a6").finish()
    assert (reading.fen, doubts(reading), reading.unsure_squares) == (chess.STARTING_FEN, [], ())


def test_a_plain_game_asks_about_no_piece_after_its_first_picture():
    table = Table()
    at_first = table.looked_at
    table.play("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O Qd6").finish()
    assert table.looked_at == at_first > 0


@pytest.mark.parametrize("eye", [clear, blind])
@pytest.mark.parametrize(
    "fen",
    [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1",
        "rnbqkbn1/ppppp1pp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQq - 0 1",
        "1nbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/2BQKBNR w Kk - 0 1",
    ],
)
def test_odds_are_seen_at_once_and_bring_no_invented_moves(fen, eye):
    table = Table(fen, eye)
    assert table.pieces.start.fen() == fen
    reading = table.play("e4 e5 d3 Nc6 Nf3").finish()
    assert (reading.fen, sans(reading), doubts(reading)) == (fen, "e4 e5 d3 Nc6 Nf3", [])


def test_a_piece_that_was_overlooked_is_there_once_it_moves():
    table = Table(unsure={"g8": (0.998, 0.001, 0.001)})
    assert table.pieces.start.piece_at(chess.G8) is None
    reading = table.play("e4 Nf6 e5 Nd5").finish()
    assert (reading.fen, sans(reading)) == (chess.STARTING_FEN, "e4 Nf6 e5 Nd5")


def test_a_pawn_that_is_hard_to_see_all_game_makes_no_odds_game():
    faint = {"unsure": {"h7": (0.8, 0.0, 0.2)}}
    moves = "Nf3 Nf6 d3 d6 Nc3 Nc6 e3 e6 Be2 Be7 a3 a6 b3 b6 Bb2 Bb7 Qd2 Qd7 Rb1 Rb8 g3 g6 a4 a5"
    table = Table(**faint).play(moves, **faint)
    assert table.finish().fen == chess.STARTING_FEN
    assert sans(table.play("h3 h5 h4").finish()) == f"{moves} h3 h5 h4"


def test_odds_may_be_given_just_after_the_clock_starts():
    table = Table()
    table.board.remove_piece_at(chess.A1)
    table.board.set_castling_fen("Kkq")
    fen = table.board.fen()
    reading = table.play("e4 e5 Nf3 Nc6").finish()
    assert (reading.fen, sans(reading)) == (fen, "e4 e5 Nf3 Nc6")


def test_a_piece_may_be_put_down_just_after_a_scan():
    table = Table(ENDING.replace("1R6", "8"), start=Unstated.ANY)
    table.board = board_at(ENDING)
    reading = table.play("Kc6 Ng5 Kd6 Nf3").finish()
    assert chess.Board(reading.fen).color_at(chess.B1) == chess.WHITE
    assert reading.fen == ENDING or reading.plies[0].doubtful


def test_a_scanned_piece_between_two_squares_stood_on_the_one_that_it_could_move_from():
    fen = "8/p6r/5R1p/8/2nPpK1P/3k4/PB6/8 b - - 0 1"
    between = {"b4": (0.2, 0, 0.8), "c4": (0.38, 0, 0.62)}
    table = Table(fen, start=Unstated.ANY, unsure=between)
    reading = table.play("Ne3 Re6 Ng2+ Kf5 Rd7").finish()
    assert (reading.fen, sans(reading)) == (fen, "Ne3 Re6 Ng2+ Kf5 Rd7")


def test_odds_are_found_though_the_first_picture_was_missed():
    fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq - 0 1"
    table = Table(fen)
    table.pieces, table._shown = PieceTracker(Unstated.LINED_UP), None
    table.pieces.add(None)
    reading = table.play("e4 e5 Nf3 Nc6").pieces.finish()
    assert (reading.fen, sans(reading)) == (fen, "e4 e5 Nf3 Nc6")


def test_an_ending_that_happens_to_be_lined_up_is_in_doubt_and_has_no_castling():
    fen = "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1"
    reading = Table(fen).play("h3 h6 Ra8+").finish()
    assert (reading.fen, doubts(reading)) == (fen, ["h3"])


@pytest.mark.parametrize("first", ["e4 e5", "e4 e5 Nf3 Nc6"])
def test_a_false_start_that_a_look_saw_set_up_again_is_a_takeback(first):
    table = Table()
    table.pieces.long_takebacks = True
    table.play(first).take_back(len(first.split())).show(pressed=False).play("d4", mover=True)
    assert sans(table.pieces.reading()) == "d4"


def test_a_first_picture_taken_late_is_no_odds_game():
    table = Table("rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR w KQkq - 0 2")
    assert table.play("c4 e6").finish().fen == chess.STARTING_FEN


@pytest.mark.parametrize("fen", [SWAPPED, LIKE_BISHOPS, ARRAY])
def test_other_arrays_are_seen_before_the_game(fen):
    reading = Table(fen).pieces.reading()
    assert reading.fen == fen
    assert reading.start_confidence > 0.9


def test_a_piece_that_moves_like_a_queen_was_a_queen():
    moves = "e4 e5 Nf3 Qe7 Nc3 Qb4 a3 Qb6 Qe2 Qg6"
    table = Table(SWAPPED, blind).play("e4 e5 Nf3 Qe7")
    assert sans(table.pieces.reading()) == "e4 e5 Nf3 Ke7"
    reading = table.play("Nc3 Qb4 a3 Qb6 Qe2 Qg6 Qc4").finish()
    assert (reading.fen, sans(reading), doubts(reading)) == (SWAPPED, f"{moves} Qc4", [])


def test_a_swap_shows_by_its_moves_though_an_arm_hides_the_first():
    table = Table(SWAPPED, blind).play("c4 d6 g3")
    reading = table.play("Qc6", hidden="c6 c5 b6").play("Nc3 Qxh1 Nh3 Qc6 Qb3").finish()
    assert (reading.fen, sans(reading)) == (SWAPPED, "c4 d6 g3 Qc6 Nc3 Qxh1 Nh3 Qc6 Qb3")


def test_moves_overrule_a_set_whose_kings_look_like_queens():
    table = Table(eye=royals_mistaken)
    assert table.pieces.start != chess.Board()
    reading = table.play("e4 e5 Qh5 Qf6 Nf3").finish()
    assert (reading.fen, doubts(reading)) == (chess.STARTING_FEN, [])


def test_a_start_in_doubt_makes_the_first_move_doubtful():
    reading = Table(eye=royals_half_mistaken).play("e4 e5 Nf3").finish()
    assert doubts(reading) == ["e4"]
    assert reading.unsure_squares == (chess.D1, chess.E1, chess.D8, chess.E8)


def test_one_illegal_move_does_not_prove_another_start():
    table = Table(eye=blind).play("e4 e5")
    reading = table.show(table.moved("f1g3")).finish()
    assert not reading.complete or doubts(reading)


def test_a_picture_taken_in_mid_castling_does_not_swap_king_and_queen():
    table = Table(eye=blind).play("e4 d6 Nf3 Be6 Nc3 Nc6 a3 Qd7 Qe2")
    reading = table.show(table.moved("e8c8"), pressed=False).play("O-O-O").finish()
    assert (reading.fen, reading.start_confidence > 0.98) == (chess.STARTING_FEN, True)


def test_chess960_castling_is_read():
    moves = "d4 c5 dxc5 Na6 Ng3 Ng6 O-O O-O Nc3 Qb8"
    reading = Table(ARRAY).play(moves).finish()
    assert (reading.fen, sans(reading), doubts(reading)) == (ARRAY, moves, [])


def test_moves_alone_find_an_array_or_leave_it_in_doubt():
    moves = "Ng3 Ng6 Nc3 Nc6 e3 e6 Bf3 Bf6 d3 d6 Bd2 Bd7 Re1 Re8 Qd1 Qd8 Qe2 Qe7"
    table = Table(ARRAY, blind, Unstated.CHESS960).play(moves[:15])
    assert doubts(table.pieces.fork().finish())[:1] == ["Ng3"]
    reading = table.play(moves[16:] + " Qd1 Qd8 Qa1 Rh8 Rh1 Kg8").finish()
    assert (reading.fen, sans(reading)) == (ARRAY, f"{moves} Qd1 Qd8 Qa1 Rh8 Rh1 Kg8")


@pytest.mark.parametrize("quarters", range(4))
def test_a_scan_finds_the_pieces_whose_move_it_is_and_whites_side(quarters):
    moves = "axb1=R Ng5 Kc6 g4 hxg3 h4 g2"
    table = Table(ENDING, start=Unstated.ANY, quarters=quarters)
    reading = table.play(moves).finish()
    assert (reading.fen, sans(reading), reading.unsure_squares) == (ENDING, moves, ())
    assert table.pieces.quarters == quarters


def test_a_scan_that_cannot_tell_the_kinds_says_so():
    reading = Table(ENDING, blind, Unstated.ANY).play("Kc6 Ng5").finish()
    assert reading.plies[0].doubtful
    assert chess.B1 in reading.unsure_squares


def test_a_stated_start_is_a_fact():
    table = Table(SWAPPED, start=chess.Board())
    reading = table.play("e4 e5").finish()
    assert (reading.fen, reading.start_confidence, table.looked_at) == (chess.STARTING_FEN, 1, 0)


def test_a_fork_finds_its_start_by_itself():
    table = Table(SWAPPED, blind).play("c4 d6 g3")
    before = table.pieces.fork()
    table.play("Qc6 Nc3 Qxh1")
    assert (table.pieces.start.fen(), before.start.fen()) == (SWAPPED, chess.STARTING_FEN)
    assert sans(before.reading()) == "c4 d6 g3"


@pytest.mark.parametrize("piece", "QRBN")
@pytest.mark.parametrize("then", ["g6", "Nxb8"])
def test_a_promotion_goes_by_its_look_even_if_taken_at_once(piece, then):
    reading = Table(PROMOTING, start=board_at(PROMOTING)).play(f"b8={piece} {then}").finish()
    assert sans(reading) == f"b8={piece} {then}"
    least, most = {"Q": (0.999, 1), "R": (0.5, 0.93)}.get(piece, (0.95, 1))
    assert least < reading.plies[0].confidence <= most  # A rook may be standing in for a queen.


def test_a_knight_that_mates_ends_the_game():
    board = board_at("6nb/5Ppk/7p/8/8/8/8/K7 w - - 0 1")
    reading = Table(board.fen(), start=board).play("f8=N#").finish()
    assert (sans(reading), reading.result) == ("f8=N#", "1-0")
    assert reading.ending_confidence > SURE_ENDING


@pytest.mark.parametrize("eye", [blind, all_rooks])
def test_a_queen_is_not_doubted_when_looks_tell_nothing(eye):
    board = board_at(PROMOTING)
    reading = Table(PROMOTING, eye, board).play("bxa8=Q Nb8").finish()
    assert (sans(reading), doubts(reading)) == ("bxa8=Q Nb8", [])


def test_a_pawn_left_standing_is_a_queen():
    table = Table(PROMOTING, start=board_at(PROMOTING))
    table.show(table.moved("b7a8"))
    assert (sans(table.finish()), doubts(table.finish())) == ("bxa8=Q", [])
