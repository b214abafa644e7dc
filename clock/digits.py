"""Seven-segment digits, drawn as large as their box allows."""

from PIL import ImageDraw

Box = tuple[int, int, int, int]

# a top, b upper right, c lower right, d bottom, e lower left, f upper left, g middle
_SEGMENTS = {
    "0": "abcdef",
    "1": "bc",
    "2": "abdeg",
    "3": "abcdg",
    "4": "bcfg",
    "5": "acdfg",
    "6": "acdefg",
    "7": "abc",
    "8": "abcdefg",
    "9": "abcdfg",
}
_GAP = 4
_MAX_WIDTH = 28
_SMALL_BELOW = 20


def draw_number(
    draw: ImageDraw.ImageDraw, text: str, box: Box, *, ink: int = 1
) -> list[tuple[int, int]]:
    """Centre digits, colons and points in x, y, width, height. Gives each one's x and width."""
    left, top, width, height = box
    digits = sum(mark.isdigit() for mark in text)
    stroke, gap, widest = 6 if digits <= 4 else 4, _GAP, _MAX_WIDTH
    if height < _SMALL_BELOW:
        stroke, gap, widest = 2, 2, 10
    room = width - (len(text) - 1) * gap - (len(text) - digits) * stroke
    digit_width = min(widest, room // digits)
    x = left + (room - digits * digit_width) // 2
    spans = []
    for mark in text:
        span = digit_width if mark.isdigit() else stroke
        for x0, y0, w, h in _bars(mark, span, height, stroke):
            draw.rectangle((x + x0, top + y0, x + x0 + w - 1, top + y0 + h - 1), fill=ink)
        spans.append((x, span))
        x += span + gap
    return spans


def _bars(mark: str, width: int, height: int, stroke: int) -> list[Box]:
    if mark == ".":
        return [(0, height - stroke, stroke, stroke)]
    if mark == ":":
        return [(0, height * n // 10 - stroke // 2, stroke, stroke) for n in (3, 7)]
    middle = (height - stroke) // 2
    right = (width - stroke) // 2 if mark == "1" else width - stroke
    bars = {
        "a": (0, 0, width, stroke),
        "b": (right, 0, stroke, middle + stroke),
        "c": (right, middle, stroke, height - middle),
        "d": (0, height - stroke, width, stroke),
        "e": (0, middle, stroke, height - middle),
        "f": (0, 0, stroke, middle + stroke),
        "g": (0, middle, width, stroke),
    }
    return [bars[segment] for segment in _SEGMENTS[mark]]
