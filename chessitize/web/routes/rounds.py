"""The organiser's screen, and the live PGN."""

import re
from typing import Any

from bottle import request, response

from chessitize.errors import UsageError
from chessitize.journal.events import FORFEITS
from chessitize.web.context import Context
from chessitize.web.live_pgn import live_pgn
from chessitize.web.routes import pages
from chessitize.web.routing import Access, Reply, Routes, about, field, optional
from upload.pgntext import one_line
from upload.settings import BroadcastSettings, EventSettings

_ROUND_LINK = re.compile(r"(?:\S*/broadcast/[^/\s]+/[^/\s]+/)?([A-Za-z0-9]{8})(?:[/?#]\S*)?")

route = Routes()


@route("GET", "/rounds", Access.ANYONE)
def page(context: Context) -> Any:
    return pages.page(context)


@route("GET", "/api/round")
def describe(context: Context) -> Reply:
    report = context.ask("round")
    for row in report["pairings"]:
        stored = row["game"] and context.store.game(row["game"])
        summary = stored.summary() if stored and stored.folder.exists() else None
        row["game"] = summary and {k: getattr(summary, k) for k in ("id", "state", "reason")}
        if summary:  # The table has the colours as they were paired.
            is_swapped = summary.white == row["black"]["name"]
            row["game"]["result"] = "-".join(summary.result.split("-")[:: -1 if is_swapped else 1])
    return report


@route("POST", "/api/round/event")
def set_event(context: Context) -> None:
    given = {key: _whole_number(key, 999) for key in ("round", "board")}
    with about("name"):
        name = optional("name", str, 200)
    values = given | {"name": name if name is None else name.strip() or EventSettings.name}
    _set(context, "event", values)


@route("POST", "/api/round/broadcast")
def set_broadcast(context: Context) -> None:
    values: dict[str, object] = {
        "enabled": optional("enabled", bool),
        "visibility": optional("visibility", str),
        "delay": _whole_number("delay", 3600),
    }
    with about("title"):
        if (title := optional("title", str, 80)) is not None:
            values["name"] = title = one_line(title) or BroadcastSettings.name
            if len(title) < 3:
                raise UsageError("Give 3 to 80 characters, or leave it empty.")
    with about("link"):
        if link := (optional("link", str) or "").strip():
            if not (found := _ROUND_LINK.fullmatch(link)):
                raise UsageError("That is no link to a round. Copy it from the other clock's page.")
            values |= {"round_id": found[1], "delay": values["delay"] or 0}
        elif optional("link", str) is not None:
            values["round_id"] = ""
    with about("delay"):
        joined = values.get("round_id", context.ask("round")["broadcast"]["round_id"])
        if values["delay"] and joined:
            raise UsageError("A shared round has the delay of the clock that made it.")
    _set(context, "broadcast", values)


@route("POST", "/api/round/study")
def set_study(context: Context) -> None:
    _set(context, "study", {"enabled": field("enabled", bool)})


@route("PUT", "/api/round/pairings")
def give_pairings(context: Context) -> None:
    from chessitize import evening  # Most visits do without its memory.
    from chessitize.pairings import MAX_BYTES, read_pairings

    evening.give_pairings(context.site.state, read_pairings(request.body.read(MAX_BYTES + 1)))


@route("DELETE", "/api/round/pairings")
def remove_pairings(context: Context) -> None:
    from chessitize import evening

    evening.give_pairings(context.site.state, [])


@route("POST", "/api/round/seat")
def seat(context: Context) -> None:
    context.ask("seat")


@route("POST", "/api/round/name")
def name_game(context: Context) -> None:
    context.ask("name_game", game=field("game", str))


@route("POST", "/api/forfeit")
def forfeit(context: Context) -> None:
    """`game` is the one that the phone showed in play, if any. So are `names` and `round`."""
    if field("result", str) not in FORFEITS:
        raise UsageError(f"A forfeit is one of {', '.join(FORFEITS)}.")
    shown = {"names": optional("names", list), "round": optional("round", int)}
    context.ask("forfeit", result=field("result", str), game=optional("game", str), **shown)


@route("GET", "/live.pgn", Access.SPECTATORS)
def watch(context: Context) -> str:
    response.content_type = "application/x-chess-pgn; charset=utf-8"
    live = context.ask("live_game")
    return live_pgn(live) if live else ""


def _whole_number(name: str, most: int) -> int | None:
    """As it was typed. An empty field is 0, and a missing one None."""
    with about(name):
        if (text := optional(name, str)) is None:
            return None
        text = text.strip() or "0"
        if not (text.isdecimal() and int(text) <= most):
            raise UsageError(f"Give a whole number up to {most}, or leave it empty.")
        return int(text)


def _set(context: Context, section: str, values: Reply) -> None:
    if given := {key: value for key, value in values.items() if value is not None}:
        context.ask("configure", values={section: given})
