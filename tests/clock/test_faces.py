from dataclasses import replace

import pytest

from clock.control import TimeControl
from clock.faces import finished_screen, game_screen, idle_screen, short_time
from clock.keys import Side
from clock.screen import Code, Note
from clock.timing import Clock
from clock.view import Choices, View

ODDS = TimeControl.parse("5+3 vs 1+0")
CLOCK = Clock.start(ODDS, 0)
RUNNING = View("running", CLOCK, Side.RIGHT, "ready", white_name="Ann")


@pytest.mark.parametrize(
    ("ms", "text"),
    [
        (0, "0.0"),
        (1, "0.1"),
        (19_900, "19.9"),
        (19_901, "0:20"),
        (59_001, "1:00"),
        (599_000, "9:59"),
        (599_001, "10:00"),
        (3_599_000, "59:59"),
        (3_599_001, "1:00:00"),
        (36_000_000, "10:00:00"),
    ],
)
def test_time_left_is_rounded_up(ms, text):
    assert short_time(ms) == text


def test_time_used_is_rounded_down():
    assert short_time(5900, counts_up=True) == "0:05"


def test_each_player_is_shown_on_their_own_side():
    screen = game_screen(RUNNING, CLOCK.at(4000), "")
    faces = [(face.title, face.time, face.running) for face in (screen.left, screen.right)]
    assert faces == [("Black", "1:00", False), ("Ann", "4:59", True)]
    assert screen.lit is Side.RIGHT


def test_a_lost_board_adds_only_a_mark():
    seen, lost = (game_screen(replace(RUNNING, board=b), CLOCK, "") for b in ("ready", "no board"))
    assert lost != seen
    assert lost == replace(seen, right=replace(seen.right, blind=True))


def test_the_countdown_runs_to_the_flag():
    left = (11_000, 10_000, 9001, 7000, 5000, 1, 0)
    counts = [game_screen(RUNNING, CLOCK.at(303_000 - ms), "").countdown for ms in left]
    assert counts == [None, 10, 10, None, 5, 1, 0]


def test_before_the_game_it_says_whether_the_board_is_seen():
    ready = idle_screen(View(board="ready", white_side=Side.RIGHT), Choices(ODDS), "")
    assert (ready.right.footer, ready.right.title, ready.right.time) == (
        "Board ready",
        "White",
        "5:03",
    )
    blind = idle_screen(View(board="no board", notice="Disk full"), Choices(ODDS), "")
    assert (blind.right.footer, blind.right.title) == ("No board in view", "Disk full")


def test_after_the_game_it_shows_the_result_and_the_link():
    view = View("finished", result="1/2-1/2", reason="agreement", link="http://c.local", waiting=3)
    screen = finished_screen(view, "Rematch")
    assert screen.left == Note(("Agreement",), "Draw", "Rematch")
    assert screen.right == Code("http://c.local", ("Saved", "3 waiting"))
