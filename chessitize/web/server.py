"""The routes, put together behind the guards, on Bottle and Waitress."""

import json
import logging
import socket
import time
from functools import partial
from typing import Any

import bottle
from bottle import request, response

from chessitize import overrides
from chessitize.changes import Changes
from chessitize.daemon.client import NoDaemon
from chessitize.errors import WHERE_REPORTS_GO, ChessitizeError, UsageError
from chessitize.web import batches, feed, guard
from chessitize.web.connections import Server
from chessitize.web.context import Context
from chessitize.web.routes import (
    access,
    accounts,
    clock,
    club,
    games,
    opponents,
    pages,
    photos,
    rounds,
    upkeep,
)
from chessitize.web.routing import Access, Route
from upload.errors import UploadError
from upload.files import is_settled

_TOPICS = access, accounts, clock, club, games, opponents, photos, rounds, upkeep, pages
ROUTES = [route for topic in _TOPICS for route in topic.route]
_SPARE_THREADS = 8
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def make_app(context: Context) -> bottle.Bottle:
    app = bottle.Bottle()
    for route in ROUTES:
        app.route(route.path, route.method, _guarded(context, route))
    app.add_hook("before_request", partial(_check_source, context))
    app.add_hook("before_request", _SettingsFollower(context))
    app.add_hook("after_request", _add_headers)
    app.default_error_handler = _describe_error
    return app


def make_server(context: Context, listener: socket.socket) -> Server:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    return Server(
        make_app(context),
        listener,
        threads=feed.MOST_HELD + _SPARE_THREADS,
        max_request_body_size=batches.PIECE_BYTES + 1,
        max_request_header_size=16_384,
        inbuf_overflow=65_536,
        outbuf_overflow=65_536,
        outbuf_high_watermark=2_000_000,  # A download waits in /tmp, which may be memory.
        ident="chessitize",
    )


class _SettingsFollower:
    """The page outlives a change of the club's settings, by which it tells where a game goes."""

    def __init__(self, context: Context) -> None:
        self._context, self._path = context, context.site.state / overrides.FILE
        self._seen = self._stamp()

    def __call__(self) -> None:
        site = self._context.site
        if (stamp := self._stamp()) != self._seen or stamp is None:
            self._context.queue = Changes(site.state, site.config, site.environ).uploads.queue
            self._seen = stamp

    def _stamp(self) -> tuple[int, ...] | None:
        """None while the file is so new that another change might not show."""
        try:
            status = self._path.stat()
        except OSError:
            return ()
        return (status.st_ino, status.st_ctime_ns) if is_settled(status.st_ctime_ns) else None


def _guarded(context: Context, route: Route) -> Any:
    def call(**wildcards: Any) -> Any:
        try:
            if not _is_allowed(context, route.access):
                bottle.abort(401, "Pair this phone with the clock first.")
            reply = route.handler(context, **wildcards)
            return {} if reply is None else reply
        except NoDaemon:
            bottle.abort(503, "The clock does not answer. It may be restarting.")
        except (ChessitizeError, UploadError) as error:
            bottle.abort(400 if isinstance(error, UsageError) else 409, str(error))
        except OSError as error:
            bottle.abort(507, f"The disk refused ({error.strerror}). Check its free space.")

    return call


def _is_allowed(context: Context, needed: Access) -> bool:
    if needed is Access.ANYONE or access.is_paired(context):
        return True
    return needed is Access.SPECTATORS and context.phones.spectators


def _check_source(context: Context) -> None:
    context.visited = time.monotonic()
    headers = {name: request.headers.raw(name) for name in ("Host", "Origin")}
    given = {name: value for name, value in headers.items() if value is not None}
    if refusal := guard.refusal(given, on_network=context.site.on_network):
        bottle.abort(403, refusal)


def _add_headers() -> None:
    for name, value in _HEADERS.items():
        response.set_header(name, value)
    if "Cache-Control" not in response.headers:
        response.set_header("Cache-Control", "no-store")


def _describe_error(error: bottle.HTTPError) -> str:
    response.content_type = "application/json"
    fault = f"A fault in chessitize. Please send the report in Settings {WHERE_REPORTS_GO}."
    return json.dumps({"error": fault if error.status_code == 500 else error.body})
