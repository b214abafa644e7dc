"""How often and how exactly the board is found, and at what cost.

python -m benchmarks.find_boards [--rendered N] [--shared FOLDER]

The error is that of the first placement's worst corner, in squares. The real pictures were in view
while the finder was developed; the drawn ones' seeds were not.
"""

import argparse
import json
import random
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import chess
import cv2
import numpy as np

from chessitize.mock.simulator.scene import Scene
from vision.finder import find_grids
from vision.grid import OUTLINE, Grid, transform
from vision.pictures import load_picture

Case = tuple[np.ndarray, np.ndarray]
FIRST_SEED = 3_000_000


def corner_error(grid: Grid, corners: np.ndarray) -> float:
    """The worst corner's distance from the truth, in squares, in whichever turn fits."""
    places = transform(np.linalg.inv(Grid.from_corners(corners).matrix), grid.corners)
    return min(np.linalg.norm(np.roll(places, n, 0) - OUTLINE, axis=1).max() for n in range(4))


def real_boards(shared: Path) -> Iterator[Case]:
    for board in json.loads((shared / "boards/boards.json").read_text()):
        yield load_picture(shared / "boards" / board["file"]), _corners(board)


def real_games(shared: Path, shares: Iterable[float] = (0,)) -> Iterator[Case]:
    """Pictures from these shares of the way through each game, while its corners hold."""
    for file in sorted(shared.glob("games/*/*/meta.json")):
        meta, pictures = json.loads(file.read_text()), sorted(file.parent.glob("*.jpg"))
        for share in shares:
            if share == 0 or meta["camera"] == "fixed":
                yield load_picture(pictures[int(share * (len(pictures) - 1))]), _corners(meta)


def dimmed(cases: Iterable[Case]) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for picture, corners in cases:
        square = np.sqrt(cv2.contourArea(corners.astype(np.float32))) / 8
        dark = cv2.GaussianBlur(picture, (0, 0), square / 40) * 0.45
        yield rng.normal(dark, 5).clip(0, 255).astype(np.uint8), corners


def rendered(
    count: int, angles: tuple[int, int], plies: int = 0, lens: float = 0
) -> Iterator[Case]:
    for index in range(count):
        rng, board = random.Random(f"{index} {angles} {plies} {lens}"), chess.Board()
        while board.ply() < plies and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
        seed = FIRST_SEED + rng.randrange(10**6)
        scene = Scene.random(seed, rng.uniform(*angles), distortion=lens)
        yield scene.render(board), scene.corners


def _corners(label: dict) -> np.ndarray:
    return np.array([label["corners"][square] for square in ("a1", "h1", "h8", "a8")])


def report(name: str, cases: Iterable[Case]) -> None:
    rows = []
    for picture, corners in cases:
        start = time.process_time()
        grids = find_grids(picture)
        cost = time.process_time() - start
        errors = [corner_error(grid, corners) for grid in grids] or [np.inf]
        rows.append((errors[0], min(errors), cost))
    first, best, costs = np.array(rows).T
    counts = len(rows), (first < 0.2).sum(), (first < 0.5).sum(), (best < 0.5).sum()
    print(
        "",
        name,
        *counts,
        f"{np.median(first):.2f}",
        f"{np.median(costs) * 1e3:.0f} |",
        sep=" | ",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rendered", type=int, default=100, help="boards in each rendered row")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    print(" | Pictures | Count | Within 0.2 | Within 0.5 | Listed | Median error | Median ms |")
    if args.shared.is_dir():
        report("Real boards", real_boards(args.shared))
        report("Real games, first picture", real_games(args.shared))
        report("The same, dim and noisy", dimmed(real_games(args.shared)))
        report("Real games, middle and last picture", real_games(args.shared, (0.5, 1)))
    if count := args.rendered:
        report("Rendered start, 0–45°", rendered(count, (0, 45)))
        report("Rendered start, 45–75°", rendered(count, (45, 75)))
        report("Rendered after 40 plies, 45–75°", rendered(count, (45, 75), plies=40))
        report("Rendered start, 0–75°, 20% barrel distortion", rendered(count, (0, 75), lens=0.2))


if __name__ == "__main__":
    main()
