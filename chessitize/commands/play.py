"""`chessitize new`, `press`, `pause`, `resume` and `end`: orders for the running daemon."""

import argparse
import sys

from chessitize.daemon.client import request
from chessitize.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    match parser.get_default("command"):
        case "new":
            parser.add_argument("--time", help="minutes + seconds of increment, such as 5+3")
            parser.add_argument("--white", metavar="NAME", help="White's name")
            parser.add_argument("--black", metavar="NAME", help="Black's name")
            parser.add_argument(
                "--fen",
                help="the start position, or `scan` to take any position from the camera "
                "(default: the pieces as they are lined up)",
            )
            parser.add_argument(
                "--chess960",
                nargs="?",
                const="random",
                metavar="N",
                help="play Chess960 from array N, 0 to 959, or from one drawn at random",
            )
            parser.add_argument(
                "--computer", type=int, metavar="LEVEL", help="play the clock, at level 1 to 8"
            )
            parser.add_argument(
                "--colour",
                "--color",
                type=str.lower,
                choices=("white", "black", "none"),
                help="yours against the clock (default: white); with none, "
                "it plays both sides of a pawn game",
            )
            parser.add_argument(
                "--pawns",
                nargs="?",
                type=int,
                const=8,
                metavar="5|8",
                help="play the pawn game on so many ranks and files (default: 8); "
                "it is for two people, unless --computer or --colour is given",
            )
            parser.add_argument(
                "--corners",
                metavar="X,Y,X,Y,X,Y,X,Y",
                help="pixels of the board's outer corners at a1, h1, h8, a8 (default: find them)",
            )
        case "press":
            parser.add_argument("color", choices=("white", "black"))
        case "end":
            results = "1-0", "0-1", "1/2-1/2", "*", "+/-", "-/+", "0-0"
            parser.add_argument("result", choices=results, help="the last three are forfeits")


def run(args: argparse.Namespace) -> int:
    given = {name: value for name, value in vars(args).items() if isinstance(value, str)}
    command = given.pop("command")
    terms = {}
    if command == "new":
        from chessitize.daemon.new_game import parse_new_game, parse_terms

        # Wrong usage is wrong whether or not a daemon runs.
        terms = {
            "computer": args.computer,
            "colour": given.pop("colour", None),
            "pawns": args.pawns,
        }
        parse_terms(**terms)
        if args.pawns and {"fen", "chess960"} & given.keys():
            raise UsageError("the pawn game has its own start; leave out --fen and --chess960")
        parse_new_game(**given)
    status = request(command, **given, **terms)
    if command == "new":
        print(status["game"])
        if "chess960" in given:
            from clock.arrays import back_rank

            number = status["chess960"]
            print(f"Chess960, array {number}: {back_rank(number)} from a to h", file=sys.stderr)
        if trouble := status["camera"]["trouble"]:
            print(f"chessitize: the clock runs, but with no picture: {trouble}", file=sys.stderr)
    return 0
