import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clock import orders
from clock.control import TimeControl
from clock.drawing import draw_panel
from clock.guidance import Challenge, Lobby
from clock.keys import Key, Side
from clock.screen import Code, Face
from clock.timing import BLACK, WHITE, Clock, Correct, Pause, Penalty
from clock.view import Choices, Extra, View
from tests.clock.player import BLITZ, Player

parse = TimeControl.parse
IDLE = View(players=("Ann", "Bob"), extras=(Extra("hotspot", "Hotspot", ("pw",), "WIFI:S:c;;"),))
RUNNING = View("running", Clock.start(parse("40/90+30, 30+30"), 0), Side.LEFT)
PAUSED = replace(RUNNING, state="paused", clock=RUNNING.clock.apply(Pause(1234)))
ASKING = replace(RUNNING, ask_result=True)
FINISHED = View("finished", Clock.start(parse("5 vs 1"), 0), white_name="Ann", black_name="Bob")


@pytest.mark.parametrize(
    ("camera", "override", "white_side", "moved"),
    [
        (Side.LEFT, None, Side.LEFT, False),
        (None, None, Side.LEFT, False),
        (Side.RIGHT, Side.LEFT, Side.LEFT, False),
        (Side.RIGHT, None, Side.RIGHT, True),
    ],
)
def test_one_press_starts_the_game(camera, override, white_side, moved):
    player = Player(View(white_side=camera), white_side=override).press(Key.RIGHT)
    assert player.orders == [orders.Start(BLITZ, False, white_side, moved=moved)]


def test_the_choices_go_into_the_next_game_and_are_remembered():
    player = Player(IDLE).choose("Time", "15+10", "Players", "White", "Bob", "Black", "Ann", "Back")
    player.choose("White: by camera", "White: left", "At flag").press(Key.LEFT)
    assert player.orders[-1] == orders.Start(parse("15+10"), True, Side.RIGHT, "Bob", "Ann")
    assert player.orders[-2] == orders.Remember(player.menu.choices)


def test_nobody_plays_both_colours():
    player = Player(IDLE, white_name="Ann").choose("Players", "Black", "Ann")
    assert player.panel.rows[:2] == ("White: guest", "Black: Ann")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (["1:", "Time", "0:07:30", "Seconds", "012", "Back"], "450s+12"),
        (["1:", "Method", "US delay", "Back", "Odds", "0:01:00"], "5d3 vs 1d3"),
        (["1:", "Moves", "20", "Back", "Add"], "20/5+3, 30+3"),
        (["Add", "1:", "Remove"], "30+3"),
        (["Add", "2:", "Method", "Byo", "Periods", "05", "Seconds", "010", "Back"], "5+3, 5x10"),
        (["1:", "Method", "Hourglass", "Back"], "hourglass 5"),
        (["1:", "Method", "Count up", "Back"], "up"),
    ],
)
def test_a_custom_control_is_made_and_heads_the_list(path, text):
    player = Player(IDLE).choose("Time", "Custom", *path, "Save")
    assert player.orders == [orders.Remember(Choices(parse(text), customs=(parse(text),)))]
    assert player.choose("Time").panel.rows[0] == text


def test_an_impossible_custom_is_explained_and_stays_open():
    player = Player(IDLE).choose("Time", "Custom", "1:", "Method", "Hourglass", "Back")
    player.choose("Add", "Save")
    assert player.panel.lines == ("Not possible: an hourglass has only one period.",)
    assert player.press(Key.SELECT).panel.rows[0] == "1: hourglass 5"
    assert player.orders == []


def test_a_big_button_in_a_page_goes_back_and_starts_nothing():
    player = Player(IDLE).choose("Time").press(Key.PLUS, Key.LEFT)
    assert (player.orders, player.label) == ([], "Time 5+3")


def test_while_running_only_the_big_buttons_and_pause_act():
    player = Player(RUNNING).press(Key.PLUS, Key.LEFT, Key.MINUS, Key.SELECT)
    assert player.orders == [orders.Press(Side.LEFT), orders.Pause()]


@pytest.mark.parametrize(
    ("view", "path", "order"),
    [
        (PAUSED, ["Resign", "White"], orders.End("0-1", "resignation")),
        (PAUSED, ["Resign", "Black"], orders.End("1-0", "resignation")),
        (PAUSED, ["Agree", "Yes"], orders.End("1/2-1/2", "agreement")),
        (PAUSED, ["Give", "No result"], orders.End("*", "declared")),
        (PAUSED, ["Correct", "Black 1:30:30", "0:12:59"], Correct(0, black_ms=779_000)),
        (PAUSED, ["Correct", "White 1", "1:30:29"], Correct(0, white_ms=5_430_000 - 1234)),
        (PAUSED, ["Correct", "White moves", "039"], Correct(0, white_moves=39)),
        (PAUSED, ["Correct", "Black period", "Period 2"], Correct(0, black_period=1)),
        (PAUSED, ["Correct", "To move"], Correct(0, turn=BLACK)),
        (PAUSED, ["Penalty", "Against White", "0:02:00"], Penalty(0, WHITE, 120_000)),
        (PAUSED, ["Upload"], orders.SkipUpload(True)),
        (replace(FINISHED, skip_upload=True), ["Upload"], orders.SkipUpload(False)),
        (ASKING, ["Black won"], orders.End("0-1", "declared")),
        (IDLE, ["Hotspot"], orders.Open("hotspot")),
        *((view, ["Shut down", "Yes"], orders.ShutDown()) for view in (IDLE, PAUSED, FINISHED)),
    ],
)
def test_everything_is_done_from_the_buttons(view, path, order):
    assert Player(view).choose(*path).orders == [order]


@pytest.mark.parametrize("label", ["Resign", "Agree", "Give", "Shut down"])
def test_a_double_press_ends_nothing(label):
    assert Player(PAUSED).choose(label).press(Key.SELECT).orders == []


def test_select_is_harmless_after_any_change_of_state():
    player = Player(PAUSED).choose("Resign")
    for player.view in (RUNNING, PAUSED, ASKING):
        player.press(Key.SELECT, Key.PLUS)
    assert player.orders == [orders.Pause(), orders.Resume(), orders.PlayOn()]


@pytest.mark.parametrize("view", [ASKING, PAUSED, FINISHED])
def test_a_big_button_never_starts_a_second_game(view):
    assert Player(view).press(Key.RIGHT).orders == [orders.Press(Side.RIGHT)]


def test_a_rematch_swaps_colours_sides_and_odds():
    player = Player(FINISHED, white_side=Side.LEFT).choose("Rematch")
    swapped = Choices(parse("1 vs 5"), False, Side.RIGHT, "Bob", "Ann")
    assert player.orders == [orders.Remember(swapped), orders.Dismiss()]


def test_a_new_game_forgets_the_names():
    player = Player(FINISHED, white_name="Ann").choose("New game")
    assert player.orders == [orders.Remember(Choices(BLITZ)), orders.Dismiss()]


def test_an_extra_shows_its_code():
    player = Player(IDLE).choose("Hotspot")
    assert player.menu.screen(IDLE).right == Code("WIFI:S:c;;")


KEYS = st.sampled_from([*Key, Key.SELECT, Key.SELECT, Key.PLUS, Key.MINUS])


LOBBY = Lobby(("Ann", "Bob"), "Ann", challenges=(Challenge("id", "carl", "10+5"),), rivals=("dan",))


@settings(max_examples=20)
@given(
    st.lists(KEYS, min_size=20, max_size=40),
    st.sampled_from([("Play the clock",), ("Pawn game",), ("Play on lichess", "Ann", "Challenge")]),
)
def test_any_keys_in_choosing_an_opponent_leave_nobody_listening_at_home(keys, path):
    player = Player(replace(IDLE, lobby=LOBBY)).choose(*path)
    for key in keys:
        screen = player.press(key).screen
        assert draw_panel(screen.left).getbbox() and draw_panel(screen.right).getbbox()
        listeners = [None, *(o.player for o in player.orders if isinstance(o, orders.Listen))]
        assert not (isinstance(screen.left, Face) and listeners[-1])


@settings(max_examples=60)
@given(st.lists(KEYS, min_size=30, max_size=60), st.sampled_from([IDLE, PAUSED, FINISHED, None]))
def test_any_keys_give_a_screen_that_can_be_drawn(keys, view):
    player = Player(view) if view else Player(IDLE).choose("Time", "Custom", "Add", "1:")
    for key in keys:
        assert draw_panel(player.press(key).panel).getbbox()
    assert Choices.from_json(player.menu.choices.to_json()) == player.menu.choices


def test_the_manual_draws_this_menu():
    docs = Path(__file__).parents[2] / "docs"
    tree = runpy.run_path(str(docs / "make_screens.py"))["menu_tree"]()
    assert tree in (docs / "clock.md").read_text("utf-8")
