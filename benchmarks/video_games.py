"""Accuracy on videos of human games, acted out by drawn arms on boards that training never saw."""

import argparse
import itertools
import lzma
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.pgn
import numpy as np

from benchmarks.staging import order_shows
from benchmarks.video_film import Film, encode
from chessitize.errors import ChessitizeError
from chessitize.mock.simulator.scene import Scene
from chessitize.reading.transcription import read_games

GAMES = Path(__file__).resolve().parents[2] / "shared/pgn/lichess-amateur.pgn.xz"
_STYLES = ("plain", "blitz", "dark", "hand-held", "set up first")
_LEAST_EXACT = 0.95
_SIZE, _RATE = (480, 320), 10


def whole_games(path: Path) -> Iterator[list[chess.Move]]:
    """All those of 30 plies or more, in order. The move prior trained on most of them."""
    with lzma.open(path, "rt") as file:
        games = (list(g.mainline_moves()) for g in iter(lambda: chess.pgn.read_game(file), None))
        yield from (moves for moves in games if len(moves) >= 30)


def staged(number: int, moves: list[chess.Move]) -> tuple[Film, str]:
    """All have pieces held in the air, resting hands, cuts away and a hunting exposure."""
    style, angle = _STYLES[number % len(_STYLES)], 60 * (number * 0.618034 % 1)
    rng = np.random.default_rng(number)
    scene = Scene.random(3_000_000 + number, angle, size=_SIZE)
    unready = chess.Board("r1b1kb1r/pp3ppp/2n2n2/3pp3/8/2N2N2/PPP2PPP/R1B1KB1R w - - 0 1")
    film = Film(scene, unready if style == "set up first" else None)
    film.fade_in, film.flicker = 0.6, 0.3
    film.brightness = 0.2 if style == "dark" else 1
    film.shake = 0.015 * (style == "hand-held")
    film.wait(1.2)
    film.set_up()
    film.wait(0.5)
    for ply, move in enumerate(moves):
        chance = rng.random()
        if chance < 0.02 and ply < len(moves) - 6:
            film.rest_hand(not film.board.turn, rng.uniform(2, 4))
        cut = 0.02 < chance < 0.035 and order_shows(film.board, moves[ply : ply + 2])
        if cut:
            film.cut_away(2)
        film.play(move, blitz=style == "blitz" and not cut, hold=1.0 * (chance > 0.96))
        film.wait(1.2 if cut else 0 if style == "blitz" else rng.uniform(0.1, 0.7))
    film.wait(1)
    return film, f"{style}, {angle:.0f} degrees, {len(moves)} plies"


def verdict(path: Path, film: Film) -> str:
    try:
        games = read_games([path])
    except ChessitizeError as error:
        return str(error)
    moves, truth = games[0].moves, film.board.move_stack
    if len(games) > 1:
        return f"{len(games)} games"
    if [move.move for move in moves] == truth:
        late = np.array([move.time for move in moves]) - film.landings
        doubtful = sum(move.doubtful for move in moves)
        return f"exact, {doubtful} doubtful, times {np.median(late):.1f} s late (median)"
    pairs = enumerate(itertools.zip_longest((move.move for move in moves), truth))
    wrong = next(i for i, (read, played) in pairs if read != played)
    marked = any(move.doubtful for move in moves[max(wrong - 2, 0) : wrong + 3])
    return f"wrong from ply {wrong + 1}{'' if marked else ', silently'}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first", type=int, default=0, help="skip so many games and scenes")
    parser.add_argument("--pgn", type=Path, default=GAMES, help="an xz-compressed PGN file")
    parser.add_argument("--cache", type=Path, help="keep the videos here, to draw them only once")
    args = parser.parse_args()
    games = enumerate(whole_games(args.pgn))
    exact = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.cache or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for number, moves in itertools.islice(games, args.first, args.first + args.games):
            film, title = staged(number, moves)
            path = folder / f"{number}.mp4"
            if not path.exists():
                encode(folder / "partial.mp4", film.frames(_RATE), _RATE).rename(path)
            outcome = verdict(path, film)
            exact += outcome.startswith("exact")
            print(f"{number:3} {title}: {outcome}", flush=True)
    print(f"{exact}/{args.games} videos exact")
    sys.exit(int(exact < _LEAST_EXACT * args.games))


if __name__ == "__main__":
    main()
