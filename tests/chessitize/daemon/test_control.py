import json
import socket

import pytest

from chessitize.daemon import client
from tests.chessitize.live import toy_daemon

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
