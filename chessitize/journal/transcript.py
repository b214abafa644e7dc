"""A reading of a game's pictures, and the one reader and writer of `reading.json`."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import chess

from chessitize import codec
from chessitize.journal.shots import Shot
from chessitize.journal.store import DERIVED_VERSION, StoredGame
from tracker.reading import Ply, Reading, Sequel
from tracker.unpressed import CLEARED


@dataclass(frozen=True)
class Signs:
    """What the pictures showed besides the moves. The gate goes by them."""

    idle: tuple[int, ...] = ()
    """The presses whose picture showed nothing new."""
    missed: tuple[int, ...] = ()
    """The presses with no picture of the board."""
    odd_start: bool = False
    """The first picture does not show the start position."""
    misfit: bool = False
    """The grid does not lie on the board's lines, or the pictures seldom show the position."""
    went_back: bool = False
    """After the last pressed move, the pieces were put back before any other was made."""


@dataclass(frozen=True)
class Transcript:
    reading: Reading
    shots: tuple[Shot, ...]
    """`Ply.picture` is an index into these."""
    reading_version: int = 0
    box: tuple[int, int, int, int] | None = None
    """The board's surroundings, to which the pictures are cropped."""
    signs: Signs = field(default_factory=Signs)

    def cut(self, plies: int | None) -> "Transcript":
        """As far as a person has said that the game went."""
        whole = self.reading
        if plies is None or plies > len(whole.plies):
            return self
        if plies == len(whole.plies) and whole.ending not in (None, *CLEARED):
            return self
        kept = whole.plies[:plies]
        reading = Reading(whole.fen, kept, math.prod(ply.confidence for ply in kept))
        return replace(self, reading=reading)

    @property
    def ply_shots(self) -> list[Shot]:
        return [self.shots[ply.picture] for ply in self.reading.plies]

    @classmethod
    def load(cls, game: StoredGame) -> "Transcript | None":
        return cls.from_json(codec.load(game.folder / "reading.json", DERIVED_VERSION))

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "Transcript | None":
        """None unless it is a legal game whose every ply has its picture."""
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            reading = _with_plies(content["reading"], _parse_ply)
            data = content | {"reading": reading, "reading_version": content["edition"]}
            transcript = codec.from_data(cls, data)
            if transcript._is_sound():
                return transcript
        return None

    def to_bytes(self) -> bytes:
        reading = vars(self.reading) | {"sequels": list(map(vars, self.reading.sequels))}
        ending = {"ending": codec.to_data(self.reading.ending)}
        content = {"edition": self.reading_version, "shots": self.shots, "box": self.box}
        content["reading"] = _with_plies(reading, _ply_json) | ending
        if self.signs != Signs():
            content["signs"] = codec.to_data(self.signs)
        return json.dumps({"version": DERIVED_VERSION, **content}).encode()

    def _is_sound(self) -> bool:
        seen = Sequel(self.reading.fen, self.reading.plies + self.reading.unpressed)
        for part in (seen, *self.reading.sequels):
            board, picture = chess.Board(part.fen), 0
            for ply in part.plies:
                moves = (ply.move, *(move for move, _ in ply.alternatives))
                in_order = picture <= ply.picture < len(self.shots)
                if not (in_order and all(map(board.is_legal, moves))):
                    return False
                board.push(ply.move)
                picture = ply.picture
        return list(self.shots) == sorted(set(self.shots))


def _with_plies(reading: dict[str, Any], convert: Any) -> dict[str, Any]:
    sequels = [each | {"plies": list(map(convert, each["plies"]))} for each in reading["sequels"]]
    unpressed = {"unpressed": list(map(convert, reading.get("unpressed", ())))}
    lines = unpressed | {"plies": list(map(convert, reading["plies"]))}
    converted = reading | lines | {"sequels": sequels}
    return {key: value for key, value in converted.items() if value or key != "unpressed"}


def _ply_json(ply: Ply) -> dict[str, Any]:
    others = {move.uci(): probability for move, probability in ply.alternatives}
    return vars(ply) | {"move": ply.move.uci(), "alternatives": others}


def _parse_ply(content: dict[str, Any]) -> dict[str, Any]:
    others = [(chess.Move.from_uci(uci), p) for uci, p in content["alternatives"].items()]
    return content | {"move": chess.Move.from_uci(content["move"]), "alternatives": others}
