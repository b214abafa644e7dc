"""A game's journal as the outbox sees it. The outbox is derived from here, and reports to here."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from chessitize.config import Config
from chessitize.errors import ChessitizeError
from chessitize.journal.events import Amend, Change, Private, Queued, Sent, Skip, Unsure
from chessitize.journal.record import Record
from chessitize.journal.store import GameStore, StoredGame
from chessitize.standstill import HaltingUploads
from upload import routing
from upload.errors import DamagedFile, UploadError
from upload.game import Game
from upload.namesakes import listed_as, may_be_unpublished
from upload.outbox import Delivery, Entry
from upload.players import Roster


class Publisher:
    """`change` takes a game's id and its new events to the journal's one writer."""

    def __init__(
        self,
        state: Path,
        config: Config,
        environ: Mapping[str, str],
        change: Callable[..., object],
        warn: Callable[[str], None],
        flush: Callable[[], None] = lambda: None,
    ) -> None:
        self.uploads = HaltingUploads(state, config, self, environ)
        self._store, self._change, self._warn, self._flush = GameStore(state), change, warn, flush

    def owed(self, game: StoredGame, record: Record) -> Iterator[Change]:
        """What the outbox or the players' list knows, and the journal has yet to."""
        known, (entry, damaged) = record.publication, self.stored_entry(game.id)
        if not known.queued and entry:
            yield adoption(entry)
        elif not known.queued:
            yield Queued(unsure=damaged or game.written_summary() is not None)
        elif not (entry or known.unsure or all(each.link for each in known.sent.values())):
            yield Unsure()
        with suppress(OSError, UploadError):  # Nothing is sent until the list can be read.
            shy = may_be_unpublished(record.names, self.uploads.players.roster())
            if shy and not known.private:
                yield Private(shy)

    def stored_entry(self, game_id: str) -> tuple[Entry | None, bool]:
        """The outbox's record, and whether it is damaged."""
        try:
            return self.uploads.queue.outbox.get(game_id), False
        except DamagedFile:
            return None, True

    def read(self, game_id: str) -> Entry | None:
        game = self._store.game(game_id)
        try:
            self._flush()
            record = game.record()
            if any(self.owed(game, record)) or (record.end and not game.written(record)):
                self._change(game_id)
                record = game.record()
            entry = entry_of(game, record)
        except ChessitizeError as error:
            raise UploadError(f"Game {game_id} is not sent: {error}") from error
        with suppress(OSError, UploadError):
            if entry:
                entry.game = _as_listed(entry.game, self.uploads.players.roster())
        if entry and self.stored_entry(game_id)[1]:
            self._warn(f"the outbox's record of game {game_id} was damaged, and is made again")
        return entry

    def note(self, game_id: str, destination: str, delivery: Delivery) -> None:
        sent = _sent(destination, delivery)
        try:
            known = self._store.game(game_id).record().publication.sent.get(destination)
            if known is None or (sent != known if sent.link else _is_reworded(known, sent)):
                self._change(game_id, sent)
        except ChessitizeError as error:
            raise UploadError(f"Game {game_id}: {error}") from error

    def on_air(self, game_id: str) -> Delivery:
        with suppress(ChessitizeError, OSError):
            if sent := self._store.game(game_id).record().publication.sent.get(routing.BROADCAST):
                return Delivery(sent.link, sent.revision, place=sent.place)
        return Delivery()

    def skip(self, game_id: str) -> None:
        with suppress(ChessitizeError):
            if not self._store.game(game_id).record().publication.skipped:
                self._change(game_id, Skip(True))


def entry_of(game: StoredGame, record: Record) -> Entry | None:
    """The outbox's record, as far as the game's own folder tells it."""
    known, written = record.publication, game.written(record)
    if not written or record.stays_here:
        return None
    deliveries = {
        to: Delivery(
            s.link,
            s.revision,
            s.revision * to.startswith(routing.IMPORT),
            s.player,
            s.place,
            dialect=s.dialect,
        )
        for to, s in known.sent.items()
        if s.link
    }
    return Entry(
        written.upload,
        skipped=known.skipped,
        requests=known.requests,
        deliveries=deliveries,
        private=known.private,
        hold=known.hold,
        standard_imports=sorted(known.standard_imports),
        first_tags=_first_tags(game, record) if routing.BROADCAST in known.sent else {},
    )


def _first_tags(game: StoredGame, record: Record) -> dict[str, str]:
    """Its board when a broadcast may first have got it, and its round when one did."""
    journal = game.events()
    if not any(isinstance(each, Amend) for each in journal):
        return {}
    first: dict[str, str] = {}
    for number, event in enumerate(journal):
        for sent in event.sent if isinstance(event, Queued) else [event]:
            if isinstance(sent, Sent) and sent.destination == routing.BROADCAST:
                for tag in {"Board", "Round" if sent.link else "Board"} - first.keys():
                    first[tag] = Record.replay(journal[:number]).tags.get(tag, "")
    return {tag: value for tag, value in first.items() if value != record.tags.get(tag, "")}


def _as_listed(game: Game, roster: Roster) -> Game:
    """So that the game of "Smith, John" goes to the account of John Smith. Its PGN is unchanged."""
    white, black = (
        player.name if not roster.find(name) and (player := listed_as(name, roster)) else name
        for name in (game.white, game.black)
    )
    return replace(game, white=white, black=black)


def adoption(entry: Entry) -> Queued:
    """Before the journal had these events, the outbox alone held them."""
    sent = (_sent(to, each) for to, each in entry.deliveries.items() if each.text or each.link)
    shy = entry.note.removesuffix(" chose never to be published.") * (entry.state == "private")
    return Queued(entry.skipped, shy, entry.requests, tuple(sent))


def _sent(destination: str, delivery: Delivery) -> Sent:
    about = delivery.revision, delivery.player, delivery.place, delivery.link
    return Sent(destination, *about, dialect=delivery.dialect)


def _is_reworded(known: Sent, about_to_leave: Sent) -> bool:
    return not known.link and known.dialect != about_to_leave.dialect
