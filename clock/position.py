"""A position and its moves as a diagram and in words. The clock's process does not load chess."""

import re
from collections.abc import Iterable

from clock.guidance import Belongs, Named, Terms
from clock.screen import Diagram

_FILES = "abcdefgh"
_EMPTY = "8/8/8/8/8/8/8/8"
"""Until the daemon knows the position."""
_PIECES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}


def diagram(fen: str, terms: Terms, squares: Iterable[str] = ()) -> Diagram:
    """From White's side, unless the one person at the board is Black."""
    placement = re.sub(r"\d", lambda run: "." * int(run[0]), fen.partition(" ")[0] or _EMPTY)
    if terms.pawns:  # A pawn's last step is written as a promotion.
        placement = placement.replace("Q", "P").replace("q", "p")
    size = terms.pawns or 8
    rows = [row[:size] for row in placement.split("/")[-size:]]
    marked = {(size - int(square[1]), _FILES.index(square[0])) for square in squares}
    if terms.opponent == (True,):
        rows = [row[::-1] for row in reversed(rows)]
        marked = {(size - 1 - row, size - 1 - column) for row, column in marked}
    return Diagram(tuple(rows), frozenset(marked))


def turn(fen: str) -> bool:
    return " b " not in fen


def squares(move: Named) -> set[str]:
    """With the rook's, in castling."""
    start, end = move.uci[:2], move.uci[2:4]
    if not move.san.startswith("O-O"):
        return {start, end}
    files = "cd" if _is_long(move) else "gf"
    # Chess960's is spelt as the king taking its rook, so from e to g may mark one square more.
    is_usual = start[0] == "e" and end[0] == files[0]
    rook = ("a" if _is_long(move) else "h") if is_usual else end[0]
    return {start, *(file + start[1] for file in files + rook)}


def san(move: Named, terms: Terms) -> str:
    return re.sub(r"=Q|[+#]", "", move.san) if terms.pawns else move.san


def from_to(move: Named) -> str:
    """Nothing for castling, in which the move's spelling need not say where the king goes."""
    return "" if move.san.startswith("O-O") else f"{move.uci[:2]}-{move.uci[2:4]}"


def promotion(move: Named, terms: Terms) -> str:
    return "" if terms.pawns else _PIECES.get(move.uci[4:], "")


def in_words(move: Named, terms: Terms) -> str:
    """One row of the display."""
    if move.san.startswith("O-O"):
        return "Castles queenside" if _is_long(move) else "Castles kingside"
    if piece := promotion(move, terms):
        return f"{from_to(move)}, to a {piece}"
    mover = _PIECES[move.san[0].lower()] if move.san[0].isupper() else "pawn"
    verb = "takes" if "x" in move.san else "to"
    return f"{mover.capitalize()} {move.uci[:2]} {verb} {move.uci[2:4]}"


def belongs(place: Belongs) -> str:
    if not place.piece:
        return f"{place.square} empty"
    color = "White" if place.piece.isupper() else "Black"
    return f"{color} {_PIECES[place.piece.lower()]} on {place.square}"


def _is_long(move: Named) -> bool:
    return move.san.startswith("O-O-O")
