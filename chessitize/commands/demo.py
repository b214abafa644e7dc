"""`chessitize demo`: the real daemon on mock pins, a rendered board and a stand-in for lichess."""

import argparse
import signal
import sys
import tempfile
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from chessitize.commands.status import CLEAR_SCREEN, Status, clock_text, render
from chessitize.config import Config, GameSettings, WebSettings
from chessitize.daemon.service import Daemon
from chessitize.errors import ChessitizeError
from chessitize.mock import demo_game
from chessitize.mock.lichess.server import StandIn
from upload.settings import EventSettings, LichessSettings

END_WAIT_SECONDS = 2.0
WEB_END_WAIT_SECONDS = 10.0
PATIENCE_SECONDS = 120


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--web", action="store_true", help="open the clock in a browser, and play on it yourself"
    )


def run(args: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory(prefix="chessitize-") as folder, StandIn() as lichess:
        config = Config(
            game=GameSettings(end_wait=WEB_END_WAIT_SECONDS if args.web else END_WAIT_SECONDS),
            lichess=LichessSettings(url=lichess.url),
            event=EventSettings(name="chessitize demo"),
            web=WebSettings(port=0, listen="loopback" if args.web else "off"),
        )
        environ = {"LICHESS_TOKEN": lichess.add_account("demo")}
        with Daemon(Path(folder), config, mock=True, environ=environ).in_background() as daemon:
            if args.web:
                return _offer(daemon.page.address("clock"))
            _play(daemon)
            _say(f"The game ends by itself after {END_WAIT_SECONDS:.0f} seconds with no press.")
            status = _wait(daemon, "the upload", lambda s: _is_over(s) and bool(lichess.imports))
            _show(status, f"Finished {status['result']}: {status['reason']}.")
        imported = lichess.imports[0]
    print(f"\n{imported.pgn.strip()}\n\n{imported.url}")
    print("That link is from a stand-in for lichess on this computer. Nothing left this machine.")
    return 0


def _offer(address: str) -> int:
    print(address, flush=True)
    _say("That is a clock to play on, with a stand-in for lichess. Ctrl-C ends it and its games.")
    _say("Play both sides, the clock, or the stand-in's opponent: you are signed in there.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        webbrowser.open(address)
        threading.Event().wait()
    return 0


def _play(daemon: Daemon) -> None:
    _say("Playing Byrne-Fischer, 1963, on mock pins. The tracker gets only rendered pictures.")
    _wait(daemon, "the board to be found", lambda status: status["board"] == "ready")
    daemon.ask("new", time="5+3", white=demo_game.WHITE, black=demo_game.BLACK)
    for ply in range(len(demo_game.MOVES)):
        color = "black" if ply % 2 else "white"
        time.sleep(0.3 if sys.stderr.isatty() else 0)  # Slow enough to watch.
        before = daemon.ask("status")["moves"]
        daemon.ask("press", color=color)
        status = _wait(daemon, "the tracker", lambda status: not status["backlog"])
        left, news = clock_text(status[f"{color}_ms"]), _news(before, status["moves"])
        _show(status, f"{ply // 2 + 1:>2}. {color} presses at {left}  {news}")


def _news(before: list[Status], moves: list[Status]) -> str:
    """The moves just read, and earlier ones that they have put right."""
    new = [f"{move['san']:<7}{move['confidence']:6.1%}" for move in moves[len(before) :]]
    corrected = [
        f"(so {old['san']} was {move['san']})"
        for old, move in zip(before, moves, strict=False)
        if old["uci"] != move["uci"]
    ]
    return "  ".join(new + corrected) or "no move seen yet"


def _is_over(status: Status) -> bool:
    return bool(status["state"] == "finished" and not status["uploads_pending"])


def _wait(daemon: Daemon, what: str, condition: Callable[[Status], bool]) -> Status:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition(status := daemon.ask("status")):
        if time.monotonic() > deadline:
            raise ChessitizeError(f"the demo gave up waiting for {what}:\n{render(status)}")
        time.sleep(0.02)
    return status


def _show(status: Status, line: str) -> None:
    _say(f"{CLEAR_SCREEN}{render(status)}\n\n{line}" if sys.stderr.isatty() else line)


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
