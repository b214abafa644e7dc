"""A game as the outbox takes it, and the rule that holds one for review."""

from dataclasses import dataclass
from functools import cached_property

from upload import pgntext

LONGEST_IMPORT = 600  # Plies. lichess cuts a longer game short without saying so.


@dataclass(frozen=True)
class Game:
    id: str
    pgn: str
    white: str = ""
    black: str = ""
    confidence: float = 1.0
    """The probability that every move is right."""
    complete: bool = True
    doubtful: bool = False

    @cached_property
    def tags(self) -> dict[str, str]:
        return pgntext.read_tags(self.pgn)

    @cached_property
    def revision(self) -> str:
        """Changes with every correction."""
        return pgntext.digest(self.pgn)

    def reason_to_hold(self, *, hold_doubtful: bool) -> str | None:
        if not self.complete:
            return "it could not be read to its end"
        if self.tags.get("Result") not in ("1-0", "0-1", "1/2-1/2"):
            return "it has no result"
        if self.tags.get("Termination") == "time forfeit" and self._has_no_moves():
            return "its flag fell before any move"  # As when a stray press starts an idle clock.
        if not self.confidence >= 0.5:
            return "its moves are more likely wrong than right"
        if hold_doubtful and self.doubtful:
            return "it has a doubtful move"
        if self._is_too_long():
            return f"lichess keeps only its first {LONGEST_IMPORT} plies"
        return None

    def _has_no_moves(self) -> bool:
        return "[%clk" not in self.pgn and not pgntext.mainline(self.pgn)  # Parsing is slow.

    def _is_too_long(self) -> bool:
        could_be = self.pgn.count(".") > LONGEST_IMPORT // 2  # Each move number ends in a dot.
        return could_be and len(pgntext.mainline(self.pgn)) > LONGEST_IMPORT
