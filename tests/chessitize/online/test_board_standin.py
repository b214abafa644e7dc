"""The stand-in's Board API, as berserk and plain requests find it."""

import json

import berserk
import pytest
import requests

from chessitize.mock.lichess.live_game import Setup
from chessitize.mock.lichess.server import StandIn
from tests.upload.rig import Time


@pytest.fixture
def time():
    return Time()


@pytest.fixture
def lichess(time):
    with StandIn(time) as stand_in:
        stand_in.rival.delay = None
        yield stand_in


def client(lichess, user="ann", *scopes):
    return berserk.Client(berserk.TokenSession(lichess.add_account(user, *scopes)), lichess.url)


def post(lichess, path, **form):
    headers = {"Authorization": f"Bearer {lichess.add_account('ann')}"}
    return requests.post(lichess.url + path, form, headers=headers, stream=True, timeout=5)


def refusal(call, *arguments):
    with pytest.raises(berserk.exceptions.ResponseError) as caught:
        call(*arguments)
    return caught.value.status_code, caught.value.cause["error"]


def test_two_clients_play_a_challenge_to_mate(lichess):
    ann, bob = client(lichess), client(lichess, "bob")
    game = ann.challenges.create("Bob", False, 180, 2, color="white")["id"]
    events = bob.board.stream_incoming_events()
    assert next(events)["challenge"]["id"] == game
    bob.challenges.accept(game)
    assert next(events)["game"]["color"] == "black"
    stream = ann.board.stream_game_state(game)
    assert next(stream)["clock"] == {"initial": 180_000, "increment": 2000}
    assert refusal(bob.board.make_move, game, "e7e5")[0] == 400
    assert refusal(ann.board.make_move, game, "e2e5")[0] == 400
    for ply, move in enumerate(["f2f3", "e7e5", "g2g4", "d8h4"]):
        (ann, bob)[ply % 2].board.make_move(game, move)
    *_, last = stream
    assert (last["moves"], last["status"], last["winner"]) == (
        "f2f3 e7e5 g2g4 d8h4",
        "mate",
        "black",
    )
    assert next(events)["type"] == "gameFinish"


def test_scopes_and_time_controls(lichess):
    old = client(lichess, "ann", "study:write")
    assert refusal(old.challenges.create_ai, 1, 300, 0) == (403, "Missing scope: board:play")
    assert refusal(client(lichess).board.seek, 5, 3) == (400, "Invalid time control")
    bullet = client(lichess).challenges.create_ai(1, 120, 1, color="white")["id"]
    assert refusal(client(lichess).board.make_move, bullet, "e2e4")[0] == 400


def test_the_server_keeps_the_clocks(lichess, time):
    ann = client(lichess)
    idle = lichess.play.start("ann", "bob", Setup(source="lobby"))
    game = lichess.play.start("ann", "bob", Setup(180, 2))
    for move in ("e2e4", "e7e5", "g1f3"):
        time.now += 11
        game.move(game.board.turn, move)
    assert (game.ms(True), game.ms(False)) == (171_000, 180_000)
    time.now += 180
    assert ann.games.get_ongoing() == []
    assert (idle.status, game.status, game.winner) == ("aborted", "outoftime", True)


def test_a_seek_is_blank_lines_and_the_rival_takes_it_up(lichess, time):
    lichess.keep_alive, lichess.rival.delay = 0.02, 1
    with post(lichess, "/api/board/seek", time=8, increment=0, color="black") as seek:
        lines = seek.iter_lines()
        assert next(lines) == b""
        time.now += 1
        assert not any(lines)
    time.now += 1
    [game] = client(lichess).games.get_ongoing()
    assert (game["opponent"]["id"], game["isMyTurn"], game["hasMoved"]) == ("rival", True, False)


def test_a_challenge_lapses_unless_it_is_kept_alive(lichess, time):
    clock = {"clock.limit": 300, "clock.increment": 0}
    post(lichess, "/api/challenge/bob", **clock).close()
    with post(lichess, "/api/challenge/cat", keepAliveStream="true", **clock) as kept:
        lines = kept.iter_lines()
        challenge = json.loads(next(lines))["id"]
        time.now += 21
        client(lichess, "cat").challenges.decline(challenge, "later")
        assert json.loads(next(lines)) == {"done": "declined"}
    assert [each.status for each in lichess.pairing.proposals.values()] == ["canceled", "declined"]
