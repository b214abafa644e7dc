"""A panel's pixels, for one 128×64 display or half of a wide one."""

from functools import lru_cache

import segno
from PIL import Image, ImageDraw

from clock.diagram import draw_board
from clock.digits import draw_number
from clock.keys import Side
from clock.lettering import LINE_HEIGHT, letter, wrap
from clock.screen import Code, Diagram, Digits, Face, Listing, Note, Panel, Prompt, Rank

WIDTH, HEIGHT = 128, 64
_FOOT = HEIGHT - LINE_HEIGHT
_ROWS = 4
_MOST_FOOTER_ROWS = 2
"""A longer footer takes the place of the time."""
_ICON = 12
_TIMES_HEIGHT = 19
# The largest QR code that leaves a margin at one pixel a module.
_MAX_QR_VERSION = 10


class _Canvas:
    def __init__(self) -> None:
        self.image = Image.new("1", (WIDTH, HEIGHT))
        self.draw = ImageDraw.Draw(self.image)

    def text(self, text: str, x: int, y: int, width: int, *, align: float = 0, ink: int = 1) -> int:
        """`align` runs from 0, left, to 1, right. Gives the width used."""
        mask = letter(text, width)
        if mask.width:
            self.draw.bitmap((x + int((width - mask.width) * align), y), mask, fill=ink)
        return mask.width

    def heading(self, text: str, x: int, y: int, width: int, most: int) -> int:
        """Centred, at up to `most` times the usual size. Gives the height used."""
        mask = letter(text, width)
        scale = max(1, min(most, width // mask.width))
        large = mask.resize((mask.width * scale, mask.height * scale), Image.Resampling.NEAREST)
        self.draw.bitmap((x + (width - large.width) // 2, y), large, fill=1)
        return large.height

    def bar(self, y: int) -> None:
        self.draw.rectangle((0, y, WIDTH - 1, y + LINE_HEIGHT - 1), fill=1)

    def menu(self, label: str) -> None:
        self.bar(_FOOT)
        self.text(label, 7, _FOOT, WIDTH - 14, align=0.5, ink=0)
        y = _FOOT + LINE_HEIGHT // 2
        for tip, base in ((1, 4), (WIDTH - 2, WIDTH - 5)):
            self.draw.polygon(((tip, y), (base, y - 3), (base, y + 3)), fill=0)


@lru_cache(maxsize=8)
def draw_panel(panel: Panel) -> Image.Image:
    """A one-bit image, which the caller must not change."""
    canvas = _Canvas()
    match panel:
        case Face():
            _face(canvas, panel)
        case Listing():
            _listing(canvas, panel)
        case Digits():
            _digits(canvas, panel)
        case Note():
            _note(canvas, panel)
        case Code():
            _code(canvas, panel)
        case Rank():
            _rank(canvas, panel)
        case Prompt():
            _prompt(canvas, panel)
        case Diagram():
            _diagram(canvas, panel)
    return canvas.image


def _face(canvas: _Canvas, face: Face) -> None:
    ink = int(not face.running)
    if face.running:
        canvas.bar(0)
    left, right = 2, WIDTH - 2
    if face.flag:
        canvas.draw.line((left, 1, left, 9), fill=ink)
        canvas.draw.rectangle((left, 1, left + 8, 5), fill=ink)
        left += _ICON
    if face.blind:
        canvas.draw.rectangle((right - 8, 1, right, 9), outline=ink)
        canvas.draw.line((right - 8, 1, right, 9), fill=ink)
        canvas.draw.line((right - 8, 9, right, 1), fill=ink)
        right -= _ICON
    detail = canvas.text(face.detail, left, 0, right - left, align=1, ink=ink)
    canvas.text(face.title, left, 0, right - left - (detail and detail + 4), ink=ink)
    top = LINE_HEIGHT + 2
    footer = tuple(face.footer.split("\n"))
    rows = bool(face.footer) if face.footer_is_menu else len(wrap(footer, WIDTH))
    if rows > _MOST_FOOTER_ROWS:
        return _paragraphs(canvas, footer, (0, top, WIDTH, HEIGHT))
    foot = HEIGHT - rows * LINE_HEIGHT
    draw_number(canvas.draw, face.time, (2, top, WIDTH - 4, foot - 2 * bool(rows) - top))
    if face.footer_is_menu:
        canvas.menu(face.footer)
    else:
        _paragraphs(canvas, footer, (0, foot, WIDTH, HEIGHT))


def _rank(canvas: _Canvas, rank: Rank) -> None:
    canvas.text(rank.title, 0, 0, WIDTH, align=0.5)
    cell, top = WIDTH // 8, 18
    for n, (file, piece) in enumerate(zip("abcdefgh", rank.pieces, strict=True)):
        x, is_marked, mask = n * cell, file in rank.marked, letter(piece, cell)
        large = mask.resize((2 * mask.width, 2 * mask.height), Image.Resampling.NEAREST)
        canvas.draw.rectangle((x, top, x + cell - 1, top + large.height + 1), fill=int(is_marked))
        canvas.draw.bitmap((x + 1, top + 1), large, fill=int(not is_marked))
        canvas.text(file, x, top + large.height + 6, cell, align=0.5)


def _listing(canvas: _Canvas, listing: Listing) -> None:
    place = f"{listing.selected + 1}/{len(listing.rows)}"
    used = canvas.text(place, 0, 0, WIDTH - 1, align=1)
    canvas.text(listing.title, 1, 0, WIDTH - used - 4)
    canvas.draw.line((0, LINE_HEIGHT + 1, WIDTH, LINE_HEIGHT + 1), fill=1)
    first = max(0, min(listing.selected - 1, len(listing.rows) - _ROWS))
    for row, label in enumerate(listing.rows[first : first + _ROWS]):
        y = 16 + 12 * row
        chosen = first + row == listing.selected
        if chosen:
            canvas.bar(y)
        canvas.text(label, 1, y, WIDTH - 1, ink=int(not chosen))


def _digits(canvas: _Canvas, digits: Digits) -> None:
    canvas.text(digits.title, 0, 0, WIDTH, align=0.5)
    x, width = draw_number(canvas.draw, digits.text, (2, 15, WIDTH - 4, 40))[digits.cursor]
    canvas.draw.rectangle((x, 59, x + width - 1, 62), fill=1)


def _note(canvas: _Canvas, note: Note) -> None:
    top, bottom = 0, _FOOT if note.menu else HEIGHT
    if note.heading:
        top = canvas.heading(note.heading, 0, 0, WIDTH, 3)
    _paragraphs(canvas, note.lines, (0, top, WIDTH, bottom))
    if note.menu:
        canvas.menu(note.menu)


def _prompt(canvas: _Canvas, prompt: Prompt) -> None:
    half = WIDTH // 2
    for x, side, time in zip((0, half), Side, prompt.times, strict=True):
        runs = side is prompt.running
        canvas.draw.rectangle((x, 0, x + half - 1, _TIMES_HEIGHT - 1), fill=int(runs))
        draw_number(canvas.draw, time, (x + 3, 2, half - 6, _TIMES_HEIGHT - 4), ink=int(not runs))
    top, bottom = _TIMES_HEIGHT + 1, _FOOT if prompt.menu else HEIGHT
    if prompt.heading:
        spare = (bottom - top) // LINE_HEIGHT - len(wrap(prompt.lines, WIDTH))
        top += canvas.heading(prompt.heading, 0, top, WIDTH, max(2, min(3, spare)))
    _paragraphs(canvas, prompt.lines, (0, top, WIDTH, bottom))
    if prompt.menu:
        canvas.menu(prompt.menu)


def _diagram(canvas: _Canvas, diagram: Diagram) -> None:
    board = draw_board(diagram.rows, diagram.marked, HEIGHT)
    canvas.image.paste(board, (0, (HEIGHT - board.height) // 2))
    left = HEIGHT + 2
    top = canvas.heading(diagram.heading, left, 0, WIDTH - left, 2) if diagram.heading else 0
    _paragraphs(canvas, diagram.caption, (left, top, WIDTH, HEIGHT))


def _paragraphs(canvas: _Canvas, texts: tuple[str, ...], box: tuple[int, int, int, int]) -> None:
    left, top, right, bottom = box
    lines = wrap(texts, right - left)[: (bottom - top) // LINE_HEIGHT]
    top += (bottom - top - len(lines) * LINE_HEIGHT) // 2
    for n, line in enumerate(lines):
        canvas.text(line, left, top + n * LINE_HEIGHT, right - left, align=0.5)


def _code(canvas: _Canvas, code: Code) -> None:
    modules = _qr(code.text)
    if modules is None:
        _paragraphs(canvas, (*code.caption, "Link too long for a QR code"), (0, 0, WIDTH, HEIGHT))
        return
    side = modules.width * ((HEIGHT - 6) // modules.width)
    large = modules.resize((side, side), Image.Resampling.NEAREST)
    # Scanners want dark on light, with a light margin, so the background is lit.
    lit = HEIGHT + 2 if code.caption else WIDTH
    canvas.draw.rectangle((0, 0, lit - 1, HEIGHT), fill=1)
    canvas.draw.bitmap(((lit - side) // 2, (HEIGHT - side) // 2), large, fill=0)
    if code.caption:
        _paragraphs(canvas, code.caption, (lit + 2, 0, WIDTH, HEIGHT))


def _qr(text: str) -> Image.Image | None:
    """A mask of the dark modules, or None if they would not fit."""
    try:
        symbol = segno.make_qr(text, error="L")
    except ValueError:
        return None
    if int(symbol.version) > _MAX_QR_VERSION:
        return None
    size = len(symbol.matrix)
    dark = Image.frombytes("L", (size, size), b"".join(map(bytes, symbol.matrix)))
    return dark.point(lambda module: 255 * module).convert("1")
