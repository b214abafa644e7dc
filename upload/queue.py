"""Keeps the outbox in step with the games' journals, and decides afresh where each game goes."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from upload import files, marks, routing
from upload.errors import DamagedFile, UploadError
from upload.outbox import Delivery, Entry, Outbox
from upload.players import Players, Roster
from upload.routing import Job, Plan
from upload.settings import Settings

MOST_WITHOUT_TOKEN = 200


class Journal(Protocol):
    """The truth about the games. The outbox adds only each request's text and troubles."""

    def read(self, game_id: str) -> Entry | None:
        """The game, the decisions on it and what was sent. None while it is being changed."""

    def note(self, game_id: str, destination: str, delivery: Delivery) -> None:
        """Record a delivery or, if it has no link, that it is about to be tried."""

    def on_air(self, game_id: str) -> Delivery:
        """How far it has got to a broadcast, though it may be in play."""

    def skip(self, game_id: str) -> None: ...


class Queue:
    """Any number of processes may change the outbox at once."""

    def __init__(self, state_dir: Path, settings: Settings, environ: Mapping[str, str]) -> None:
        self.outbox = Outbox(state_dir)
        self.players = Players(state_dir, environ)
        self.settings = settings
        self.changes = 0
        """Rises when `waiting` finds that the players or the waiting games have changed."""
        self._seen: tuple[Roster, dict[str, tuple[tuple[int, ...], Entry, Plan]]] = (Roster(), {})

    def renew(self, game_id: str, journal: Journal) -> Entry | None:
        """Bring a game's record up to date with its journal, or make one."""
        with self.outbox.lock():
            entry = journal.read(game_id)
            if entry:
                try:
                    old = self.outbox.get(game_id)
                except DamagedFile:
                    old = None
                self._merge(entry, copy.deepcopy(old))
                self._store(entry, unless=old)
            return entry

    def _merge(self, entry: Entry, old: Entry | None) -> None:
        broadcast, arrived = self.settings.broadcast, entry.deliveries
        entry.deliveries = old.deliveries if old else {}
        is_shared = broadcast.round_id and not broadcast.link_problem(entry.game.tags)
        if old is None and broadcast.enabled and is_shared and not entry.game.has_computer:
            # However late it is sent, a game belongs to the round in which it was played.
            entry.delivery(routing.BROADCAST).place = broadcast.round_id
        if old and entry.requests > old.requests:
            # A copy that is unchanged comes out the same, and lichess answers with the old game.
            for destination in routing.imports_of(entry):
                del entry.deliveries[destination]
            for delivery in entry.deliveries.values():
                delivery.revision = delivery.problem = ""
        for destination, delivery in arrived.items():
            is_import = destination.startswith(routing.IMPORT)
            known = entry.deliveries.get(destination)
            if known is None or old is None or (is_import and not known.link):
                entry.deliveries[destination] = delivery

    def put(self, entry: Entry) -> None:
        with self.outbox.lock():
            self._store(entry)

    def forget(self, game_id: str) -> None:
        with self.outbox.lock():
            with suppress(OSError, UploadError):  # A full disk must not keep a game.
                if entry := self.outbox.get(game_id):
                    marks.vacate(self.outbox, entry)
            self.outbox.remove(game_id)

    @contextmanager
    def editing(self, game_id: str) -> Iterator[Entry]:
        with self.outbox.lock():
            entry = self.outbox.get(game_id)
            if entry is None:
                raise UploadError(f"Game {game_id} is not in the outbox.")
            before = copy.deepcopy(entry)
            yield entry
            self._store(entry, unless=before)

    def waiting(self, roster: Roster) -> tuple[list[tuple[Entry, Plan]], list[str]]:
        """The games with something left to send, oldest first, and why any cannot be read."""
        seen_with, known = self._seen
        if roster != seen_with:
            known = {}
        seen, troubles = {}, []
        for game_id, version in self.outbox.versions("waiting").items():
            try:
                if game_id in known and known[game_id][0] == version:
                    seen[game_id] = known[game_id]
                elif entry := self.outbox.get(game_id):
                    seen[game_id] = (version, entry, routing.plan(entry, self.settings, roster))
            except (OSError, UploadError) as error:
                troubles.append(files.explain(error))
        if seen != known or roster != seen_with:
            self.changes += 1
        self._seen = (roster, seen)
        return [(entry, plan) for _, entry, plan in seen.values()], troubles

    def held(self, waiting: list[tuple[Entry, Plan]]) -> set[str]:
        """A held game is among the waiting until its broadcast has ended."""
        ids = {entry.game.id for entry, plan in waiting if plan.state == "held"}
        return ids.union(self.outbox.ids("held"))

    def jobs(self, roster: Roster, journal: Journal) -> list[tuple[Entry, Job]]:
        """What there is to send. Records that the players or settings have outdated are renewed."""
        waiting, _ = self.waiting(roster)
        for entry, plan in waiting:
            if (entry.state, entry.note) != (plan.state, plan.note) or not _is_open(plan):
                with self.editing(entry.game.id), suppress(UploadError):
                    if plan.state == "private":
                        journal.read(entry.game.id)  # Which notes it there.
        tokenless = [entry for entry, plan in waiting if plan.note == routing.NO_TOKEN]
        for entry in tokenless[:-MOST_WITHOUT_TOKEN]:
            if not any(each.text for each in entry.deliveries.values()):
                with suppress(UploadError):
                    journal.skip(entry.game.id)
                    self.renew(entry.game.id, journal)
        return [(entry, job) for entry, plan in waiting for job in plan.jobs]

    def _store(self, entry: Entry, unless: Entry | None = None) -> None:
        try:
            plan = routing.plan(entry, self.settings, self.players.roster())
        except (OSError, UploadError):
            plan = Plan("waiting")  # The sender decides, once it can read the players.
        entry.state, entry.note = plan.state, plan.note
        entry.folder = "waiting" if _is_open(plan) else "held" if plan.state == "held" else "done"
        if entry != unless:
            self.outbox.put(entry)


class Receipt:
    """One game's progress to one destination, written to disk as it is made."""

    def __init__(self, queue: Queue, entry: Entry, destination: str) -> None:
        self._queue = queue
        self._destination = destination
        self._requests = entry.requests
        self.game, self.first_tags = entry.game, entry.first_tags
        self.delivery = copy.copy(entry.deliveries.get(destination, Delivery()))

    def record(self, **changes: str) -> None:
        with self.editing() as entry:
            vars(entry.delivery(self._destination)).update(changes)

    @contextmanager
    def editing(self) -> Iterator[Entry]:
        with self._queue.editing(self.game.id) as entry:
            if entry.requests != self._requests:
                raise UploadError(f"Game {self.game.id} was asked for again meanwhile.")
            yield entry
            self.delivery = copy.copy(entry.delivery(self._destination))


def _is_open(plan: Plan) -> bool:
    return plan.state == "waiting" or bool(plan.jobs)
