"""Presses and looks through the clock's reader: on toy pictures, and on real ones if at hand."""

import functools
import gc
import json
import random
from pathlib import Path

import chess
import chess.pgn
import cv2
import pytest

from chessitize.reading.clock_reader import ClockReader
from chessitize.reading.reader import GameReader
from tests.chessitize import toy
from tests.chessitize.reading import habits
from tests.chessitize.reading.fidgets import Fidgets
from tests.chessitize.reading.sketched import SketchedReader
from tests.tracker.sketch import doubts, sans
from tracker.observation import Observation
from tracker.reading import SURE_ENDING, Ending
from tracker.unpressed import moves_of

OPERA = (
    "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 "
    "O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#"
)
SPANISH = "e4 e5 Nf3 Nc6 Bb5 a6"
GAMES = Path(__file__).parents[4] / "shared/games"
PHOTOS = GAMES / "high/butler-16"
READERS = {"toy": toy.Reader, "sketched": SketchedReader}
KINDS = (*READERS, "photos")


@functools.cache
def table_after(kind, plies):
    """A negative number counts from the end of the game."""
    if kind == "photos":
        if not PHOTOS.is_dir():
            pytest.skip("the real photos in ../shared are missing")
        with (PHOTOS / "game.pgn").open() as pgn:
            moves = list(chess.pgn.read_game(pgn).mainline_moves())
        pictures = [cv2.imread(str(path)) for path in sorted(PHOTOS.glob("*.jpg"))]
        table = habits.Table(moves, pictures, habits.noise(pictures[0]), GameReader)
    else:
        moves = toy.after(OPERA.split()).move_stack
        pictures = [toy.draw(habits.after(moves[:n])) for n in range(len(moves) + 1)]
        table = habits.Table(moves, pictures, toy.DARKNESS, READERS[kind])
    return table.play(0, plies % len(moves)), plies % len(moves)


def cases(acts, plies):
    return [pytest.param(act, args, plies, id=name) for name, act, args in acts]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("act", "args", "plies"), cases(habits.AFTER_PLIES, 16) + cases(habits.BEFORE_MATE, -1)
)
def test_habit(kind, act, args, plies):
    table, n = table_after(kind, plies)
    act(table.copy(), n, *args)


@pytest.mark.parametrize("kind", READERS)
def test_a_game_with_every_habit_is_right_or_unsure(kind):
    moves, right = toy.after(OPERA.split()[:-1]).move_stack, 0
    for seed in range(12):
        players = Fidgets(random.Random(seed), toy.draw, READERS[kind])
        players.play(moves, 0.1)
        reading = players.reader.finish()
        if habits.is_sure(reading):
            assert moves_of(reading) == moves, " ".join(players.told)
            right += 1
    assert right >= 10


@pytest.mark.parametrize("kind", ["toy", "photos"])
def test_the_start_picture_is_missed(kind):
    game, _ = table_after(kind, 16)
    table = habits.Table(
        game.moves, [None, *game.pictures[1:]], None, READERS.get(kind, GameReader)
    )
    table.play(0, 8).look(6, 5)
    assert [ply.picture for ply in table.is_sure_of(8).plies] == list(range(1, 9))


@pytest.mark.skipif(not GAMES.is_dir(), reason="the real photos in ../shared are missing")
def test_plain_real_games_are_exact_and_sure():
    rng, unsure = random.Random(0), []
    for path in sorted(GAMES.glob("*/*/game.pgn")):
        with path.open() as pgn:
            game = chess.pgn.read_game(pgn)
        start, *files = sorted(path.parent.glob("*.jpg"))
        plies = json.loads(path.with_name("meta.json").read_text()).get("plies")
        reader = ClockReader(game.board(), None)
        reader.add(cv2.imread(str(start)))
        for number, file in enumerate(files, 1):
            picture, ply = cv2.imread(str(file)), plies[number] if plies else number
            if rng.random() < 0.1:
                reader.add(picture, pressed=False)
            reader.add(picture, mover=game.board().turn == (ply % 2 == 1))
        reading = reader.finish(game.headers["Result"])
        assert moves_of(reading) == list(game.mainline_moves()), path.parent.name
        unsure += [path.parent.name] * (not habits.is_sure(reading))
    assert len(unsure) <= 1, unsure


class Play:
    """Any moves, for the real tracker."""

    def __init__(self, moves="", fen=chess.STARTING_FEN):
        self.board = chess.Board(fen)
        self.reader = ClockReader(chess.Board(fen), None, SketchedReader)
        self.reader.add(toy.draw(self.board))
        self.press(moves)

    def press(self, moves, mark=None):
        for san in moves.split():
            self.board.push_san(san)
            self.show(self.board, mark, mover=not self.board.turn)
        return self

    def look(self, moves):
        for san in moves.split():
            self.board.push_san(san)
            self.show(self.board, pressed=False)
        return self

    def take_back(self, plies):
        for _ in range(plies):
            self.board.pop()
        return self.show(self.board, pressed=False)

    def show(self, board, mark=None, **occasion):
        self.reader.add(toy.draw(board, mark), **occasion)
        return self

    def moved(self, *moves):
        """The board with pieces put elsewhere ("g1g3") or lifted ("g1"), whatever the rules say."""
        board = self.board.copy(stack=False)
        for move in moves:
            piece = board.remove_piece_at(chess.parse_square(move[:2]))
            if move[2:]:
                board.set_piece_at(chess.parse_square(move[2:]), piece)
        return board

    def is_sure_of(self, moves, result=None):
        reading = self.reader.finish(result)
        assert sans(reading) == moves
        assert habits.is_sure(reading), habits.told(reading, len(moves.split()))
        return reading


@pytest.mark.parametrize("claimed", [False, True])
@pytest.mark.parametrize("put_back", [False, True])
def test_an_illegal_move_is_pressed_and_retracted(claimed, put_back):
    play = Play(SPANISH)
    wrong = play.moved("f3f5")
    play.show(wrong, mover=chess.WHITE)
    assert not habits.is_sure(play.reader.finish())
    if put_back:
        play.take_back(0)
    if claimed:
        play.show(play.board if put_back else wrong, mover=chess.BLACK)
    play.press("Ba4").is_sure_of(f"{SPANISH} Ba4")
    play.press("Nf6 O-O").is_sure_of(f"{SPANISH} Ba4 Nf6 O-O")


@pytest.mark.parametrize("half", ["h1f1", "e1g1", "e1"])
@pytest.mark.parametrize("how", ["press", "look", "hand"])
def test_castling_is_seen_half_done(half, how):
    play = Play(SPANISH)
    play.show(play.moved(half), pressed=False)
    if how == "hand":
        play.press("O-O", "hand").press("Nf6 Re1").is_sure_of(f"{SPANISH} O-O Nf6 Re1")
    else:
        getattr(play, how)("O-O")
        reading = play.reader.finish()
        assert sans(reading) == f"{SPANISH} O-O" or (how == "look" and reading.unpressed)


def test_a_move_is_seen_and_another_is_pressed():
    Play(SPANISH).look("Bxc6").take_back(1).press("Ba4").is_sure_of(f"{SPANISH} Ba4")


def test_a_move_is_seen_and_another_is_pressed_behind_a_hand():
    play = Play(SPANISH).look("Bc4")
    play.board.pop()
    play.press("Be2", "hand").take_back(0)
    reading = play.reader.finish()
    assert (doubts(reading), habits.is_sure(reading)) == (["Bc4"], False)
    play.press("Nf6").is_sure_of(f"{SPANISH} Be2 Nf6")


def test_another_line_follows_a_takeback_and_a_forgotten_press():
    play = Play(f"{SPANISH} Ba4 Nf6 O-O Be7 Re1 b5").take_back(7).look("Nf6").press("d3")
    board = play.board.copy()
    play.take_back(4).board = board
    play.press("Bc5 c3").is_sure_of("e4 e5 Nf3 Nc6 Bb5 Nf6 d3 Bc5 c3")


@pytest.mark.parametrize("mark", [None, "hand"])
@pytest.mark.parametrize("opening", ["e4 e5 Nf3 d6", "e4 c5 d4 cxd4", "a4 a5 h4 h5"])
def test_the_next_game_is_no_takeback(opening, mark):
    play, (first, rest) = Play(f"{SPANISH} Ba4 Nf6"), opening.split(maxsplit=1)
    play.board.reset()
    reading = play.press(first, mark).press(rest).reader.finish()
    assert sans(reading) == f"{SPANISH} Ba4 Nf6"
    assert not reading.complete


@pytest.mark.parametrize("steps", [[("e1d5", "e8e4")], [("e1d5",), ("e1d5", "e8e4")]])
def test_the_kings_give_the_result(steps):
    play = Play("d3 e6 Nf3 Nc6")
    for moves in steps:
        play.show(play.moved(*moves), pressed=False)
    reading = play.show(chess.Board(), pressed=False).is_sure_of("d3 e6 Nf3 Nc6")
    assert (reading.ending, reading.result) == (Ending.KINGS, "1-0")


SAAVEDRA = "8/2P5/8/8/3r4/8/2K5/k7 w - - 0 1"
CORNERED = "8/k1P5/2K5/8/8/8/8/8 w - - 0 1"


@pytest.mark.parametrize("how", ["press", "look"])
def test_a_stalemate_that_hangs_on_the_piece_is_unsure(how):
    play = getattr(Play(fen=CORNERED), how)("c8=R")
    for reading in (play.reader.reading(), play.reader.finish()):
        assert reading.ending_confidence < SURE_ENDING
        (ply,) = reading.plies
        pieces = {move.promotion for move in (ply.move, *dict(ply.alternatives))}
        assert ply.doubtful
        assert pieces == {chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT}
    assert sans(play.reader.finish("1-0")) != "c8=Q"
    assert play.press("Ka6 Ra8#").is_sure_of("c8=R Ka6 Ra8#").ending is Ending.CHECKMATE


@pytest.mark.parametrize("how", ["press", "look"])
def test_a_confirmed_queen_stalemates(how):
    play = getattr(Play(fen=CORNERED), how)("c8=Q")
    play.reader.fix(0, play.board.peek())
    reading = play.is_sure_of("c8=Q")
    assert (reading.ending, reading.ending_confidence) == (Ending.STALEMATE, pytest.approx(1))


def test_a_later_stalemate_hangs_on_the_piece_until_it_moves_as_a_queen():
    straight = Play("f8=Q Ka2 Qf3 Ka1 Qb3", "8/5P2/8/8/8/8/3K4/k7 w - - 0 1").reader.finish()
    assert (straight.ending, doubts(straight)) == (Ending.STALEMATE, ["f8=Q"])
    assert straight.ending_confidence < SURE_ENDING
    slanting = Play("g8=Q Kb1 Qf7 Ka1 Qb3", "8/6P1/8/8/8/8/3K4/k7 w - - 0 1").reader.finish()
    assert (slanting.ending, doubts(slanting)) == (Ending.STALEMATE, [])
    assert slanting.ending_confidence >= SURE_ENDING


@pytest.mark.parametrize("fen", [SAAVEDRA, "k7/2P5/1K6/8/8/8/8/8 w - - 0 1"])
def test_a_queen_is_otherwise_not_doubted(fen):
    reading = Play("c8=Q", fen).reader.finish()
    assert (reading.plies[0].move.promotion, doubts(reading)) == (chess.QUEEN, [])
    assert reading.ending is None or reading.ending_confidence >= SURE_ENDING


def test_moves_missed_by_a_frozen_camera_are_typed_in():
    moves = OPERA.split()
    play = Play(" ".join(moves[:8]))
    frozen = play.board.copy()
    for san in moves[8:18]:
        play.board.push_san(san)
        play.show(frozen, mover=not play.board.turn)
    play.press(" ".join(moves[18:21]))
    for ply in range(8, 18):
        reading = play.reader.finish()
        assert moves_of(reading) == play.board.move_stack or not habits.is_sure(reading)
        play.reader.fix(ply, play.board.move_stack[ply])
    assert moves_of(play.reader.finish()) == play.board.move_stack


def test_looks_are_not_hoarded():
    table, n = table_after("sketched", 16)
    table, rng = table.copy(), random.Random(0)

    def kept():
        gc.collect()
        return sum(isinstance(each, Observation) for each in gc.get_objects())

    before = kept()
    table.look(*(n + rng.randrange(-3, 3) for _ in range(200)))
    assert kept() - before < 60
    table.play(n, n + 2).is_sure_of(n + 2)
