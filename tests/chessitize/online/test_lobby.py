"""Getting a game, through the running daemon. No picture is read, so it has no worker."""

from contextlib import contextmanager
from dataclasses import replace
from functools import partialmethod

import chess
import pytest

from chessitize.analysis.giving_way import FAIR_PLAY
from chessitize.cli import main
from chessitize.config import Config
from chessitize.daemon.control import ControlServer
from chessitize.daemon.service import Daemon
from chessitize.errors import ChessitizeError, UsageError
from chessitize.mock.lichess.faults import Fault
from chessitize.mock.lichess.live_game import Setup
from chessitize.opponents.lichess.failures import LOST
from tests.chessitize.online.waiting import QUICK, until, until_all_is_let_go
from upload.players import Link, Players
from upload.settings import LichessSettings

SEEK = {"way": "seek", "minutes": 10, "increment": 5}
SOUGHT = {"seconds": 600, "increment": 5, "source": "lobby"}


@pytest.fixture
def switch_on(state, lichess, monkeypatch):
    quick_to_stop = partialmethod(ControlServer.serve_forever, 0.01)
    monkeypatch.setattr(ControlServer, "serve_forever", quick_to_stop)
    Players(state).add("Ann Lee", link=Link(lichess.add_account("ann"), "ann"))

    @contextmanager
    def running(**environ):
        config = replace(Config(), lichess=LichessSettings(url=lichess.url))
        config = replace(config, web=replace(config.web, listen="off"))
        daemon = Daemon(state, config, mock=True, environ=environ)
        daemon.lobby.patience = QUICK
        daemon.supervisor.start = daemon.supervisor.close = lambda: None
        with daemon.in_background():
            yield daemon
            assert daemon.core.state.error is None
        until_all_is_let_go(lichess)

    return running


@pytest.fixture
def daemon(switch_on):
    with switch_on() as running:
        yield running


def proposal(lichess):
    return until(lambda: lichess.pairing.waiting)[0]


def pair(lichess):
    waiting = proposal(lichess)
    with lichess.lock:
        return lichess.pairing.pair(waiting, waiting.to or "bob")


def challenge(lichess, color="white", **setup):
    with lichess.lock:
        return lichess.pairing.propose("bob", "ann", Setup(**setup), color)


def started(daemon):
    record = until(lambda: daemon.core.state.in_play)
    daemon.writer.wait()
    return record.start


def until_lobby(daemon, field):
    return until(lambda: daemon.ask("lobby")[field])


def test_nothing_is_asked_of_lichess_until_somebody_wants_to_play(daemon, lichess):
    assert daemon.ask("lobby")["players"] == ("Ann Lee",)
    assert lichess.requests == []
    assert daemon.ask("listen", player=" ann  lee")["player"] == "Ann Lee"
    until(lambda: lichess.streams)
    daemon.ask("listen", player=None)
    until_all_is_let_go(lichess)


def test_a_seek_survives_a_cut_and_takes_no_other_game(daemon, lichess):
    lichess.play.start("cat", "ann", Setup(rated=True, **SOUGHT))
    daemon.ask("find", color="black", rated=True, **SEEK)
    first = proposal(lichess)
    with lichess.unplugged():
        assert until_lobby(daemon, "trouble") == LOST
        with lichess.lock:
            lichess.play.start("ann", "cat", Setup(None, rated=True, source="lobby"))
            lichess.play.start("ann", "cat", Setup(600, 5, rated=True))
            lichess.play.start("ann", "cat", Setup(60, rated=True, source="lobby"))
            lichess.play.start("ann", "cat", Setup(900, 10, rated=True, source="lobby"))
            lichess.play.start("ann", "cat", Setup(rated=True, **SOUGHT)).move(True, "e2e4")
    until(lambda: first.status == "canceled")
    game, start = pair(lichess), started(daemon)
    assert (start.terms.lichess, start.terms.opponent, start.time) == (game.id, (True,), "10+5")
    tags = {"White": "Bob", "Black": "Ann", "WhiteElo": "1500", "Event": "Rated rapid game"}
    assert start.tags.items() >= (tags | {"Site": f"{lichess.url}/{game.id}"}).items()
    assert until_lobby(daemon, "rivals") == ("Bob",)
    assert daemon.ask("lobby")["search"] is None and len(daemon.store.ids()) == 1


@pytest.mark.parametrize("search", [SEEK, SEEK | {"way": "challenge", "user": "@Bob"}])
@pytest.mark.parametrize("giving_up", ["stop_finding", "listen", "new"])
def test_a_search_is_withdrawn(daemon, lichess, search, giving_up):
    daemon.ask("find", **search)
    waiting = proposal(lichess)
    until(lambda: not waiting.to or daemon.lobby._notes.expected.id)
    daemon.wait = lambda *_: None
    daemon.ask(giving_up)
    until(lambda: lichess.tick() or waiting.status == "canceled")
    assert daemon.ask("lobby")["search"] is None


def test_a_challenge_that_comes_to_nothing_says_why(daemon, lichess):
    search = SEEK | {"way": "challenge"}
    daemon.ask("find", user="nobody", **search)
    assert until_lobby(daemon, "trouble") == "No such user: nobody"
    daemon.ask("find", user="https://lichess.org/@/Bob", **search)
    waiting = proposal(lichess)
    with lichess.lock:
        lichess.pairing.close(waiting, "declined", "later")
    assert until_lobby(daemon, "trouble") == "Bob declined"
    assert daemon.ask("lobby")["challenges"] == ()


def test_the_computers_game_is_found_though_the_answer_is_lost(daemon, lichess):
    daemon.ask("listen", player="Ann Lee")
    until(lambda: lichess.streams)
    lichess.stall_streams()
    lichess.faults.extend([None, Fault.LOST_REPLY])
    daemon.ask("find", way="computer", level=3, minutes=3, increment=0, color="white")
    assert started(daemon).tags["Black"] == "lichess AI level 3"
    assert len(lichess.play.games) == 1


@pytest.mark.parametrize(
    ("variant", "fen", "array", "words"),
    [
        ("chess960", chess.Board.from_chess960_pos(7).fen(), 7, "Chess960"),
        ("fromPosition", "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1", None, "from a position"),
    ],
)
def test_challenges_are_shown_declined_and_accepted(daemon, lichess, variant, fen, array, words):
    by_post, fast = challenge(lichess, seconds=None), challenge(lichess, seconds=120)
    odd, good = challenge(lichess, variant="atomic"), challenge(lichess, variant=variant, fen=fen)
    daemon.ask("listen", player="Ann Lee")
    shown = {"id": good.setup.id, "user": "Bob", "words": f"10+0 casual {words}, you are Black"}
    assert until_lobby(daemon, "challenges") == (shown,)
    daemon.ask("answer_challenge", id=good.setup.id, accept=True)
    assert (started(daemon).fen, started(daemon).chess960) == (fen, array)
    late = challenge(lichess)
    until(lambda: [fast.reason, odd.reason, late.reason] == ["tooFast", "variant", "later"])
    assert by_post.status == "created"
    with pytest.raises(ChessitizeError, match="in progress"):
        daemon.ask("find", **SEEK)


def test_a_game_that_began_while_the_power_was_off_is_picked_up_once(switch_on, lichess, state):
    with switch_on() as daemon:
        daemon.ask("find", **SEEK)
        proposal(lichess)
        noted = until(lambda: (path := state / "online.json").exists() and path.read_bytes())
    game = lichess.play.start("ann", "bob", Setup(**SOUGHT))
    for _ in range(2):
        (state / "online.json").write_bytes(noted)
        with switch_on() as daemon:
            assert started(daemon).terms.lichess == game.id
            until(lambda: b'"expected": null' in (state / "online.json").read_bytes())
            assert len(daemon.store.ids()) == 1


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"minutes": 5, "increment": 3}, "from 8\\+0 or 5\\+5"),
        ({"way": "challenge", "user": "../account"}, "no lichess name"),
        ({"way": "computer", "level": 9}, "1 to 8"),
        ({"player": "Cy"}, "signed in: Ann Lee"),
    ],
)
def test_a_search_that_cannot_be_is_refused_at_once(daemon, lichess, wrong, message):
    with pytest.raises(UsageError, match=message):
        daemon.ask("find", **SEEK | wrong)
    assert lichess.requests == []


def test_the_command_plays_as_the_owner_and_explains_an_old_token(switch_on, lichess, capsys):
    lichess.rival.delay = 0
    with switch_on(LICHESS_TOKEN=lichess.add_account("olga")) as daemon:
        daemon.uploads.players.add("Ann Lee", link=Link(lichess.add_account("ann", "")))
        assert main(["online", "seek"]) == 2
        assert main(["online", "seek", "--player", "ann lee"]) == 1
        assert main(["online", "accept", "--player", "ann lee"]) == 1
        assert capsys.readouterr().err.count("chessitize: To play, sign in again on the page") == 2
        assert main(["online", "challenge", "bob", "--player=owner", "--colour=black"]) == 0
        assert "You are Black" in capsys.readouterr().err
        assert (started(daemon).tags["Black"], started(daemon).time) == ("Olga", "15+10")


def test_the_command_accepts_only_the_user_named(daemon, lichess, capsys):
    lichess.pairing.propose("cat", "ann", Setup())
    challenge(lichess)
    assert main(["online", "accept", "BOB"]) == 0
    assert started(daemon).tags["White"] == "Bob"
    for command in (["analyse", "last"], ["games", "links", "last"]):
        assert main(command) == 1
        assert FAIR_PLAY in capsys.readouterr().err


def test_the_buttons_seek_a_game_and_leave_it_once_the_link_is_lost(daemon, lichess):
    def choose(*labels):
        for label in labels:
            for _ in range(20):
                daemon.do(daemon.panel.show)
                left = daemon.panel.screen.left
                shown = [left.rows[left.selected]] if hasattr(left, "rows") else vars(left).values()
                if label in shown:
                    break
                daemon.ask("button", key="plus")
            assert label in shown
            daemon.ask("button", key="select")

    choose("Play on lichess", "Seek a game", "15+10", "Casual, any colour")
    pair(lichess)
    start = started(daemon)
    assert start.time == "15+10"
    until(lambda: lichess.play.games[start.terms.lichess].streams)
    with lichess.unplugged():
        until(lambda: daemon.ask("status")["guidance"]["remark"] == LOST)
        daemon.ask("button", key="select")
        choose("Leave the game", "Yes, leave the game")
        assert daemon.ask("status")["state"] == "finished"
    choose("Play again", "lichess's computer", "Level 2", "5+3", "Casual, as White")
    assert started(daemon).time == "5+3"
