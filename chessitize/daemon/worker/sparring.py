"""The computer's seat in the worker, which has the chess library and the move network."""

from collections.abc import Callable

from chessitize.daemon import messages
from chessitize.opponents.opponent import Opponent, Say


class Sparring:
    def __init__(self, make: Callable[[Say], Opponent], say: Say) -> None:
        self._make, self._say = make, say
        self._computer: Opponent | None = None

    def hear(self, message: object) -> None:
        match message:
            case messages.Consult(None) if self._computer:
                self._computer.close()
                self._computer = None
            case messages.Consult(standing, wish) if standing:
                self._computer = self._computer or self._make(self._say)
                self._computer.ask(standing, wish) if wish else self._computer.follow(standing)
