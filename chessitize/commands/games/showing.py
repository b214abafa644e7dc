"""Listing and printing games."""

import argparse
import json
import sys
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from chessitize.analysis.giving_way import require_fair_play
from chessitize.catalogue import index
from chessitize.catalogue.exporting import pgn_of
from chessitize.catalogue.search import Search, parse_search, scores
from chessitize.config import state_dir
from chessitize.daemon.client import NoDaemon
from chessitize.journal import copies
from chessitize.journal.store import GameStore, StoredGame
from chessitize.salvage import read_and_warn
from upload.links import analysis_link, chess_com_link
from upload.outbox import Outbox
from upload.pgntext import digest, one_line


def find(text: str) -> StoredGame:
    return GameStore(state_dir()).find(text)


def search_of(args: argparse.Namespace) -> Search:
    return parse_search(args.player, args.date, args.until, args.state)


def write_out(text: str) -> None:
    """PGN is UTF-8, whatever the terminal's locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace"))


def list_games(args: argparse.Namespace) -> None:
    search = search_of(args)
    games = list(search.games(state_dir()))[::-1]
    if args.json:
        print(json.dumps(games))
    elif games:
        heading = ("ID", "DATE", "WHITE", "BLACK", "RESULT", "MOVES", "UPLOAD")
        write_out(_table([heading, *map(_row, games)]) + _notes(games))
    elif search == Search(state="held"):
        print("No game is held.", file=sys.stderr)
    else:
        print("No game matches." if search else "No games are stored yet.", file=sys.stderr)


def list_scores(args: argparse.Namespace) -> None:
    found = scores(search_of(args).games(state_dir()))
    if args.json:
        print(json.dumps(list(map(vars, found))))
    elif found:
        heading = ("PLAYER", "POINTS", "GAMES", "WON", "DRAWN", "LOST", "FORFEITS")
        rows = (vars(each).values() for each in found)
        cells = [(one_line(name), *(f"{n:g}" for n in counts)) for name, *counts in rows]
        write_out(_table([heading, *cells]))
    else:
        print("No named player has a result in those games.", file=sys.stderr)


def show(game_id: str, *, as_json: bool) -> None:
    game = find(game_id)
    pgn = pgn_of(game)
    if as_json:
        print(json.dumps(index.line_of(game.summary(), Outbox(state_dir())) | {"pgn": pgn}))
    else:
        write_out(pgn.rstrip("\n") + "\n")


def links(args: argparse.Namespace) -> None:
    if args.id is None:
        return _list_deleted(list(copies.deleted_games(state_dir())))
    if gone := GameStore(state_dir()).find_deleted(args.id):
        return _list_deleted([gone])
    game = find(args.id)
    with suppress(NoDaemon):
        require_fair_play(state_dir())
    pgn = pgn_of(game)
    rows = [
        (one_line(each.destination) + " (differs)" * each.differs_from(digest(pgn)), each.link)
        for each in game.copies()
    ]
    too_long = "The game is too long for an address."
    rows.append(("lichess analysis", analysis_link(pgn, read_and_warn().lichess.url) or too_long))
    rows.append(("chess.com analysis", chess_com_link(pgn)))
    write_out(_table(rows))
    print(
        "chess.com takes no uploads. Open its link and save the game there, "
        f"or give it the file that `chessitize games export {game.id} -o .` writes.",
        file=sys.stderr,
    )


def _list_deleted(games: list[copies.Deleted]) -> None:
    rows = [
        [one_line(text) for text in (g.id, g.date, g.white, g.black, each.destination, each.link)]
        for g in games
        for each in g.copies
    ]
    if rows:
        write_out(_table([("DELETED", "DATE", "WHITE", "BLACK", "COPY", "LINK"), *rows]))
    else:
        print("No deleted game has a copy on lichess.", file=sys.stderr)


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
    *columns, last = zip(*rows, strict=True)
    return "\n".join(map("".join, zip(*map(_padded, columns), last, strict=True))) + "\n"


def _padded(column: Sequence[str]) -> list[str]:
    widths = list(map(_width, column))
    full = max(widths) + 2
    return [cell + " " * (full - width) for cell, width in zip(column, widths, strict=True)]


def _width(text: str) -> int:
    """In a terminal's columns."""
    if text.isascii():
        return len(text)
    shown = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)
