"""Real pieces on a drawn board: those that nobody touches stay exactly where they are."""

import dataclasses

import chess
import numpy as np

from chessitize.mock.simulator.arms import Arm
from chessitize.mock.simulator.pieces import Man
from chessitize.mock.simulator.scene import Scene


def nudged(man: Man, square: chess.Square, rng: np.random.Generator) -> Man:
    """Put straight, or pushed as far as the edge of its square."""
    x, y = 0.5 + rng.uniform(-1, 1, 2) * rng.choice([0.12, 0.25, 0.38])
    x, y = x + chess.square_file(square), y + chess.square_rank(square)
    return dataclasses.replace(man, x=x, y=y, yaw=man.yaw + rng.normal(0, 0.4))


class Table:
    def __init__(self, scene: Scene, board: chess.BaseBoard, rng: np.random.Generator) -> None:
        self.scene, self._rng = scene, rng
        self.men: dict[chess.Square, Man] = {}
        self.show(board)

    def show(self, board: chess.BaseBoard) -> None:
        """Move just those pieces that are not where this position has them."""
        before, self.men = self.men, {}
        for square, piece in board.piece_map().items():
            stays = square in before and before[square].piece == piece
            self.men[square] = (
                before[square] if stays else self.scene.stand(piece, square, self._rng)
            )

    def nudge(self, square: chess.Square) -> None:
        self.men[square] = nudged(self.men[square], square, self._rng)

    def picture(self, arm: Arm | None = None, shade: float = 0.0) -> np.ndarray:
        return self.scene.draw(list(self.men.values()), arm, shade)
