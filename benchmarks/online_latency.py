"""From the edge of a press to its move being at the lichess stand-in, through the whole daemon.

python -m benchmarks.online_latency [FOLDER]

The player is White in the demo game, or in a folder's game with a photo for each ply. Each picture
comes into view only with its press. Moves that the clock asks about are answered, and not timed.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import chess
import cv2
import numpy as np

from chessitize.config import Config, WebSettings
from chessitize.daemon.service import Daemon, favour_the_loop
from chessitize.mock.cameras import RenderedCamera
from chessitize.mock.demo_game import MOVES
from chessitize.mock.lichess.messages import parse_game
from chessitize.mock.lichess.server import StandIn
from clock.keys import Key
from upload.settings import LichessSettings
from vision.pictures import list_pictures, load_picture

LIMIT_SECONDS = 0.3
THINKING_SECONDS = 0.5


def wait_for(look: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 60
    while not (seen := look()):
        if time.monotonic() > deadline:
            sys.exit("The game has stuck.")
        time.sleep(0.05)
    return seen


def measure(folder: Path, pgn: str, picture: Callable[[int], np.ndarray]) -> list[float | None]:
    """The seconds for each of White's moves, or None where the clock asked."""
    (view := folder / "view").mkdir()
    times: list[float | None] = []

    def show(ply: int) -> None:
        cv2.imwrite(str(folder / "next.jpg"), picture(ply))
        (folder / "next.jpg").replace(view / "now.jpg")

    def guidance() -> Any:
        return daemon.ask("status")["guidance"]

    def play(ply: int, move: chess.Move) -> None:
        show(ply)
        pressed = time.monotonic()
        daemon.tap(Key.LEFT)
        time.sleep(LIMIT_SECONDS)
        wait_for(lambda: len(game.moves) == ply or guidance()["doubt"])
        times.append(game.moved_at - pressed if len(game.moves) == ply else None)
        if times[-1] is None:
            daemon.ask("say_move", move=move.uci())
        if wait_for(lambda: game.moves[ply - 1 :]) != [move.uci()]:
            sys.exit(f"Ply {ply} was sent as {game.moves[-1]}, and not as {move}.")

    def reply(ply: int, move: chess.Move) -> None:
        with lichess.lock:
            game.move(chess.BLACK, move.uci())
        wait_for(lambda: guidance()["awaited"])
        show(ply)
        time.sleep(THINKING_SECONDS)

    show(0)
    with StandIn() as lichess:
        lichess.rival.delay = None
        config = replace(Config(), lichess=LichessSettings(lichess.url), web=WebSettings(0, "off"))
        environ = {"LICHESS_TOKEN": lichess.add_account("owner")}
        daemon = Daemon(folder / "state", config, mock=True, environ=environ, pictures=view)
        with daemon.in_background():
            favour_the_loop()
            wait_for(lambda: daemon.core.state.board.state == "ready")
            daemon.ask("find", way="computer", level=1, minutes=60, increment=0, color="white")
            game = lichess.play.games[wait_for(guidance)["terms"]["lichess"]]
            time.sleep(4 * THINKING_SECONDS)
            for ply, move in enumerate(parse_game(pgn).mainline_moves(), 1):
                (play if ply % 2 else reply)(ply, move)
    return times


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:]:
            paths = list_pictures([source := Path(sys.argv[1])])
            pgn = (source / "game.pgn").read_text("utf-8")
            times = measure(Path(folder), pgn, lambda ply: load_picture(paths[ply]))
        else:
            times = measure(Path(folder), " ".join(MOVES), RenderedCamera().picture)
    sure = [each for each in times if each is not None]
    print(f"{len(sure)} sure moves of {len(times)}")
    print(f"median {statistics.median(sure):.3f} s, worst {max(sure):.3f} s")
    return int(max(sure) > LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
