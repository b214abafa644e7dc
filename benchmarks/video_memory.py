"""Memory in use while one long video of many short games is read. Linux only."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.video_film import Film, encode
from chessitize.mock.simulator.scene import Scene
from chessitize.reading.transcription import read_games

_MOVES = ("e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#")
_PARTS = 5


def resident_mib() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=25)
    count = parser.parse_args().games
    film = Film(Scene.random(3_100_000, 35.0, size=(480, 320)))
    for san in _MOVES:
        film.wait(0.5)
        film.play(film.board.parse_san(san))
    film.wait(0.5)
    peaks = [0.0] * _PARTS

    def progress(share: float) -> None:
        part = min(int(share * _PARTS), _PARTS - 1)
        peaks[part] = max(peaks[part], resident_mib())

    with tempfile.TemporaryDirectory() as scratch:
        path = encode(Path(scratch, "games.ts"), film.frames(10), 10)
        path.write_bytes(path.read_bytes() * count)
        games = read_games([path], progress=progress)
    exact = sum(tuple(move.san for move in game.moves) == _MOVES for game in games)
    print(f"{len(games)} games found of {count}, {exact} exact")
    print("Peak MiB in each fifth:", *(f"{peak:.0f}" for peak in peaks))


if __name__ == "__main__":
    main()
