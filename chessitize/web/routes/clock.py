"""The live game, setting one up, and the desktop clock."""

import shutil

from bottle import request
from chess import STARTING_FEN, Board

from chessitize import arguments
from chessitize.corners import checked_corners
from chessitize.errors import ChessitizeError, UsageError
from chessitize.opponents.pawn_game import board_for
from chessitize.web import scoresheet
from chessitize.web.context import Context
from chessitize.web.routing import Access, Reply, Routes, about, field, optional
from clock import spoken
from clock.control import TimeControl
from clock.guidance import ENGINE_LEVELS, PAWN_GAMES, Terms
from upload.status import survey

_HEALTH = (
    *("uploads", "temperature", "free_mb", "page", "mock", "camera", "board"),
    *("game", "confidence", "backlog", "problem", "question"),
)

route = Routes()


@route("GET", "/api/live", Access.SPECTATORS)
def live(context: Context) -> Reply:
    return context.feed.after(request.query.get("after", ""))


@route("GET", "/api/camera")
@route("GET", "/api/displays")
def report(context: Context) -> Reply:
    return context.ask(request.path.removeprefix("/api/").replace("camera", "frame"))


@route("GET", "/api/health")
def health(context: Context) -> Reply:
    """What `chessitize status` shows, but for the game, which is under Live."""
    if not context.site.has_clock:
        free = shutil.disk_usage(context.site.state).free // 1_000_000
        return {"uploads": survey(context.queue), "free_mb": free}
    status = context.ask("status")
    is_told = status["error"] in status["settings"]["faults"]  # Above every screen.
    return {key: status[key] for key in _HEALTH} | {
        "plies": len(status["moves"]),
        "doubtful": sum(move["doubtful"] for move in status["moves"]),
        "advice": status["board_advice"],
        "troubles": [each for each in (status["display"], not is_told and status["error"]) if each],
    }


@route("POST", "/api/corners")
def place_corners(context: Context) -> None:
    corners = optional("corners", list)
    context.ask("corners", corners=None if corners is None else checked_corners(corners))


@route("GET", "/api/choices")
def choices(context: Context) -> Reply:
    """`after` is the last game to have started. What was chosen before that is used up."""
    chosen = {"after": _last_game(context)} | context.ask("choices")
    return chosen | {"lacking_levels": [] if chosen["has_engine"] else list(ENGINE_LEVELS)}


@route("POST", "/api/choices")
def choose(context: Context) -> None:
    require_game(context, "after", "Another game has started since. Check the names again.")
    with about("time"):
        _parse_control(field("time", str))
    with about("fen"):
        fen = arguments.stated_start(optional("fen", str))
    context.ask(
        "choose", **{name: field(name, str) for name in ("time", "white", "black")}, fen=fen
    )


@route("GET", "/api/time-control")
def read_back(context: Context) -> Reply:
    text = request.query.getunicode("text", "")
    reply = {"meant": spoken.likely_meant(text[:40])}
    try:
        return reply | {"words": spoken.in_words(TimeControl.parse(text))}
    except ValueError as error:
        return reply | {"problem": str(error)}


def _parse_control(text: str) -> TimeControl:
    try:
        return TimeControl.parse(text)
    except ValueError as error:
        raise UsageError(str(error)) from None


def _last_game(context: Context) -> str:
    return context.ask("status")["game"] or ""


def require_game(context: Context, name: str, refusal: str) -> None:
    """A screen that names the game it was showing cannot act on another."""
    if (seen := optional(name, str)) is not None and seen != _last_game(context):
        raise ChessitizeError(refusal)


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
    chosen, colour = context.ask("choices"), optional("colour", str)
    names = {side: chosen[side] for side in ("white", "black") if colour in (None, side)}
    terms = {name: optional(name, int) for name in ("computer", "pawns")}
    if any(terms.values()) and context.ask("round")["seated"]:
        names = {}  # They are for the club's game.
    context.ask("new", **names, **terms, colour=colour)


@route("POST", "/api/<command:re:pause|resume>")
def pause_or_resume(context: Context, command: str) -> None:
    context.ask(command)


@route("POST", "/api/end")
def end(context: Context) -> None:
    require_game(context, "game", "Another game has started since, and has not been ended.")
    context.ask("end", result=field("result", str))


@route("POST", "/api/button")
def button(context: Context) -> None:
    """The rendered pieces stay where the page shows them. Left alone, they play the demo."""
    shown = context.ask("live")
    if context.ask("about")["renders"] and not (shown["posed"] or shown["guidance"]):
        context.ask("pose", fen=shown["fen"] or STARTING_FEN)
    context.ask("button", key=field("key", str))


@route("POST", "/api/table")
def pose(context: Context) -> None:
    context.ask("pose", fen=_table().fen())


@route("POST", "/api/table/moves")
def table_moves(context: Context) -> Reply:
    return {"moves": scoresheet.legal_moves(_table())}


def _table() -> Board:
    """The rendered pieces may stand anyhow, as real ones may."""
    fen, pawns = field("fen", str), optional("pawns", int) or 0
    if pawns and pawns not in PAWN_GAMES:
        raise UsageError("The pawn game has 5 or 8 ranks.")
    try:
        return board_for(Terms(pawns=pawns), fen)
    except ValueError as error:
        raise UsageError(f"That is no FEN ({error}).") from None


@route("POST", "/api/legal-moves")
def legal_moves(context: Context) -> Reply:
    return {"moves": scoresheet.legal_moves(arguments.parse_fen(field("fen", str)))}
