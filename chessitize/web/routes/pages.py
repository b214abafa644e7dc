"""The one HTML page, at each of its addresses, and what it loads."""

from pathlib import Path
from typing import Any

import bottle

from chessitize.web.context import Context
from chessitize.web.routing import Access, Routes

STATIC = Path(__file__).parents[1] / "static"
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".html": "text/html",
}

route = Routes()


@route("GET", "/static/<name:re:[a-z]+\\.(?:js|css|svg)>", Access.ANYONE)
def static(context: Context, name: str) -> Any:
    kind, headers = _TYPES[Path(name).suffix], {"Cache-Control": "no-cache"}
    return bottle.static_file(name, STATIC, kind, headers=headers)


@route("GET", "/", Access.ANYONE)
@route("GET", "/<screen:re:pair|setup|arbiter|clock|games|photos|settings>", Access.ANYONE)
@route("GET", "/<screen:re:games|photos>/<game>", Access.ANYONE)
def page(context: Context, **_: str) -> Any:
    return static(context, "index.html")


@route("GET", "/pieces/<color:re:[wb]><kind:re:[pnbrqk]>.svg", Access.ANYONE)
def piece(context: Context, color: str, kind: str) -> str:
    import chess.svg

    bottle.response.content_type = _TYPES[".svg"]
    bottle.response.set_header("Cache-Control", "max-age=604800")
    drawing = chess.svg.PIECES[kind.upper() if color == "w" else kind]
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 45 45">{drawing}</svg>'
