"""Correcting, sending and deleting games. `review` loads chess, so listing does not import it."""

import argparse
import re
import sys
import time
from contextlib import suppress

from chessitize.commands.games import index
from chessitize.commands.games.showing import find, pgn_of, write_out
from chessitize.config import load_config, state_dir
from chessitize.daemon.client import NoDaemon, request
from chessitize.errors import ChessitizeError, UsageError
from chessitize.journal.store import StoredGame
from upload import pgntext
from upload.outbox import Entry
from upload.players import clean_name
from upload.service import Uploads

_DAEMON_WAIT = 10.0  # Seconds for which `send` watches a daemon at work, to print the link.


def edit(args: argparse.Namespace) -> None:
    from chessitize.journal import review

    names = {"White": args.white, "Black": args.black}
    tags = {tag: clean_name(name) for tag, name in names.items() if name is not None}
    if not (tags or args.result or args.move):
        raise UsageError("say what to change, with --white, --black, --result or --move")
    game, uploads = find(args.id), _uploads()
    if args.move:
        review.correct_move(game, *_parse_move(" ".join(args.move), pgn_of(game)))
    if tags or args.result:
        review.correct_details(game, tags, args.result)
    _pass_on(game, uploads)


def reread(args: argparse.Namespace) -> None:
    from chessitize.journal import review

    game, uploads = find(args.id), _uploads()
    review.reread(game)
    _pass_on(game, uploads)


def send(args: argparse.Namespace) -> None:
    from chessitize.journal import review

    game, uploads = find(args.id), _uploads()
    uploads.queue.submit(review.upload_of(game))
    entry = uploads.queue.send(game.id)
    if entry.state == "private":
        raise ChessitizeError(f"game {game.id} is not sent: {entry.note}")
    if entry.state == "kept":
        raise ChessitizeError(
            f"game {game.id} has nowhere to go: set `import_games = true` under [lichess], "
            "or enable [study] or [broadcast]"
        )
    entry = _deliver(game, uploads)
    for destination, link in entry.links().items():
        print(f"{destination}: {link}")
    if entry.state != "sent":
        raise ChessitizeError(f"game {game.id} is queued, not sent yet. {_note(entry, uploads)}")


def skip(args: argparse.Namespace) -> None:
    from chessitize.journal import review

    game, uploads = find(args.id), _uploads()
    if not uploads.knows(game.id):
        uploads.queue.submit(review.upload_of(game), skip=True)
    entry = uploads.queue.skip(game.id)
    print(f"No more of game {game.id} is sent until `chessitize games send {game.id}`.")
    _warn_of_copies(entry)


def delete(args: argparse.Namespace) -> None:
    game, uploads = find(args.id), _uploads()
    with suppress(NoDaemon):
        request("forget", game=game.id)
    # Stopped first, so that the game cannot go out once it is gone.
    can_stop = uploads.knows(game.id) and game.summary().state != "in progress"
    entry = uploads.queue.skip(game.id) if can_stop else None
    game.delete()
    index.discard(state_dir())
    uploads.queue.forget(game.id)
    print(f"Deleted game {game.id}.")
    if entry:
        _warn_of_copies(entry)


def _uploads() -> Uploads:
    return Uploads(state_dir(), load_config())


def _pass_on(game: StoredGame, uploads: Uploads) -> None:
    """Print the changed game, and let the outbox bring its destinations up to date."""
    from chessitize.journal import review

    changed = review.upload_of(game)
    uploads.queue.submit(changed, skip=game.record().skip_upload)
    write_out(changed.pgn.rstrip("\n") + "\n")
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


def _warn_of_copies(entry: Entry) -> None:
    for link in entry.links().values():
        print(f"It stays at {link} until it is deleted there.", file=sys.stderr)


def _parse_move(text: str, pgn: str) -> tuple[int, str]:
    """The ply, counted from the game's start position, and the move."""
    found = re.fullmatch(r"\s*([0-9]{1,4})\s*(\.\s*\.\.\.|\.\.\.?|…|\.)?\s*([A-Za-z0]\S*)\s*", text)
    if not found:
        raise UsageError(f"{text!r} is not one numbered move; give one like 12.Nf3 or 12...Nf6")
    is_black = found[2] not in (None, ".")
    ply = 2 * (int(found[1]) - 1) + is_black
    return ply - pgntext.first_ply(pgn), found[3]
