"""Starts a UCI engine. Importing this loads asyncio, so do it only when an engine is wanted."""

import subprocess
import sys
from concurrent.futures import CancelledError

import chess.engine

from chessitize.errors import ChessitizeError
from chessitize.opponents.engines import EngineSettings, absence, find_engine

__all__ = ["FAILURES", "find_engine", "open_engine"]

FAILURES = (chess.engine.EngineError, TimeoutError, CancelledError)
"""What an engine that dies, hangs or talks nonsense makes a call raise."""
PATIENCE = 20.0
"""Seconds for an engine to start from an SD card, or to answer after its time is up."""
_MODEST = {"Threads": 1, "Hash": 2}
_HUMBLY = ["setpriv", "--pdeathsig", "KILL", "choom", "-n", "1000", "--", "nice", "-n", "5"]
"""It dies with us, is the first to go when memory runs out, and gives way to the camera."""


def open_engine(settings: EngineSettings) -> chess.engine.SimpleEngine:
    """With one thread and a small hash. Close it, or use it in a `with`.

    A call on it times out only if its `Limit` has a `time`.
    """
    path = find_engine(settings)
    if path is None:
        raise ChessitizeError(absence(settings))
    command = [*_HUMBLY, path] if sys.platform == "linux" else [path]
    engine = None
    try:
        engine = chess.engine.SimpleEngine.popen_uci(
            command, timeout=PATIENCE, setpgrp=True, stderr=subprocess.DEVNULL
        )
        options = engine.options
        wanted = {name: value for name, value in _MODEST.items() if name in options}
        engine.configure({name: max(wanted[name], options[name].min or 0) for name in wanted})
        engine.ping()
    except (*FAILURES, OSError) as error:
        if engine:
            engine.close()
        raise ChessitizeError(
            f"{path} does not answer as a UCI engine ({str(error) or 'it is silent'}). "
            "Install it again, or correct [engine] program in the settings."
        ) from None
    return engine
