"""Analysis comes after a game: never during one on lichess, and never in the way of any other."""

import os
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from chessitize.daemon.client import NotRunning, request
from chessitize.errors import ChessitizeError

FAIR_PLAY = "there is no analysis while the clock plays a game on lichess; finish that game first"


class Play(Enum):
    NONE = auto()
    HERE = auto()
    ONLINE = auto()


def play_on_clock(state: Path) -> Play:
    """Raises NoDaemon if one may be running, and does not tell."""
    try:
        status = request("status", state)
    except NotRunning:
        return Play.NONE
    if status["state"] not in ("running", "paused"):
        return Play.NONE
    guidance = status.get("guidance")
    return Play.ONLINE if guidance and guidance["terms"]["lichess"] else Play.HERE


def require_fair_play(state: Path) -> None:
    if play_on_clock(state) is Play.ONLINE:
        raise ChessitizeError(FAIR_PLAY)


def lower_priority() -> None:
    """For this process and its engine, of the processor and of memory."""
    os.nice(10)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
