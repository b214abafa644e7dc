"""A reading of a game's pictures, and the one reader and writer of `reading.json`."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import chess

from chessitize import codec
from chessitize.castling import spelt_for
from chessitize.journal.shots import Shot
from chessitize.journal.store import DERIVED_VERSION, StoredGame
from tracker.fen import board_at
from tracker.reading import DOUBTFUL_BELOW, Ply, Reading, Sequel
from tracker.unpressed import CLEARED

_WRITTEN_IF_SET = {"start_confidence": 1.0, "unsure_squares": ()}


def is_start_sure(reading: Reading) -> bool:
    return reading.start_confidence >= DOUBTFUL_BELOW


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
        start = {name: getattr(whole, name) for name in _WRITTEN_IF_SET}
        return replace(self, reading=replace(reading, **start))

    @property
    def first_mover(self) -> chess.Color:
        return " w " in self.reading.fen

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
            if transcript._is_sound() or (transcript := transcript._respelt())._is_sound():
                return transcript
        return None

    def to_bytes(self) -> bytes:
        reading = vars(self.reading) | {"sequels": list(map(vars, self.reading.sequels))}
        for name, usual in _WRITTEN_IF_SET.items():
            if getattr(self.reading, name) == usual:
                reading.pop(name, None)
        ending = {"ending": codec.to_data(self.reading.ending)}
        content = {"edition": self.reading_version, "shots": self.shots, "box": self.box}
        content["reading"] = _with_plies(reading, _ply_json) | ending
        if self.signs != Signs():
            content["signs"] = codec.to_data(self.signs)
        return json.dumps({"version": DERIVED_VERSION, **content}).encode()

    def _respelt(self) -> "Transcript":
        """Earlier releases read a Chess960 array as ordinary chess, and stored e1g1."""
        reading = self.reading
        plies, count = _respelt(reading.fen, reading.plies + reading.unpressed), len(reading.plies)
        sequels = tuple(replace(s, plies=_respelt(s.fen, s.plies)) for s in reading.sequels)
        reading = replace(reading, plies=plies[:count], unpressed=plies[count:], sequels=sequels)
        return replace(self, reading=reading)

    def _is_sound(self) -> bool:
        seen = Sequel(self.reading.fen, self.reading.plies + self.reading.unpressed)
        for part in (seen, *self.reading.sequels):
            board, picture = board_at(part.fen), 0
            for ply in part.plies:
                moves = (ply.move, *(move for move, _ in ply.alternatives))
                in_order = picture <= ply.picture < len(self.shots)
                if not (in_order and all(map(board.is_legal, moves))):
                    return False
                board.push(ply.move)
                picture = ply.picture
        on_board = all(square in chess.SQUARES for square in self.reading.unsure_squares)
        return on_board and list(self.shots) == sorted(set(self.shots))


def _respelt(fen: str, plies: tuple[Ply, ...]) -> tuple[Ply, ...]:
    board, respelt = board_at(fen), []
    for ply in plies:
        others = tuple((spelt_for(board, move), odds) for move, odds in ply.alternatives)
        respelt.append(replace(ply, move=spelt_for(board, ply.move), alternatives=others))
        board.push(board.parse_uci(respelt[-1].move.uci()))
    return tuple(respelt)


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
