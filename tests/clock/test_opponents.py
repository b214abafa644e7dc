from dataclasses import replace

import pytest

from clock import orders
from clock.control import TimeControl
from clock.guidance import PAWN_GAMES, Guidance, Terms
from clock.keys import Key, Side
from clock.timing import BLACK, WHITE, Clock
from clock.view import View
from tests.clock.player import BLITZ, Player

IDLE = View(white_side=Side.RIGHT)


def finished(terms):
    clock = Clock.start(TimeControl.parse("15+10"), 0)
    guidance = Guidance(terms, PAWN_GAMES[8])
    return View("finished", clock, white_name="Level 3", black_name="Ann", guidance=guidance)


@pytest.mark.parametrize(
    ("path", "toss", "terms", "names"),
    [
        (["Play the clock", "Level 1", "You are White"], False, Terms((BLACK,), 1), ("Ann", "")),
        (["Play the clock", "Level 4", "You are Black"], True, Terms((WHITE,), 4), ("", "Ann")),
        (["Play the clock", "Level 2", "Random"], True, Terms((BLACK,), 2), ("Ann", "")),
        (["Play the clock", "Level 2", "Random"], False, Terms((WHITE,), 2), ("", "Ann")),
        (["Pawn game", "8", "You are Black"], True, Terms((WHITE,), 1, 8), ("", "Ann")),
        (["Pawn game", "5", "Two people"], True, Terms((), 0, 5), ("Ann", "")),
        (["Pawn game", "5", "The clock"], True, Terms((WHITE, BLACK), 1, 5), ("", "")),
    ],
)
def test_choosing_starts_the_game(path, toss, terms, names):
    player = Player(IDLE, toss, white_name="Ann").choose(*path)
    assert player.orders[-1] == orders.Start(BLITZ, False, Side.RIGHT, *names, terms=terms)


def test_the_high_levels_need_an_engine():
    player = Player(IDLE).choose("Play the clock")
    assert ["no engine" in row for row in player.panel.rows[:8]] == [False] * 4 + [True] * 4
    assert "Stockfish" in player.choose("Level 5").panel.lines[0]
    assert player.press(Key.SELECT).orders == []
    player = Player(replace(IDLE, has_engine=True)).choose("Play the clock", "Level 8", "You")
    assert player.orders[-1].terms == Terms((BLACK,), 8)


def test_the_last_level_and_colour_come_first_but_a_big_button_starts_an_ordinary_game():
    player = Player(IDLE).choose("Play the clock", "Level 3", "Random")
    assert player.press(Key.LEFT).orders[-1] == orders.Start(BLITZ, False, Side.RIGHT)
    assert player.choose("Play the clock").label == "Level 3"
    assert player.press(Key.SELECT).label == "Random colour"


def test_a_scanned_start_that_is_refused_is_explained():
    player = Player(replace(IDLE, scan=True)).choose("Play the clock", "Level 1", "You")
    assert player.orders[-1].terms and "not sure" in player.panel.lines[0]


def test_the_pawn_game_shows_how_to_set_up():
    rows = Player(IDLE).choose("Pawn game", "5").screen.right.rows
    assert rows == ("ppppp", ".....", ".....", ".....", "PPPPP")


@pytest.mark.parametrize("terms", [Terms((WHITE,), 3), Terms((WHITE,), 1, 5)])
def test_playing_again_waits_for_the_pieces_and_keeps_the_terms(terms):
    player = Player(finished(terms)).choose("Play again")
    assert player.orders[-1] == orders.Dismiss()
    player.view = IDLE
    start = orders.Start(TimeControl.parse("15+10"), False, Side.RIGHT, "", "Ann", terms=terms)
    assert player.press(Key.SELECT).orders[-1] == start


@pytest.mark.parametrize(
    ("terms", "upload"),
    [(Terms((WHITE,), 3), ["Upload: yes"]), (Terms(pawns=8), []), (Terms(lichess="id"), [])],
)
def test_only_a_game_that_can_be_sent_has_an_upload_entry(terms, upload):
    assert Player(finished(terms)).labels() == ["Play again", "New game", *upload, "Shut down"]
