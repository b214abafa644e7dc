"""How well and how fast `move_odds` names the moves of games that it has not seen."""

import argparse
import itertools
import math
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import chess
import numpy as np

import chessitize
from benchmarks.rendered import GAMES
from training.moves.games import Game, UnreadableError, read_games

_RATED_UNDER = 2200


def measure(games: Iterable[Game], *, history: bool) -> np.ndarray:
    """For each position: whether the move is named, its log loss, that of chance, CPU seconds."""
    rows = []
    for game in games:
        board = chess.Board(game.fen)
        for move in game.moves:
            shown, start = board if history else board.copy(stack=False), time.process_time()
            odds = chessitize.move_odds(shown)
            spent = time.process_time() - start
            named = move == next(iter(odds))
            rows.append((named, -math.log(odds[move]), math.log(len(odds)), spent))
            board.push(move)
    return np.array(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path, nargs="*", default=[GAMES], help="its test part is used")
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--no-history", action="store_true", help="empty each move stack")
    args = parser.parse_args()
    chessitize.move_odds(chess.Board())
    games = read_games(args.pgn, {"test": 1}, Counter())
    amateurs = (game for game in games if (game.rating or 0) < _RATED_UNDER)
    try:
        rows = measure(itertools.islice(amateurs, args.games), history=not args.no_history)
    except UnreadableError as error:
        parser.error(str(error))
    if not len(rows):
        parser.error("no test games: every fifth game of a file is one")
    named, loss, chance, seconds = rows.mean(axis=0)
    print(f"{len(rows)} positions: names {named:.1%} of moves in {seconds * 1000:.2f} ms each")
    print(f"log loss {loss:.3f}, against {chance:.3f} for a random legal move")


if __name__ == "__main__":
    main()
