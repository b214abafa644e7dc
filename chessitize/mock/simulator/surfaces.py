"""Colours and textures of boards, pieces and tables. Colours are BGR, from 0 to 1."""

import colorsys
import functools

import cv2
import numpy as np

TEXELS = 32
REACH = 1.5
"""How far the board's texture reaches beyond the playing area, in squares."""
_SIDE = int((8 + 2 * REACH) * TEXELS)


def colour(hue: float, saturation: float, value: float) -> np.ndarray:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def _wood(rng: np.random.Generator, low: float, high: float, richness: float) -> np.ndarray:
    return colour(rng.uniform(0.02, 0.14), rng.uniform(0.1, 1) * richness, rng.uniform(low, high))


def any_colour(rng: np.random.Generator, low: float = 0.05, high: float = 0.95) -> np.ndarray:
    return colour(rng.random(), rng.random() ** 1.5, rng.uniform(low, high))


def brightness(bgr: np.ndarray) -> float:
    return float(bgr @ [0.114, 0.587, 0.299])


def cloud(rng: np.random.Generator, size: tuple[int, int], cells: tuple[int, int]) -> np.ndarray:
    """Smooth noise of about unit spread, with `cells` bumps across and down."""
    coarse = rng.standard_normal(cells[::-1], dtype=np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def tinted(shade: np.ndarray, bgr: np.ndarray) -> np.ndarray:
    return cv2.merge([shade * float(channel) for channel in bgr])


def piece_colours(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """White's and Black's."""
    while True:
        kind = rng.random()
        if kind < 0.4:
            white, black = _wood(rng, 0.7, 1, 0.4), any_colour(rng, 0.03, 0.2)
        elif kind < 0.82:
            white, black = _wood(rng, 0.55, 0.95, 0.75), _wood(rng, 0.06, 0.45, 0.85)
        else:
            white = colour(rng.uniform(0.05, 0.2), rng.random(), rng.uniform(0.65, 1))
            black = colour(rng.random(), rng.uniform(0.5, 1), rng.uniform(0.2, 0.7))
        if brightness(white) > 1.6 * brightness(black) + 0.05:
            return white, black


def _square_colours(rng: np.random.Generator, wooden: bool) -> tuple[np.ndarray, np.ndarray]:
    while True:
        if wooden:
            light, dark = _wood(rng, 0.55, 1, 0.6), _wood(rng, 0.15, 0.8, 0.85)
        else:
            light = _wood(rng, 0.7, 1, 0.4) if rng.random() < 0.75 else any_colour(rng, 0.7, 1)
            hue = rng.choice([0.36, 0.4, 0.62, rng.random()]) + rng.normal(0, 0.03)
            dark = colour(hue, rng.uniform(0.1, 1), rng.uniform(0.04, 0.65))
        if brightness(light) > 1.2 * brightness(dark) + 0.05:
            return light, dark


@functools.cache
def _coordinates() -> tuple[np.ndarray, np.ndarray]:
    along = (np.arange(_SIDE, dtype=np.float32) + 0.5) / TEXELS - REACH
    return along[None, :], along[:, None]


def _texel(x: float, y: float) -> tuple[int, int]:
    return round((x + REACH) * TEXELS), round((y + REACH) * TEXELS)


def board_texture(rng: np.random.Generator) -> np.ndarray:
    """The board with its border, as BGR and opacity."""
    wooden = rng.random() < 0.5
    light, dark = _square_colours(rng, wooden)
    frame = [light, light, dark, _wood(rng, 0.08, 0.8, 0.9)][rng.integers(4)]
    texture = tinted(np.ones((_SIDE, _SIDE), np.float32), frame)
    is_light = (np.indices((8, 8)).sum(axis=0) + (rng.random() < 0.1)) % 2 == 1
    variety = rng.uniform(0, 0.08 if wooden else 0.015)
    squares = np.where(is_light[..., None], light, dark) * rng.normal(1, variety, (8, 8, 1))
    area = slice(_texel(0, 0)[0], _texel(8, 8)[0])
    texture[area, area] = squares.repeat(TEXELS, axis=0).repeat(TEXELS, axis=1)
    border = 0 if rng.random() < 0.12 else rng.uniform(0.15, 1.1)
    _print_on(texture, [dark, dark * 0.3, light][rng.integers(3)], border, rng)
    if wooden:
        texture *= _grain(is_light, area, rng)[..., None]
    x, y = _coordinates()
    opacity = (np.maximum(abs(x - 4), abs(y - 4)) < 4 + border).astype(np.float32)
    return cv2.merge([texture, opacity])


def _grain(is_light: np.ndarray, area: slice, rng: np.random.Generator) -> np.ndarray:
    size = (_SIDE, _SIDE)
    streaks = cloud(rng, size, (int(rng.integers(60, 220)), int(rng.integers(8, 30))))
    streaks += cloud(rng, size, (40, 30)) * rng.uniform(0, 1)
    streaks = streaks.T.copy() if rng.random() < 0.5 else streaks
    other = (streaks.T if rng.random() < 0.5 else streaks[::-1]) * rng.uniform(1, 2.5)
    lit = is_light.repeat(TEXELS, axis=0).repeat(TEXELS, axis=1)
    streaks[area, area] = np.where(lit, streaks[area, area], other[area, area])
    return 1 + streaks * rng.uniform(0.01, 0.07)


def _print_on(
    texture: np.ndarray, ink: np.ndarray, border: float, rng: np.random.Generator
) -> None:
    """Rules, a fold, coordinates and scuffs."""
    pen = ink.tolist()
    if rng.random() < 0.3:
        width = int(rng.integers(1, 3))
        for i in range(9):
            cv2.line(texture, _texel(i, 0), _texel(i, 8), pen, width)
            cv2.line(texture, _texel(0, i), _texel(8, i), pen, width)
    if rng.random() < 0.6:
        gap = rng.uniform(0, 0.2)
        corners = _texel(-gap, -gap), _texel(8 + gap, 8 + gap)
        cv2.rectangle(texture, *corners, pen, int(rng.integers(1, 4)))
    if rng.random() < 0.3:
        ends = (
            (_texel(-1, 4), _texel(9, 4)) if rng.random() < 0.7 else (_texel(4, -1), _texel(4, 9))
        )
        cv2.line(texture, *ends, (ink * 0.4).tolist(), int(rng.integers(1, 3)))
    if border > 0.4 and rng.random() < 0.7:
        letters = np.zeros(texture.shape[:2], np.uint8)
        for i in range(8):
            for side in (-0.45, 8.2):
                cv2.putText(letters, "abcdefgh"[i], _texel(i + 0.4, side + 0.25), 0, 0.35, 255)
                cv2.putText(letters, str(i + 1), _texel(side, i + 0.6), 0, 0.35, 255)
        texture[letters > 100] = ink
    for _ in range(rng.integers(8) if rng.random() < 0.3 else 0):
        start = rng.uniform(0, 8, 2)
        end = start + rng.normal(0, 0.15, 2)
        cv2.line(texture, _texel(*start), _texel(*end), any_colour(rng).tolist(), 1)


def table_picture(rng: np.random.Generator, size: tuple[int, int]) -> np.ndarray:
    """Whatever lies around the board."""
    base = _wood(rng, 0.15, 0.9, 0.9) if rng.random() < 0.6 else any_colour(rng)
    cells = int(rng.integers(3, 12)), int(rng.integers(3, 120))
    picture = tinted(1 + cloud(rng, size, cells) * rng.uniform(0, 0.1), base)
    for _ in range(rng.integers(12)):
        corner = rng.uniform(0, 1, 2) * size
        box = (corner.tolist(), (rng.uniform(0.01, 0.25, 2) * size[0]).tolist(), rng.uniform(0, 90))
        cv2.fillConvexPoly(picture, cv2.boxPoints(box).astype(np.int32), any_colour(rng).tolist())
    return picture
