"""An arm reaching over the board."""

from dataclasses import dataclass

import cv2
import numpy as np

from chessitize.mock.simulator.lens import Lens
from chessitize.mock.simulator.surfaces import any_colour, cloud, colour, tinted


@dataclass(frozen=True, eq=False)
class Limb:
    start: np.ndarray
    end: np.ndarray
    radius: float
    clothed: bool = False


@dataclass(frozen=True)
class Arm:
    target: tuple[float, float]
    """The board point under the fingers."""
    bearing: float
    """Degrees from the fingers to the elbow: 90 is Black's side and 270 White's."""
    seed: int = 0

    def limbs(self) -> list[Limb]:
        rng = np.random.default_rng([self.seed, 2])
        size, turn = rng.uniform(0.75, 1.5), np.radians(self.bearing)
        back = np.array([np.cos(turn), np.sin(turn), 0]) * size
        side = np.array([-back[1], back[0], 0])
        up = np.array([0, 0, 1.0])
        tips = np.array([*self.target, rng.uniform(0.6, 1.8)])
        knuckles = tips + back * rng.uniform(0.4, 1.3) + up * rng.uniform(0.2, 0.8)
        wrist = knuckles + back * 1.4 + side * rng.normal(0, 0.2)
        elbow = wrist + back * 6 + side * rng.normal(0, 1) + up * rng.uniform(-1, 1)
        limbs = [Limb(knuckles + back * 0.4, wrist - back * 0.5, 0.68 * size)]
        limbs.append(Limb(wrist - back * 0.5, elbow, 0.52 * size))
        spread = rng.uniform(0.3, 1.5)
        for offset in (-0.5, -0.17, 0.17, 0.5):
            end = tips + side * offset * spread + back * rng.uniform(0, 0.6)
            limbs.append(Limb(knuckles + side * offset, end, 0.16 * size))
        thumb = side * rng.choice([-1, 1])
        limbs.append(Limb(wrist - back * 0.5 + thumb * 0.5, tips + thumb * spread, 0.18 * size))
        if rng.random() < 0.55:
            cuff = wrist + (elbow - wrist) * rng.uniform(0.1, 0.5)
            limbs.append(Limb(cuff, elbow, rng.uniform(0.6, 1.1) * size, clothed=True))
        return limbs

    def draw(self, picture: np.ndarray, lens: Lens) -> np.ndarray:
        """Paint the arm on a float picture; return how much of each pixel it covers."""
        rng = np.random.default_rng([self.seed, 3])
        skin = colour(rng.uniform(-0.02, 0.1), rng.uniform(0.1, 0.6), rng.uniform(0.3, 1.1))
        masks = np.zeros((2, *picture.shape[:2]), np.uint8)
        for limb in self.limbs():
            steps = np.linspace(limb.start, limb.end, 7)
            pixels = lens.project(steps).clip(-5000, 5000).astype(int).tolist()
            for i in range(6):
                width = min(round(2 * limb.radius * lens.scale(steps[i])), 1000)
                cv2.line(masks[int(limb.clothed)], pixels[i], pixels[i + 1], 1, max(width, 1))
        unit = lens.scale(np.array([4.0, 4, 1]))
        smear = (2 + unit * 1.1 * rng.random() ** 3 * rng.random(2)).astype(int).tolist()
        relief = rng.uniform(0, 0.6)
        covered = np.zeros(picture.shape[:2], np.float32)
        for mask, paint, creases in zip(masks, (skin, any_colour(rng)), (0.05, 0.15), strict=True):
            if not mask.any():
                continue
            solid = mask.astype(np.float32)
            roundness = cv2.blur(solid, (int(unit * 0.6) + 1,) * 2)
            shade = (1 - relief + relief * roundness) * (
                1 + creases * cloud(rng, lens.size, (30, 24))
            )
            cover = cv2.blur(solid, smear)
            picture[:] = cv2.blendLinear(tinted(shade, paint), picture, cover, 1 - cover)
            covered = np.maximum(covered, cover)
        return covered
