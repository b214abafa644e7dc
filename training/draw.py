"""Draw the training pictures: short runs of views of one scene, with their labels."""

import argparse
import dataclasses
from pathlib import Path

import cv2
import numpy as np
from tqdm import trange

from chessitize.mock.simulator.arms import Arm
from chessitize.mock.simulator.lens import Lens
from chessitize.mock.simulator.scene import Scene, random_viewpoint
from training.layouts import Layout, first_layout, next_layout, spare_pieces
from vision.grid import BEND_TERMS, CENTRES, OUTLINE, Grid, transform
from vision.view import HEIGHTS, SIDE, Sampler, facing, squares_in_view

FRAMES = 4
SCENES_PER_SET = 30


def draw_run(seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The views, and for each cell its piece (0, 1-6 White, 7-12 Black) and percent hidden."""
    rng = np.random.default_rng([seed, 6])
    angle = rng.uniform(0, 50) if rng.random() < 0.5 else rng.uniform(50, 78)
    position = random_viewpoint(angle, rng)
    width = int(rng.choice([256, 352, 448]) * (1.3 if angle > 55 else 1))
    size = width, int(width * min(1, 0.22 + np.cos(np.radians(angle))))
    roll, margin = rng.normal(0, 0.04), rng.uniform(-0.1, 1)
    scene = Scene(seed, seed // SCENES_PER_SET, Lens.aimed(position, roll, size, margin))
    scene.spares = spare_pieces(rng, int(rng.integers(14)) if rng.random() < 0.5 else 0)
    cropped = angle < 55 and rng.random() < 0.2
    camera = _believed_camera(position, angle, cropped, rng)
    side = facing(camera)
    corner_error = rng.normal(0, rng.choice([0.02, 0.05, 0.1]), (4, 2))
    bend = rng.normal(0, rng.choice([0, 0.015, 0.04]), (BEND_TERMS, 2))
    hand_held, jitter = rng.random() < 0.12, rng.choice([0, 0.008, 0.025])
    quality = int(rng.integers(40, 95))

    views, labels = [], []
    layout = first_layout(scene, rng)
    for frame in range(FRAMES):
        if frame:
            layout = next_layout(scene, layout, rng)
            if rng.random() < 0.15:
                scene.relight()
            if rng.random() < 0.2:
                scene.spares += spare_pieces(rng, 1)
        shift = rng.normal(0, 0.05 * position[2], 3) * hand_held
        if hand_held:
            scene.move_camera(Lens.aimed(position + shift, roll, size, margin))
        picture = _picture(scene, layout, cropped, quality, rng)
        corners = OUTLINE + corner_error + rng.normal(0, 0.03 if hand_held else jitter, (4, 2))
        grid = Grid.from_corners(transform(scene.lens.ground, corners))
        sampler = Sampler(dataclasses.replace(grid, bend=bend), camera + shift, side)
        views.append(sampler.view(picture))
        labels.append(_labels(scene, layout)[:, squares_in_view(side)])
    return np.stack(views), np.stack(labels)


def _believed_camera(
    position: np.ndarray, angle: float, cropped: bool, rng: np.random.Generator
) -> np.ndarray:
    """The camera's place, as wrong as the corners of a real picture can make it."""
    middle = np.array([4, 4, 0])
    if cropped or (angle < 35 and rng.random() < 0.2):
        # A picture that was straightened before we got it seems to be taken from above.
        return middle + np.array([*rng.normal(0, 0.7, 2), rng.uniform(6.5, 13)])
    offset = (position - middle) * np.exp(rng.normal(0, 0.15 if angle < 55 else 0.07))
    offset[:2] += rng.normal(0, 0.9 if angle < 35 else 0.35, 2)
    offset[2] = max(offset[2] * np.exp(rng.normal(0, 0.06)), 2.5)
    return middle + offset


def _picture(
    scene: Scene, layout: Layout, cropped: bool, quality: int, rng: np.random.Generator
) -> np.ndarray:
    arm = None
    if rng.random() < 0.22:
        bearing = rng.choice([90, 270]) + rng.normal(0, 25 if rng.random() < 0.7 else 90)
        arm = Arm(
            (rng.uniform(-0.5, 8.5), rng.uniform(-1.5, 9.5)), bearing, int(rng.integers(10**6))
        )
    shade = rng.uniform(0.1, 0.5) if rng.random() < 0.15 else 0
    picture = scene.draw(list(layout.values()), arm, shade)
    if rng.random() < 0.03:
        picture = cv2.blur(picture, rng.integers(1, 9, 2).tolist())
    if rng.random() < 0.5:
        picture = cv2.imdecode(
            cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR
        )
    if cropped:
        inside = np.zeros(picture.shape[:2], np.uint8)
        cv2.fillConvexPoly(inside, scene.corners.round().astype(np.int32), 1)
        picture *= inside[..., None]
    return picture


def _labels(scene: Scene, layout: Layout) -> np.ndarray:
    labels = np.zeros((2, 64), np.uint8)
    for square, man in layout.items():
        labels[0, square] = man.piece.piece_type + 6 * (not man.piece.color)
    if scene.covered is not None:
        spots = np.array([[0, 0], [0.25, 0], [-0.25, 0], [0, 0.25], [0, -0.25]])
        pixels = transform(scene.lens.ground, CENTRES[:, None] + spots).astype(np.float32)
        labels[1] = 100 * cv2.remap(scene.covered, pixels, None, cv2.INTER_LINEAR).mean(axis=1)
    return labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first scene's seed")
    parser.add_argument("--scenes", type=int, default=9000)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    args.folder.mkdir(parents=True, exist_ok=True)
    shape = (args.scenes, FRAMES, len(HEIGHTS), SIDE, SIDE, 3)
    stem = args.folder / f"{args.first:06}"
    views = np.lib.format.open_memmap(f"{stem}.views.npy", "w+", np.uint8, shape)
    labels = np.zeros((args.scenes, FRAMES, 2, 8, 8), np.uint8)
    for i in trange(args.scenes, unit="scene", mininterval=5):
        views[i], labels[i] = draw_run(args.first + i)
    views.flush()
    np.save(f"{stem}.labels.npy", labels)


if __name__ == "__main__":
    main()
