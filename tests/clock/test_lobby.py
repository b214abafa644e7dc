from dataclasses import replace

import pytest

from clock import orders
from clock.control import TimeControl
from clock.guidance import PAWN_GAMES, Challenge, Guidance, Lobby, Search, Terms
from clock.keys import Key
from clock.timing import Clock
from clock.view import View
from tests.clock.player import BLITZ, Player

LOBBY = Lobby(("Ann",), "Ann", rivals=("bob",))
LISTEN = orders.Listen("Ann")
CHALLENGE = Challenge("abc", "carl", "10+5 rated, you are White")


def view(**changes):
    return View(lobby=replace(LOBBY, **changes))


def in_lobby(**choices):
    return Player(view(), **choices).choose("Play on lichess")


def test_with_nobody_signed_in_it_says_how():
    player = Player(View()).choose("Play on lichess")
    assert "Sign in with lichess" in player.panel.lines[0]
    assert player.press(Key.SELECT).orders == []


def test_it_listens_for_the_chosen_account_until_it_is_left():
    player = Player(view(players=("Ann", "Bea"))).choose("Play on lichess", "Bea", "Seek", "Back")
    assert player.orders == [orders.Listen("Bea")]
    assert player.press(Key.LEFT).choose("Ann", "Back").orders[1:] == [
        orders.Listen(None),
        LISTEN,
        orders.Listen(None),
    ]


@pytest.mark.parametrize(
    ("path", "search"),
    [
        (["Seek", "15+10", "Rated"], Search("Ann", "seek", 15, 10, rated=True)),
        (
            ["Challenge", "bob", "3+2", "Casual, as Black"],
            Search("Ann", "challenge", 3, 2, "black", user="bob"),
        ),
        (
            ["Challenge", "Spell", "z", "x", "Delete", "_", "9", "Done", "5+3", "Casual"],
            Search("Ann", "challenge", 5, 3, user="z_9"),
        ),
        (["lichess's", "Level 6", "5+0", "Casual"], Search("Ann", "computer", 5, 0, level=6)),
    ],
)
@pytest.mark.parametrize("cancel", [Key.SELECT, Key.LEFT])
def test_a_game_is_sought_awaited_and_given_up(path, search, cancel):
    player = in_lobby().choose(*path)
    player.view = view(search=search)
    assert player.press(Key.PLUS).label == "Cancel"
    assert player.press(cancel).orders == [LISTEN, orders.Find(search), orders.Find(None)]
    player.view = view()
    assert player.label.startswith(path[0])


def test_only_the_time_controls_that_lichess_allows_are_offered():
    customs = tuple(map(TimeControl.parse, ("8+0", "7+0", "9d5", "570s", "20+90", "12 vs 11")))
    slow = ["8+0", "10+0", "10+5", "15+10", "25+10", "30+0", "45+15", "60+0", "60+30", "90+30"]
    seeks = in_lobby(customs=customs).choose("Seek").panel.rows
    assert list(seeks) == [*slow[:4], "20+90", *slow[4:], "Back"]
    player = in_lobby(customs=customs).choose("Challenge", "bob")
    assert list(player.panel.rows) == ["3+0", "3+2", "5+0", "5+3", "7+0", *slow, "Back"]
    assert player.label == "5+3"


@pytest.mark.parametrize("answer", ["Accept", "Decline"])
def test_a_challenge_is_announced_and_answered(answer):
    player = in_lobby()
    assert not player.screen.chime
    player.view = view(challenges=(CHALLENGE,))
    assert player.screen.chime and CHALLENGE.words in player.screen.right.lines
    player.choose("From carl", answer)
    assert player.orders == [LISTEN, orders.AnswerChallenge("abc", answer == "Accept")]


def test_a_challenge_that_takes_anothers_place_is_not_accepted_for_it():
    player = Player(view(challenges=(CHALLENGE,))).choose("Play on lichess", "From carl")
    player.view = view(challenges=(replace(CHALLENGE, id="other"),))
    assert player.press(Key.SELECT).orders == [LISTEN]


def test_trouble_is_shown():
    player = Player(view(trouble="No network")).choose("Play on lichess")
    assert player.screen.right.lines == ("No network",)


@pytest.mark.parametrize(("label", "listener"), [("Play again", "Ann"), ("New game", None)])
def test_after_a_game_it_listens_only_to_play_again(label, listener):
    player, guidance = in_lobby(), Guidance(Terms((True,), 0, 0, "id", "Ann"), PAWN_GAMES[8])
    player.view = View("running", Clock.start(BLITZ, 0), guidance=guidance, lobby=LOBBY)
    assert player.press(Key.PLUS).orders == [LISTEN]
    player.view = replace(player.view, state="finished")
    player.choose(label)
    assert [o.player for o in player.orders[1:] if isinstance(o, orders.Listen)] == [listener]
    player.view = view()
    assert player.label == ("Seek a game" if listener else "Time 5+3")
