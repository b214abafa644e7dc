"""The code on the display, which shows that a phone's owner is standing at the clock."""

import hmac
import secrets
import threading
import time
from collections.abc import Callable

from chessitize.errors import ChessitizeError

CODE_SECONDS = 300
MOST_GUESSES = 5
SECONDS_BETWEEN_GUESSES = 2


class Pairing:
    """A code pairs one phone. Only the clock's buttons make another, so guesses cannot add up."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self.outcome = "The code has expired"
        self._now = now
        self._code, self._expires = "", 0.0
        self._guesses, self._next_guess = 0, 0.0
        self._lock = threading.Lock()

    @property
    def code(self) -> str:
        return self._code if self._now() < self._expires else ""

    def begin(self) -> None:
        with self._lock:
            self._code, self._expires = f"{secrets.randbelow(10**6):06}", self._now() + CODE_SECONDS
            self._guesses, self._next_guess, self.outcome = 0, 0.0, "The code has expired"

    def redeem(self, guess: str) -> None:
        """Raises ChessitizeError unless the guess is the code."""
        with self._lock:
            if not self.code:
                raise ChessitizeError('The clock shows no code. Choose "Pair a phone" in its menu.')
            if self._now() < self._next_guess:
                raise ChessitizeError("That was too quick. Wait two seconds, and try again.")
            if hmac.compare_digest(
                guess.replace(" ", "").encode(errors="replace"), self._code.encode()
            ):
                self._code, self.outcome = "", "Paired"
                return
            self._guesses += 1
            self._next_guess = self._now() + SECONDS_BETWEEN_GUESSES
            if self._guesses >= MOST_GUESSES:
                self._code, self.outcome = "", "Too many wrong codes"
            raise ChessitizeError("That is not the code on the clock's display.")
