"""Random chess sets as meshes, from tournament shapes to plain and squat ones. The king is 1 tall.

One style runs through a set. Heights, heads and crowns vary from set to set far more than among
the sets that clubs use, so that the network must go by what they all have in common.
"""

from collections.abc import Callable

import numpy as np

from training.kinds.meshes import Mesh, Outline, arc, ball, joined, slab, turned

_HORSES = [
    # From the back of the neck over the ears and nose to the chest, in base radii and heights.
    "-.75 0 -.95 .35 -.8 .7 -.35 .93 -.05 .95 .05 1.05 .2 .9 .6 .76 1.1 .57 1.05 .42 .8 .42"
    " .55 .48 .15 .47 .6 .25 .78 .1 .7 0",
    "-.7 0 -.7 .3 -.85 .6 -.6 .88 -.1 1 .25 1.02 .3 .9 .65 .68 .95 .42 .8 .3 .55 .36"
    " .4 .5 .1 .52 .3 .3 .7 .12 .7 0",
    "-.7 0 -.8 .4 -.7 .75 -.45 .92 -.35 1.05 -.1 .92 .4 .88 1.15 .78 1.2 .6 .8 .57 .45 .55"
    " .2 .53 .3 .42 .6 .25 .72 .1 .65 0",
    "-.65 0 -.6 .35 -.55 .7 -.4 .9 -.2 1.03 0 .92 .35 .85 .75 .72 1.05 .6 .95 .46 .7 .48"
    " .45 .55 .25 .55 .35 .35 .55 .15 .65 0",
]


class _Carver:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng([seed, 7])
        self.some: Callable[[float, float], float] = self.rng.uniform
        self.radius = self.some(0.17, 0.27)
        self.foot = self.some(0.05, 0.14)
        self.is_plain = self.rng.random() < 0.12
        self.stem = self.some(0.4, 0.65) if self.is_plain else self.some(0.2, 0.46)
        self.taper = self.some(1, 2) if self.is_plain else self.some(1.4, 5)
        self.collar = self.some(0.52, 0.85)
        self.rings = 0 if self.is_plain else int(self.rng.choice([1, 2, 3], p=[0.3, 0.3, 0.4]))
        self.ring = self.some(0.009, 0.022)
        self.steps = self.rng.uniform([0.9, 0.9, 0.72, 0.72, 0.55], [1, 1.03, 0.98, 0.92, 0.8])
        self.head = self.some(0.85, 1.15)
        self.slimness = 1.0
        if seed % 2:  # Small heads on heavy feet.
            self.slimness, self.foot = self.some(0.7, 1), self.some(0.08, 0.24)
            self.head, self.collar = self.some(0.68, 1), self.some(0.42, 0.65)
            self.radius, self.stem = self.some(0.18, 0.25), min(self.stem, self.some(0.22, 0.42))
            self.steps[-1] *= self.some(0.75, 1)

    def base(self, radius: float) -> list[tuple[float, float]]:
        foot = self.foot * radius / self.radius
        levels = np.array([0.02, 0.4, 0.62, 0.8, 1]) * foot
        return [(0, 0), (radius, 0), *zip(self.steps * radius, levels, strict=True)]

    def body(self, radius: float, neck: float, rings: int, stem: float = 0) -> Mesh:
        """A foot, a stem and collars, up to the height `neck`."""
        outline, stem = self.base(radius), (stem or self.stem) * radius
        widest, foot = outline[-1]
        for share in (0.04, 0.12, 0.25, 0.45, 0.7, 1):
            swell = (widest - stem) * (1 - share) ** self.taper
            outline.append((stem + swell, foot + share * (neck - foot)))
        collars = []
        for i in range(rings):
            across = max(self.collar * (1 if i == 0 else 0.75), stem / radius + 0.1) * radius
            level = neck - self.ring * 2.3 * (rings - 1 - i)
            collars.append(turned(arc(level, across, self.ring, 5)))
        return joined(turned([*outline, (0, neck + 0.01)]), *collars)

    def pawn(self, height: float, radius: float) -> Mesh:
        across = min(radius * self.some(0.42, 0.68) * max(self.head, 0.95), height * 0.24)
        up = across * self.some(0.88, 1.15)
        body = self.body(radius, height - 1.85 * up, min(self.rings, 1), self.stem * 1.05)
        return joined(body, turned(arc(height - up, across, up, 9)))

    def rook(self, height: float, radius: float) -> Mesh:
        stem = self.some(0.42, 0.7) * self.slimness
        top = radius * self.some(0.66, 0.95) * self.slimness
        neck, notch = height * self.some(0.62, 0.8), height * self.some(0.05, 0.14)
        under, inner = top * self.some(0.82, 1.03), top * self.some(0.55, 0.8)
        floor = height - notch - self.some(0, 0.03)
        outline = [(stem * radius, neck - 0.02), (under, neck + 0.01), (under, neck + 0.02)]
        outline += [(top, height - notch - 0.005), (top, height - 0.004), (top - 0.004, height)]
        outline += [(inner, height), (inner, floor), (0, floor)]
        count, each = int(self.rng.choice([4, 4, 5, 6, 6, 8])), int(self.rng.integers(6, 10))
        points, faces = turned(outline, count * each)
        if self.rng.random() < 0.88:
            gaps = np.arange(len(points)) % each < self.rng.integers(2, 4)
            points[gaps, 2] = np.minimum(points[gaps, 2], height - notch)
        return joined(self.body(radius, neck, int(self.rng.integers(2)), stem), (points, faces))

    def knight(self, height: float, radius: float) -> Mesh:
        outline = self.base(radius)
        seat = outline[-1][1] + self.some(0, 0.08)
        outline += [(radius * self.some(0.6, 0.8), seat), (0, seat + 0.005)]
        horses = [np.array(each.split(), float).reshape(-1, 2) for each in _HORSES]
        horse = np.tensordot(self.rng.dirichlet([0.3] * len(horses)), horses, 1)
        horse += self.rng.normal(0, [0.05, 0.016], horse.shape)
        horse[:, 0] += horse[:, 1] * self.some(-0.15, 0.2)
        horse *= [radius * self.some(0.8, 1.25) * self.slimness, height - seat]
        horse[:, 1] += seat - 0.01
        points, faces = slab(horse, radius * self.some(0.3, 0.6), self.some(0.02, 0.1), 0.022)
        nose = np.clip(points[:, 0] / radius, 0, 1) * (points[:, 2] > 0.55 * height)
        points[:, 1] *= (1 - self.some(0, 0.4) * nose) * (1.15 - self.some(0, 0.6) * points[:, 2])
        if self.rng.random() < 0.12:  # A block with no foot.
            points[:, 2] = (points[:, 2] - seat) * height / (height - seat)
            return points * [1, self.some(1, 1.5), 1], faces
        return joined(turned(outline), (points, faces))

    def bishop(self, height: float, radius: float) -> Mesh:
        tip = self.some(0.016, 0.04) if self.rng.random() < 0.85 else 0.003
        across, length = radius * self.some(0.42, 0.68) * self.head, height * self.some(0.22, 0.38)
        neck = height - 1.6 * tip - length
        shares = np.linspace(0, 1, 20)
        swell = np.sin(np.pi * shares ** self.some(0.6, 0.9)).clip(0) ** self.some(0.6, 1)
        points, faces = turned(list(zip(across * swell, neck + shares * length, strict=True)), 20)
        if self.rng.random() < 0.8:
            off = points[:, 2] - neck - 0.55 * length - self.some(0.6, 1.8) * points[:, 0]
            slit = (abs(off) < self.some(0.014, 0.028)) & (points[:, 0] > -0.1 * across)
            points[slit, :2] *= 0.3
        body = self.body(radius, neck + 0.01, self.rings)
        return joined(body, (points, faces), ball(height - tip, tip * self.some(1, 1.3), tip))

    def cup(self, radius: float, neck: float, brim: float, top: float) -> Outline:
        """The outline of a crown that flares from the neck to a brim of radius `top`."""
        stem, flare = self.stem * radius * self.some(1, 1.25), self.some(0.7, 2.6)
        shares = np.linspace(0, 1, 6)
        radii = stem + (top - stem) * shares**flare
        return list(zip(radii, neck + shares * (brim - neck), strict=True))

    def queen(self, height: float, radius: float) -> Mesh:
        tip = self.some(0.016, 0.042) if self.rng.random() < 0.9 else 0.004
        dome, top = self.some(0.0, 0.06), radius * self.some(0.52, 0.9) * self.head
        brim = height - 1.7 * tip - dome
        neck = brim - height * self.some(0.1, 0.22)
        outline = [*self.cup(radius, neck, brim, top), (top * 0.85, brim), (top * 0.6, brim - 0.03)]
        count, style = int(self.rng.choice([6, 8, 8, 9, 10, 12])), self.rng.random()
        points, faces = turned(outline, 4 * count)
        parts = [ball(brim - 0.02, top * self.some(0.45, 0.8), dome + 0.022)]
        if style < 0.85:
            dips = np.array([0, 0.75, 1, 0.75])[np.arange(len(points)) % 4] * (points[:, 2] >= brim)
            points[:, 2] -= dips * self.some(0.012, 0.05)
            points[:, :2] *= 1 - dips[:, None] * self.some(0.03, 0.2)
        if style < 0.15:
            angles = np.arange(count) * 2 * np.pi / count
            parts += [ball(brim, 0.018, 0.018, top * np.cos(a), top * np.sin(a)) for a in angles]
        parts.append(ball(height - tip, tip * self.some(1, 1.3), tip))
        return joined(self.body(radius, neck, self.rings), (points, faces), *parts)

    def king(self, height: float, radius: float) -> Mesh:
        cross, dome = self.some(0.085, 0.19), self.some(0.01, 0.06)
        top, brim = radius * self.some(0.48, 0.8) * self.head, height - cross - dome
        neck = brim - self.some(0.09, 0.2)
        outline = [*self.cup(radius, neck, brim, top), (top * 0.95, brim + dome * 0.3)]
        outline += [(top * self.some(0.4, 0.7), brim + dome * 0.75), (0, brim + dome + 0.004)]
        if self.rng.random() < 0.85:
            arm, thin, flare = cross * self.some(0.3, 0.52), self.some(0.01, 0.022), self.some(1, 2)
            quarter = np.array([[arm, -thin * flare], [arm, thin * flare], [thin, thin]])
            turns = [np.linalg.matrix_power(np.array([[0, 1], [-1, 0]]), i) for i in range(4)]
            figure = np.vstack([quarter @ turn for turn in turns])
            figure[:, 1] += height - arm
            figure[9:11, 1] = height - cross - 0.01
            finial = slab(figure, self.some(0.01, 0.025), 0.008, 0.008)
        else:
            finial = turned([(0.02, height - cross), *arc(height - cross / 2, 0.04, cross / 2)])
        return joined(self.body(radius, neck, self.rings), turned(outline), finial)


def carve_set(seed: int) -> dict[str, np.ndarray]:
    """The points of each kind by its name, and its faces by that name and `_faces`."""
    carver = _Carver(seed)
    some, spread = carver.some, carver.some(0.75, 1.15)
    sizes = {
        carver.pawn: (some(0.44, 0.57), some(0.66, 0.85)),
        carver.knight: (some(0.57, 0.76), some(0.8, 0.98)),
        carver.bishop: (some(0.67, 0.83), some(0.78, 0.96)),
        carver.rook: (some(0.52, 0.66), some(0.8, 1)),
        carver.queen: (some(0.8, 0.94), some(0.9, 1.02)),
        carver.king: (1, 1),
    }
    men: dict[str, np.ndarray] = {}
    for carve, (height, width) in sizes.items():
        points, faces = carve(1 - (1 - height) * spread, width * carver.radius)
        men |= {carve.__name__: points, f"{carve.__name__}_faces": faces}
    return men
