"""The tracker that the reader uses."""

import chess

from tracker.prior.rescoring import Prior
from tracker.starts.unstated import Start
from tracker.tree import Tracker


class PieceTracker(Tracker):
    def __init__(self, start: Start, prior: Prior | None = None) -> None:
        self.start = start if isinstance(start, chess.Board) else chess.Board()
        """The likeliest start position."""
        self.quarters = 0
        """By how many quarter turns White's side is not where the evidence has it."""
        super().__init__(self.start, prior)
