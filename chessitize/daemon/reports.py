"""The daemon's state as plain data. Built on the caller's thread, from snapshots."""

import base64
import io
from dataclasses import asdict
from typing import Any

from chessitize.daemon import guidance, messages, referee, system
from chessitize.daemon.new_game import SCAN
from chessitize.daemon.parts import Parts
from chessitize.daemon.state import State
from clock.control import PRESETS, Method
from clock.timing import Clock

FRAME_SECONDS = 3.0
_COLORS = {True: "white", False: "black", None: None}

Report = dict[str, Any]


def status(daemon: Parts) -> Report:
    # Read in this order, a game that is just entering the outbox cannot be missed.
    state, uploads, now = daemon.core.state, daemon.uploads.status(), system.now_ms()
    record, progress, clock = state.record, state.progress, _clock(daemon, state, now)
    tags, (result, reason) = record.tags if record else {}, state.outcome
    question, settings = state.open_question(now), daemon.settings.news.report()
    fault = next(iter(settings["faults"]), None)
    return {
        "state": state.phase,
        "turn": _COLORS[clock.turn],
        "white_ms": clock.ms(True),
        "black_ms": clock.ms(False),
        "flag": _COLORS[clock.flag],
        "time_control": str(clock.control),
        "game": state.game if record else None,
        "white": tags.get("White", "?"),
        "black": tags.get("Black", "?"),
        "presses": record.presses_in_game if record else 0,
        "backlog": state.backlog,
        "moves": progress.moves,
        "fen": progress.fen or (record and record.fen),
        "start": state.start,
        "start_confidence": progress.start_confidence if progress.start else None,
        "start_words": state.start_words,
        "chess960": (state.shown.start if state.shown else state.plan).chess960,
        "confidence": progress.confidence,
        "problem": progress.problem,
        "asking_result": referee.must_ask(state, now),
        "question": question and {"text": question.text, "answers": list(question.answers)},
        "differences": state.differences,
        "awaited": guidance.awaited(state),
        "guidance": _guidance(state),
        "result": result,
        "reason": reason,
        "uploads_pending": state.games_pending(uploads),
        "uploads": uploads,
        "camera": asdict(state.camera),
        "board": state.board_state,
        "board_advice": state.board.advice,
        "display": daemon.displays.trouble,
        "temperature": system.temperature(),
        "free_mb": system.free_megabytes(daemon.folder),
        "error": daemon.housekeeping.disk_trouble or state.error or fault,
        "settings": settings,
        "page": daemon.page.address() or None,
        "mock": daemon.mock,
    }


def live(daemon: Parts) -> Report:
    """Small, since the page asks ten times a second."""
    state, now, chosen = daemon.core.state, system.now_ms(), daemon.panel.choices
    record, clock = state.shown, _clock(daemon, state, now)
    tags = record.tags if record else {"White": chosen.white_name, "Black": chosen.black_name}
    progress = state.progress if record else messages.Progress()
    start = state.start if record else state.plan.fen or state.board.start
    counts_up = clock.period(clock.turn).method is Method.UP
    running = state.phase == "running" and not (clock.frozen or clock.held or clock.delay_left)
    return {
        "state": state.phase,
        "game": state.game if record else None,
        "names": [tags.get("White", ""), tags.get("Black", "")],
        "control": str(clock.control),
        "ms": [clock.ms(True), clock.ms(False)],
        "counts_up": [clock.period(color).method is Method.UP for color in (True, False)],
        "rate": (1 if counts_up else -1) * running,
        "turn": _COLORS[clock.turn],
        "flag": _COLORS[clock.flag],
        "white_side": record.start.white_side if record else daemon.panel.white_side,
        "start": start,
        "fen": progress.fen or start,
        "start_words": state.start_words,
        "either_may_move": bool(state.in_play and state.in_play.either_may_move),
        "posed": state.posed,
        "moves": [move["san"] for move in progress.moves],
        "last": progress.moves[-1]["uci"] if progress.moves else None,
        "board": state.board_state,
        "advice": state.camera.trouble or state.board.advice,
        "asking": referee.must_ask(state, now),
        "differences": state.differences,
        "guidance": _guidance(state),
        "outcome": state.outcome if state.phase == "finished" else None,
    }


def about(daemon: Parts) -> Report:
    desktop = daemon.mock or daemon.config.display.driver == "mock"
    return {
        "desktop": desktop,
        "renders": daemon.renders,
        "wifi": bool(daemon.page.wifi),
        "settings": daemon.settings.news.report(),
    }


def reading(daemon: Parts) -> Report:
    keys = "game", "moves", "shots", "problem", "reading_version", "press"
    state = daemon.core.state
    return {key: getattr(state.progress, key) for key in keys} | {
        "game": state.game,
        "start": state.start,
    }


def displays(daemon: Parts) -> Report:
    files, screen = [], daemon.panel.screen
    for image in daemon.displays.images():
        image.save(file := io.BytesIO(), "PNG", compress_level=1)
        files.append(base64.b64encode(file.getvalue()).decode())
    return {"images": files, "lit": screen and screen.lit}


def frame(daemon: Parts) -> Report:
    before = daemon.core.state.frame
    daemon.supervisor.send(messages.Peek())
    daemon.wait(lambda state: state.frame is not before, FRAME_SECONDS)
    state = daemon.core.state
    seen = state.frame or messages.Frame()
    return asdict(seen) | {
        "jpeg": base64.b64encode(seen.jpeg).decode(),
        "given": state.plan.corners,
    }


def choices(daemon: Parts) -> Report:
    chosen, plan = daemon.panel.choices, daemon.core.state.plan
    return {
        "time": str(chosen.control),
        "white": chosen.white_name,
        "black": chosen.black_name,
        "fen": SCAN if plan.scan else plan.fen,
        "chess960": plan.chess960,
        "controls": [str(each) for each in dict.fromkeys((*chosen.customs, *PRESETS))],
        "players": daemon.housekeeping.players,
        "has_engine": daemon.core.has_engine,
    }


def _guidance(state: State) -> Report | None:
    return asdict(guided) if (guided := guidance.of(state)) else None


def _clock(daemon: Parts, state: State, now: int) -> Clock:
    if state.shown:
        return state.shown.clock_at(now)
    return Clock.start(daemon.panel.choices.control, now)
