import pytest

from tests.upload.rig import make_game
from upload import queue

EVERYWHERE = {"study": {"enabled": True}, "broadcast": {"enabled": True}}


@pytest.mark.parametrize(
    ("flaw", "reason"),
    [
        ({"hold": "the gate says so"}, "because the gate says so."),
        ({"moves": "Nf3 Nf6 Ng1 Ng8 " * 150 + "e4"}, "first 600 plies"),
    ],
)
def test_a_flawed_game_is_held_until_released(rig, lichess, flaw, reason):
    rig.restart(study={"enabled": True})
    rig.play(**flaw)
    status = rig.status()
    assert (status["pending"], status["held"], lichess.requests) == (0, 1, [])
    assert reason in status["games"][0]["note"]
    rig.send("1")
    rig.run()
    assert (len(lichess.imports), len(rig.chapters()), rig.status()["held"]) == (1, 1, 0)


@pytest.mark.parametrize(("hold_doubtful", "state"), [(False, "sent"), (True, "held")])
def test_a_doubtful_game_is_held_only_by_the_setting(rig, hold_doubtful, state):
    rig.restart(lichess={"hold_doubtful": hold_doubtful})
    rig.play("1", doubtful=True)
    rig.play("2")
    assert (rig.entry("1").state, rig.entry("2").state) == (state, "sent")


def test_a_correction_that_removes_the_flaw_sends_the_game(rig, lichess):
    rig.play(result="*")
    rig.play(result="1-0")
    assert (len(lichess.imports), rig.status()["held"]) == (1, 0)


def test_a_hold_after_the_import_warns_that_sending_makes_a_second_game(rig):
    rig.restart(study={"enabled": True})
    rig.play("1")
    rig.play("1", result="*")
    rig.play("2", result="*")
    assert rig.entry("1").note.endswith("sends it as it is, as a second game.")
    assert rig.entry("2").note.endswith("sends it as it is.")


def test_nothing_of_an_unpublished_player_leaves(rig, lichess):
    rig.restart(**EVERYWHERE)
    rig.link("Ann")
    rig.queue.players.add("bob ", publish=False)
    rig.run(10, live=make_game(result="*"))
    rig.play()
    rig.send("1")
    rig.run(10)
    assert (lichess.requests, rig.entry().state, rig.status()["pending"]) == ([], "private", 0)


def test_choosing_privacy_stops_a_game_that_is_waiting(rig, lichess):
    with lichess.unplugged():
        rig.play()
    rig.queue.players.add("Bob", publish=False)
    rig.run(30)
    rig.queue.players.remove("Bob")
    rig.run(30)
    assert (lichess.requests, rig.entry().state) == ([], "private")


def test_a_skipped_game_stays_until_it_is_asked_for(rig, lichess):
    rig.submit(make_game(), skip=True)
    rig.play(result="0-1")
    assert (lichess.requests, rig.entry().state) == ([], "skipped")
    rig.send("1")
    rig.submit(make_game(result="0-1"))
    rig.run()
    assert len(lichess.imports) == 1


def test_without_a_token_games_wait_for_one(rig, lichess):
    token = rig.environ.pop("LICHESS_TOKEN")
    rig.restart(**EVERYWHERE)
    rig.run(5, live=make_game(result="*"))
    rig.play()
    status = rig.status()
    assert (lichess.requests, status["pending"]) == ([], 1)
    assert len(status["problems"]) == 1 and "chessitize players owner" in status["problems"][0]
    rig.environ["LICHESS_TOKEN"] = token
    rig.restart()
    rig.run()
    assert (len(lichess.imports), rig.status()["problems"]) == (1, [])


def test_only_the_newest_games_wait_for_a_first_token(rig, monkeypatch):
    monkeypatch.setattr(queue, "MOST_WITHOUT_TOKEN", 2)
    rig.environ.clear()
    rig.restart()
    for game_id in ("8", "9", "10", "11"):
        rig.play(game_id)
    assert [rig.entry(n).state for n in ("8", "9", "10", "11")] == ["skipped"] * 2 + ["waiting"] * 2


def test_with_no_destination_a_game_is_just_kept(rig, lichess):
    rig.restart(lichess={"import_games": False})
    rig.play()
    assert (lichess.requests, rig.entry().state, rig.status()["pending"]) == ([], "kept", 0)
