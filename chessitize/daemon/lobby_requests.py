"""The socket's requests about lichess between games. Each answers with the lobby as it then is."""

from dataclasses import asdict
from typing import Any, Literal

from chessitize.daemon.parts import Parts
from clock.guidance import Search


def lobby(daemon: Parts) -> dict[str, Any]:
    return asdict(daemon.loop.call(daemon.lobby.view))


def listen(daemon: Parts, player: str | None = None) -> dict[str, Any]:
    daemon.lobby.list_players()
    daemon.do(lambda _: daemon.lobby.listen(player))
    return lobby(daemon)


def find(
    daemon: Parts,
    way: Literal["seek", "challenge", "computer"],
    minutes: int,
    increment: int,
    player: str = "",
    color: Literal["white", "black", "random"] = "random",
    rated: bool = False,
    user: str = "",
    level: int = 0,
) -> dict[str, Any]:
    search = Search(player, way, minutes, increment, color, rated, user, level)
    daemon.lobby.list_players()
    daemon.do(lambda _: daemon.lobby.find(search))
    return lobby(daemon)


def stop_finding(daemon: Parts) -> dict[str, Any]:
    daemon.do(lambda _: daemon.lobby.find(None))
    return lobby(daemon)


def answer_challenge(daemon: Parts, id: str, accept: bool) -> dict[str, Any]:
    daemon.do(lambda _: daemon.lobby.answer(id, accept))
    return lobby(daemon)
