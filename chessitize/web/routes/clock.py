"""The live game, setting one up, and the desktop clock."""

from bottle import request
from chess import STARTING_FEN

from chessitize import arguments
from chessitize.corners import checked_corners
from chessitize.web import scoresheet
from chessitize.web.context import Context
from chessitize.web.routing import Access, Reply, Routes, field, optional

route = Routes()


@route("GET", "/api/live", Access.SPECTATORS)
def live(context: Context) -> Reply:
    return context.feed.after(request.query.get("after", ""))


@route("GET", "/api/camera")
@route("GET", "/api/choices")
@route("GET", "/api/displays")
def report(context: Context) -> Reply:
    return context.ask(request.path.removeprefix("/api/").replace("camera", "frame"))


@route("POST", "/api/corners")
def place_corners(context: Context) -> None:
    corners = optional("corners", list)
    context.ask("corners", corners=None if corners is None else checked_corners(corners))


@route("POST", "/api/choices")
def choose(context: Context) -> None:
    context.ask(
        "choose",
        **{name: field(name, str) for name in ("time", "white", "black")},
        fen=arguments.stated_start(optional("fen", str)),
    )


@route("POST", "/api/chess960")
def draw_array(context: Context) -> Reply:
    return context.ask("draw_array")


@route("POST", "/api/scan")
def scan(context: Context) -> Reply:
    return context.ask("scan")


@route("POST", "/api/position")
def check_position(context: Context) -> Reply:
    return {"fen": arguments.parse_fen(field("fen", str)).fen()}


@route("POST", "/api/start")
def start(context: Context) -> None:
    chosen = context.ask("choices")
    context.ask("new", white=chosen["white"], black=chosen["black"])


@route("POST", "/api/<command:re:pause|resume>")
def pause_or_resume(context: Context, command: str) -> None:
    context.ask(command)


@route("POST", "/api/end")
def end(context: Context) -> None:
    context.ask("end", result=field("result", str))


@route("POST", "/api/button")
def button(context: Context) -> None:
    """The rendered pieces stay where the page shows them. Left alone, they play the demo."""
    if context.ask("about")["renders"] and not (shown := context.ask("live"))["posed"]:
        context.ask("pose", fen=shown["fen"] or STARTING_FEN)
    context.ask("button", key=field("key", str))


@route("POST", "/api/table")
def pose(context: Context) -> None:
    context.ask("pose", fen=arguments.parse_fen(field("fen", str)).fen())


@route("POST", "/api/legal-moves")
def legal_moves(context: Context) -> Reply:
    return {"moves": scoresheet.legal_moves(arguments.parse_fen(field("fen", str)))}
