"""Keeping the pictures within their budget and the disk, without measuring them all each time."""

import os
import shutil
from collections.abc import Container, Iterator
from contextlib import suppress

from chessitize.journal.store import GameStore

ROOM_FOR_A_GAME = 50_000_000
"""All that is freed on a disk so full of other things that pictures cannot make up the reserve."""


class Pruner:
    def __init__(self, store: GameStore) -> None:
        self._store = store
        self._looked_before = ""
        self._sizes: dict[str, tuple[int, int]] = {}
        """For each game that has pictures: when their folder last changed, and their bytes."""

    def steps(
        self, budget_bytes: int, before: str, keep: Container[str], reserve_bytes: int = 0
    ) -> Iterator[None]:
        """Delete the oldest pictures of games before that id, unless kept or not yet read.

        No step measures or deletes more than one game's.
        """
        known, sizes = self._sizes, {}
        for game_id in reversed(self._store.ids()):
            # An earlier game that had no pictures will get none.
            if game_id >= self._looked_before or game_id in known:
                with suppress(FileNotFoundError, NotADirectoryError):
                    sizes[game_id] = self._measure(game_id)
                yield
        self._sizes, self._looked_before = sizes, before
        within_budget = {}
        for game_id, (_, size) in sizes.items():
            budget_bytes -= size
            if game_id >= before or game_id in keep:
                continue
            if budget_bytes >= 0:
                within_budget[game_id] = size
            elif self._is_read(game_id):
                self._delete(game_id)
            yield
        if within_budget and self._free() < reserve_bytes:
            yield from self._make_room(within_budget, reserve_bytes)

    def prune(
        self, budget_bytes: int, before: str, keep: Container[str], reserve_bytes: int = 0
    ) -> None:
        for _ in self.steps(budget_bytes, before, keep, reserve_bytes):
            pass

    def _make_room(self, sizes: dict[str, int], reserve_bytes: int) -> Iterator[None]:
        oldest_first = []
        for game_id in sorted(sizes):
            oldest_first += [game_id] if self._is_read(game_id) else []
            yield
        free = self._free()
        if free + sum(sizes[game_id] for game_id in oldest_first) < reserve_bytes:
            reserve_bytes = min(reserve_bytes, ROOM_FOR_A_GAME)
        for game_id in oldest_first:
            # Counted and not asked again, since some file systems give space back only later.
            if free < reserve_bytes and self._is_read(game_id):
                self._delete(game_id)
                free += sizes[game_id]
                yield

    def _free(self) -> int:
        return shutil.disk_usage(self._store.folder).free

    def _is_read(self, game_id: str) -> bool:
        game = self._store.game(game_id)
        return not game.is_unsettled and game.summary().state == "finished"

    def _delete(self, game_id: str) -> None:
        with suppress(FileNotFoundError):  # The game was deleted meanwhile.
            shutil.rmtree(self._store.game(game_id).pictures)

    def _measure(self, game_id: str) -> tuple[int, int]:
        folder = f"{self._store.folder}/{game_id}/pictures"
        changed_at = os.stat(folder).st_mtime_ns  # noqa: PTH116
        if game_id in self._sizes and self._sizes[game_id][0] == changed_at:
            return self._sizes[game_id]
        size = 0
        with os.scandir(folder) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):  # A draft that has since been renamed.
                    size += entry.stat().st_size
        return changed_at, size
