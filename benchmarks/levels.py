"""Plays each level against the one below, and some against Stockfish at a set rating.

    python -m benchmarks.levels [--games 100] [--seed 1] [--levels 2 3] [--engine PROGRAM]

Exits with 1 if a level scores under 65%, or one of levels 1 to 4 takes over 0.2 s for a move.

A lasting lead of six pawns wins. Stockfish's play at a set rating cannot be seeded, and ratings
far from those anchors are extrapolated.
"""

import argparse
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import chess
import chess.engine
import cv2

from chessitize.opponents.engine import open_engine
from chessitize.opponents.engine_levels import engine_move
from chessitize.opponents.engines import EngineSettings
from chessitize.opponents.evaluation import evaluate
from chessitize.opponents.levels import MANNERS, own_move
from clock.guidance import LEVELS

LEAST_SCORE = 0.65
MOST_SECONDS = 0.2
ANCHORS = {4: 1400, 5: 1700, 6: 2000}
"""For a level, the `UCI_Elo` that it meets."""
ANCHOR_DEPTHS = {1400: 2, 1700: 5, 2000: 8}
"""A weakened Stockfish has chosen its move by this depth, so more time would not change it."""
DECISIVE, DECISIVE_PLIES, MOST_PLIES = 600, 6, 200
WILD = (
    "rnbqkbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNBQKBNR w KQkq - 0 1",
    "q2k2q1/2nqn2b/1n1P1n1b/2rnr2Q/1NQ1QN1Q/3Q3B/2RQR2B/Q2K2Q1 w - - 0 1",
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "8/PPPPPPPP/8/2k5/5K2/8/pppppppp/8 w - - 0 1",
)

Player = Callable[[chess.Board], chess.Move]
Match = tuple[int, int, float, int]
"""Two levels or ratings, the first one's points, and the games."""
spent: dict[int, list[float]] = defaultdict(list)
peak_kb: dict[str, int] = defaultdict(int)


def player(who: int, chance: random.Random, stack: ExitStack, program: str = "stockfish") -> Player:
    """A level, or Stockfish at a rating."""

    def timed(board: chess.Board) -> chess.Move:
        start = time.process_time()
        move = own_move(board, who, chance)
        spent[who].append(time.process_time() - start)
        return move

    if who in MANNERS:
        return timed
    engine = stack.enter_context(
        open_engine(EngineSettings(program if who in LEVELS else "stockfish"))
    )
    if who in LEVELS:
        stack.callback(note_memory, engine.transport.get_pid())
        return lambda board: engine_move(engine, board, who, chance, seconds=600)
    engine.configure({"UCI_LimitStrength": True, "UCI_Elo": who})
    limit = chess.engine.Limit(depth=ANCHOR_DEPTHS[who])
    return lambda board: engine.play(board, limit).move or chess.Move.null()


def note_memory(pid: int) -> None:
    for line in Path(f"/proc/{pid}/status").read_text().splitlines():
        name, _, value = line.partition(":")
        if name in ("RssAnon", "RssFile", "VmHWM"):
            peak_kb[name] = max(peak_kb[name], int(value.split()[0]))


def play(white: Player, black: Player) -> float:
    """White's points. A lasting lead of six pawns wins, and a very long game is drawn."""
    board, leads = chess.Board(), []
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        board.push((white if board.turn else black)(board))
        leads.append(evaluate(board) * (1 if board.turn else -1))
        if min(leads[-DECISIVE_PLIES:]) >= DECISIVE or max(leads[-DECISIVE_PLIES:]) <= -DECISIVE:
            return float(leads[-1] > 0)
        if board.ply() >= MOST_PLIES:
            break
    return float(not board.turn) if board.is_checkmate() else 0.5


def match(first: int, second: int, games: int, seed: int, program: str) -> Match:
    chance = random.Random(f"{seed} {first} {second}")
    with ExitStack() as stack:
        one, other = (player(who, chance, stack, program) for who in (first, second))
        points = [1 - play(other, one) if n % 2 else play(one, other) for n in range(games)]
    tally = f"+{points.count(1)} ={points.count(0.5)} -{points.count(0)}"
    print(f"{first} against {second}: {sum(points) / games:.1%} ({tally})", flush=True)
    return first, second, sum(points), games


def ratings(matches: list[Match]) -> dict[int, float]:
    """The likeliest Elo ratings, with the anchors' held. Each match gets one more draw."""
    rating = {who: float(who) for each in matches for who in each[:2]}
    for _ in range(20_000):
        for first, second, points, games in matches:
            expected = 1 / (1 + 10 ** ((rating[second] - rating[first]) / 400))
            step = 100 * (points + 0.5 - expected * (games + 1)) / max(m[3] for m in matches) / 20
            rating[first] += step
            rating[second] -= step if second in LEVELS else 0
    return {level: rating[level] for level in LEVELS}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--levels", type=int, nargs="+", choices=LEVELS[1:], help="and no ratings")
    parser.add_argument("--engine", default="stockfish", help="for levels 5 to 8")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    own_move(chess.Board(), 1, random.Random(0))  # Loads the network.
    steps = [
        match(level, level - 1, args.games, args.seed, args.engine)
        for level in args.levels or reversed(LEVELS[1:])
    ]
    for level in sorted(spent):
        games, spent[level] = spent[level], []
        move = player(level, random.Random(args.seed), ExitStack())
        for fen in WILD:
            board = chess.Board(fen)
            while board.ply() < 10 and not board.is_game_over():
                board.push(move(board))
        print(
            f"Level {level}, CPU a move: mean {statistics.mean(games) * 1000:.0f} ms, "
            f"worst {max(games) * 1000:.0f} ms, in wild positions {max(spent[level]) * 1000:.0f} ms"
        )
        spent[level] += games
    is_quick = all(max(seconds) <= MOST_SECONDS for seconds in spent.values())
    for name, kb in peak_kb.items():
        print(f"The engine's {name}: {kb / 1024:.0f} MB", flush=True)
    if not args.levels:
        anchored = [
            match(*pair, -(-args.games * 2 // 5), args.seed, args.engine)
            for pair in ANCHORS.items()
        ]
        for level, rating in ratings(steps + anchored).items():
            print(f"Level {level} is rated about {rating:.0f}")
    return int(not is_quick or any(points < LEAST_SCORE * n for _, _, points, n in steps))


if __name__ == "__main__":
    sys.exit(main())
