"""The work on games that have left the board: reading them again, cropping and pruning."""

from collections import deque
from collections.abc import Callable, Iterator

from chessitize.daemon.worker.game_reading import GameReading
from chessitize.journal.store import GameStore, StoredGame

MOST_READERS = 2


class Background:
    """A step is about one picture's work. Games are read one at a time, ahead of the chores."""

    def __init__(
        self,
        store: GameStore,
        open_game: Callable[[StoredGame], GameReading],
        write_up: Callable[[GameReading], None],
    ) -> None:
        self._store, self._open, self._write_up = store, open_game, write_up
        self._games: dict[str, GameReading | None] = {}
        """A game has no reading until its turn comes, unless it has brought one from the board."""
        self._changed: set[str] = set()
        self._chores: deque[Iterator[object]] = deque()
        self._pruning: Iterator[object] | None = None

    @property
    def has_games(self) -> bool:
        return bool(self._games)

    @property
    def has_work(self) -> bool:
        return bool(self._games or self._chores or self._pruning)

    @property
    def is_full(self) -> bool:
        return sum(bool(each and each.replay) for each in self._games.values()) >= MOST_READERS

    def settle(self, game_id: str) -> None:
        """Write it up as its journal now has it. It may then be held, so pruning starts again."""
        self._games.setdefault(game_id)
        self._changed.add(game_id)
        self._pruning = None

    def take_over(self, reading: GameReading) -> None:
        """The game that was just played is the one that people are waiting for."""
        self._games.pop(reading.game.id, None)
        self._games = {reading.game.id: reading, **self._games}

    def add_chore(self, steps: Iterator[object]) -> None:
        self._chores.append(steps)

    def prune(self, steps: Iterator[object]) -> None:
        """In place of any earlier pruning, which knew less."""
        self._pruning = steps

    def step(self) -> None:
        if self._games:
            game_id, is_done = next(iter(self._games)), True
            try:
                is_done = self._advance(game_id)
            finally:
                if is_done and game_id not in self._changed:
                    del self._games[game_id]
        elif self._chores:
            if next(self._chores[0], self) is self:
                self._chores.popleft()
        elif (steps := self._pruning) and next(steps, self) is self and steps is self._pruning:
            self._pruning = None

    def _advance(self, game_id: str) -> bool:
        """True once the game is written up."""
        reading = self._games[game_id]
        if reading is None or reading.next_game or game_id in self._changed:
            self._changed.discard(game_id)
            self._games[game_id] = self._renewed(self._store.game(game_id), reading)
        elif reading.unread and not reading.concluded:
            reading.read_next()
        else:
            self._write_up(reading)
            return True
        return False

    def _renewed(self, game: StoredGame, reading: GameReading | None) -> GameReading:
        """A change of names or the like costs none of the pictures that have been read."""
        if reading and not reading.next_game:
            record = game.record()
            if record.reading_version == reading.record.reading_version:
                reading.record, reading.written = record, None
                return reading
        return self._open(game)
