import socket

import pytest

from chessitize.web.guard import refusal

NAME = socket.gethostname().split(".")[0]


@pytest.mark.parametrize(
    "host", ["localhost:8080", "127.0.0.1", "[::1]:80", f"{NAME}.local:8080", f"{NAME}.LOCAL."]
)
def test_its_own_names_are_taken(host):
    assert refusal({"Host": host, "Origin": f"http://{host}"}, on_network=True) is None


@pytest.mark.parametrize(
    "host",
    [
        "",
        "example.org",
        f"{NAME}.example.org",
        "localhost.example.org",
        "localhost:80@x",
        "0.0.0.0",
        "192.0.2.77:8080",
    ],
)
def test_other_names_are_refused(host):
    assert refusal({"Host": host}, on_network=True)


def test_a_desktop_answers_to_loopback_alone():
    assert refusal({"Host": f"{NAME}.local"}, on_network=False)


@pytest.mark.parametrize("origin", ["null", "", "http://example.org", "http://localhost:81"])
def test_other_origins_are_refused(origin):
    assert refusal({"Host": "localhost:80", "Origin": origin}, on_network=False)
