"""Small text. Pillow's own bitmap font covers Latin-1; other scripts use DejaVu if it is there."""

import textwrap
import unicodedata
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

LETTER_WIDTH = 6
LINE_HEIGHT = 11


@cache
def _bitmap_font() -> ImageFont.ImageFont | ImageFont.FreeTypeFont:
    return getattr(ImageFont, "load_default_imagefont", ImageFont.load_default)()


@cache
def _wide_font() -> ImageFont.FreeTypeFont | None:
    try:
        return ImageFont.truetype("DejaVuSansMono.ttf", 10)
    except (ImportError, OSError):
        return None


def wrap(paragraphs: tuple[str, ...], width: int) -> list[str]:
    return [line for text in paragraphs for line in textwrap.wrap(text, width // LETTER_WIDTH)]


@lru_cache(maxsize=128)
def letter(text: str, width: int) -> Image.Image:
    """A mask of one line, cut to `width` pixels."""
    text = unicodedata.normalize("NFC", " ".join(text[:200].split()))
    room = max(1, width // LETTER_WIDTH)
    text = text if len(text) <= room else text[: room - 1] + "."
    mask = Image.new("1", (len(text) * LETTER_WIDTH + bool(text), LINE_HEIGHT))
    draw = ImageDraw.Draw(mask)
    for n, mark in enumerate(text):
        wide = _wide_font() if ord(mark) > 0xFF and mark.isprintable() else None
        x = 1 + n * LETTER_WIDTH
        if wide:
            draw.text((x, -1), mark, font=wide, fill=1)
        else:
            # The space makes room for letters, such as T, that overhang to the left.
            draw.text((x - LETTER_WIDTH, 0), " " + _plain(mark), font=_bitmap_font(), fill=1)
    return mask


def _plain(mark: str) -> str:
    """The letter itself, or else without its accent, or else a question mark."""
    for candidate in (mark, unicodedata.normalize("NFKD", mark)[0]):
        if ord(candidate) <= 0xFF and candidate.isprintable():
            return candidate
    return "?"
