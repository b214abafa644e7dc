"""Who may do what, on a clock that listens on the network."""

import http.client
import re
import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import pytest

from chessitize.mock.lichess.server import StandIn
from chessitize.web.batches import PIECE_BYTES
from chessitize.web.server import ROUTES
from tests.chessitize import toy
from tests.chessitize.live import press_on, status_when
from tests.chessitize.web.visitor import Visitor, daemon_with_page

# Written out, so that opening one more route to strangers has to be done twice.
OPEN = {"hello", "pair", "page", "piece", "static"}
PROTECTED = [route for route in ROUTES if route.handler.__name__ not in OPEN]


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    pictures = toy.write_game(folder / "pictures", toy.OPENING)
    with (
        StandIn() as lichess,
        daemon_with_page(
            folder / "state", listen="network", lichess=lichess, pictures=pictures
        ) as daemon,
    ):
        daemon.lichess = lichess
        daemon.ask("new", white="Ann")
        press_on(daemon, 2)
        daemon.ask("end", result="1-0")
        status_when(daemon, uploads_pending=1)
        yield daemon


@pytest.fixture
def stranger(daemon):
    return Visitor(daemon.page.port)


@pytest.fixture
def phone(daemon):
    return Visitor(daemon.page.port).pair(daemon)


def example(route, daemon):
    values = {"game_id": daemon.core.state.game, "name": "000.jpg", "command": "pause"}
    return re.sub(r"<(\w+)[^>]*>", lambda wildcard: values.get(wildcard[1], "0"), route.path)


def statuses(visitor, daemon):
    replies = ((r, visitor.request(r.method, example(r, daemon), json={})) for r in PROTECTED)
    return {(route.method, route.path): reply.status_code for route, reply in replies}


def test_every_protected_route_refuses_an_unpaired_caller(daemon, stranger):
    assert len(PROTECTED) > 35
    assert set(statuses(stranger, daemon).values()) == {401}
    stranger.session.cookies.set("chessitize", "made-up")
    assert set(statuses(stranger, daemon).values()) == {401}
    assert stranger.get("hello") == {"paired": False, "clock": False, "network": True}


def test_spectators_get_the_live_board_and_nothing_else(daemon, stranger, phone):
    phone.post("access/spectators", allowed=True)
    allowed = {route for route, status in statuses(stranger, daemon).items() if status != 401}
    assert stranger.get("live")["moves"] == ["e4", "e5"]
    phone.post("access/spectators", allowed=False)
    assert allowed == {("GET", "/api/live"), ("GET", "/live.pgn")}


def test_a_paired_phone_sees_pictures_until_it_is_unpaired(daemon, phone):
    picture = phone.get("games/last")["plies"][1]["picture"]
    assert phone.request("GET", picture).content.startswith(b"\xff\xd8")
    assert phone.session.cookies["chessitize"] not in (daemon.folder / "page.json").read_text()
    Visitor(daemon.page.port).pair(daemon).post("access/unpair-others")
    assert phone.request("GET", picture).status_code == 401


@pytest.mark.parametrize("header", ["Host", "Origin"])
@pytest.mark.parametrize(
    ("method", "path"), [("GET", "/"), ("GET", "/api/games"), ("POST", "/api/start")]
)
def test_a_foreign_host_or_origin_is_refused_even_when_paired(daemon, phone, header, method, path):
    foreign = {"Host": "example.org", "Origin": "http://example.org"}[header]
    cookie = f"chessitize={phone.session.cookies['chessitize']}"
    assert (
        phone.request(method, path, headers={header: foreign, "Cookie": cookie}).status_code == 403
    )
    assert daemon.core.state.phase == "finished"


def test_a_large_body_is_refused_before_it_is_sent(daemon):
    connection = http.client.HTTPConnection("127.0.0.1", daemon.page.port, timeout=120)
    connection.request(
        "PUT", "/api/photos/0/files/0/0", headers={"Content-Length": str(PIECE_BYTES + 1)}
    )
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"\xff", b'{"code": 1, "time": [], "ply": "1", "name": 1}']
)
def test_a_malformed_body_is_never_a_fault(daemon, phone, body):
    for route in ROUTES:
        if route.method != "GET" and route.handler.__name__ not in ("start", "send"):
            reply = phone.request(route.method, example(route, daemon), data=body)
            assert reply.status_code < 500, (route.path, reply.text)


def test_no_reply_holds_a_token(daemon, phone):
    token = daemon.lichess.add_account("bea")
    assert "does not know" in phone.refusal("sign-in/token", name="Bea", token="lip_unknown")
    assert phone.post("sign-in/token", name="Bea", token=f" {token}\n") == {"account": "bea"}
    account = {"account": "bea", "linked": True, "checked": True, "refusal": ""}
    assert phone.get("players")["players"] == [{"name": "Bea", "publish": True, **account}]
    for route in PROTECTED:
        if route.method == "GET":
            assert token not in phone.request("GET", example(route, daemon)).text
    phone.post("sign-out", name="bea")
    assert not phone.get("players")["players"][0]["linked"]


def test_a_sign_in_belongs_to_the_phone_that_began_it(daemon, phone):
    asked = dict(parse_qsl(urlsplit(phone.post("sign-in")["url"]).query))
    assert asked["code_challenge_method"] == "S256"
    assert asked["scope"] == "study:read study:write board:play"
    other = Visitor(daemon.page.port).pair(daemon)
    assert "began elsewhere" in other.refusal("sign-in/finish", state=asked["state"], code="liu_x")


def test_the_pages_process_loads_nothing_heavy():
    script = "import sys, chessitize.web.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "bottle" in loaded
    assert not {"cv2", "numpy", "requests", "PIL", "chess.pgn"}.intersection(loaded)


def test_a_paired_phone_gives_a_pi_the_date(daemon, phone, monkeypatch, tmp_path):
    monkeypatch.setattr(daemon.calendar, "on_pi", True)
    monkeypatch.setattr(daemon.calendar, "_synchronized", tmp_path / "never")
    assert daemon.calendar.date_of(0) is None
    phone.post("date", seconds=1_907_755_200)
    assert daemon.calendar.date_of(daemon.core.state.record.last_at).startswith("2030.06.1")
