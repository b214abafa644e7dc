"""Adds a backup to a state folder. All of it is unpacked and checked before anything changes."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from chessitize.backup import archive, games
from chessitize.backup.archive import Archive
from chessitize.backup.games import Standing
from chessitize.config import Config
from chessitize.errors import ChessitizeError, NewerFormat
from chessitize.journal.files import lock_folder
from chessitize.journal.store import GameStore
from chessitize.salvage import read_config
from upload import files
from upload.errors import DamagedFile, UploadError
from upload.outbox import Outbox
from upload.players import Players, Roster
from upload.queue import Queue

_SPARE_BYTES = 50_000_000


@dataclass
class Outcome:
    games: dict[str, Standing]
    held: list[str] = field(default_factory=list)
    players: int = 0
    made_private: list[str] = field(default_factory=list)
    unlinked: list[str] = field(default_factory=list)
    """Those who had a token then and have none now, with "" for the owner."""
    settings: Path | None = None
    """Where the backup's were written, unless the clock had the same."""


def restore(backup: Archive, state: Path, config: Path) -> Outcome:
    """Raises Busy if a daemon runs. After a power cut, running it again finishes the work."""
    with lock_folder(state):
        staging = state / ".restoring"
        shutil.rmtree(staging, ignore_errors=True)
        # Whatever sudo's mask, the state folder's group may use what the folder lets it.
        mask = os.umask(~state.stat().st_mode & 0o777)
        try:
            return _Restoring(backup, state, staging).run(config)
        finally:
            os.umask(mask)
            shutil.rmtree(staging, ignore_errors=True)


class _Restoring:
    def __init__(self, backup: Archive, state: Path, staging: Path) -> None:
        self._backup, self._state, self._staging = backup, state, staging
        self._ours, self._theirs = GameStore(state), GameStore(staging)
        self._players = Players(state)

    def run(self, config: Path) -> Outcome:
        try:
            before = self._players.roster()
        except UploadError:
            raise ChessitizeError(
                f"the players in {self._state / archive.PLAYERS} cannot be read; delete that file "
                "and restore again, which brings back the backup's"
            ) from None
        standings, roster, others = self._unpack_all()
        self._protect_game_in_progress(standings)
        outcome = Outcome(standings, settings=self._restore_settings(config))
        self._restore_players(before, roster, outcome)
        for name in others:
            files.move(self._staging / name, self._state / name)
        queue, their_outbox = Queue(self._state, read_config(config), {}), Outbox(self._staging)
        for game_id, standing in standings.items():
            theirs, ours = self._theirs.game(game_id), self._ours.game(game_id)
            if standing is Standing.KNOWN:
                games.add_pictures(theirs, ours)
                games.add_analysis(theirs, ours)
            elif standing is not Standing.DIFFERENT:
                games.take_in(theirs, their_outbox, ours, queue)
        arrived = (Standing.NEW, Standing.LATER)
        outcome.held = [each for each in queue.outbox.ids("held") if standings.get(each) in arrived]
        return outcome

    def _unpack_all(self) -> tuple[dict[str, Standing], Roster, list[str]]:
        backup, standings = self._backup, {}
        of_games = [name for names in backup.games.values() for name in names]
        pictures = self._missing(name for name in of_games if "/pictures/" in name)
        others = self._missing(n for n in (*archive.LOOSE_FILES, *backup.uploads) if n in backup)
        texts = [name for name in of_games if "/pictures/" not in name]
        texts += [name for name in (archive.PLAYERS, archive.CONFIG) if name in backup]
        self._require_room(sum(map(backup.size, (*texts, *pictures, *others))))
        for name in (*texts, *pictures, *others):
            self._unpack(name)
        try:
            for game_id in self._theirs.ids():
                theirs = self._theirs.game(game_id)
                standings[game_id] = games.compare(theirs, self._ours.game(game_id))
                theirs.written_summary()
                with suppress(DamagedFile):
                    Outbox(self._staging).get(game_id)
            return standings, Players(self._staging).roster(), others
        except (NewerFormat, UploadError):
            raise ChessitizeError(
                f"{backup.path} holds a file that is damaged, or from a newer chessitize; "
                "upgrade, or use another backup"
            ) from None

    def _missing(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not (self._state / name).exists()]

    def _require_room(self, size: int) -> None:
        free = shutil.disk_usage(self._state).free
        if size + _SPARE_BYTES > free:
            raise ChessitizeError(
                f"the backup needs {(size + _SPARE_BYTES) // 10**6} MB, and {self._state} has "
                f"{free // 10**6} MB free; make room, or use a backup made with --no-pictures"
            )

    def _unpack(self, name: str) -> None:
        path = self._staging / name
        files.make_folder(path.parent)
        files.create(path, self._backup.pieces(name), secret=name == archive.PLAYERS)

    def _protect_game_in_progress(self, standings: dict[str, Standing]) -> None:
        """The clock takes up only its newest game."""
        newest = next(self._ours.newest_first(), None)
        if not newest or newest.id in standings or max(standings, default="") < newest.id:
            return
        if newest.summary().state == "in progress":
            raise ChessitizeError(
                f"game {newest.id} is in progress; finish it, and then restore the backup"
            )

    def _restore_settings(self, config: Path) -> Path | None:
        """Settings that somebody has made on this clock stay, and the backup's go beside them."""
        if archive.CONFIG not in self._backup:
            return None
        theirs, target = self._backup.read(archive.CONFIG), config.resolve()
        if target.exists():
            if target.read_bytes() == theirs:
                return None
            if _sets_nothing(target):
                _write_settings(target.with_name(f"{target.name}.before"), target.read_bytes())
            else:
                target = target.with_name(f"{target.name}.restored")
        _write_settings(target, theirs)
        return target

    def _restore_players(self, before: Roster, theirs: Roster, outcome: Outcome) -> None:
        after = self._players.merge(theirs)
        outcome.players = len(after.players) - len(before.players)
        outcome.made_private = [
            player.name
            for key, player in before.players.items()
            if player.publish and not after.players[key].publish
        ]
        linked = after.links()
        outcome.unlinked = [name for name in self._backup.manifest.linked if name not in linked]


def _sets_nothing(config: Path) -> bool:
    return read_config(config) == Config()


def _write_settings(path: Path, content: bytes) -> None:
    mask = os.umask(0o022)  # The service must read them, and only their owner change them.
    try:
        files.make_folder(path.parent)
        files.overwrite(path, content)
    except PermissionError:
        raise ChessitizeError(f"you may not write to {path.parent}; use sudo") from None
    finally:
        os.umask(mask)
