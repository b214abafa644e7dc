"""One game of a backup: how it compares with the clock's, and how it is put in place."""

from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto

from chessitize.backup import archive
from chessitize.errors import DamagedGame, NewerFormat
from chessitize.journal import events
from chessitize.journal.events import Event, Pause, Private, Queued, Tick, Unsure
from chessitize.journal.record import Record
from chessitize.journal.store import StoredGame
from chessitize.publishing import adoption
from upload import annotations, files, routing
from upload.errors import DamagedFile
from upload.outbox import Entry, Outbox
from upload.queue import Queue


class Standing(Enum):
    """The backup's copy of a game, beside the clock's."""

    NEW = auto()
    LATER = auto()
    """It has all that the clock's has and more, or the clock's is damaged."""
    KNOWN = auto()
    DIFFERENT = auto()


def compare(theirs: StoredGame, ours: StoredGame) -> Standing:
    """Raises NewerFormat if the backup's copy cannot be understood."""
    told = _history(theirs.events())
    if not ours.folder.exists():
        return Standing.NEW
    try:
        known = _history(ours.events())
    except NewerFormat:
        return Standing.DIFFERENT
    if known[: len(told)] == told:
        return Standing.KNOWN
    is_later = told[: len(known)] == known or not _record(ours)
    return Standing.LATER if is_later and _record(theirs) else Standing.DIFFERENT


def _history(journal: Sequence[Event]) -> list[Event]:
    """Without what a restore or a restart adds by itself."""
    return [
        event
        for event in journal
        if not isinstance(event, Queued | Unsure | Private | Tick)
        and not (isinstance(event, Pause) and event.restart)
    ]


def _record(game: StoredGame) -> Record | None:
    with suppress(DamagedGame):
        return game.record()
    return None


def _entry(outbox: Outbox, game_id: str) -> Entry | None:
    with suppress(DamagedFile):
        return outbox.get(game_id)
    return None


def take_in(theirs: StoredGame, their_outbox: Outbox, ours: StoredGame, queue: Queue) -> None:
    """Move an unpacked game into place. It is guarded first, so a power cut publishes nothing."""
    entry = _entry(their_outbox, ours.id) or _entry(queue.outbox, ours.id)
    if record := _record(theirs):
        if guards := _guards(theirs, record, _record(ours), entry, queue):
            theirs.append(*guards)
        record = theirs.record()
        written = theirs.written(record)
        if not (written and entry and entry.game.pgn == written.pgn) or ours.folder.exists():
            ours.mark(True)
    if ours.folder.exists():
        _replace(theirs, ours)
    else:
        files.move(theirs.folder, ours.folder)
    if record and entry:
        entry.hold = record.publication.hold
        queue.put(entry)


def _guards(
    game: StoredGame, record: Record, before: Record | None, entry: Entry | None, queue: Queue
) -> list[events.Change]:
    """What a backup shows as unsent may since have been sent, skipped, deleted or made private."""
    known, written = record.publication, game.written(record)
    private = before.publication.private if before else ""
    if written and entry and entry.game.pgn == written.pgn and not private:
        plan = routing.plan(entry, queue.settings, queue.players.roster())
        if plan.state == entry.state == "sent" and known.requests <= entry.requests:
            return []
    guards: list[events.Change] = []
    if not known.queued:
        guards.append(adoption(entry) if entry else Queued())
    if private and not known.private:
        guards.append(Private(private))
    return [*guards, Unsure(restored=True)]


def _replace(theirs: StoredGame, ours: StoredGame) -> None:
    if ours.journal.exists() and not _record(ours):
        files.overwrite(ours.journal.with_suffix(".damaged"), ours.journal.read_bytes())
    ours.retract_summary()
    add_pictures(theirs, ours)
    for name in (*reversed(archive.DERIVED[1:]), archive.JOURNAL, archive.DERIVED[0]):
        if (theirs.folder / name).exists():
            files.move(theirs.folder / name, ours.folder / name)


def add_pictures(theirs: StoredGame, ours: StoredGame) -> None:
    for path in sorted(theirs.pictures.glob("*")):
        if not (ours.pictures / path.name).exists():
            files.move(path, ours.pictures / path.name)


def add_analysis(theirs: StoredGame, ours: StoredGame) -> None:
    source, target = theirs.folder / annotations.FILE, ours.folder / annotations.FILE
    if source.exists() and not target.exists():
        files.move(source, target)
