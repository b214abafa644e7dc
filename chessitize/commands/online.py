"""`chessitize online`: have the running daemon get a game on lichess, and wait for it."""

import argparse
import re
import sys
import time
from typing import Any

from chessitize.daemon.client import request
from chessitize.errors import ChessitizeError
from chessitize.opponents.lichess.failures import BUSY, LOST

_POLL_SECONDS = 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    ways = parser.add_subparsers(dest="way", metavar="WAY", required=True)
    seek = ways.add_parser("seek", help="play whoever takes it up")
    challenge = ways.add_parser("challenge", help="challenge a lichess user")
    challenge.add_argument("user", metavar="USER")
    computer = ways.add_parser("computer", help="play lichess's computer")
    computer.add_argument("level", type=int, choices=range(1, 9), metavar="LEVEL", help="1 to 8")
    accept = ways.add_parser("accept", help="wait for a challenge, and accept it")
    accept.add_argument("user", nargs="?", metavar="USER", help="only one from this user")
    for way in (seek, challenge, computer, accept):
        way.add_argument("--player", default="", metavar="NAME", help="if several are signed in")
    for way in (seek, challenge, computer):
        way.add_argument("--time", type=_time, default="15+10", help="default: 15+10")
        colours = "white", "black", "random"
        way.add_argument("--colour", "--color", choices=colours, default="random", dest="color")
    for way in (seek, challenge):
        way.add_argument("--rated", action="store_true")


def _time(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*([0-9]{1,4})\s*(?:[+|]\s*([0-9]{1,4})\s*)?", text)):
        raise argparse.ArgumentTypeError("give whole minutes + seconds of increment, such as 10+5")
    return int(found[1]), int(found[2] or 0)


def run(args: argparse.Namespace) -> int:
    status = request("status")
    if status["state"] in ("running", "paused"):
        raise ChessitizeError("a game is in progress on the clock; end it first")
    was_listening_for = request("lobby")["player"]
    if args.way == "accept":
        request("listen", player=args.player)
    else:
        names = "player", "way", "color", "rated", "user", "level"
        given = {name: value for name, value in vars(args).items() if name in names}
        request("find", minutes=args.time[0], increment=args.time[1], **given)
    print("Waiting for a game. Ctrl-C gives up.", file=sys.stderr)
    try:
        status = _wait(args, status["game"])
    except (KeyboardInterrupt, ChessitizeError):
        request("stop_finding")
        request("listen", player=was_listening_for)
        raise
    terms = status["guidance"]["terms"]
    print(status["game"])
    colour = "Black" if terms["opponent"][0] else "White"
    print(f"You are {colour} in lichess's game {terms['lichess']}.", file=sys.stderr)
    return 0


def _wait(args: argparse.Namespace, last_game: str | None) -> dict[str, Any]:
    said, has_accepted = "", False
    while True:
        lobby, status = request("lobby"), request("status")
        if status["game"] != last_game:
            if status["guidance"] and status["guidance"]["terms"]["lichess"]:
                return status
            raise ChessitizeError("another game has been started on the clock")
        goes_on = lobby["trouble"] in ("", LOST, BUSY) if args.way == "accept" else lobby["search"]
        if not (lobby["player"] and goes_on):
            raise ChessitizeError(lobby["trouble"] or "the search was given up at the clock")
        if said != (said := lobby["trouble"]) and said:
            print(said, file=sys.stderr)
        for each in lobby["challenges"] if args.way == "accept" and not has_accepted else ():
            if (args.user or each["user"]).lower() == each["user"].lower():
                print(f"Accepting {each['user']}: {each['words']}", file=sys.stderr)
                request("answer_challenge", id=each["id"], accept=True)
                has_accepted = True
                break
        time.sleep(_POLL_SECONDS)
