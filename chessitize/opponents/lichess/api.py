"""The Board API's calls: berserk's, where it has one that does the job.

They share no session, lock or pause with uploads.
"""

import json
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Self
from urllib.parse import urlsplit

import berserk
import requests
from berserk.formats import JSON
from berserk.session import Requestor
from berserk.types.challenges import ChallengeDeclineReason
from requests.adapters import HTTPAdapter

from chessitize.opponents.lichess.failures import LOST, Busy
from clock.guidance import Search
from upload.errors import BadToken, Missing, NoAnswer, Refused
from upload.pgntext import one_line

Json = dict[str, Any]
_LONGEST_PAUSE = 60
_MOST_GAMES = 50


class _Adapter(HTTPAdapter):
    """Hands over each socket that it connects."""

    def __init__(self, connected: Callable[[socket.socket], None]) -> None:
        super().__init__()
        self._connected = connected

    def cert_verify(self, conn: Any, url: Any, verify: Any, cert: Any) -> None:
        """Every release of requests calls this with the pool that it is about to use."""
        super().cert_verify(conn, url, verify, cert)
        connected = self._connected

        class Connection(type(conn).ConnectionCls):  # type: ignore[misc]
            def connect(self) -> None:
                super().connect()
                connected(self.sock)

        conn.ConnectionCls = Connection


class _Session(requests.Session):
    """Raises a `Failure` for everything but a proper answer. No message holds the token."""

    def __init__(self, token: Callable[[], str], answer: float, silence: float) -> None:
        super().__init__()
        self._token, self._answer, self._silence = token, answer, silence
        self._last: requests.Response | None = None
        self.headers["User-Agent"] = "chessitize"

    def request(self, method: Any, url: Any, **options: Any) -> requests.Response:  # type: ignore[override]
        token, is_stream = self._token(), options["stream"]

        def authorise(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers["Authorization"] = f"Bearer {token}"
            return request

        self.trust_env = urlsplit(url).hostname not in ("127.0.0.1", "::1", "localhost")
        timeout = self._answer, self._silence if is_stream else self._answer
        options.update(auth=authorise, timeout=timeout, allow_redirects=False)
        response = self._last = super().request(method, url, **options)
        _check(response, token)
        if not is_stream:  # requests would use simplejson, which cannot take berserk's decoders.
            response.json = partial(json.loads, response.content)  # type: ignore[method-assign]
        return response

    def close(self) -> None:
        if self._last is not None:
            self._last.close()
        super().close()


def _check(response: requests.Response, token: str) -> None:
    status, is_page = response.status_code, "html" in response.headers.get("Content-Type", "")
    if status == 429:
        asked = response.headers.get("Retry-After", "")
        raise Busy(min(float(asked), _LONGEST_PAUSE) if asked.isdecimal() else 0)
    if status == 401:
        raise BadToken("Token revoked: sign in again on the page")
    if status == 404:
        raise Missing("lichess no longer has it")
    if status in (400, 403) and not is_page:
        said = response.text
        with suppress(ValueError, LookupError, TypeError):
            said = str(json.loads(said)["error"])
        if status == 403 and "scope" in said.lower():
            raise BadToken("To play, sign in again on the page")
        raise Refused(one_line(said.replace(token, "(token)"))[:80])
    if status >= 300 or is_page:
        raise NoAnswer(LOST)


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except (berserk.exceptions.ApiError, requests.RequestException, ValueError):
        raise NoAnswer(LOST) from None


def _lines(open_stream: Callable[[], Iterator[Json]]) -> Iterator[Json]:
    with _failures():
        yield from open_stream()


class Api:
    """For one thread. Every call raises `Failure` when it comes to nothing."""

    def __init__(
        self,
        url: str,
        token: Callable[[], str],
        connected: Callable[[socket.socket], None],
        answer: float,
        silence: float,
    ) -> None:
        self._session = session = _Session(token, answer, silence)
        session.mount(url, _Adapter(connected))
        self._account = berserk.clients.Account(session, url)
        self._board = berserk.clients.Board(session, url)
        self._challenges = berserk.clients.Challenges(session, url)
        self._games = berserk.clients.Games(session, url)
        self._other = Requestor(session, url, default_fmt=JSON)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    @_failures()
    def events(self) -> Iterator[Json]:
        """Connected once this returns, which berserk's call is not before the first event."""
        stream = self._other.get("/api/stream/event", stream=True)
        return _lines(lambda: stream)

    @_failures()
    def user(self) -> str:
        return str(self._account.get()["id"])

    @_failures()
    def games_in_play(self) -> list[Json]:
        return self._games.get_ongoing(_MOST_GAMES)

    @_failures()
    def seek(self, search: Search) -> None:
        """Lasts until somebody takes it up, or the line is hung up."""
        self._board.seek(search.minutes, search.increment, search.rated, color=search.color)

    def challenge(self, search: Search) -> Iterator[Json]:
        """The challenge, and then how it ended. berserk's call would let it lapse in 20 s."""
        form: Json = {"clock.limit": search.minutes * 60, "clock.increment": search.increment}
        form |= {"rated": search.rated, "color": search.color, "keepAliveStream": True}
        path = f"/api/challenge/{search.user}"
        return _lines(lambda: self._other.post(path, json=form, stream=True))

    @_failures()
    def challenge_computer(self, search: Search) -> Json:
        color = None if search.color == "random" else search.color
        clock = search.minutes * 60, search.increment
        return self._challenges.create_ai(search.level, *clock, color=color)

    @_failures()
    def accept(self, challenge: str) -> None:
        self._challenges.accept(challenge)

    @_failures()
    def decline(self, challenge: str, reason: ChallengeDeclineReason) -> None:
        self._challenges.decline(challenge, reason)

    @_failures()
    def cancel(self, challenge: str) -> None:
        self._challenges.cancel(challenge)

    def game(self, game: str) -> Iterator[Json]:
        return _lines(lambda: self._board.stream_game_state(game))

    @_failures()
    def move(self, game: str, move: str) -> None:
        self._board.make_move(game, move)

    @_failures()
    def draw(self, game: str, yes: bool) -> None:
        self._board.handle_draw_offer(game, yes)

    @_failures()
    def takeback(self, game: str, yes: bool) -> None:
        self._board.handle_takeback_offer(game, yes)

    @_failures()
    def resign(self, game: str) -> None:
        self._board.resign_game(game)

    @_failures()
    def abort(self, game: str) -> None:
        self._board.abort_game(game)

    @_failures()
    def claim_victory(self, game: str) -> None:
        # berserk's call ends the address with a slash, which the specification does not have.
        self._other.post(f"/api/board/game/{game}/claim-victory")
