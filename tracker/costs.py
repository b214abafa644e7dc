"""How likely each thing that players do between two pictures is, as a log probability."""

from dataclasses import dataclass

import chess
import numpy as np

from tracker.lattice import Node

PLY = -3.0
"""Any one legal move. A constant, since 1/(legal moves) would favour lines with weak pieces."""
UNDERPROMOTION = -4.5
TAKEBACK = (0.0, -7.0, -7.5, -8.0, -9.0)
"""By the number of plies taken back."""
LONG_TAKEBACK = -9.5
"""Of any more plies than that, in a game on the clock."""
ILLEGAL = -15.0
OUT_OF_TURN = -5.0
AFTER_TAKEBACK = (0.0, -0.5, -2.0)
AFTER_ILLEGAL = (0.0, -2.5)
AFTER_FIX = (0.0, -1.0, -3.0, -4.0)
"""These three are by the number of further plies in the same picture."""
KINGS = -8.5
KINGS_STAY = -1.0
UNEXPLAINED = -22.0
STILL_UNEXPLAINED = -15.0
CLEARED = -11.0
"""For a picture that looks as if the pieces were swept away or set up again."""
BRIDGE = -12.0
"""For all the plies of many presses that had no picture."""
UNPRESSED_BRIDGE = -20.0
"""The same, where the pictures are simply absent."""
GAME_OVER = 2.0
"""For a line that ends by the rules just where the pictures end."""
RESULT_AGREES = 2.0
RESULT_DISAGREES = -12.0
MATING_KNIGHT = 8.0
"""For a last ply that mates by promoting to a knight, where a queen would not, if that side won."""

_ONE_DUE = (-3.5, 0.0, -3.2, -6.0, -6.5, -7.0, -7.5)
_NONE_DUE = (0.0, -2.0, -1.0, -5.0, -5.0, -6.0, -6.5)
_ANY_TIME = (0.0, 0.0, -2.0, -4.0, -5.0, -6.0, -6.5)
_MOST_PLIES = 8


def move_odds(moves: list[chess.Move]) -> np.ndarray:
    return np.array(
        [PLY + UNDERPROMOTION * (m.promotion not in (None, chess.QUEEN)) for m in moves]
    )


def plies_in_a_gap(plies: int, presses: int) -> float:
    """After one press or none, pictures are absent, and nothing tells how many."""
    if presses <= 1 or plies == presses:
        return 0.0
    return -3.0 - (1.5 * (presses - plies) if plies < presses else 0.0)


@dataclass(frozen=True)
class Occasion:
    """Why a picture was taken."""

    pressed: bool = True
    mover: chess.Color | None = None

    def plies(self, node: Node, most: int) -> tuple[float, ...]:
        """The log probability of each number of new plies, from none up to about `most`."""
        if 0 < node.unexplained <= _MOST_PLIES:
            most = min(most + node.unexplained, _MOST_PLIES)
            due = node.unexplained + 1 if self.pressed else 1
            return tuple(-min(1.2 * abs(count - due), 3.0 + count / 2) for count in range(most + 1))
        if not self.pressed:
            return _ANY_TIME[: most + 1]
        return (_NONE_DUE if self.mover == (not node.line.board.turn) else _ONE_DUE)[: most + 1]
