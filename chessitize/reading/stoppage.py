"""What is seen while play is stopped, by a pause or a flag, counts only if play goes on from it."""

from dataclasses import dataclass, replace

import chess
import numpy as np

from chessitize.reading.clock_reader import ClockReader
from tracker.reading import Reading
from tracker.unpressed import follows, moves_of

_MOST_UNREAD = 2
"""After more presses than this that may each have hidden a move, the players are playing on."""


@dataclass(frozen=True)
class Stoppage:
    trail: ClockReader
    """It has seen every picture, while the game's own reader is shown none."""
    at_last_press: Reading | None = None
    differences: tuple[int, ...] | None = ()
    """From the game's position, at that press."""
    unread: int = 0

    def seeing(self, picture: np.ndarray | None) -> "Stoppage":
        trail = self.trail.fork()
        trail.add(picture, pressed=False)
        return replace(self, trail=trail)

    def press(
        self, game: ClockReader, picture: np.ndarray | None, mover: chess.Color, *, stopped: bool
    ) -> "ClockReader | Stoppage":
        """The game's reader from now on, with this press added, or else the stoppage with it."""
        direct, trail = game.fork(), self.trail.fork()
        direct.add(picture, mover=mover)
        if _gain(game.reading(), direct.reading()) == 1 and not direct.reading().plies[-1].doubtful:
            return direct
        trail.add(picture, mover=mover)
        seen, plain = trail.reading(), direct.reading()
        if not stopped:
            is_new = moves_of(seen) != moves_of(game.reading())
            is_better = seen.complete and is_new and seen.confidence >= plain.confidence
            return trail if is_better or (self.unread and not plain.complete) else direct
        squares = None if picture is None else game.differences(picture)
        # Play has gone on if the pieces were moved before the last press, and again before this.
        before = self.at_last_press if self.differences not in ((), squares) else None
        if before and 1 <= _gain(before, seen) <= 1 + self.unread:
            return trail
        is_unread = squares is None or (squares != self.differences and not seen.complete)
        unread = self.unread + is_unread
        return trail if unread > _MOST_UNREAD else Stoppage(trail, seen, squares, unread)


def _gain(before: Reading, after: Reading) -> int:
    """How many plies were added, if none was taken away."""
    is_longer = after.complete and follows(after, before, len(before.plies))
    return len(after.plies) - len(before.plies) if is_longer else 0
