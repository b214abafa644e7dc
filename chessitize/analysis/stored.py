"""The analysis in a stored game's folder, and its way to the game's chapter in a study."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict

from chessitize.errors import ChessitizeError, DamagedGame, NewerFormat
from chessitize.journal.store import GameStore, StoredGame
from upload import annotations, files, routing
from upload.annotations import Analysis
from upload.errors import UploadError
from upload.queue import Queue


def require_ended(game: StoredGame) -> None:
    if game.record().end is None:
        raise ChessitizeError(f"game {game.id} is in progress; `chessitize end` it first")


def require_not_in_play(store: GameStore, tags: Mapping[str, str]) -> None:
    """A file may hold the moves so far of the game on the clock."""
    if tags.get("GameId") in store.ids():
        with suppress(DamagedGame, NewerFormat):
            require_ended(store.game(tags["GameId"]))


def finished_pgn(game: StoredGame) -> str:
    require_ended(game)
    if not (written := game.written(game.record())):
        raise ChessitizeError(f"game {game.id} is still being read; try again in a moment")
    return written.pgn


def keep(game: StoredGame, analysis: Analysis, queue: Queue) -> bool:
    """True if the game's chapter now waits to be replaced.

    The outbox is told first, and under its lock, so a power cut cannot lose the chapter its notes.
    """
    with queue.outbox.lock():
        is_due = False
        with suppress(UploadError):  # Nothing is sent while the record or the players are damaged.
            is_due = _outdate_chapter(game.id, queue)
        files.overwrite(game.folder / annotations.FILE, files.encode(asdict(analysis)))
    return is_due


def _outdate_chapter(game_id: str, queue: Queue) -> bool:
    """A game that may not be sent keeps its state. Sending it later renews the chapter anyway."""
    entry = queue.outbox.get(game_id)
    if not entry or routing.STUDY not in entry.deliveries:
        return False
    entry.deliveries[routing.STUDY].revision = ""
    plan = routing.plan(entry, queue.settings, queue.players.roster())
    if plan.state != "waiting":
        return False
    entry.state, entry.note, entry.folder = plan.state, plan.note, "waiting"
    queue.outbox.put(entry)
    return True
