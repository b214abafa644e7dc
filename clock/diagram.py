"""A board's pixels. White's pieces are lit inside and Black's are dark, on any square."""

from PIL import Image, ImageDraw

# An outline is #, and what it encloses is o.
_SMALL = """
    .......  ..###..  ...#...  #.#.#.#  #..#..#  ...#...
    .......  .#ooo#.  ..#o#..  #######  #.#o#.#  ..###..
    ...#...  #oooo#.  .#ooo#.  .#ooo#.  ##ooo##  ...#...
    ..#o#..  ###oo#.  .#ooo#.  .#ooo#.  #ooooo#  #######
    ..#o#..  ..#oo#.  ..#o#..  .#ooo#.  .#ooo#.  #ooooo#
    .#ooo#.  .#oooo#  ...#...  #ooooo#  ..#o#..  .#ooo#.
    .#####.  .######  .#####.  #######  .#####.  .#####.
"""
_LARGE_PAWN = """
    ...###...
    ..#ooo#..
    ..#ooo#..
    ..#ooo#..
    ...#o#...
    ...#o#...
    ..#ooo#..
    .#ooooo#.
    #ooooooo#
    #########
"""
_SHAPES = {piece: _SMALL.split()[n::6] for n, piece in enumerate("pnbrqk")}
_LARGE_FROM = 12


def draw_board(rows: tuple[str, ...], marked: frozenset[tuple[int, int]], most: int) -> Image.Image:
    """At most that many pixels a side. A marked square is lit."""
    cell = most // len(rows)
    margin = int(cell * len(rows) + 2 <= most)
    side = cell * len(rows) + 2 * margin
    image = Image.new("1", (side, side))
    draw = ImageDraw.Draw(image)
    if margin:
        draw.rectangle((0, 0, side - 1, side - 1), outline=1)
    for row, pieces in enumerate(rows):
        for column, piece in enumerate(pieces):
            x, y = margin + column * cell, margin + row * cell
            is_marked = (row, column) in marked
            if is_marked:  # No piece reaches its square's last row or column.
                draw.rectangle((x - 1, y - 1, x + cell - 1, y + cell - 1), fill=1)
            if piece != ".":
                _piece(draw, piece, x, y, cell, is_marked)
            elif (len(rows) - row + column) % 2 == 0:  # The light squares are dotted.
                dots = range(1, cell - 1, 2 if cell < _LARGE_FROM else 3)
                draw.point([(x + dx, y + dy) for dx in dots for dy in dots], fill=1)
    return image


def _piece(draw: ImageDraw.ImageDraw, piece: str, x: int, y: int, cell: int, is_lit: bool) -> None:
    is_large = cell >= _LARGE_FROM and piece in "Pp"
    shape = _LARGE_PAWN.split() if is_large else _SHAPES[piece.lower()]
    x, y = x + (cell - len(shape[0])) // 2, y + (cell - len(shape)) // 2
    inks = {"#": int(not is_lit), "o": int(piece.isupper())}
    for dy, line in enumerate(shape):
        for dx, mark in enumerate(line):
            if mark in inks:
                draw.point((x + dx, y + dy), fill=inks[mark])
