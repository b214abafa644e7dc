"""A picture's cost at ply 800 against ply 10, with a reading after each as on the clock."""

import argparse
import random
import sys
from time import process_time

import chess
import numpy as np

from chessitize.mock.simulator.scene import Scene
from chessitize.mock.simulator.table import Table
from chessitize.reading.reader import GameReader

LIMIT = 1.15
_WINDOW = 100


def quiet_game(plies: int) -> list[chess.Move]:
    """With no captures, since fewer pieces would be quicker to read."""
    rng, board = random.Random(0), chess.Board()
    while len(board.move_stack) < plies:
        moves = [m for m in board.legal_moves if not (board.is_capture(m) or board.gives_check(m))]
        wanted = board.halfmove_clock > 100 or len(board.move_stack) < 2
        moves = [m for m in moves if board.is_zeroing(m) == wanted] or moves
        board.push(rng.choice(moves))
    return board.move_stack


class Player:
    """Plays the game on a drawn board, before a reader."""

    def __init__(self, moves: list[chess.Move]) -> None:
        self._moves, self._board = moves, chess.Board()
        self._table = Table(Scene.demo(), self._board, np.random.default_rng(0))
        self._reader = GameReader()
        self._reader.add(self._table.picture())

    def play(self) -> float:
        """The CPU seconds that the next ply's picture takes."""
        self._board.push(self._moves[len(self._board.move_stack)])
        self._table.show(self._board)
        picture, start = self._table.picture(), process_time()
        self._reader.add(picture)
        self._reader.reading()
        return process_time() - start

    @property
    def exact(self) -> bool:
        return [ply.move for ply in self._reader.finish().plies] == self._board.move_stack


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plies", type=int, default=800)
    plies = max(parser.parse_args().plies, _WINDOW + 10)
    moves = quiet_game(plies)
    young, old = Player(moves), Player(moves)
    for player, count in ((young, 10), (old, plies - _WINDOW)):
        for _ in range(count):
            player.play()
    # Taking turns, they share any change in the machine's load.
    early, late = np.mean([(young.play(), old.play()) for _ in range(_WINDOW)], axis=0)
    if not old.exact:
        sys.exit("The game was misread")
    print(f"plies 11 to {10 + _WINDOW}: {1000 * early:.2f} ms a picture")
    print(f"plies {plies - _WINDOW + 1} to {plies}: {1000 * late:.2f} ms a picture")
    print(f"ratio: {late / early:.2f} (limit {LIMIT})")
    sys.exit(int(late / early > LIMIT))


if __name__ == "__main__":
    main()
