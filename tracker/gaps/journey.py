"""About how many moves one side needs to make its pieces stand as a picture shows them.

Each piece is matched with a square that shows its colour, or else with being captured.
"""

from dataclasses import dataclass

import chess
import numpy as np

from tracker import costs
from tracker.fit import SQUARES
from tracker.gaps.assignment import assign
from tracker.gaps.distances import distances
from tracker.line import CONTENT_OF_CODE, Line, code

_A_MOVE = -costs.PLY
_PLAIN = 1.5
"""By this much a square's content must lead, to be known."""
_UNFILLED = 3.0
"""In moves, for a square that shows a piece and gets none."""
_WRONG_KIND = 3.0
_CAPTURED = 1.3
"""For a piece that must go, and stands where no enemy has come: one of the two has to move."""
_SPARE_CAPTURES = 2
_NEVER = 99.0


@dataclass(frozen=True)
class Plan:
    moves: float
    holds: np.ndarray
    """By square, the index of the goal of the piece there. The last index is for a capture."""
    without: np.ndarray
    """By square, `moves` less the share of the piece there."""
    knock_on: np.ndarray
    """What the other pieces lose when a piece takes the first goal and gives up the second."""


class Journey:
    def __init__(
        self,
        line: Line,
        colour: chess.Color,
        content: np.ndarray,
        table: np.ndarray,
        unfilled: float = _UNFILLED,
    ) -> None:
        """Both score each code on each square, and `table` counts change and kinds too."""
        self._pawn = code(chess.PAWN, colour)
        self._content = CONTENT_OF_CODE[self._pawn]
        foe_pawn = code(chess.PAWN, not colour)
        own, foe, empty = content[:, self._pawn], content[:, foe_pawn], content[:, 0]
        lead = own - np.maximum(foe, empty)
        goals = np.flatnonzero(lead > -_PLAIN)
        foes = foe - np.maximum(own, empty) > _PLAIN
        stayed = (line.codes > 0) & (table[SQUARES, line.codes] >= table.max(axis=1) - _PLAIN)
        takes = bool(foes.sum() < (CONTENT_OF_CODE[line.codes] == CONTENT_OF_CODE[foe_pawn]).sum())
        steps = distances(
            line, int(chess.SquareSet(np.flatnonzero(stayed).tolist())), colour, takes=takes
        )
        kinds = table[goals, self._pawn : self._pawn + 6].T
        wrong = np.minimum((kinds.max(axis=0) - kinds) / _A_MOVE, _WRONG_KIND)
        ways = steps[:, :, goals] + wrong[:, None, :]
        last_rank = slice(56, 64) if colour == chess.WHITE else slice(0, 8)
        promoted = np.minimum(ways[chess.QUEEN - 1], ways[chess.KNIGHT - 1] + 1)[last_rank]
        ways[0] = np.minimum(ways[0], (steps[0, :, last_rank, None] + promoted).min(axis=1))
        known = lead[goals] > _PLAIN
        captured = steps[:, :, foes & ~stayed].min(axis=2, initial=_CAPTURED)
        captured[chess.KING - 1] = 2 * unfilled
        self._costs = np.dstack([ways - unfilled * known, captured])
        """By kind less one, square and goal."""
        self._goals, self._known, self._unfilled = goals, int(known.sum()), unfilled
        self._plans: dict[bytes, Plan] = {}

    def plan(self, codes: np.ndarray) -> Plan:
        own = np.where(CONTENT_OF_CODE[codes] == self._content, codes, 0)
        key = own.tobytes()
        if key not in self._plans:
            self._plans[key] = self._plan(own)
        return self._plans[key]

    def ends(self, codes: np.ndarray) -> list[tuple[chess.Square, chess.Square]]:
        """Where each piece that is not captured stands, and where it goes."""
        holds = self.plan(codes).holds
        return [(s, int(self._goals[holds[s]])) for s in range(64) if holds[s] < len(self._goals)]

    def after_moving(self, codes: np.ndarray, sources: np.ndarray, to: np.ndarray) -> np.ndarray:
        """The moves still needed, once the piece on each source has gone to its target."""
        plan = self.plan(codes)
        own = self._costs[codes[sources] - self._pawn, to]
        return plan.without[sources] + (own + plan.knock_on[:, plan.holds[sources]].T).min(axis=1)

    def after_losing(self, codes: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """The same, once whatever this side has on each square is captured."""
        plan = self.plan(codes)
        return plan.without[squares] + plan.knock_on[-1, plan.holds[squares]]

    def _plan(self, own: np.ndarray) -> Plan:
        squares = np.flatnonzero(own)
        table = self._costs[own[squares] - self._pawn, squares]
        gone = table.shape[1] - 1
        spare = max(len(squares) - self._known, 0) + _SPARE_CAPTURES
        wide = np.hstack([table, np.repeat(table[:, -1:], spare, axis=1)])
        goals = np.minimum(np.array(assign(wide.tolist()), int), gone)
        shares = table[np.arange(len(squares)), goals]
        moves = float(shares.sum()) + self._unfilled * self._known
        # A piece that is turned out of its goal takes another's, and so on.
        knock_on = np.full((gone + 1, gone + 1), _NEVER)
        knock_on[:, gone] = knock_on[gone] = 0
        changes = table - shares[:, None]
        knock_on[goals[goals < gone]] = changes[goals < gone]
        knock_on[gone] = changes[goals == gone].min(axis=0, initial=0)
        np.fill_diagonal(knock_on, 0)
        for via in range(gone + 1):
            np.minimum(knock_on, knock_on[:, via, None] + knock_on[via], out=knock_on)
        holds, without = np.full(64, gone), np.full(64, moves)
        holds[squares], without[squares] = goals, moves - shares
        return Plan(moves, holds, without, knock_on)
