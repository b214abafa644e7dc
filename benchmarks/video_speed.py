"""How long `transcribe` takes on a 720p video, against merely decoding it."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess
import numpy as np

from benchmarks.video_film import Film, encode
from chessitize.mock.simulator.scene import Scene

_OPERA_GAME = (
    "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7"
    " O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#"
)
_RATE = 30
_LIMIT = 2
_DECODERS = {
    "OpenCV, to BGR": "import cv2; v = cv2.VideoCapture(path)\nwhile v.read()[0]: pass",
    "PyAV, unconverted": "import av; c = av.open(path); c.streams.video[0].thread_type = 'AUTO'\n"
    "for _ in c.decode(video=0): pass",
}


def film_game(path: Path) -> None:
    """At the pace of three-minute chess."""
    film = Film(Scene.random(3_100_000, 35.0))
    film.grain = 3.0
    rng = np.random.default_rng(0)
    film.wait(2)
    for san in _OPERA_GAME.split():
        film.play(film.board.parse_san(san))
        film.wait(rng.uniform(0.5, 4))
    encode(path, film.frames(_RATE), _RATE, "superfast")


def measure(title: str, *arguments: str) -> tuple[float, float, str]:
    """A Python process's wall and CPU seconds, start-up included, and its output."""
    start = time.monotonic()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{title} failed")
    wall, cpu = time.monotonic() - start, usage.ru_utime + usage.ru_stime
    print(f"{title}: {wall:.1f} s, {cpu:.1f} s of CPU")
    return wall, cpu, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path, help="drawn here first if it is missing")
    with tempfile.TemporaryDirectory() as scratch:
        path = parser.parse_args().video or Path(scratch, "game.mp4")
        if not path.exists():
            film_game(path)
        wall, cpu, output = measure(
            "transcribe", "-m", "chessitize", "transcribe", "--json", str(path)
        )
        moves = [chess.Move.from_uci(m["uci"]) for m in json.loads(output.splitlines()[0])["moves"]]
        print(" ", chess.Board().variation_san(moves))
        ratios = []
        for title, code in _DECODERS.items():
            base_wall, base_cpu, _ = measure(title, "-c", f"path = {str(path)!r}\n{code}")
            print(
                f"  transcribe takes {wall / base_wall:.2f} times that, {cpu / base_cpu:.2f} in CPU"
            )
            ratios.append(cpu / base_cpu)
    sys.exit(int(max(ratios) > _LIMIT))


if __name__ == "__main__":
    main()
