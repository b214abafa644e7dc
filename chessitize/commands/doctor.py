"""`chessitize doctor`: checks each part, and names the fix for any that fails."""

import argparse
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from chessitize.config import Config, ConfigError, config_path, load_config, state_dir
from chessitize.daemon.client import NoDaemon, request
from chessitize.doctor import machine, panel
from chessitize.doctor.finding import Finding, Verdict
from chessitize.errors import ChessitizeError

_DAEMON_SECONDS = 5
_CARD_SECONDS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--buttons", action="store_true", help="ask for a press of each button")
    parser.add_argument(
        "--picture", type=Path, metavar="FILE", help="save what the camera sees, as a JPEG"
    )
    parser.add_argument("--mock", action="store_true", help="check mock pins, displays and camera")


def run(args: argparse.Namespace) -> int:
    failed = False
    for finding in _findings(args):
        print(finding, flush=True)
        failed |= finding.verdict is Verdict.FAIL
    return int(failed)


def _findings(args: argparse.Namespace) -> Iterator[Finding]:
    try:
        config = load_config()
    except ConfigError as error:
        # Without them, neither the pins nor the tokens' server is known.
        yield Finding("settings", Verdict.FAIL, str(error))
        return
    path = config_path()
    yield Finding("settings", Verdict.OK, str(path) if path.exists() else f"defaults (no {path})")
    try:
        status = request("status", None, _DAEMON_SECONDS)
    except NoDaemon as error:
        yield Finding("daemon", Verdict.NOTE, str(error))
        yield from _hardware(config, args)
    else:
        if args.buttons or args.picture:
            raise ChessitizeError(
                "the daemon holds the buttons and the camera; "
                "stop it first, with `sudo systemctl stop chessitize`"
            )
        yield from _reported(status, config)
    yield machine.check_disk(state_dir())
    yield from machine.check_power()
    yield from machine.check_tokens(state_dir(), config)


def _hardware(config: Config, args: argparse.Namespace) -> Iterator[Finding]:
    if args.mock:
        pins, display = replace(config.pins, factory="mock"), replace(config.display, driver="mock")
        config = replace(config, pins=pins, display=display)
    yield from panel.check_buttons(config, ask=args.buttons)
    yield from panel.check_displays(config.display, linger=_CARD_SECONDS if args.buttons else 0)
    os.environ.setdefault("OPENCV_LOG_LEVEL", "ERROR")  # The findings say what is wrong.
    try:
        from chessitize.daemon.messages import Setup
        from chessitize.daemon.worker.choice import choose_camera
        from chessitize.doctor import sight
    except ImportError as error:
        advice = "run the installer again, and put no numpy or OpenCV from pip beside apt's"
        yield Finding("camera", Verdict.FAIL, f"OpenCV cannot be loaded ({error}); {advice}")
        return
    camera = choose_camera(Setup(state_dir(), config, args.mock))
    yield from sight.check_camera(camera, args.picture)
    yield sight.check_speed()


def _reported(status: dict[str, Any], config: Config) -> Iterator[Finding]:
    """A running daemon holds the hardware, so it is asked instead."""
    error, camera = status["error"], status["camera"]
    running = f"it answers{' on mocks' if status['mock'] else ''}; state: {status['state']}"
    if error:
        yield Finding("daemon", Verdict.NOTE, f"{running}; its last error was: {error}")
    else:
        yield Finding("daemon", Verdict.OK, running)
    yield Finding("buttons", Verdict.OK, "the daemon holds their pins")
    if config.display.driver == "none":
        yield from panel.check_displays(config.display)
    else:
        yield Finding.of("displays", status["display"], "they answer")
    if camera["trouble"] == "starting":
        yield Finding("camera", Verdict.NOTE, "still starting; try again in a moment")
    else:
        yield Finding.of("camera", camera["trouble"], camera["name"])
    if status["board"] in ("looking", "no camera"):
        yield Finding("framing", Verdict.NOTE, "not checked, for want of a picture")
    else:
        advice = status["board_advice"] or f"{status['board']}; aim the camera at the board"
        trouble = None if status["board"] == "ready" else advice
        yield Finding.of("framing", trouble, "the board is in view")
