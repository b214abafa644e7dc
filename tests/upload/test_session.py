import pytest

from chessitize.mock.lichess.faults import Fault
from chessitize.mock.lichess.messages import Reply, as_json, as_page
from tests.upload.rig import make_game
from upload.errors import BadToken, Limited, NoAnswer, Offline, Refused
from upload.gate import Gate
from upload.lichess import Lichess
from upload.settings import LichessSettings

PGN = make_game().pgn


@pytest.fixture
def gate(tmp_path, time):
    return Gate(tmp_path, time)


@pytest.fixture
def connect(lichess, gate):
    token = lichess.add_account("owner")
    return lambda timeout=120: Lichess(LichessSettings(lichess.url, timeout=timeout), gate, token)


@pytest.mark.parametrize(
    ("fault", "kind", "had_no_effect"),
    [
        (Fault.RESET, NoAnswer, False),
        (Fault.LOST_REPLY, NoAnswer, False),
        (Fault.CUT_REPLY, NoAnswer, False),
        (Fault.BAD_GATEWAY, NoAnswer, False),
        (Fault.SIGN_IN_PAGE, Offline, False),
        (Fault.SIGN_IN_REDIRECT, Offline, False),
        (Fault.REJECTED_TOKEN, BadToken, True),
        (Fault.RATE_LIMITED, Limited, True),
    ],
)
def test_what_each_fault_means(lichess, connect, fault, kind, had_no_effect):
    lichess.faults.append(fault)
    with pytest.raises(kind) as raised:
        connect().import_game(PGN)
    assert raised.value.had_no_effect == had_no_effect
    assert len(lichess.requests) == 1


@pytest.mark.parametrize("fault", [Fault.HANG, Fault.TRICKLE])
def test_a_reply_that_never_ends_is_given_up(lichess, connect, fault):
    lichess.faults.append(fault)
    with pytest.raises(NoAnswer):
        connect(timeout=0.1).import_game(PGN)


def test_a_refused_connection_is_known_to_have_sent_nothing(lichess, connect):
    with lichess.unplugged(), pytest.raises(Offline) as raised:
        connect().import_game(PGN)
    assert raised.value.had_no_effect


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply(200, "Success"), NoAnswer),
        (Reply(200), NoAnswer),
        (as_json({}), NoAnswer),
        (as_json([1]), NoAnswer),
        (as_json({"id": 1, "url": None}), NoAnswer),
        (as_json({"id": "a", "url": "javascript:alert(1)"}), NoAnswer),
        (as_page("Sign in", "", 511), Offline),
        (as_page("Blocked", "", 403), Offline),
        (as_page("Bad request", "", 400), Refused),
    ],
)
def test_an_odd_reply_is_never_taken_for_success(lichess, connect, monkeypatch, reply, kind):
    monkeypatch.setattr(lichess, "_route", lambda request: reply)
    with pytest.raises(kind):
        connect().import_game(PGN)


def test_a_longer_retry_after_is_obeyed(lichess, connect, gate, monkeypatch):
    monkeypatch.setattr(lichess, "_route", lambda request: Reply(429, "", {"Retry-After": "300"}))
    for _ in range(2):
        with pytest.raises(Limited):
            connect().import_game(PGN)
    assert 300 < gate.seconds_left() <= 315
    assert len(lichess.requests) == 1


def test_pauses_grow_while_the_limit_lasts(lichess, connect, gate, time):
    lichess.faults.extend([Fault.RATE_LIMITED] * 8 + [None, Fault.RATE_LIMITED])
    minutes = []
    while lichess.faults:
        try:
            connect().import_game(PGN)
        except Limited:
            minutes.append(gate.seconds_left() // 60)
            time.now += 600
    assert minutes == [1, 1, 2, 2, 4, 4, 8, 8, 1]


def test_a_damaged_pause_counts_as_one_minute(tmp_path, gate, time):
    (tmp_path / "pause.json").write_text("")
    assert not gate.is_open()
    time.now += 60
    assert gate.is_open()
