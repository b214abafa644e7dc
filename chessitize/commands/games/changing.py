"""Correcting, sending and deleting games."""

import argparse
import io
import re
import sys
import time
from contextlib import suppress

from chessitize import repairing
from chessitize.catalogue import index
from chessitize.catalogue.exporting import pgn_of
from chessitize.changes import Changes
from chessitize.commands.games.showing import find, write_out
from chessitize.config import load_config, state_dir
from chessitize.errors import ChessitizeError, UsageError
from chessitize.journal.copies import Copy
from chessitize.journal.events import Change, Fix, Reread, Send, Skip, Undo
from chessitize.journal.splitting import undone_parts
from chessitize.journal.store import GameStore, StoredGame
from chessitize.salvage import read_config
from upload import pgntext
from upload.outbox import Entry
from upload.players import clean_name
from upload.service import Uploads

_DAEMON_WAIT = 10.0  # Seconds for which `send` watches a daemon at work, to print the link.


def edit(args: argparse.Namespace) -> None:
    names = {"White": args.white, "Black": args.black}
    tags = {tag: clean_name(name) for tag, name in names.items() if name is not None}
    tags |= repairing.event_tags(args.event, args.round, args.board)
    game, moves = find(args.id), (args.move, args.remove_move, args.fen, args.plies)
    if not (tags or args.result or any(each is not None for each in moves)):
        raise UsageError("say what to change, such as --white, --result, --move or --plies")
    game.check([Reread()])
    changes: list[Change] = []
    if args.move:
        changes.append(_parse_fix(" ".join(args.move), pgn_of(game.require_pictures())))
    elif args.remove_move:
        changes.append(_parse_removal(" ".join(args.remove_move), game))
    elif args.plies is not None:
        changes.append(repairing.cut(game, args.plies))
    elif args.fen is not None:
        changes.append(repairing.position(game, args.fen))
    details = repairing.details(game, tags, args.result, args.played)
    _correct(game, *changes, *[details] * bool(tags or args.result))


def split(args: argparse.Namespace) -> None:
    game = find(args.id)
    game.check([Reread()])
    _correct(game, repairing.split(game, args.plies, args.press))
    second = find(game.record().repairs.splits[-1].into)
    _change(second)
    print(f"The second game is {second.id}. It is held until you send it.", file=sys.stderr)


def undo(args: argparse.Namespace) -> None:
    game = find(args.id)
    parts = undone_parts(game.check([Undo()]), [Undo()])
    for part in parts:
        _warn_of_copies(GameStore(state_dir()).game(part).copies())
    _correct(game, Undo())
    for part in parts:
        index.discard(state_dir(), part)
        print(f"Game {part} is part of it again.", file=sys.stderr)


def reread(args: argparse.Namespace) -> None:
    _correct(find(args.id).require_pictures(), Reread())


def send(args: argparse.Namespace) -> None:
    game = find(args.id)
    load_config()  # With a fault in the settings, this refuses and names it.
    uploads = _change(game, Send())
    entry = _deliver(game, uploads)
    if entry.state == "private" or (entry.state == "kept" and entry.game.is_forfeit):
        raise ChessitizeError(f"game {game.id} is not sent: {entry.note}")
    if entry.state == "kept":
        raise ChessitizeError(
            f"game {game.id} has nowhere to go: set `import_games = true` under [lichess], "
            "or enable [study] or [broadcast]"
        )
    for destination, link in entry.links().items():
        print(f"{destination}: {link}")
    if entry.state != "sent":
        raise ChessitizeError(f"game {game.id} is queued, not sent yet. {_note(entry, uploads)}")


def skip(args: argparse.Namespace) -> None:
    game = find(args.id)
    _change(game, Skip(True))
    print(f"No more of game {game.id} is sent until `chessitize games send {game.id}`.")
    _warn_of_copies(game.copies())


def delete(args: argparse.Namespace) -> None:
    game = find(args.id)
    copies = game.copies()
    Changes(state_dir(), read_config()).delete(game)
    print(f"Deleted game {game.id}.")
    _warn_of_copies(copies)


def _change(game: StoredGame, *events: Change) -> Uploads:
    changes = Changes(state_dir(), read_config())
    changes.change(game.id, *events)
    if not changes.settle(game):
        raise ChessitizeError(f"game {game.id} is changed, but still being read; look again later")
    return changes.uploads


def _correct(game: StoredGame, *events: Change) -> None:
    game.check([Reread()])  # A paused game's moves are fixed on the page.
    uploads = _change(game, *events)
    write_out(pgn_of(game).rstrip("\n") + "\n")
    if game.record().stays_here:
        return
    entry = _deliver(game, uploads)
    print(f"Upload: {entry.state}. {_note(entry, uploads)}".strip(), file=sys.stderr)


def _deliver(game: StoredGame, uploads: Uploads) -> Entry:
    """The game's record once a first try is over, by this process or by a running daemon."""
    deadline = time.monotonic() + _DAEMON_WAIT
    tried = False
    while entry := uploads.queue.outbox.get(game.id):
        has_problem = any(each.problem for each in entry.deliveries.values())
        if entry.folder != "waiting" or tried or time.monotonic() > deadline:
            return entry
        tried = uploads.send_now() or has_problem
        if not tried:
            time.sleep(0.2)
    raise ChessitizeError(f"game {game.id} was deleted meanwhile")


def _note(entry: Entry, uploads: Uploads) -> str:
    if entry.note or entry.state != "waiting":
        return entry.note
    return " ".join(uploads.refresh()["problems"])


def _warn_of_copies(copies: list[Copy]) -> None:
    for copy in copies:
        print(f"It stays at {copy.link} until it is deleted there.", file=sys.stderr)


def _parse_removal(text: str, game: StoredGame) -> Change:
    pgn = pgn_of(game)
    fix = _parse_fix(text, pgn)
    if pgntext.mainline(pgn, uci=True)[fix.ply : fix.ply + 1] != [fix.move]:
        raise UsageError(f"{text!r} is not in the game; `chessitize games {game.id}` prints it")
    return repairing.removal(game, fix.ply)


def _parse_fix(text: str, pgn: str) -> Fix:
    """From a numbered move in SAN or UCI."""
    import chess.pgn  # Slow to load.

    from chessitize.castling import spelt_for

    found = re.fullmatch(r"\s*([0-9]{1,4})\s*(\.\s*\.\.\.|\.\.\.?|…|\.)?\s*([A-Za-z0]\S*)\s*", text)
    if not found:
        raise UsageError(f"{text!r} is not one numbered move; give one like 12.Nf3 or 12...Nf6")
    ply = 2 * (int(found[1]) - 1) + (found[2] not in (None, ".")) - pgntext.first_ply(pgn)
    game = chess.pgn.read_game(io.StringIO(pgn)) or chess.pgn.Game()
    nodes = [game, *game.mainline()]
    if not 0 <= ply < len(nodes):
        raise UsageError(f"the game has {len(nodes) - 1} plies; choose one of them")
    board = nodes[ply].board()
    for parse in (board.parse_uci, board.parse_san):
        with suppress(ValueError):
            if move := parse(found[3]):
                return Fix(ply, spelt_for(board, move).uci())
    legal = ", ".join(map(board.san, board.legal_moves))
    raise UsageError(f"{found[3]!r} is not a legal move there; choose from {legal}")
