"""All that one reading of the pictures says about the start, as tables by square and code."""

from collections.abc import Iterator

import chess
import numpy as np

from tracker.evidence import EMPTY, TURNS, Evidence
from tracker.lattice import Node
from tracker.line import CODES, CONTENT_OF_CODE
from tracker.naming import KINDS, Gallery
from tracker.run import Run
from tracker.starts.contents import start_contents
from tracker.starts.gait import gait
from tracker.trails import Trail

_CANNOT, _SEEMS_NOT = -9.0, -6.0
"""For a kind that cannot make a move that was read, or one that a surprising picture hints at."""
_HABIT = 0.6
"""The weight of a move's being likelier for one kind than for another."""
_TRUST = 0.7


class Clues:
    def __init__(self, run: Run) -> None:
        self.run, self.trails = run, run.trails()
        self._pieces = [trail for trail in self.trails.pieces if trail.origin is not None]
        self.gallery = Gallery(self._pieces)
        self._contents = start_contents(self.trails.path, run.evidence)
        self._hints = list(self._find_hints())
        self._tables: dict[int, tuple[np.ndarray, ...]] = {}

    def squares(self, quarters: int) -> np.ndarray:
        """For each of the run's squares, its number on a board that is turned so."""
        return np.argsort(TURNS[quarters])[TURNS[self.run.quarters]]

    def contents(self, quarters: int) -> np.ndarray:
        """The log likelihood of empty, white and black on each square."""
        return self._contents[np.argsort(self.squares(quarters))]

    def rough(self, quarters: int) -> np.ndarray:
        """For picking starts that are worth a closer look. It leaves out `contents`."""
        return sum(self._turned(quarters), np.zeros((64, CODES)))

    def look(self, codes: np.ndarray, quarters: int) -> float:
        """The log likelihood of a start, by the look of its pieces and their ways of moving."""
        own = codes[self.squares(quarters)].astype(int)
        kinds = [(own[t.origin] - 1) % KINDS if own[t.origin] else -1 for t in self.gallery.trails]
        habits = self._turned(quarters)[1][np.arange(64), codes].sum()
        return self.gallery.score(np.array(kinds, int)) + float(habits)

    def hinted(self, codes: np.ndarray, quarters: int) -> float:
        """0 if its pieces could have made every move that a surprising picture hints at."""
        return float(self._turned(quarters)[3][np.arange(64), codes].sum())

    def unsure(self, codes: np.ndarray) -> np.ndarray:
        """For each of the run's pieces, taken alone, the probability that it is another kind."""
        odds = np.exp(self.rough(self.run.quarters)[:, 1 : 1 + KINDS])
        return (codes > 0) * (
            1 - odds[np.arange(64), (codes.astype(int) - 1) % KINDS] / odds.sum(1)
        )

    def _turned(self, quarters: int) -> tuple[np.ndarray, ...]:
        if quarters not in self._tables:
            self._tables[quarters] = self._make_tables(self.squares(quarters).tolist())
        return self._tables[quarters]

    def _make_tables(self, squares: list[int]) -> tuple[np.ndarray, ...]:
        sights, habits, rules, hints = tables = np.zeros((4, 64, KINDS))
        for trail, row in zip(
            self.gallery.trails, self.gallery.at_first_sight(_TRUST), strict=True
        ):
            sights[squares[trail.origin or 0]] = row
        for trail in self._pieces:
            origin = squares[trail.origin or 0]
            for move in trail.moves:
                odds = gait(squares[move.from_square], squares[move.to_square], trail.piece.color)
                rules[origin] += np.where(odds > 0, 0, _CANNOT)
                if odds.any():
                    habits[origin] += _HABIT * np.log(np.where(odds > 0, odds / odds.max(), 1))
            if trail.has_castled:
                rules[origin] += _CANNOT * (np.arange(KINDS) != trail.piece.piece_type - 1)
        for trail, source, targets in self._hints:
            origin, colour = squares[trail.origin or 0], trail.piece.color
            can = np.sum([gait(squares[source], squares[t], colour) for t in targets], axis=0) > 0
            home = squares[source] // 8 == (0 if colour else 7)
            can[-1] |= home and any(
                squares[t] - squares[source] // 8 * 8 in (2, 6) for t in targets
            )
            hints[origin] = np.minimum(hints[origin], np.where(can | ~can.any(), 0, _SEEMS_NOT))
        return tuple(np.column_stack([np.zeros(64), table, table]) for table in tables)

    def _find_hints(self) -> Iterator[tuple[Trail, chess.Square, list[chess.Square]]]:
        """Pieces that have left their squares in a surprising picture, and where they may be."""
        last, odd = self.trails.path[0], 0
        for node in self.trails.path[1:]:
            evidence = self.run.evidence[node.picture]
            if evidence is None:
                continue
            if node not in self.trails.odd:
                last, odd = node, 0
            elif (odd := odd + 1) <= 2:
                yield from self._displaced(last, evidence)

    def _displaced(
        self, before: Node, evidence: Evidence
    ) -> Iterator[tuple[Trail, chess.Square, list[chess.Square]]]:
        stood, hidden = CONTENT_OF_CODE[before.line.codes], evidence.hidden > 0.5
        same = evidence.content[np.arange(64), stood]
        if old := self.run.evidence[before.picture]:  # What was misread before has not changed.
            same[(old.content[np.arange(64), stood] < 0.2) & (evidence.change < 0)] = 1
        standing = self.trails.standing(before.line)
        for source in np.flatnonzero((evidence.content[:, EMPTY] > 0.7) & ~hidden & (same < 0.3)):
            trail = standing.get(int(source))
            if trail and trail.origin is not None:
                arrived = (evidence.content[:, stood[source]] > 0.5) & (same < 0.5)
                targets = (arrived if (arrived & ~hidden).any() else hidden) & (
                    stood != stood[source]
                )
                if targets.any():
                    yield trail, int(source), np.flatnonzero(targets).tolist()
