"""The `chessitize` command. Only the chosen command's module is imported, so `press` is quick."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NoReturn

from chessitize.errors import ChessitizeError, UsageError
from upload.errors import UploadError

# name: (module in chessitize.commands, help). A module has add_arguments(parser) and run(args).
COMMANDS = {
    "demo": ("demo", "play a game on a simulated clock, from presses to upload"),
    "run": ("run", "run the clock's daemon"),
    "new": ("play", "take the first picture and start White's clock"),
    "press": ("play", "press a player's button"),
    "pause": ("play", "stop both clocks"),
    "resume": ("play", "restart the clocks"),
    "ask": ("ask", "ask for a hint, a takeback or a draw, answer an offer, or resign"),
    "played": ("ask", "say which move was made, when the clock is in doubt"),
    "end": ("play", "end the game with a result, and queue its upload"),
    "online": ("online", "seek, send or accept a game on lichess, or play its computer"),
    "event": ("event", "show or set the event, round, board and pairings of the next games"),
    "club": ("club", "print the file that sets up the club's other clocks, or take one"),
    "status": ("status", "show the clocks, the board, the uploads and the device's health"),
    "games": ("games", "list the stored games, or print one"),
    "analyse": ("analyse", "show what went wrong in a finished game, or in a PGN file's games"),
    "players": ("players", "list, add and remove players and their lichess tokens"),
    "transcribe": ("transcribe", "read a game from pictures or a video"),
    "serve": ("serve", "offer the page with no clock: stored games, and games from photos"),
    "doctor": ("doctor", "check the buttons, displays, camera, disk and lichess tokens"),
    "backup": ("backup", "save the games, players and settings in one file"),
    "restore": ("restore", "add a backup's games, players and settings to this clock"),
}


def build_parser(name: str) -> argparse.ArgumentParser:
    module_name, summary = COMMANDS[name]
    parser = argparse.ArgumentParser(
        prog=f"chessitize {name}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        # Left to find the terminal's width, argparse imports shutil and three compressors.
        formatter_class=partial(argparse.HelpFormatter, width=80),
    )
    module = importlib.import_module(f"chessitize.commands.{module_name}")
    parser.set_defaults(command=name, run=module.run)
    module.add_arguments(parser)
    return parser


def _answer_without_command(arguments: Sequence[str]) -> NoReturn:
    """Print the help, the version, or what is wrong."""
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        prog="chessitize", description="A chess clock whose camera records the game."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('chessitize')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(arguments[:1])
    parser.error("give the command first")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in COMMANDS:
        _answer_without_command(arguments)
    # Our matrices are small, and OpenBLAS's idle threads spin on every other core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments[0] == "run":
        from chessitize.lean import put_off_imports

        put_off_imports()
    if list(arguments) == ["end", "-/+"]:  # argparse would take it for an option.
        arguments = ["end", "--", "-/+"]
    elif ("--result", "-/+") in (pairs := list(pairwise(arguments))):
        at = pairs.index(("--result", "-/+"))
        arguments = [*arguments[:at], "--result=-/+", *arguments[at + 2 :]]
    args = build_parser(arguments[0]).parse_args(arguments[1:])
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="replace")  # A name that the terminal's encoding lacks.
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except (ChessitizeError, UploadError) as error:
        print(f"chessitize: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"chessitize: {place}{error.strerror or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status
