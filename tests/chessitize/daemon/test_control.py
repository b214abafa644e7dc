import json
import socket

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chessitize.daemon import client
from tests.chessitize.live import toy_daemon
from tests.fuzzing import mangled, spoilt

NONSENSE = [
    b"",
    b"\xff\x00",
    b"[]",
    b"[" * 10_000,
    b" " * 20_000 + b'{"command": "status"}',
    *(
        json.dumps(request).encode()
        for request in (
            {},
            {"command": ["status"]},
            {"command": "_do"},
            {"command": "press"},
            {"command": "press", "color": "red"},
            {"command": "button", "key": "middle"},
            {"command": "pause", "self": "x"},
            {"command": "end", "result": "2-0"},
            {"command": "new", "time": 5},
            {"command": "new", "time": "soon"},
            {"command": "new", "white": "x" * 101},
            {"command": "date", "unix_time": "12"},
            {"command": "live", "daemon": 1},
            {"command": "pair"},
            {"command": "pose", "fen": "8/8 w - - 0 1"},
            {"command": "corners", "corners": [1]},
            {"command": "change", "game": "1", "events": [{"kind": "fix"}]},
            {"command": "change", "game": "1", "events": [{"kind": "tick", "at": 1}]},
        )
    ),
]


@pytest.fixture
def connect(state, opening_pictures):
    def connect():
        connection = socket.socket(socket.AF_UNIX)
        with client.socket_address(state) as address:
            connection.connect(address)
        return connection

    with toy_daemon(state, opening_pictures):
        yield connect


def test_nonsense_is_wrong_usage_and_a_silent_caller_holds_up_nobody(connect):
    with connect():
        for line in NONSENSE:
            with connect() as connection, connection.makefile("rb") as replies:
                connection.sendall(line + b"\n")
                assert json.loads(replies.readline())["usage"], line[:50]
        status = client.request("status")
    assert (status["state"], status["error"]) == ("idle", None)


FEN = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
REQUESTS = [
    {"command": "new", "time": "5+3", "white": "Ann", "fen": FEN, "corners": "0,99,99,99,99,0,0,0"},
    {"command": "press", "color": "white"},
    {"command": "button", "key": "left"},
    {"command": "end", "result": "1-0"},
    {"command": "forget", "game": "000001-abcd"},
    {"command": "date", "unix_time": "1800000000"},
    {"command": "live"},
    {"command": "choose", "time": "5", "white": "", "black": "", "fen": FEN},
    {"command": "corners", "corners": [[0, 99], [99, 99], [99, 0], [0, 0]]},
    {"command": "rewind", "ply": 0, "fen": FEN},
    {"command": "pair", "code": "123456"},
    {"command": "change", "game": "last", "events": [{"kind": "amend", "tags": {"White": "Bo"}}]},
]


def spoilt_lines(request):
    as_lines = spoilt(request).map(lambda each: json.dumps(each).encode())
    return as_lines | as_lines | mangled(json.dumps(request).encode())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(REQUESTS).flatmap(spoilt_lines))
def test_any_request_is_done_or_refused_and_the_next_game_is_unharmed(connect, line):
    with connect() as connection, connection.makefile("rb") as replies:
        connection.sendall(line + b"\n")
        assert "the daemon failed" not in json.loads(replies.readline()).get("error", "")
    if client.request("status")["state"] not in ("running", "paused"):
        client.request("new")
    assert client.request("end", result="*")["error"] is None


def test_a_correction_may_name_its_game_as_the_last(connect):
    client.request("new")
    client.request("end", result="*")
    client.request("change", game="last", events=[{"kind": "amend", "tags": {"White": "Ann"}}])
    assert client.request("status")["white"] == "Ann"
