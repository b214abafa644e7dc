"""`chessitize ask` and `played`: what a player says to the clock in a guided game."""

import argparse
import sys
from typing import get_args

from chessitize.daemon.client import request
from chessitize.errors import ChessitizeError
from clock.guidance import Wish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    if parser.get_default("command") == "played":
        parser.add_argument("move", help="such as Nf3 or g1f3, or `none` if no move was made")
    else:
        about = "accept and decline answer an offer; made says that the board is right as it stands"
        parser.add_argument("wish", choices=get_args(Wish), help=about)


def run(args: argparse.Namespace) -> int:
    if args.command == "played":
        move = args.move.strip()
        request("say_move", move=None if move.lower() == "none" else move.replace("0", "O"))
        return 0
    status = request("ask", wish=args.wish)
    guidance = status["guidance"] or {}
    if args.wish == "hint":
        if not guidance.get("hint"):
            raise ChessitizeError("there is no hint yet; `chessitize status` shows it if one comes")
        print(guidance["hint"]["san"])
    elif status["state"] == "finished":
        print(status["result"])
    elif remark := guidance.get("remark"):
        print(remark, file=sys.stderr)
    return 0
