"""What a player asks or answers in a guided game, and getting a game on lichess."""

from chessitize.web.context import Context
from chessitize.web.routes.clock import require_game
from chessitize.web.routing import Reply, Routes, field, optional
from clock.online import allowed

_CONTROLS = (
    *((3, 0), (3, 2), (5, 0), (5, 3), (5, 5), (10, 0), (10, 5), (15, 10)),
    *((20, 10), (30, 0), (30, 20), (45, 45), (60, 30), (90, 30)),
)
_OTHER_GAME = "Another game has started since. Look at it first."

route = Routes()


@route("POST", "/api/wish")
def wish(context: Context) -> None:
    require_game(context, "game", _OTHER_GAME)
    context.ask("ask", wish=field("wish", str))


@route("POST", "/api/played")
def say_move(context: Context) -> None:
    require_game(context, "game", _OTHER_GAME)
    context.ask("say_move", move=optional("move", str))


@route("GET", "/api/lobby")
def lobby(context: Context) -> Reply:
    controls = {
        way: [f"{minutes}+{plus}" for minutes, plus in _CONTROLS if allowed(way, minutes, plus)]
        for way in ("seek", "challenge", "computer")
    }
    return context.ask("lobby") | {"controls": controls}


@route("POST", "/api/lobby/listen")
def listen(context: Context) -> None:
    context.ask("listen", player=optional("player", str))


@route("POST", "/api/lobby/find")
def find(context: Context) -> None:
    texts = {name: field(name, str) for name in ("player", "way", "color", "user")}
    numbers = {name: field(name, int) for name in ("minutes", "increment", "level")}
    context.ask("find", **texts, **numbers, rated=field("rated", bool))


@route("POST", "/api/lobby/stop")
def stop_finding(context: Context) -> None:
    context.ask("stop_finding")


@route("POST", "/api/lobby/answer")
def answer_challenge(context: Context) -> None:
    context.ask("answer_challenge", id=field("id", str), accept=field("accept", bool))
