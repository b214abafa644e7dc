"""`chessitize status`: the clock at a glance, over SSH."""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from chessitize.daemon.client import request

START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
WATCH_SECONDS = 0.5
SHOWN_PLIES = 16
SHOWN_ANSWERS = 4
CLEAR_SCREEN = "\x1b[H\x1b[J"
PIECES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}
OFFERS = {
    "draw": "A draw: `chessitize ask accept` or `decline`",
    "takeback": "A takeback: `chessitize ask accept` or `decline`",
    "win": "The opponent has left: `chessitize ask accept` claims the win",
}

Status = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object on a line")
    parser.add_argument("--watch", action="store_true", help="keep it up to date until Ctrl-C")


def run(args: argparse.Namespace) -> int:
    redraw = args.watch and not args.json and sys.stdout.isatty()
    try:
        while True:
            status = request("status", None, 5)
            text = json.dumps(status) if args.json else render(status)
            print(CLEAR_SCREEN * redraw + text, flush=True)
            if not args.watch:
                return 0
            time.sleep(WATCH_SECONDS)
    except KeyboardInterrupt:
        return 0


def render(status: Status) -> str:
    guidance = status.get("guidance")
    board = _board(status["fen"] or START_FEN, (guidance and guidance["terms"]["pawns"]) or 8)
    beside = zip_longest(board, _moves(status), fillvalue="")
    lines = [
        _headline(status),
        "",
        _player(status, "white"),
        _player(status, "black"),
        "",
        *(f"  {rank:<22}{moves}".rstrip() for rank, moves in beside),
        "",
        *(f"{label:<9}{text}" for label, text in (_guidance(guidance) if guidance else ())),
        *(f"{label:<9}{text}" for label, text in _health(status)),
    ]
    # Names come from anyone, and must not steer the terminal.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def clock_text(ms: int, *, counts_up: bool = False) -> str:
    """Time left is rounded up, as on the display."""
    if not counts_up:
        ms += -ms % (100 if ms <= 19_900 else 1000)
    minutes, seconds = divmod(ms // 1000, 60)
    if minutes >= 60:
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return f"{minutes}:{seconds:02}" + (f".{ms % 1000 // 100}" if ms < 20_000 else "")


def _headline(status: Status) -> str:
    if status["state"] == "idle":
        return f"Idle, set for {status['time_control']}"
    headline = f"Game {status['game']}, {status['time_control']}: {status['state']}"
    if status["state"] == "finished":
        return f"{headline} {status['result']}" + f" ({status['reason']})" * bool(status["reason"])
    return headline + ", pieces cleared: what was the result?" * status["asking_result"]


def _player(status: Status, color: str) -> str:
    playing = status["state"] in ("running", "paused") and status["turn"] == color
    name = "" if status[color] == "?" or status["state"] == "idle" else status[color]
    notes = filter(None, ("FLAG" * (status["flag"] == color), name))
    left = clock_text(status[f"{color}_ms"], counts_up=status["time_control"] == "up")
    return f"{'>' if playing else ' '} {color.title()} {left:>8}  {'  '.join(notes)}".rstrip()


def _board(fen: str, size: int) -> Iterator[str]:
    for number, rank in zip(range(size, 0, -1), fen.split()[0].split("/")[-size:], strict=True):
        squares = "".join("." * int(c) if c.isdigit() else c for c in rank)
        yield f"{number} {' '.join(squares[:size])}"
    yield f"  {' '.join('abcdefgh'[:size])}"


def _moves(status: Status) -> list[str]:
    """The last moves, numbered back from the position. A doubtful one is marked (?)."""
    fields = (status["fen"] or START_FEN).split()
    following = 2 * (int(fields[5]) - 1) + (fields[1] == "b")
    shown = status["moves"][-(SHOWN_PLIES - following % 2) :]
    rows: dict[int, list[str]] = {}
    for ply, move in enumerate(shown, following - len(shown)):
        rows.setdefault(ply // 2 + 1, ["...", ""])[ply % 2] = move["san"] + "(?)" * move["doubtful"]
    return [f"{number:>3}. {white:<10}{black}" for number, (white, black) in rows.items()]


def _guidance(guidance: Status) -> Iterator[tuple[str, str]]:
    if awaited := guidance["awaited"]:
        yield "Reply", f"{_spelt(awaited)}: make it on the board"
    elif guidance["thinking"]:
        yield "Reply", "not chosen yet"
    for number, each in enumerate(guidance["wrong"]):
        yield "" if number else "Wrong", _belonging(each["square"], each["piece"])
    if doubt := guidance["doubt"]:
        likeliest = ", ".join(move["san"] for move in doubt[:SHOWN_ANSWERS])
        yield (
            "Question",
            f"Which move was that? {likeliest}" + ", ..." * bool(doubt[SHOWN_ANSWERS:]),
        )
        yield "", "Answer with `chessitize played MOVE`, or `chessitize played none`."
    if hint := guidance["hint"]:
        yield "Hint", _spelt(hint)
    if offer := guidance["offer"]:
        yield "Offer", OFFERS[offer]
    if remark := guidance["remark"]:
        yield "Remark", remark


def _spelt(move: Status) -> str:
    return f"{move['san']}, from {move['uci'][:2]} to {move['uci'][2:4]}"


def _belonging(square: str, piece: str) -> str:
    if not piece:
        return f"{square} should be empty"
    return (
        f"a {'white' if piece.isupper() else 'black'} {PIECES[piece.lower()]} belongs on {square}"
    )


def _health(status: Status) -> Iterator[tuple[str, str]]:
    doubtful = sum(move["doubtful"] for move in status["moves"])
    read = f"{len(status['moves'])} plies, {status['confidence']:.1%} sure, {doubtful} doubtful"
    yield "Tracker", f"{read}, backlog {status['backlog']}"
    if status.get("start_words"):
        yield "Start", status["start_words"]
    if status["problem"]:
        yield "", status["problem"]
    if status.get("differences"):
        yield "", f"The pieces are not as in the game on {', '.join(status['differences'])}."
    if question := status.get("question"):
        yield "Question", f"{question['text']} ({', '.join(question['answers'])})"
    camera = status["camera"]
    yield "Camera", ": ".join(filter(None, (camera["name"], camera["trouble"])))
    yield "Board", status["board_advice"] or status["board"]
    yield from _uploads(status)
    heat = "no thermometer" if status["temperature"] is None else f"{status['temperature']:.0f} C"
    free = "disk unknown" if status["free_mb"] is None else f"{status['free_mb']:,} MB free"
    yield "Device", f"{heat}, {free}" + ", mock hardware" * status["mock"]
    if status.get("page"):
        yield "Page", status["page"]
    if status["display"]:
        yield "Display", status["display"]
    settings = status.get("settings") or {}
    if settings:
        yield from _settings(settings)
    if status["error"] not in settings.get("faults", ()):
        yield "Error", status["error"] or "none"


def _settings(settings: Status) -> Iterator[tuple[str, str]]:
    file = settings["file"] or "The settings file"
    if settings["faults"]:
        yield "Settings", f"Running in spite of {_count(settings['faults'])} in {file}:"
        yield from (("", fault) for fault in settings["faults"])
    if settings["edit_faults"]:
        found = _count(settings["edit_faults"])
        yield "Settings", f"{file} has been edited, and has {found} to mend before a restart:"
        yield from (("", fault) for fault in settings["edit_faults"])
    elif settings["awaits_restart"]:
        yield "Settings", f"{file} has been edited, and awaits a restart:"
        yield "", "sudo systemctl restart chessitize"


def _count(faults: list[str]) -> str:
    return "a fault" if len(faults) == 1 else f"{len(faults)} faults"


def _uploads(status: Status) -> Iterator[tuple[str, str]]:
    uploads = status["uploads"]
    yield "Uploads", f"{status['uploads_pending']} pending, {uploads['held']} held for review"
    for game in uploads["games"]:
        note = "" if game["note"] in uploads["problems"] else game["note"]
        yield "", "  ".join(filter(None, (game["id"], game["state"], game["url"], note)))
    if uploads["broadcast"]:
        yield "", f"live at {uploads['broadcast']}"
    for problem in uploads["problems"]:
        yield "", problem
