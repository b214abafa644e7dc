"""The clock's peak memory with an opponent or an analysis, each in a fresh daemon. Linux only.

It is run by `python -m benchmarks.daemon_footprint --with NAME`.
"""

import http.client
import json
import random
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import chess
import cv2

from chessitize.daemon.client import request
from chessitize.errors import ChessitizeError
from chessitize.mock.lichess.server import StandIn
from chessitize.mock.simulator.scene import Scene

MOVES = 6


class Table:
    """The board before a live camera, which sees the one picture in `view`."""

    def __init__(self, view: Path, lichess: StandIn) -> None:
        self.view, self.lichess = view, lichess
        self.board, self._scene, self._random = chess.Board(), Scene.demo(), random.Random(1)
        view.mkdir()
        self._show()

    def make(self, move: chess.Move | None = None) -> chess.Move:
        """That move, or any, and a press."""
        move, mover = move or self.any_move(), chess.COLOR_NAMES[self.board.turn]
        self.board.push(move)
        self._show()
        request("press", color=mover)
        return move

    def any_move(self) -> chess.Move:
        return self._random.choice(list(self.board.legal_moves))

    def _show(self) -> None:
        cv2.imwrite(str(draft := self.view.with_name("next.jpg")), self._scene.render(self.board))
        draft.replace(self.view / "now.jpg")


def wait_for(look: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 120
    while not (seen := look()):
        if time.monotonic() > deadline:
            raise SystemExit(f"The game has stuck: {request('status')}")
        time.sleep(0.1)
    return seen


def _play_white(table: Table, prompt: Callable[[], None] = lambda: None) -> None:
    def is_read() -> bool:
        status = request("status")
        if status["guidance"]["doubt"]:
            request("say_move", move=table.board.peek().uci())
        return len(status["moves"]) >= table.board.ply()

    def is_made() -> bool:
        status = request("status")
        if status["awaited"] and status["guidance"]["wrong"] and not status["backlog"]:
            with suppress(ChessitizeError):  # The clock may see it meanwhile.
                request("ask", wish="made")
        return not status["awaited"]

    wait_for(lambda: request("status")["board"] == "ready")
    for _ in range(MOVES):
        table.make()
        wait_for(is_read)
        prompt()
        table.make(chess.Move.from_uci(wait_for(lambda: request("status")["awaited"])))
        wait_for(is_made)


def against_level(level: int, table: Table) -> None:
    request("new", time="90+30", computer=level, colour="white")
    _play_white(table)
    request("end", result="0-1")


def on_lichess(table: Table) -> None:
    def reply() -> None:
        wait_for(lambda: len(game.moves) == table.board.ply())
        with table.lichess.lock:
            game.move(chess.BLACK, table.any_move().uci())

    table.lichess.rival.delay = None
    request("find", way="computer", level=1, minutes=60, increment=0, color="white")
    guidance = wait_for(lambda: request("status")["guidance"])
    game = table.lichess.play.games[guidance["terms"]["lichess"]]
    _play_white(table, reply)
    request("end", result="0-1")


def analysis(table: Table) -> None:
    def call(method: str) -> Any:
        with closing(http.client.HTTPConnection(urlsplit(status["page"]).netloc)) as page:
            page.request(method, f"/api/games/{status['game']}/analysis")
            reply = json.load(page.getresponse())
        if reply.get("error"):
            raise SystemExit(reply["error"])
        return reply

    status = request("new", time="90+30")
    for _ in range(2 * MOVES):
        wait_for(lambda: not request("status")["backlog"] and request("status")["board"] == "ready")
        table.make()
    request("end", result="0-1")
    wait_for(lambda: table.lichess.imports)
    call("POST")
    wait_for(lambda: call("GET")["state"] == "done")


USES: dict[str, tuple[Callable[[Table], None], bool]] = {
    "level-4": (partial(against_level, 4), False),
    "lichess": (on_lichess, False),
    "level-8": (partial(against_level, 8), True),
    "analysis": (analysis, True),
}
"""Each, and whether it takes an engine."""
