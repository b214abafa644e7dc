"""The peak resident memory of `chessitize transcribe` on each real game and video. Linux only."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import chess.pgn

SHARED = Path(__file__).resolve().parents[2] / "shared"
LIMIT_MB = 150


def peak_mb(source: Path) -> float:
    command = [sys.executable, "-m", "chessitize", "transcribe", str(source)]
    if (truth := source / "game.pgn").is_file():
        with truth.open() as file:
            command += [
                f"--fen={(chess.pgn.read_headers(file) or chess.pgn.Headers()).board().fen()}"
            ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{source} could not be read. Run `chessitize transcribe` on it to see why.")
    return usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, help="other folders or videos")
    real = [*sorted(SHARED.glob("games/*/*")), *sorted(SHARED.glob("videos/*/video.*"))]
    sources = parser.parse_args().sources or real
    if not sources:
        sys.exit(f"No games in {SHARED}. Name a folder of pictures, or a video.")
    peaks = {source: peak_mb(source) for source in sources}
    for kind, is_kind in (("pictures", Path.is_dir), ("video", Path.is_file)):
        if chosen := list(filter(is_kind, sources)):
            worst = max(chosen, key=peaks.__getitem__)
            print(f"{kind}: {peaks[worst]:.0f} MB at most (limit {LIMIT_MB}), for {worst}")
    sys.exit(int(max(peaks.values()) > LIMIT_MB))


if __name__ == "__main__":
    main()
