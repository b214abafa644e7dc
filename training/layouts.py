"""Arrangements of pieces to train on. They need not be legal: the network must look, not guess."""

import chess
import numpy as np

from chessitize.mock.simulator.pieces import Man
from chessitize.mock.simulator.scene import Scene
from chessitize.mock.simulator.table import nudged

Layout = dict[chess.Square, Man]
_START = chess.BaseBoard().piece_map()


def first_layout(scene: Scene, rng: np.random.Generator) -> Layout:
    """From an untouched start position to a scattered few pieces."""
    scatter = rng.choice([0, rng.uniform(0.1, 0.7), 1], p=[0.08, 0.52, 0.4])
    kept = 1 if scatter == 0 else min(1, rng.uniform(0.05, 1.3) + 0.5 * (1 - scatter))
    layout = {}
    for square, piece in _START.items():
        if rng.random() < kept:
            if rng.random() < scatter:
                square = int(rng.integers(64))
            layout[square] = scene.stand(piece, square, rng)
    return layout


def next_layout(scene: Scene, before: Layout, rng: np.random.Generator) -> Layout:
    """After a few moves, captures and nudges."""
    layout = dict(before)
    for _ in range(rng.choice([0, 1, 2, 3, 5], p=[0.05, 0.35, 0.3, 0.2, 0.1])):
        if len(layout) < 2:
            break
        source = int(rng.choice(list(layout)))
        piece = layout.pop(source).piece
        target = _target(source, piece, layout, rng)
        layout[target] = scene.stand(piece, target, rng)
    nudges = rng.choice([0, 0.04, 0.3], p=[0.5, 0.45, 0.05])
    for square, man in layout.items():
        if rng.random() < nudges:
            layout[square] = nudged(man, square, rng)
    return layout


def _target(
    source: chess.Square, piece: chess.Piece, layout: Layout, rng: np.random.Generator
) -> chess.Square:
    kind = rng.random()
    prey = [s for s, man in layout.items() if man.piece.color != piece.color or kind < 0.05]
    if kind < 0.25 and prey:
        return int(rng.choice(prey))
    reach = 1 if kind < 0.55 else 2 if kind < 0.75 else 7
    free = [s for s in chess.SQUARES if s not in layout and s != source]
    return int(rng.choice([s for s in free if chess.square_distance(s, source) <= reach] or free))


def spare_pieces(rng: np.random.Generator, count: int) -> list[Man]:
    """Captured pieces, standing beside the board."""
    spares = []
    for _ in range(count):
        along, out = rng.uniform(-1, 9), rng.choice([-1, 1]) * rng.uniform(4.7, 7) + 4
        x, y = (along, out) if rng.random() < 0.3 else (out, along)
        piece = chess.Piece(int(rng.integers(1, 6)), bool(rng.integers(2)))
        spares.append(Man(piece, x, y, rng.uniform(0, 6)))
    return spares
