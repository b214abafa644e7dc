"""Keeping the pictures within their budget, without measuring every game's each time."""

import os
import shutil
from collections.abc import Container
from contextlib import suppress

from chessitize.journal.store import GameStore


class Pruner:
    def __init__(self, store: GameStore) -> None:
        self._store = store
        self._looked_before = ""
        self._sizes: dict[str, tuple[int, int]] = {}
        """For each game that has pictures: when their folder last changed, and their bytes."""

    def prune(self, budget_bytes: int, before: str, keep: Container[str]) -> None:
        """Delete the oldest pictures of games before that id, unless kept or not yet read."""
        known, sizes = self._sizes, {}
        for game_id in reversed(self._store.ids()):
            # An earlier game that had no pictures will get none.
            if game_id >= self._looked_before or game_id in known:
                with suppress(FileNotFoundError, NotADirectoryError):
                    sizes[game_id] = self._measure(game_id)
        self._sizes, self._looked_before = sizes, before
        for game_id, (_, size) in sizes.items():
            budget_bytes -= size
            if budget_bytes < 0 and game_id < before and game_id not in keep:
                game = self._store.game(game_id)
                if game.summary().state == "finished":
                    shutil.rmtree(game.pictures)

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
