"""Every position of some games, described once and held compactly."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import chess
import numpy as np
from tqdm import tqdm

from tracker.prior import features
from training.moves.games import Game, Part, read_games


@dataclass(frozen=True)
class Positions:
    planes: np.ndarray
    moves: np.ndarray
    """The legal moves of one position after another."""
    starts: np.ndarray
    """Where each position's moves start, and where the last one's end."""
    played: np.ndarray
    """Which of its moves was played in each position."""
    games: np.ndarray
    """Where each game's positions start, and where the last one's end."""

    def __len__(self) -> int:
        return len(self.played)

    def moves_of(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The moves of these positions; for each, which it belongs to and its place there."""
        counts = self.starts[chosen + 1] - self.starts[chosen]
        owners = np.repeat(np.arange(len(chosen)), counts)
        places = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
        return self.moves[self.starts[chosen][owners] + places], owners, places


class _Collector:
    def __init__(self) -> None:
        self._planes, self._moves, self._played = bytearray(), bytearray(), bytearray()
        self._counts = bytearray(1)
        self._games = [0]

    def add(self, game: Game) -> None:
        board = chess.Board(game.fen)
        for move in game.moves:
            moves = list(board.generate_legal_moves())
            described = features.describe(board, board.move_stack, moves)
            self._planes += described.planes.data
            self._moves += described.moves.data
            self._counts.append(len(moves))
            self._played.append(moves.index(move))
            board.push(move)
        self._games.append(len(self._played))

    def positions(self) -> Positions:
        return Positions(
            np.frombuffer(self._planes, "<u8").reshape(-1, features.PLANES),
            np.frombuffer(self._moves, np.uint8).reshape(-1, features.COLUMNS),
            np.cumsum(np.frombuffer(self._counts, np.uint8), dtype=np.int64),
            np.frombuffer(self._played, np.uint8),
            np.array(self._games),
        )


def prepare(
    paths: Sequence[Path], shares: dict[Part, float]
) -> tuple[dict[Part, Positions], Counter[str]]:
    """The positions of each part, and how many games were skipped for each reason."""
    skipped: Counter[str] = Counter()
    collectors = {part: _Collector() for part in shares}
    for game in tqdm(read_games(paths, shares, skipped), unit=" games", mininterval=10):
        collectors[game.part].add(game)
    return {part: collector.positions() for part, collector in collectors.items()}, skipped


def save(parts: dict[Part, Positions], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for part, positions in parts.items():
        np.savez(folder / f"{part}.npz", **vars(positions))


def load(folder: Path, part: Part) -> Positions:
    with np.load(folder / f"{part}.npz") as arrays:
        return Positions(**arrays)
