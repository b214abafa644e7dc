"""A game's analysis as it is stored, and written into the game's PGN.

The notes go in as text. A parser would do, but the clock's process does not load one.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from upload import files, pgntext
from upload.errors import UploadError
from upload.game import Game

FILE = "analysis.json"
_COLUMNS = 80
_TOKEN = re.compile(r"\{[^}]*\}|[()]|[^\s(){]+")
_NUMBERED_TOKEN = re.compile(rf"(?:[0-9]+\.+ )?(?:{_TOKEN.pattern})")
_EVAL = re.compile(r"\[%eval\s[^\]]*\]")
_VERDICTS, _FAULTS = {"$1", "$2", "$3", "$4", "$5", "$6"}, {"$2", "$4", "$6"}


@dataclass(frozen=True)
class Score:
    """From White's view. With a mate in so many moves, the sign of `cp` says whose it is."""

    cp: int
    mate: int | None = None

    def __str__(self) -> str:
        if self.mate is None:
            return f"{self.cp / 100:.2f}"
        return f"#{self.mate if self.cp > 0 else -self.mate}"


@dataclass(frozen=True)
class Note:
    """On one ply. A fault has a NAG and the better line, in SAN."""

    san: str
    score: Score
    nag: int = 0
    better: tuple[str, ...] = ()


@dataclass(frozen=True)
class Analysis:
    engine: str
    fen: str
    """The game's FEN tag, if it has one."""
    start: Score
    notes: tuple[Note, ...]

    def is_of(self, pgn: str) -> bool:
        """Corrected names, times or comments leave it true. Other moves do not."""
        same_moves = [ply.san for ply in Movetext(pgn).plies] == [note.san for note in self.notes]
        return same_moves and self.fen == pgntext.read_tags(pgn).get("FEN", "")


@dataclass
class Ply:
    san: str
    nags: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    variations: list[list[str]] = field(default_factory=list)


class Movetext:
    """The main line of a PGN in export format, as python-chess writes it."""

    def __init__(self, pgn: str) -> None:
        self.opening, self.plies, self.result = Ply(""), list[Ply](), "*"
        ply, depth = self.opening, 0
        for token in _TOKEN.findall(pgn, pgntext.moves_begin(pgn)):
            if token == "(" and not depth:
                ply.variations.append([])
            if depth or token == "(":
                ply.variations[-1].append(token)
                depth += (token == "(") - (token == ")")
            elif token[0] == "{":
                ply.comments.append(token[1:-1].strip())
            elif token[0] == "$":
                ply.nags.append(token)
            elif token[0].isalpha() or token == "--":
                self.plies.append(ply := Ply(token))
            elif not token.endswith("."):
                self.result = token


def load(folder: Path, pgn: str) -> Analysis | None:
    """The one in a game's folder, unless it is damaged or stale. Refuses a newer format."""
    analysis = files.read_as(folder / FILE, Analysis)
    return analysis if analysis and analysis.is_of(pgn) else None


def for_study(state_dir: Path, game: Game) -> str:
    """The game's PGN, annotated if it has been analysed."""
    with suppress(OSError, UploadError):
        if analysis := load(state_dir / "games" / game.id, game.pgn):
            return annotated(game.pgn, analysis)
    return game.pgn


def annotated(pgn: str, analysis: Analysis) -> str:
    """Earlier evaluations give way, with the marks that came with them. All else stays."""
    moves = Movetext(pgn)
    tokens = [*moves.opening.nags, *_braced(moves.opening.comments)]
    pairs = zip(moves.plies, analysis.notes, strict=True)
    for index, (ply, note) in enumerate(pairs, pgntext.first_ply(pgn)):
        tokens += _with_note(ply, note, index)
    return pgn[: pgntext.moves_begin(pgn)] + "\n" + _wrapped([*tokens, moves.result])


def numbered(sans: Iterable[str], first: int) -> Iterator[str]:
    """A line that begins after so many plies."""
    for index, san in enumerate(sans, first):
        if index % 2 == 0 or index == first:
            san = f"{index // 2 + 1}{'...' if index % 2 else '.'} {san}"
        yield san


def _with_note(ply: Ply, note: Note, index: int) -> Iterator[str]:
    outdated = _VERDICTS if note.nag else _FAULTS if _EVAL.search("".join(ply.comments)) else ()
    first, *others = [_EVAL.sub("", comment).strip() for comment in ply.comments] or [""]
    yield from numbered([ply.san], index)
    yield from [f"${note.nag}"] * bool(note.nag) + [n for n in ply.nags if n not in outdated]
    yield from _braced([f"[%eval {note.score}] {first}".strip(), *others])
    for variation in ply.variations:
        yield from _NUMBERED_TOKEN.findall(" ".join(variation))
    begun = (next(filter(lambda t: t[0].isalpha(), each), "") for each in ply.variations)
    if note.better and note.better[0] not in begun:
        yield from ("(", *numbered(note.better, index), ")")


def _braced(comments: Iterable[str]) -> list[str]:
    return [f"{{ {comment} }}" for comment in comments if comment]


def _wrapped(tokens: list[str]) -> str:
    lines = [tokens[0]]
    for token in tokens[1:]:
        if len(lines[-1]) + len(token) < _COLUMNS:
            lines[-1] += f" {token}"
        else:
            lines.append(token)
    return "\n".join(lines) + "\n"
