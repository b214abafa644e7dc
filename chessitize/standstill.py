"""While the settings have a fault, games wait in the outbox and nothing leaves it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from chessitize.config import Config
from chessitize.overrides import Overrides
from upload.errors import DamagedFile
from upload.outbox import Entry
from upload.queue import Journal
from upload.service import Uploads
from upload.settings import (
    AFTER_EVENT,
    BroadcastSettings,
    EventSettings,
    HallBroadcast,
    StudySettings,
)
from upload.status import Status

HALTED = "Nothing is published until the settings are mended and the clock is restarted."


class HaltingUploads(Uploads):
    def __init__(
        self, state: Path, config: Config, journal: Journal, environ: Mapping[str, str]
    ) -> None:
        super().__init__(state, config, journal, environ)
        self._config, self._games = config, journal
        self.follow(Overrides.load(state))

    def follow(self, overrides: Overrides) -> None:
        """Take up what has been set on the clock. That lifts no halt."""
        self._in_force = _following(overrides, self._config)
        if self._config.faults or overrides.fault or self.is_halted:
            self.halt()
        else:
            self.configure(self._in_force)

    def halt(self) -> None:
        """Before `start`. With every destination open no game is filed as done, so the mended
        settings decide where each one goes. It keeps the round that it was played in."""
        self.is_halted = True
        everywhere = replace(
            self._config,
            lichess=replace(self._config.lichess, import_games=True),
            study=StudySettings(enabled=True),
            broadcast=replace(self._in_force.broadcast, enabled=True),
        )
        self.configure(everywhere)

    def renew(self, game_id: str) -> None:
        if not (self.is_halted and self._is_still_done(game_id)):
            super().renew(game_id)

    def held_ids(self) -> set[str]:
        """The mended settings may hold any game that waits."""
        waiting = self.queue.outbox.ids("waiting") if self.is_halted else ()
        return super().held_ids().union(waiting)

    def refresh(self) -> Status:
        super().refresh()
        return self.status()

    def status(self) -> Status:
        status = super().status()
        return status | {"problems": [HALTED, *status["problems"]]} if self.is_halted else status

    def _is_still_done(self, game_id: str) -> bool:
        with suppress(DamagedFile):
            old = self.queue.outbox.get(game_id)
            if old and old.folder == "done" and (new := self._games.read(game_id)):
                return _decided(old) == _decided(new)
        return False


def _following(overrides: Overrides, written: Config) -> Config:
    """A study or a broadcast with no name of its own takes that of an event set on the clock."""
    config, event = overrides.over(written), overrides.values(written).get("event", {})
    study, broadcast, linked = config.study, config.broadcast, overrides.event_of_link(written)
    if event.get("name", EventSettings.name) != EventSettings.name:
        if study.name == StudySettings.name:
            study = replace(study, name=AFTER_EVENT)
        if broadcast.name == BroadcastSettings.name:
            broadcast = replace(broadcast, name=AFTER_EVENT)
    if "round" in event or linked is not None:
        broadcast = HallBroadcast(**vars(broadcast), follows_rounds="round" in event, event=linked)
    return replace(config, study=study, broadcast=broadcast)


def _decided(entry: Entry) -> tuple[object, ...]:
    return entry.game, entry.requests, entry.skipped, entry.private, entry.hold
