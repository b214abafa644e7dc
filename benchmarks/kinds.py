"""How well kinds of piece are named, and whether the stated odds hold.

Each piece other than a pawn or king that comes to a new square is named as if it had just been
promoted: from that one portrait, with the game's other pieces known.
"""

import argparse
import dataclasses
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import chess.pgn
import cv2
import numpy as np

from chessitize.reading.reader import GameReader
from tracker.naming import Gallery
from tracker.run import Picture, Run
from tracker.trails import Trail

_PROMOTED = slice(chess.KNIGHT - 1, chess.QUEEN)
_BANDS = (0, 0.5, 0.9, 0.99, 1.01)


def trails_of(folder: Path) -> list[Trail]:
    with (folder / "game.pgn").open() as file:
        game = chess.pgn.read_game(file)
    assert game is not None
    corners = json.loads((folder / "meta.json").read_text())["corners"]
    reader = GameReader(game.board(), [corners[name] for name in ("a1", "h1", "h8", "a8")])
    run = Run(game.board(), 0, None)
    for path in sorted(folder.glob("*.jpg")):
        reader.add(cv2.imread(str(path)))
        run.add(Picture(reader.evidence))
    return run.trails().pieces


def namings(trails: list[Trail]) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """The kind, from the knight's 0, and the log likelihoods at first sight and with the set."""
    for trail in trails:
        if trail.origin is None or trail.piece.piece_type in (chess.PAWN, chess.KING):
            continue
        others = [each for each in trails if each is not trail]
        for square, portrait in dict(reversed(trail.portraits)).items():
            if square != trail.origin:
                new = dataclasses.replace(trail, origin=None, portraits=[(square, portrait)])
                learnt = Gallery([*others, new]).name(new)
                kind = trail.piece.piece_type - chess.KNIGHT
                yield kind, portrait.likeness.kinds[_PROMOTED], learnt[_PROMOTED]


def report(name: str, rows: list[tuple[int, np.ndarray, np.ndarray]]) -> None:
    kinds, first, learnt = map(np.array, zip(*rows, strict=True))
    right = learnt.argmax(axis=1) == kinds
    stated = np.exp(learnt.max(axis=1) - np.logaddexp.reduce(learnt, axis=1))
    print(
        f"{name}: {len(rows)} pieces, {(first.argmax(axis=1) == kinds).mean():.0%} right at first "
        f"sight, {right.mean():.0%} with the set learnt"
    )
    bands = np.digitize(stated, _BANDS)
    for band in (bands == each for each in np.unique(bands)):
        print(f"  {band.sum():5} stated {stated[band].mean():.1%}, right {right[band].mean():.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="folders of games, as for score.py")
    rows: dict[str, list] = defaultdict(list)
    for folder in parser.parse_args().folders:
        for pgn in sorted(folder.rglob("game.pgn")):
            rows[str(folder)] += namings(trails_of(pgn.parent))
    for name, each in rows.items():
        report(name, each)


if __name__ == "__main__":
    main()
