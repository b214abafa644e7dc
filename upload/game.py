"""A game as the outbox takes it."""

from dataclasses import dataclass
from functools import cached_property

from upload import pgntext

LONGEST_IMPORT = 600  # Plies. lichess cuts a longer game short without saying so.
FORFEIT = "forfeit"
RESTORED = "it comes from a backup, and may have been sent or skipped since"
"""The one reason to hold a game that counts while it is still being played."""


@dataclass(frozen=True)
class Game:
    id: str
    pgn: str
    white: str = ""
    black: str = ""
    doubtful: bool = False
    hold: str = ""
    """Why the clock's gate keeps it back."""

    @cached_property
    def tags(self) -> dict[str, str]:
        return pgntext.read_tags(self.pgn)

    @cached_property
    def revision(self) -> str:
        """Changes with every correction."""
        return pgntext.digest(self.pgn)

    @property
    def is_forfeit(self) -> bool:
        return self.tags.get("Termination") == FORFEIT

    @property
    def has_computer(self) -> bool:
        """Such a game is practice, and no part of a broadcast."""
        return "program" in (self.tags.get("WhiteType"), self.tags.get("BlackType"))

    def reason_to_hold(self, *, hold_doubtful: bool, asked: bool) -> str:
        """The gate's, or else one that the settings or lichess give and a request overrides."""
        if self.hold or asked:
            return self.hold
        if hold_doubtful and self.doubtful:
            return "it has a doubtful move"
        return f"lichess keeps only its first {LONGEST_IMPORT} plies" * self._is_too_long()

    def _is_too_long(self) -> bool:
        could_be = self.pgn.count(".") > LONGEST_IMPORT // 2  # Each move number ends in a dot.
        return could_be and len(pgntext.mainline(self.pgn)) > LONGEST_IMPORT
