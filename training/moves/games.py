"""Reads games to learn from, and splits them 60/20/20.

Files may be plain, .xz, .gz or .bz2, and a folder stands for the PGN files in it. Variants, bad
games and duplicates are skipped, and only a share of the fast games is kept.
"""

import bz2
import gzip
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TextIO

import chess
import chess.pgn

Part = Literal["training", "validation", "test"]
PARTS: tuple[Part, ...] = ("training", "training", "training", "validation", "test")
"""A file's games are dealt out in this order."""

_OPENERS: dict[str, Callable[..., TextIO]] = {".xz": lzma.open, ".gz": gzip.open, ".bz2": bz2.open}
_STANDARD = ("standard", "chess", "normal", "classical", "from position", "")


class UnreadableError(Exception):
    pass


@dataclass(frozen=True)
class Game:
    part: Part
    fen: str
    moves: tuple[chess.Move, ...]
    rating: int | None
    """The stronger player's."""


def pgn_files(paths: Sequence[Path]) -> list[Path]:
    """A folder stands for the PGN files directly in it."""
    files = []
    for path in paths:
        inside = sorted(path.iterdir()) if path.is_dir() else None
        files += [path] if inside is None else [p for p in inside if ".pgn" in p.name.lower()]
    return files


def read_games(
    paths: Sequence[Path], shares: dict[Part, float], counts: Counter[str]
) -> Iterator[Game]:
    """That share of each part's games. `counts` gains the reason for each one that is skipped."""
    seen = set()
    for path in pgn_files(paths):
        for game in _read_file(path, shares):
            if isinstance(game, str):
                counts[game] += 1
            elif (key := hash((game.fen, game.moves))) in seen:
                counts["duplicate"] += 1
            else:
                seen.add(key)
                yield game


def _read_file(path: Path, shares: dict[Part, float]) -> Iterator[Game | str]:
    try:
        with _open(path) as file:
            number = 0
            while game := _read_one(file, number, shares):
                yield game
                number += 1
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise UnreadableError(
            f"Cannot read {path}: {getattr(error, 'strerror', None) or error}. "
            "Give PGN files, plain or as .xz, .gz or .bz2."
        ) from None


def _open(path: Path) -> TextIO:
    opener = _OPENERS.get(path.suffix.lower(), open)
    with opener(path, "rt", encoding="latin-1") as file:
        wide = file.read(2) in ("\xff\xfe", "\xfe\xff")
    return opener(path, "rt", encoding="utf-16" if wide else "utf-8-sig", errors="replace")


def _read_one(file: TextIO, number: int, shares: dict[Part, float]) -> Game | str | None:
    part = PARTS[number % len(PARTS)]
    # Multiples of the golden ratio spread evenly, so any share is a fair sample.
    lot = number // len(PARTS) * 0.6180339887 % 1
    return chess.pgn.read_game(file, Visitor=lambda: _Visitor(part, lot, shares.get(part, 0)))


def _weight(time_control: str) -> float:
    """Fast games say less about play over a board."""
    match = re.fullmatch(r"(\d{1,6})\+(\d{1,4})", time_control)
    seconds = int(match[1]) + 40 * int(match[2]) if match else None
    return 1.0 if seconds is None or seconds >= 300 else 0.3 if seconds >= 180 else 0.02


class _Visitor(chess.pgn.BaseVisitor[Game | str]):
    """Gives the main line, or the reason for skipping the game."""

    def __init__(self, part: Part, lot: float, share: float) -> None:
        self._part, self._lot, self._share = part, lot, share
        self._tags: dict[str, str] = {}
        self._moves: list[chess.Move] = []
        self._fen = self._skipped = ""

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        self._tags[tagname] = tagvalue

    def end_headers(self) -> chess.pgn.SkipType | None:
        if self._tags.get("Variant", "").lower() not in _STANDARD:
            self._skipped = "variant"
        elif self._lot >= self._share:
            self._skipped = "not sampled"
        elif self._lot >= self._share * _weight(self._tags.get("TimeControl", "")):
            self._skipped = "fast"
        return chess.pgn.SKIP if self._skipped else None

    def visit_board(self, board: chess.Board) -> None:
        if not self._fen:
            self._fen = board.fen()
            if board.chess960 or not board.is_valid():
                self._skipped = "variant" if board.chess960 else "bad"

    def begin_variation(self) -> chess.pgn.SkipType:
        return chess.pgn.SKIP

    def visit_move(self, board: chess.Board, move: chess.Move) -> None:
        self._moves.append(move)

    def handle_error(self, error: Exception) -> None:
        self._skipped = "bad"

    def result(self) -> Game | str:
        if self._skipped or not self._moves or not all(self._moves):
            return self._skipped or ("bad" if self._moves else "empty")
        ratings = [self._tags.get(tag, "") for tag in ("WhiteElo", "BlackElo")]
        known = all(re.fullmatch("[0-9]{1,4}", rating) for rating in ratings)
        rating = max(map(int, ratings)) if known else None
        return Game(self._part, self._fen, tuple(self._moves), rating)
