"""The daemon's state as plain data. Built on the caller's thread, from snapshots."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from chessitize.daemon import referee, system
from chessitize.daemon.state import State
from clock.timing import Clock
from upload.status import Status

if TYPE_CHECKING:
    from chessitize.daemon.service import Daemon

_COLORS = {True: "white", False: "black", None: None}


def games_pending(state: State, uploads: Status) -> int:
    """In the outbox, or on the way there."""
    return uploads["pending"] + len(state.unsent - {game["id"] for game in uploads["games"]})


def describe(daemon: Daemon, now: int) -> dict[str, Any]:
    # Read in this order, a game that is just entering the outbox cannot be missed.
    state = daemon.core.state
    uploads = daemon.uploads.status()
    waiting = Clock.start(daemon.panel.choices.control, now)
    clock = state.record.clock_at(now) if state.record and state.phase != "idle" else waiting
    disk_trouble = daemon.errands.disk_trouble()
    return {
        "state": state.phase,
        "turn": _COLORS[clock.turn],
        "white_ms": clock.ms(True),
        "black_ms": clock.ms(False),
        "flag": _COLORS[clock.flag],
        "time_control": str(clock.control),
        **_game(state, now),
        "uploads_pending": games_pending(state, uploads),
        "uploads": uploads,
        "camera": asdict(state.camera),
        "board": state.board_state,
        "board_advice": state.board.advice,
        "display": daemon.displays.trouble,
        "temperature": system.temperature(),
        "free_mb": system.free_megabytes(daemon.folder),
        "error": disk_trouble or state.error,
        "page": daemon.page.address() or None,
        "mock": daemon.mock,
    }


def _game(state: State, now: int) -> dict[str, Any]:
    record, progress = state.record, state.progress
    tags, (result, reason) = record.tags if record else {}, state.outcome
    return {
        "game": state.game if record else None,
        "white": tags.get("White", "?"),
        "black": tags.get("Black", "?"),
        "presses": record.presses if record else 0,
        "backlog": state.backlog,
        "moves": progress.moves,
        "fen": progress.fen or (record and record.fen),
        "confidence": progress.confidence,
        "problem": progress.problem,
        "asking_result": referee.must_ask(state, now),
        "result": result,
        "reason": reason,
    }
