"""Portraits of random sets at a club's table, by the ray tracer that the project shares."""

import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import drjit as dr
import mitsuba as mi
import numpy as np

from training.kinds.layouts import Placed, layout, sitters
from training.kinds.sets import carve_set
from vision.portraits import HEIGHT, WIDTH, windows

Sitting = tuple[list[Placed], np.ndarray, np.ndarray]
"""Some pieces, with the pixels and the steepness of each one's portrait."""

_SAMPLES = 5
_LAYOUTS = 3


class Tracer:
    def __init__(self, folder: Path) -> None:
        mi.set_variant("llvm_ad_rgb")
        sys.path.append(str(folder))
        self._club = importlib.import_module("club").Club
        self._finishes = importlib.import_module("surfaces").MEN
        self._hand = dict(np.load(folder / "hand.npz"))

    def sittings(self, seed: int) -> Iterator[Sitting]:
        """Of one set, on one board, in one light, from one place."""
        rng = np.random.default_rng([seed, 8])
        tints = rng.uniform(0.6, 1, 3) * 245, rng.uniform(0.1, 1, 3) * rng.uniform(20, 170)
        self._finishes["tinted"] = (*tints, rng.uniform(0.2, 0.7))
        club = self._club(rng, carve_set(seed), self._hand, rng.uniform(12, 44))
        camera = club.camera.position if rng.random() < 0.75 else _any_camera(rng)
        size = np.exp(rng.normal(-0.02, 0.05) + rng.normal(0, 0.04, 2))
        for man in club.men.values():
            man.vertices[:, :3] *= size[[0, 0, 1]]
        gain, untidiness = 0.0, rng.uniform(0.03, 0.15)
        for _ in range(_LAYOUTS):
            pieces, men = layout(rng), []
            for piece, place in pieces:
                x, y = place + rng.normal(0, untidiness, 2).clip(-0.32, 0.32)
                man = club.men[piece.color, piece.piece_type]
                men.append(man.placed((x, y, 0), rng.uniform(0, 360)))
            if not (chosen := sitters(pieces, rng)):
                continue
            places = np.array([place for _, place in chosen])
            places += rng.normal(0, 0.035, 2) + rng.normal(0, 0.02, places.shape)
            corners, steepness = windows(places, camera)
            light = _trace(club.stage.set(club.fixed + men), camera, corners)
            gain = gain or rng.uniform(0.14, 0.3) / light.mean()
            pixels = cv2.pow((light * gain).clip(0, 1), 1 / 2.2)[..., ::-1] * 255
            yield chosen, pixels.astype(np.uint8).reshape(-1, HEIGHT, WIDTH, 3), steepness


def _any_camera(rng: np.random.Generator) -> np.ndarray:
    """From either side of the board, since the players sit at the other two."""
    tilt, bearing = np.radians([rng.uniform(0, 76), rng.uniform(-45, 45) + 180 * rng.integers(2)])
    towards = [np.sin(tilt) * np.cos(bearing), np.sin(tilt) * np.sin(bearing), np.cos(tilt)]
    return np.array([4, 4, 0]) + np.array(towards) * rng.uniform(10, 18)


def _trace(stage: Any, camera: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The radiance through each window, with the windows one above another."""
    lane = dr.arange(mi.UInt32, len(corners) * HEIGHT * WIDTH * _SAMPLES)
    pixel, sample = lane // _SAMPLES, mi.Float(lane % _SAMPLES)
    window = pixel // (HEIGHT * WIDTH)
    edges = [corners[:, 0] - camera, corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]]
    first, across, down = (dr.gather(mi.Vector3f, mi.Float(each.ravel()), window) for each in edges)

    def spread(step: float, salt: int) -> Any:
        """Even within a pixel, and the same all over a window, so that there is no speckle."""
        value = sample * step + mi.sample_tea_float32(window, mi.UInt32(salt), 4)
        return value - dr.floor(value)

    x = (mi.Float(pixel % WIDTH) + spread(0.7549, 0)) / WIDTH
    y = (mi.Float(pixel // WIDTH % HEIGHT) + spread(0.5698, 1)) / HEIGHT
    origin = mi.Point3f(*(dr.opaque(mi.Float, float(each)) for each in camera))
    samples = spread(1 / _SAMPLES, 2), spread(0.618, 3), spread(0.4142, 4)
    light = stage.shade(origin, dr.normalize(first + across * x + down * y), *samples)
    dr.eval(light)
    sums = np.stack([dr.block_sum(each, _SAMPLES).numpy() for each in light], axis=-1)
    return np.nan_to_num(sums).reshape(-1, WIDTH, 3) / _SAMPLES
