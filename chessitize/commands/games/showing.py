"""Listing and printing games."""

import argparse
import json
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from chessitize.config import load_config, state_dir
from chessitize.journal.store import GameStore, StoredGame
from upload import files
from upload.errors import UploadError
from upload.links import analysis_link, chess_com_link
from upload.outbox import Outbox
from upload.pgntext import one_line
from upload.status import describe


def find(text: str) -> StoredGame:
    return GameStore(state_dir()).find(text)


def pgn_of(game: StoredGame) -> str:
    if game.written_summary() and (pgn := game.written_pgn()):
        return pgn
    from chessitize.journal import review  # Slow to load.

    return review.pgn_of(game)


def write_out(text: str) -> None:
    """PGN is UTF-8, whatever the terminal's locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace"))


def list_games(args: argparse.Namespace) -> None:
    store, outbox = GameStore(state_dir()), Outbox(state_dir())
    games = [_details(store.game(game_id), outbox) for game_id in store.ids()]
    if args.held:
        games = [game for game in games if game["upload"] and game["upload"]["state"] == "held"]
    if args.json:
        print(json.dumps(games))
    elif games:
        heading = ("ID", "DATE", "WHITE", "BLACK", "RESULT", "MOVES", "UPLOAD")
        write_out(_table([heading, *map(_row, games)]) + _notes(games))
    else:
        print("No game is held." if args.held else "No games are stored yet.", file=sys.stderr)


def show(game_id: str, *, as_json: bool) -> None:
    game = find(game_id)
    pgn = pgn_of(game)
    if as_json:
        print(json.dumps(_details(game, Outbox(state_dir())) | {"pgn": pgn}))
    else:
        write_out(pgn.rstrip("\n") + "\n")


def links(args: argparse.Namespace) -> None:
    game = find(args.id)
    pgn = pgn_of(game)
    upload = _upload(game.id, Outbox(state_dir()))
    rows = list(upload["links"].items()) if upload else []
    too_long = "The game is too long for an address."
    rows.append(("lichess analysis", analysis_link(pgn, load_config().lichess.url) or too_long))
    rows.append(("chess.com analysis", chess_com_link(pgn)))
    write_out(_table(rows))
    print(
        "chess.com takes no uploads. Open its link and save the game there, "
        f"or give it the file that `chessitize games export {game.id} -o .` writes.",
        file=sys.stderr,
    )


def _details(game: StoredGame, outbox: Outbox) -> dict[str, Any]:
    details = asdict(game.summary())
    del details["revision"]
    return details | {"upload": _upload(game.id, outbox)}


def _upload(game_id: str, outbox: Outbox) -> dict[str, Any] | None:
    try:
        entry = outbox.get(game_id)
    except (OSError, UploadError) as error:
        return {"state": "unreadable", "note": files.explain(error), "url": None, "links": {}}
    if entry is None:
        return None
    return {key: value for key, value in describe(entry).items() if key != "id"}


def _row(game: dict[str, Any]) -> tuple[str, ...]:
    upload = game["upload"] or {"state": "not queued"}
    where = upload["url"] if upload["state"] == "sent" else upload["state"]
    moves = f"{(game['plies'] + 1) // 2}{'?' if game['doubtful'] else ''}"
    return (
        *(one_line(game[key]) for key in ("id", "date", "white", "black", "result")),
        moves if game["state"] == "finished" else "",
        game["state"] if game["state"] in ("in progress", "unreadable") else where,
    )


def _notes(games: list[dict[str, Any]]) -> str:
    """Each note once, however many games it is about."""
    by_note: dict[str, list[str]] = {}
    for game in games:
        if note := _note(game):
            by_note.setdefault(note, []).append(game["id"])
    lines = [
        f"{ids[0]}{f' and {len(ids) - 1} more' if ids[1:] else ''}: {note}\n"
        for note, ids in by_note.items()
    ]
    return "".join(["\n", *lines]) if lines else ""


def _note(game: dict[str, Any]) -> str:
    """What the user can still do something about."""
    if game["state"] == "unreadable":
        return one_line(game["reason"])
    upload = game["upload"]
    return upload["note"] if upload and upload["state"] not in ("skipped", "kept") else ""


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(_width(row[i]) for row in rows) for i in range(len(rows[0]) - 1)]
    lines = []
    for *cells, last in rows:
        padding = (width + 2 - _width(cell) for cell, width in zip(cells, widths, strict=True))
        lines.append("".join(c + " " * n for c, n in zip(cells, padding, strict=True)) + last)
    return "\n".join(lines) + "\n"


def _width(text: str) -> int:
    """In a terminal's columns."""
    if text.isascii():
        return len(text)
    shown = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)
