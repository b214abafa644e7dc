"""Opening names, from the table that Debian's pgn-extract installs."""

import functools
from pathlib import Path

import chess

from tracker.prior.openings import Openings, parse_eco
from tracker.reading import Reading

TABLE = Path("/usr/share/pgn-extract/eco.pgn")


@functools.cache
def load_openings(path: Path) -> Openings:
    """Without the file, no opening is known."""
    try:
        return Openings(parse_eco(path.read_text("utf-8-sig", errors="replace")))
    except OSError:
        return Openings(())


def opening_tags(reading: Reading) -> dict[str, str]:
    """The ECO and Opening tags, or none."""
    if not reading.plies or reading.fen != chess.STARTING_FEN:
        return {}
    opening = load_openings(TABLE).name([ply.san for ply in reading.plies])
    return {"ECO": opening.eco, "Opening": opening.name} if opening else {}
