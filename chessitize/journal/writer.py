"""The daemon's way into the journals: in order, and never blocking the loop."""

from collections.abc import Callable

from chessitize.journal.events import Event, Tick
from chessitize.journal.store import GameStore
from chessitize.saver import Saver


class Writer(Saver):
    def __init__(self, store: GameStore, report: Callable[[str], None]) -> None:
        super().__init__(report, in_order=True)
        self._store = store

    def append(self, game: str, *events: Event) -> None:
        """Of the ticks that a full disk keeps waiting, only the last is worth saving."""
        is_tick = isinstance(events[0], Tick)
        self.put(self._store.game(game).append, *events, key=game if is_tick else None)

    def mark(self, game: str, *, unsettled: bool) -> None:
        self.put(self._store.game(game).mark, unsettled)
