import pytest

from chessitize.daemon.page.pairing import (
    CODE_SECONDS,
    MOST_GUESSES,
    SECONDS_BETWEEN_GUESSES,
    Pairing,
)
from chessitize.errors import ChessitizeError


class Hands:
    def __init__(self):
        self.now = 100.0
        self.pairing = Pairing(lambda: self.now)
        self.pairing.begin()
        self.code = self.pairing.code

    def refused(self, guess, why):
        with pytest.raises(ChessitizeError, match=why):
            self.pairing.redeem(guess)


def test_a_code_works_once_and_with_its_space():
    hands = Hands()
    hands.pairing.redeem(f"{hands.code[:3]} {hands.code[3:]}")
    hands.refused(hands.code, "shows no code")
    hands.refused("", "shows no code")


def test_a_code_expires():
    hands = Hands()
    hands.now += CODE_SECONDS
    hands.refused(hands.code, "shows no code")


def test_guesses_are_slow_and_few():
    hands = Hands()
    for _ in range(MOST_GUESSES - 1):
        hands.refused("wröng", "not the code")
        hands.refused(hands.code, "too quick")
        hands.now += SECONDS_BETWEEN_GUESSES
    hands.refused("wrong", "not the code")
    hands.now += SECONDS_BETWEEN_GUESSES
    hands.refused(hands.code, "shows no code")
    hands.pairing.begin()
    hands.pairing.redeem(hands.pairing.code)
