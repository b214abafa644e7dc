"""Every check, in order."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chessitize.config import Config
from chessitize.daemon.client import NoDaemon, request
from chessitize.doctor import machine, panel
from chessitize.doctor.finding import Finding, Verdict
from chessitize.errors import ChessitizeError

_DAEMON_SECONDS = 5
_CARD_SECONDS = 3


@dataclass(frozen=True)
class Probes:
    """How to try the hardware when no daemon holds it."""

    buttons: bool
    picture: Path | None
    mock: bool


def findings(
    state: Path, config: Config, path: Path, environ: Mapping[str, str], probes: Probes | None
) -> Iterator[Finding]:
    """`config` was read from `path`. With no `probes`, no hardware or engine is started."""
    for fault in config.faults:
        yield Finding("settings", Verdict.FAIL, f"{path}: {fault}")
    if not config.faults:
        used = str(path) if path.exists() else f"defaults (no {path})"
        yield Finding("settings", Verdict.OK, used)
    try:
        status = request("status", state, _DAEMON_SECONDS)
    except NoDaemon as error:
        yield Finding("daemon", Verdict.NOTE, str(error))
        if probes:
            yield from _hardware(state, config, probes)
    else:
        if probes and (probes.buttons or probes.picture):
            raise ChessitizeError(
                "the daemon holds the buttons and the camera; "
                "stop it first, with `sudo systemctl stop chessitize`"
            )
        yield from _reported(status, config)
    yield machine.check_disk(state)
    yield from machine.check_power()
    yield machine.check_engine(config.engine, start=probes is not None)
    if config.faults:  # The fault may be in the name of the tokens' server.
        yield Finding("lichess", Verdict.NOTE, "not checked until the settings are mended")
    else:
        yield from machine.check_tokens(state, config, environ)


def _hardware(state: Path, config: Config, probes: Probes) -> Iterator[Finding]:
    if probes.mock:
        pins, display = replace(config.pins, factory="mock"), replace(config.display, driver="mock")
        config = replace(config, pins=pins, display=display)
    yield from panel.check_buttons(config, ask=probes.buttons)
    yield from panel.check_displays(config.display, linger=_CARD_SECONDS if probes.buttons else 0)
    os.environ.setdefault("OPENCV_LOG_LEVEL", "ERROR")  # The findings say what is wrong.
    try:
        from chessitize.daemon.messages import Setup
        from chessitize.daemon.worker.choice import choose_camera
        from chessitize.doctor import sight
    except ImportError as error:
        advice = "run the installer again, and put no numpy or OpenCV from pip beside apt's"
        yield Finding("camera", Verdict.FAIL, f"OpenCV cannot be loaded ({error}); {advice}")
        return
    camera = choose_camera(Setup(state, config, probes.mock))
    yield from sight.check_camera(camera, probes.picture)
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
