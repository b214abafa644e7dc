"""The live game, setting one up, and the desktop clock."""

from bottle import request

from chessitize import arguments
from chessitize.corners import checked_corners
from chessitize.web import scoresheet
from chessitize.web.house import House
from chessitize.web.routing import Access, Reply, Routes, field, optional

route = Routes()


@route("GET", "/api/live", Access.SPECTATORS)
def live(house: House) -> Reply:
    return house.feed.after(request.query.get("after", ""))


@route("GET", "/api/camera")
def camera(house: House) -> Reply:
    return house.ask("frame")


@route("POST", "/api/corners")
def place_corners(house: House) -> None:
    corners = optional("corners", list)
    house.ask("corners", corners=None if corners is None else checked_corners(corners))


@route("GET", "/api/choices")
def choices(house: House) -> Reply:
    return house.ask("choices")


@route("POST", "/api/choices")
def choose(house: House) -> None:
    fen = (optional("fen", str) or "").strip()
    house.ask(
        "choose",
        **{name: field(name, str) for name in ("time", "white", "black")},
        fen=arguments.parse_fen(fen).fen() if fen else None,
    )


@route("POST", "/api/start")
def start(house: House) -> None:
    chosen = house.ask("choices")
    house.command("new", white=chosen["white"], black=chosen["black"])


@route("POST", "/api/<command:re:pause|resume>")
def pause_or_resume(house: House, command: str) -> None:
    house.command(command)


@route("POST", "/api/end")
def end(house: House) -> None:
    house.command("end", result=field("result", str))


@route("GET", "/api/displays")
def displays(house: House) -> Reply:
    return house.ask("displays")


@route("POST", "/api/button")
def button(house: House) -> None:
    house.ask("button", key=field("key", str))


@route("POST", "/api/table")
def pose(house: House) -> None:
    house.ask("pose", fen=arguments.parse_fen(field("fen", str)).fen())


@route("POST", "/api/legal-moves")
def legal_moves(house: House) -> Reply:
    return {"moves": scoresheet.legal_moves(arguments.parse_fen(field("fen", str)))}
