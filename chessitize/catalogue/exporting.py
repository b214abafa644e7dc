"""Stored games as one PGN file, under a name that no other clock's export has."""

import re
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from chessitize import codec
from chessitize.errors import ChessitizeError
from chessitize.journal.store import StoredGame
from upload import pgntext

REVISION = "GameRevision"
"""The tag by which a merge tells one game from another with its id, and a later form of it."""


def pgn_of(game: StoredGame) -> str:
    """With every correction so far, even one that is yet to be written up."""
    return _current(game)[0]


def _current(game: StoredGame) -> tuple[str, int]:
    summary = game.written_summary()
    is_behind = summary and game.is_unsettled and not game.written(game.record())
    if summary and not is_behind and (pgn := game.written_pgn()):
        return pgn, summary.pgn_version
    from chessitize.journal.write_up import from_disk  # Slow to load.

    written = from_disk(game, game.record())
    return written.pgn, written.summary.pgn_version


@dataclass(frozen=True)
class Export:
    games: Sequence[StoredGame]
    event: str | None = None
    round: int | None = None
    """The first game's. The others follow on."""
    board: int | None = None
    usual_board: int = 1

    def texts(self, leave_out: Callable[[ChessitizeError], object]) -> Iterator[str]:
        count = rounds = 0
        for game in self.games:
            try:
                text = self._text(game, rounds)
            except ChessitizeError as error:
                leave_out(error)
                continue
            count += 1
            rounds += not _is_guided(game)
            yield text
        if not count:
            raise ChessitizeError("none of those games can be read")

    def name(self) -> str:
        """Clocks from one image share a name, so the last game's id is in it too."""
        first, last = self._first_tags(self.games), self._first_tags(self.games[::-1])
        shared = dict(first.items() & last.items())
        about = ("White", "Black") if len(self.games) == 1 else ("Event",)
        what = " ".join(shared.get(tag, "") for tag in about)
        dates = (each.get("Date", "?") for each in (first, last))
        days = " to ".join(dict.fromkeys(date for date in dates if "?" not in date))
        board, clock = shared.get("Board"), socket.gethostname().split(".")[0]
        whose = f"{f'board {board}' if board else ''} {clock} {self.games[-1].id.lstrip('0')}"
        return "-".join(filter(None, (file_name(f"{days} {what}"), file_name(whose)))) + ".pgn"

    def _text(self, game: StoredGame, index: int) -> str:
        """What is given comes first, then what the game has, then the order of play."""
        pgn, revision = _current(game)
        own = pgntext.read_tags(pgn)
        tags = {"Board": str(self.board or own.get("Board", "").strip("?") or self.usual_board)}
        if self.round or own.get("Round", "-") in ("-", "?"):
            tags["Round"] = str((self.round or 1) + index)
        if self.event:
            tags["Event"] = self.event
        if _is_guided(game):  # It is no part of an event.
            tags = {}
        if start := _start_mark(game):
            tags[REVISION] = f"{start} {revision}"
        return pgntext.with_tags(pgn, tags).rstrip("\n") + "\n\n"

    def _first_tags(self, games: Sequence[StoredGame]) -> dict[str, str]:
        for game in games:
            with suppress(ChessitizeError):
                return pgntext.read_tags(self._text(game, 0))
        raise ChessitizeError("none of those games can be read")


def _start_mark(game: StoredGame) -> str:
    """Stands for the boot and the millisecond in which the game began."""
    start = _start(game)
    return pgntext.digest(str(start.get("boot")), str(start.get("at"))) if start else ""


def _is_guided(game: StoredGame) -> bool:
    return bool(_start(game).get("terms"))


def _start(game: StoredGame) -> dict[str, object]:
    with suppress(FileNotFoundError), game.journal.open("rb") as journal:
        return codec.parse_object(journal.readline()) or {}
    return {}


def file_name(text: str) -> str:
    """Letters and digits of any script, and nothing that a shell or a file system would read."""
    name = "-".join(re.findall(r"[^\W_]+", text))
    return name.encode()[:120].decode(errors="ignore").rstrip("-")
