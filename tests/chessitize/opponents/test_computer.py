import queue
import random
import threading
from dataclasses import replace

import chess
import pytest

from chessitize.journal.events import Cause
from chessitize.opponents import computer, engine_levels, levels
from chessitize.opponents.computer import Computer
from chessitize.opponents.engines import EngineSettings
from chessitize.opponents.opponent import Ended, Hint, Played, Remark, Standing
from chessitize.opponents.pawn_game import board_for
from clock.guidance import PAWN_GAMES, Terms
from tests.chessitize.opponents.engines import STOCKFISH, Plain, needs_stockfish, soon

ABSENT = EngineSettings("no-such-engine")
NO_ENGINE = Remark("g", "No engine: level 4", lasting=True)


@pytest.fixture
def meet():
    """Gives a computer, and a function that waits for its next word."""
    made = []

    def make(settings=ABSENT):
        words = queue.Queue()
        made.append(Computer(settings, words.put, random.Random(1)))
        return made[-1], lambda: words.get(timeout=60)

    yield make
    for each in made:
        each.close()


def game(colour=True, level=1, fen=chess.STARTING_FEN, moves="", ms=None):
    return Standing("g", Terms((colour,), level), fen, tuple(moves.split()), ms=ms)


def is_reply(word, standing):
    board_for(standing.terms, standing.fen, word.moves)
    return word == Played("g", (*standing.moves, word.moves[-1]))


def test_it_moves_only_in_its_turn_of_a_game_that_goes_on(meet):
    opponent, heard = meet()
    repeated = game(moves="g1f3 g8f6 f3g1 f6g8 " * 2)
    for quiet in (game(False), game(moves="f2f3 e7e5 g2g4 d8h4"), repeated):
        assert opponent._answer(quiet, None) is None
    standing = game(False, moves="e2e4")
    opponent.follow(standing)
    assert is_reply(heard(), standing)


def test_told_twice_it_does_not_change_its_move(meet):
    opponent, heard = meet()
    replies = set()
    for ms in range(8):
        opponent.follow(game(ms=(60_000 - ms, 60_000)))
        replies.add(heard())
    assert len(replies) == 1


def test_stale_work_is_dropped_but_an_offer_outlives_its_move(meet, monkeypatch):
    thinking, go_on = threading.Event(), threading.Event()

    def slow(*arguments):
        thinking.set()
        go_on.wait(60)
        return levels.own_move(*arguments)

    monkeypatch.setattr(computer, "own_move", slow)
    opponent, heard = meet()
    opponent.follow(game(False, moves="e2e4"))
    assert thinking.wait(60)
    opponent.ask(game(False), "hint")
    opponent.ask(game(False), "draw")
    opponent.follow(standing := game(False, moves="d2d4"))
    go_on.set()
    assert heard() == Remark("g", "Draw declined")
    assert is_reply(heard(), standing)


def test_it_castles_in_chess960(meet):
    opponent, heard = meet()
    opponent.follow(game(fen="2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1"))
    assert heard() == Played("g", ("b1a1",))


@pytest.mark.parametrize("size", PAWN_GAMES)
def test_it_plays_both_sides_of_a_pawn_game(meet, size):
    opponent, heard = meet()
    standing = Standing("g", Terms((True, False), pawns=size), PAWN_GAMES[size], ms=(9000, 9000))
    while board_for(standing.terms, standing.fen, standing.moves).winner() is None:
        opponent.follow(standing)
        word = heard()
        assert is_reply(word, standing)
        standing = replace(standing, moves=word.moves)
    assert opponent._answer(standing, None) is None


def test_a_hint_is_good_even_at_level_1(meet):
    opponent, heard = meet()
    fen = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1"
    opponent.ask(game(False, fen=fen), "hint")
    assert heard() == Hint("g", (), "d5f6", "Nf6+")


@pytest.mark.parametrize(
    ("fen", "colour", "is_taken"),
    [
        (chess.STARTING_FEN, False, False),
        ("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", False, True),
        ("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 50", True, False),
        ("r5k1/5pp1/7p/8/8/7P/5PP1/1R4K1 w - - 0 40", False, True),
        ("r5k1/5pp1/7p/8/8/7P/5PP1/6K1 w - - 0 40", False, False),
    ],
)
def test_it_takes_a_draw_when_losing_or_level_and_late(meet, fen, colour, is_taken):
    opponent, heard = meet()
    opponent.ask(game(colour, fen=fen), "draw")
    taken = Ended("g", "1/2-1/2", Cause.AGREEMENT)
    assert heard() == (taken if is_taken else Remark("g", "Draw declined"))


def test_short_of_time_it_searches_less_and_starts_no_engine(meet, monkeypatch, tmp_path):
    efforts, search, plain = [], levels.best_line, Plain(tmp_path)
    monkeypatch.setattr(
        levels,
        "best_line",
        lambda *given, **more: efforts.append(given[2]) or search(*given, **more),
    )
    opponent, heard = meet(plain.settings)
    opponent.follow(standing := game(False, 8, moves="e2e4", ms=(600_000, 3000)))
    assert is_reply(heard(), standing)
    assert (efforts, plain.pids) == ([200], [])


def test_without_an_engine_it_says_so_once_and_plays_on(meet):
    opponent, heard = meet()
    opponent.follow(game(False, 5))
    assert heard() == NO_ENGINE
    opponent.follow(standing := game(False, 5, moves="e2e4"))
    assert is_reply(heard(), standing)


@pytest.mark.parametrize("life", ["dies", "hangs", "cheats", "passes"])
def test_an_engine_that_fails_is_started_again(meet, tmp_path, monkeypatch, life):
    if life == "hangs":
        monkeypatch.setattr(engine_levels, "_GRACE", 0.5)
        monkeypatch.setattr(computer, "MOST_SECONDS", 0.5)
    plain = Plain(tmp_path, life, "works")
    opponent, heard = meet(plain.settings)
    opponent.follow(game(level=5))
    assert (heard(), len(plain.pids)) == (Played("g", ("h2h4",)), 2)
    opponent.close()
    assert soon(plain.has_ended)


def test_an_engine_that_keeps_failing_is_given_up(meet, tmp_path):
    plain = Plain(tmp_path, "dies")
    opponent, heard = meet(plain.settings)
    opponent.follow(game(level=8))
    assert heard() == NO_ENGINE
    assert is_reply(heard(), game())
    opponent.follow(standing := game(level=8, moves="e2e4 e7e5"))
    assert is_reply(heard(), standing)
    assert len(plain.pids) == 2


def test_closing_cuts_a_search_short_and_says_nothing(tmp_path):
    plain, words, before = Plain(tmp_path, "hangs"), [], set(threading.enumerate())
    opponent = Computer(plain.settings, words.append)
    opponent.follow(game(level=8))
    assert soon(plain.has_searched)
    opponent.close()
    assert soon(lambda: set(threading.enumerate()) <= before)
    assert (plain.has_ended(), len(plain.pids), words) == (True, 1, [])


@needs_stockfish
def test_stockfish_replies_hints_and_judges_a_draw(meet):
    opponent, heard = meet(STOCKFISH)
    opponent.follow(standing := game(level=6, ms=(60_000, 60_000)))
    assert is_reply(heard(), standing)
    standing = game(level=6, moves="f2f3 e7e5 g2g4")
    opponent.ask(standing, "hint")
    assert heard() == Hint("g", standing.moves, "d8h4", "Qh4#")
    opponent.ask(standing, "draw")
    assert heard() == Ended("g", "1/2-1/2", Cause.AGREEMENT)
