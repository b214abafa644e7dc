import logging

import pytest

from chessitize.mock.lichess.faults import Fault
from chessitize.mock.lichess.messages import Refusal
from tests.upload.rig import make_game
from upload.players import Link


def seconds_of_requests(rig, seconds):
    times = []
    for second in range(1, seconds + 1):
        before = len(rig.lichess.requests)
        rig.run(1)
        times += [second] * (len(rig.lichess.requests) - before)
    return times


@pytest.mark.parametrize(
    "fault", [Fault.UNAVAILABLE, Fault.SIGN_IN_PAGE, Fault.REJECTED_TOKEN, Fault.RESET]
)
def test_retries_start_soon_and_grow_apart(rig, lichess, fault):
    lichess.faults.extend([fault] * 100)
    rig.play()
    times = seconds_of_requests(rig, 300)
    assert times[2] <= 30
    assert len(times) <= 9
    assert rig.status()["pending"] == 1


def test_days_offline_cost_few_tries_and_lose_nothing(rig, lichess):
    with lichess.unplugged():
        for n in range(25):
            rig.play(str(n))
        tries = 0
        for _ in range(72):
            rig.time.now += 3600
            while rig.sender.step():
                tries += 1
        assert tries == 72
        assert rig.status()["pending"] == 25
        assert "cannot be reached" in rig.status()["problems"][0]
    rig.run(120 + 2 * 76)
    assert (len(lichess.imports), rig.status()["problems"]) == (25, [])


def test_a_new_game_does_not_wait_for_an_old_backoff(rig, lichess):
    with lichess.unplugged():
        rig.play("1")
        rig.run(200)
    rig.play("2")
    assert rig.entry("2").state == "sent"


@pytest.mark.parametrize("restart", ["none", "daemon", "reboot"])
def test_after_a_429_all_is_silent_for_a_minute(rig, lichess, restart):
    lichess.faults.append(Fault.RATE_LIMITED)
    rig.play("1")
    if restart == "reboot":
        rig.time.now = 5.0
    if restart != "none":
        rig.restart()
    rig.play("2")
    first, second = seconds_of_requests(rig, 80)
    assert 60 < first == second <= 76


def test_a_rejected_token_keeps_its_game_and_blocks_no_other(rig, lichess):
    rig.queue.players.add("Ann O'Neil", link=Link("lip_revoked"))
    for n in range(5):
        rig.play(str(n), names=("Ann O'Neil", "Bob"))
    rig.play("9", names=("Cy", "Bob"))
    assert [each.user for each in lichess.imports] == ["owner"]
    assert len(lichess.requests) == 2, "one rejection speaks for all of the token's games"
    assert rig.status()["pending"] == 5
    assert rig.status()["problems"] == [
        "The lichess token of Ann O'Neil was rejected. "
        "Give a new one with `chessitize players add --link -- 'Ann O'\\''Neil'`."
    ]
    rig.link("Ann O'Neil", "ann")
    rig.run()
    assert (len(lichess.imports), rig.status()["problems"]) == (6, [])


@pytest.mark.parametrize("status", [400, 500])
def test_a_game_that_always_fails_blocks_no_other(rig, lichess, monkeypatch, status):
    route = lichess._route

    def picky(request):
        if "Poison" in request.body:
            raise Refusal(status, "No.")
        return route(request)

    monkeypatch.setattr(lichess, "_route", picky)
    rig.play("1", names=("Poison", "Bob"))
    rig.run(100)
    for game_id in "23":
        rig.submit(make_game(game_id))
    rig.run(5)
    assert [rig.entry(n).state for n in "123"] == ["waiting", "sent", "sent"]
    assert f"HTTP {status}" in rig.status()["problems"][0]


def test_no_token_is_in_a_log_a_status_or_the_outbox(rig, lichess, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    token = rig.environ["LICHESS_TOKEN"]
    rig.restart(study={"enabled": True})
    rig.play("1")

    def echo(request):
        raise Refusal(400, f"Bad request from {request.token}")

    monkeypatch.setattr(lichess, "_route", echo)
    rig.play("2")
    stored = "".join(path.read_text() for path in rig.folder.rglob("*") if path.is_file())
    shown = f"{rig.status()} {rig.queue.players.roster()} {caplog.text} {stored}"
    assert "Bad request from" in shown and "/api/token/test" in shown
    assert token not in shown


@pytest.mark.parametrize("change", ["forget", "send"])
def test_a_game_may_be_deleted_or_asked_for_during_its_request(rig, lichess, monkeypatch, change):
    route = lichess._route

    def meanwhile(request):
        if not lichess.requests:
            (rig.send if change == "send" else rig.queue.forget)("1")
        return route(request)

    monkeypatch.setattr(lichess, "_route", meanwhile)
    rig.play()
    assert (len(lichess.imports), rig.status()["pending"]) == (1, 0)
    assert (rig.entry() is None) == (change == "forget")
