"""Train the model of human moves on PGN files, and export it as ONNX."""

import argparse
import os
from pathlib import Path

from chessitize.reading.prior.network import WEIGHTS
from training.moves import positions
from training.moves.games import Part, UnreadableError

_HELD_BACK = 1 / 8
"""Measuring needs fewer games than learning, so a sample takes fewer of those held back."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m training.moves", description=__doc__)
    parser.add_argument("pgn", type=Path, nargs="+", help="files (also .xz, .gz, .bz2) or folders")
    parser.add_argument("--share", type=float, default=1.0, help="of the games, from 0 to 1")
    parser.add_argument("--epochs", type=float, default=3.0)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: the shipped weights")
    parser.add_argument("--compare", action="store_true", help="train the rival models too")
    args = parser.parse_args()
    if not 0 < args.share <= 1 or not 0 < args.epochs <= 1000:
        parser.error("--share must be above 0 and at most 1, and --epochs above 0 and at most 1000")
    if args.out.is_dir() or not os.access(args.out.parent, os.W_OK):
        parser.error(f"cannot write {args.out}: give --out a file in a folder of yours")
    return args


def read(paths: list[Path], share: float) -> dict[Part, positions.Positions]:
    held = 1.0 if share == 1 else share * _HELD_BACK
    try:
        parts, skipped = positions.prepare(
            paths, {"training": share, "validation": held, "test": held}
        )
    except UnreadableError as error:
        raise SystemExit(str(error)) from None
    print("Skipped:", ", ".join(f"{n} {why}" for why, n in sorted(skipped.items())) or "none")
    for name, part in parts.items():
        print(f"{name.title()}: {len(part.games) - 1} games, {len(part)} positions")
    if not len(parts["training"]):
        raise SystemExit("No game to train on. Give PGN files with games of standard chess.")
    return parts


def main() -> None:
    args = parse_arguments()
    parts = read(args.pgn, args.share)
    try:
        from training.moves import comparison
    except ModuleNotFoundError as error:
        raise SystemExit(f"Training needs {error.name}: pip install -e '.[training]'") from None
    comparison.train(parts, args.epochs, args.out)
    print(f"Wrote {args.out}")
    if args.compare:
        comparison.compare(parts)


if __name__ == "__main__":
    main()
