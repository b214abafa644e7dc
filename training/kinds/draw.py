"""Make portraits to train on: ray-traced ones, or else the simulator's.

A piece's kind is independent of its square and its neighbours. The ray tracer's own two sets are
kept for measuring, though the random shapes were widened after a look at them.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from tqdm import trange

from chessitize.mock.simulator.lens import Lens
from chessitize.mock.simulator.pieces import Man
from chessitize.mock.simulator.scene import Scene, random_viewpoint
from training.kinds.layouts import layout, sitters
from training.kinds.tracing import Sitting, Tracer
from vision.grid import Grid
from vision.portraits import cut
from vision.pyramid import Pyramid
from vision.view import Sampler, camera_position, facing

_SETS_A_FILE = 100


def simulated(seed: int) -> Iterator[Sitting]:
    """Cut from whole pictures, with the camera's place worked out as the clock does."""
    rng = np.random.default_rng([seed, 9])
    position, size = random_viewpoint(rng.uniform(0, 76), rng), (640, 420)
    lens = Lens.aimed(position, rng.normal(0, 0.04), size, rng.uniform(0.4, 1.2))
    scene = Scene(seed, seed, lens)
    grid = Grid.from_corners(scene.corners + rng.normal(0, 1, (4, 2)))
    camera = camera_position(grid, size)
    for _ in range(5):
        pieces, men = layout(rng), []
        for piece, place in pieces:
            x, y = place + rng.normal(0, scene.untidiness, 2).clip(-0.34, 0.34)
            men.append(Man(piece, x, y, rng.uniform(0, 2 * np.pi), rng.normal(1, 0.05)))
        if chosen := sitters(pieces, rng):
            squares = [int(x) + 8 * int(y) for _, (x, y) in chosen]
            sampler = Sampler(grid, camera, facing(camera))
            pixels, steepness = cut(Pyramid(scene.draw(men)), sampler, squares)
            yield chosen, np.array(pixels), steepness


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ray-tracer", type=Path, help="its folder")
    parser.add_argument("--first", type=int, default=0, help="the first set's seed")
    parser.add_argument("--sets", type=int, default=2000)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    args.folder.mkdir(parents=True, exist_ok=True)
    sittings = Tracer(args.ray_tracer).sittings if args.ray_tracer else simulated
    rows: list[tuple] = []
    for done in trange(1, args.sets + 1, unit="set", mininterval=20):
        seed = args.first + done - 1
        for pieces, pixels, steepness in sittings(seed):
            for (piece, _), *portrait in zip(pieces, pixels, steepness, strict=True):
                rows.append((*portrait, piece.color, piece.piece_type - 1, seed))
        if done % _SETS_A_FILE == 0 or done == args.sets:
            names = "pixels", "steepness", "is_white", "kind", "set"
            columns = dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))
            np.savez(args.folder / f"{seed:06}.npz", allow_pickle=False, **columns)
            rows = []


if __name__ == "__main__":
    main()
