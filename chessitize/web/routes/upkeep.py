"""A backup and a bug report, as downloads. Helpers make them, so the page stays small."""

import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing

import bottle

from chessitize.errors import ChessitizeError, UsageError
from chessitize.web import helper
from chessitize.web.context import Context
from chessitize.web.routing import Routes

route = Routes()
_packing = threading.Lock()
_TURN_SECONDS = 3  # A download that was given up just now takes a moment to end.


@route("GET", "/api/backup")
def backup(context: Context) -> Iterator[bytes]:
    from chessitize.backup.archive import default_name  # It loads zipfile.

    pictures = bottle.request.query.get("pictures", "yes")
    if pictures not in ("yes", "no"):
        raise UsageError("Give pictures as yes or no.")
    pieces = _backup(context, pictures == "yes")
    next(pieces)
    _offer(default_name(), "application/zip")
    return pieces


def _backup(context: Context, pictures: bool) -> Generator[bytes, None, None]:
    """An empty piece comes first, by when a refusal has been raised and can still be sent."""
    if not _packing.acquire(timeout=_TURN_SECONDS):
        raise ChessitizeError("A backup is being downloaded already. Wait for it to finish.")
    try:
        with closing(helper.stream("upkeep.backup", context.site, pictures)) as pieces:
            yield from (b"", next(pieces))
            for piece in pieces:
                context.visited = time.monotonic()  # The page must not leave in the middle.
                yield piece
    finally:
        _packing.release()


@route("GET", "/api/report")
def report(context: Context) -> bytes:
    text = b"".join(helper.stream("upkeep.report", context.site))
    _offer("chessitize-report.txt", "text/plain; charset=utf-8")
    return text


def _offer(name: str, kind: str) -> None:
    bottle.response.content_type = kind
    bottle.response.set_header("Content-Disposition", f'attachment; filename="{name}"')
