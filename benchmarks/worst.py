"""CPU time for dark, blocked and nonsense pictures, against decoding one of 1280×720.

python -m benchmarks.worst [--drawn] [--kind KIND] [FOLDER...]

Each takes the place of a game's picture: in a run at the start, alone, and in a run in the middle.
The yardstick is an ordinary picture of the game, or the bad one if that decodes faster.
"""

import argparse
import json
import logging
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean, median
from time import process_time

import chess
import cv2
import numpy as np

from benchmarks.bad_pictures import KINDS
from benchmarks.stages import SHARED, decoding_seconds
from chessitize.config import Config
from chessitize.daemon.core import Core
from chessitize.daemon.messages import NextStart
from chessitize.daemon.new_game import parse_new_game
from chessitize.daemon.system import Calendar
from chessitize.daemon.worker.game_reading import GameReading, Readers
from chessitize.daemon.worker.scouting import scout
from chessitize.journal.album import QUALITY, Album
from chessitize.journal.shots import Shot
from chessitize.journal.store import GameStore
from chessitize.journal.writer import Writer
from chessitize.mock.demo_game import MOVES
from chessitize.mock.simulator.scene import Scene
from chessitize.reading.reader import BoardError, GameReader
from chessitize.reading.sources import Known, find_sources
from chessitize.reading.transcription import read_source
from clock.timing import Press

LIMIT = 30
_GAMES = "games/high/butler-02", "games/low/cvchess-game1"
_PIXELS = 1280 * 720
_START, _ALONE, _RUN, _LENGTH = range(3), (6, 10), range(13, 21), 22
_PLACES = {"start": _START, "alone": _ALONE, "run": _RUN}

Game = tuple[list[np.ndarray], np.ndarray]
"""Its first pictures, and the board's corners in them."""


def real_game(folder: Path) -> Game:
    pictures = [cv2.imread(str(file)) for file in sorted(folder.glob("*.jpg"))[:_LENGTH]]
    if len(pictures) < _LENGTH:
        sys.exit(f"{folder} has under {_LENGTH} pictures. Name a longer game.")
    corners = json.loads((folder / "meta.json").read_text())["corners"]
    scale = np.sqrt(_PIXELS / pictures[0][..., 0].size)
    pictures = [cv2.resize(each, None, fx=scale, fy=scale) for each in pictures]
    return pictures, scale * np.array([corners[name] for name in ("a1", "h1", "h8", "a8")])


def drawn_game() -> Game:
    scene, board, pictures = Scene.demo(), chess.Board(), []
    for move in MOVES[:_LENGTH]:
        pictures.append(scene.render(board))
        board.push_san(move)
    scale = np.sqrt(_PIXELS / pictures[0][..., 0].size)
    return [cv2.resize(each, None, fx=scale, fy=scale) for each in pictures], scale * scene.corners


class _AllRead(Exception):
    pass


def by_transcribe(files: list[Path]) -> list[float]:
    """The seconds of each picture. The final pass is left out."""
    ticks = [process_time()]

    def lap(*_: object) -> None:
        ticks.append(process_time())
        if len(ticks) > len(files):
            raise _AllRead

    with suppress(_AllRead):
        read_source(find_sources(files)[0], Known(), onlooker=lap)
    return np.diff(ticks).tolist()


def on_the_clock(files: list[Path]) -> list[float]:
    """The seconds of each press, from loading its picture to the report of it."""
    with tempfile.TemporaryDirectory() as scratch:
        store = GameStore(Path(scratch))
        writer = Writer(store, _drop)
        core = Core(Config(), Calendar(), writer, _drop)
        core.start(parse_new_game("90+30"), 0)
        writer.wait()
        assert core.state.game and core.state.record
        game = store.game(core.state.game)
        game.pictures.mkdir(exist_ok=True)
        job = GameReading(game, core.state.record, Album(game.pictures), [], Readers(), _drop)
        seconds = []
        for press, file in enumerate(files):
            (game.pictures / Shot(press).name).symlink_to(file)
            if press:
                job.record = job.record.apply(Press(press * 1000, press % 2 == 1))
            job.shots.append(Shot(press))
            start = process_time()
            if not job.unread:
                sys.exit(f"The clock stopped reading before {file.name}.")
            job.read_next(live=True)
            job.progress(live=False)
            seconds.append(process_time() - start)
        return seconds


def between_games(file: Path) -> float:
    start = process_time()
    with suppress(BoardError):
        scout(cv2.imread(str(file)), NextStart(), GameReader)
    return process_time() - start


_WAYS: dict[str, Callable[[list[Path]], list[float]]] = {
    "transcribe": by_transcribe,
    "clock": on_the_clock,
}


_COLUMNS = {
    **{way: [f"{way} {place}" for place in _PLACES] for way in _WAYS},
    "scouting": ["scouting "],
}
_BAD = [column for columns in _COLUMNS.values() for column in columns]
_SHOWN = [*_BAD, *(f"{way} after" for way in _WAYS), "own decoding"]


def measure(game: Game, kind: str, folder: Path) -> Iterator[tuple[str, float]]:
    """For each picture that counts: its column, and its cost in decodings."""
    (pictures, corners), rng = game, np.random.default_rng(0)
    good = [_saved(folder / f"{n:03}.jpg", each) for n, each in enumerate(pictures)]
    bad = {
        n: _saved(folder / f"{n:03} bad.jpg", KINDS[kind](pictures[n], corners, rng))
        for numbers in _PLACES.values()
        for n in numbers
    }
    usual, own = (median(map(decoding_seconds, each)) for each in (good, bad.values()))
    unit = min(usual, own)
    yield "own decoding", own / usual
    broken = [file if n in _START else bad.get(n, file) for n, file in enumerate(good)]
    for way, read in _WAYS.items():
        opening, middle = read([bad[n] for n in _START]), read(broken)
        for place, numbers in _PLACES.items():
            seconds = opening if numbers is _START else middle
            yield from ((f"{way} {place}", seconds[n] / unit) for n in numbers)
        yield f"{way} after", middle[_RUN.stop] / usual
    yield from (("scouting ", between_games(bad[n]) / unit) for n in _START)


def row_for(kind: str, games: list[Game]) -> dict[str, float]:
    """Prints and returns each column's mean."""
    costs = defaultdict(list)
    for game in games:
        with tempfile.TemporaryDirectory() as folder:
            for column, cost in measure(game, kind, Path(folder)):
                costs[column].append(cost)
    means = {column: fmean(costs[column]) for column in _SHOWN}
    worst = max(max(costs[column]) for column in _BAD)
    print(f"{kind:15}", *(f"{each:10.1f}" for each in (*means.values(), worst)), flush=True)
    return means


def _saved(file: Path, picture: np.ndarray) -> Path:
    cv2.imwrite(str(file), picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])
    return file


def _drop(message: object) -> None:
    pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", type=Path, help="folders of pictures and meta.json")
    parser.add_argument("--drawn", action="store_true", help="use no real games")
    parser.add_argument("--kind", action="append", choices=KINDS, help="only this kind")
    args = parser.parse_args()
    shared = [SHARED / name for name in _GAMES if (SHARED / name).is_dir() and not args.drawn]
    games = [*map(real_game, args.games or shared)] or [drawn_game()]
    logging.getLogger("chessitize").setLevel(logging.ERROR)
    np.empty(30_000_000, np.uint8)  # As in stages.py, lest decoding be slow and flatter us.
    for words in zip(*(column.split(" ") for column in (*_SHOWN, "single worst")), strict=True):
        print(" " * 15, *(f"{word:>10}" for word in words))
    rows = [row_for(kind, games) for kind in args.kind or KINDS]
    print('"After" is the first good picture after the run, and is not in the means below.')
    means = {way: fmean(r[c] for r in rows for c in cs) for way, cs in _COLUMNS.items()}
    for way, mean in means.items():
        print(f"{way}: {mean:.1f} × (limit {LIMIT})")
    sys.exit(int(max(means.values()) > LIMIT))


if __name__ == "__main__":
    main()
