"""A reading of a game's pictures, and the result and PGN that follow from it and the journal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import chess

from chessitize.journal.record import Cause, Record
from chessitize.journal.shots import Shot
from chessitize.journal.store import StoredGame, Summary
from chessitize.journal.times import clock_times
from chessitize.reading.prior.eco import opening_tags
from tracker.pgn import write_pgn
from tracker.reading import SURE_ENDING, Ending, Ply, Reading, Sequel

_WINNERS = {"1-0": chess.WHITE, "0-1": chess.BLACK}
_REASONS = {Cause.DECLARED: "", Cause.CLAIM: "time", Cause.CLEARED: "pieces cleared"}


@dataclass(frozen=True)
class Transcript:
    reading: Reading
    shots: tuple[Shot, ...]
    """`Ply.picture` is an index into these."""
    reading_version: int = 0
    box: tuple[int, int, int, int] | None = None
    """The board's surroundings, to which the pictures are cropped."""

    @classmethod
    def load(cls, game: StoredGame) -> Transcript | None:
        return cls.from_json(game.load("reading.json"))

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Transcript | None:
        try:
            shots = tuple(Shot(*shot) for shot in content["shots"])
            box = content["box"] and tuple(content["box"])
            return cls(_parse_reading(content["reading"]), shots, content["edition"], box)
        except (KeyError, TypeError, ValueError):
            return None

    def to_json(self) -> dict[str, Any]:
        content = {"edition": self.reading_version, "shots": self.shots, "box": self.box}
        return content | {"reading": _reading_json(self.reading)}

    def save(self, game: StoredGame) -> None:
        game.save("reading.json", self.to_json())

    def outcome(self, record: Record) -> tuple[str, str]:
        """The result and the reason. Only a player's word outranks a mate on the board."""
        result, reading = record.result, self.reading
        if record.end is None:
            return result, ""
        cause = Cause.DECLARED if record.amended_result else record.end.cause
        gives_way = result in ("*", reading.result) or cause in (Cause.TIME, Cause.BOARD)
        if reading.ending and reading.result != "*" and is_sure_of_ending(reading) and gives_way:
            return reading.result, reading.ending.value
        if cause is Cause.BOARD:
            return "*", ""  # The final pass took back the ending.
        if cause in (Cause.TIME, Cause.RESIGNATION) and self._cannot_mate(_WINNERS.get(result)):
            return "1/2-1/2", cause.value
        return result, _REASONS.get(cause, cause.value)

    def _cannot_mate(self, winner: chess.Color | None) -> bool:
        if winner is None or not self.reading.complete:
            return False
        return self.reading.board().has_insufficient_material(winner)

    def pgn(self, game_id: str, record: Record) -> str:
        result, reason = self.outcome(record)
        termination = "time forfeit" if reason == Cause.TIME else "normal"
        tags = {
            **record.tags,
            **record.clock.control.pgn_tags(),
            "Result": result,
            "Termination": "unterminated" if result == "*" else termination,
            **opening_tags(self.reading),
            "GameId": game_id,
        }
        times = clock_times(record, [self.shots[ply.picture] for ply in self.reading.plies])
        return write_pgn(self.reading, tags, times)

    def summary(self, game_id: str, record: Record) -> Summary:
        result, reason = self.outcome(record)
        return Summary.of(
            game_id,
            "finished" if record.end else "in progress",
            record,
            result=result,
            reason=reason,
            plies=len(self.reading.plies),
            confidence=self.reading.confidence,
            complete=self.reading.complete,
            doubtful=any(ply.doubtful for ply in self.reading.plies),
        )


def is_sure_of_ending(reading: Reading) -> bool:
    return reading.ending_confidence >= SURE_ENDING


def _reading_json(reading: Reading) -> dict[str, Any]:
    return vars(reading) | {
        "plies": _plies_json(reading.plies),
        "sequels": [{"fen": s.fen, "plies": _plies_json(s.plies)} for s in reading.sequels],
        "ending": reading.ending and reading.ending.value,
    }


def _plies_json(plies: tuple[Ply, ...]) -> list[dict[str, Any]]:
    return [
        vars(ply)
        | {"move": ply.move.uci(), "alternatives": {m.uci(): p for m, p in ply.alternatives}}
        for ply in plies
    ]


def _parse_reading(content: dict[str, Any]) -> Reading:
    parsed: dict[str, Any] = {
        "plies": tuple(map(_parse_ply, content["plies"])),
        "sequels": tuple(
            Sequel(s["fen"], tuple(map(_parse_ply, s["plies"]))) for s in content["sequels"]
        ),
        "ending": content["ending"] and Ending(content["ending"]),
    }
    # Some files of this version also hold `ending_picture`, which nothing uses.
    return Reading(
        **{key: value for key, value in content.items() if key != "ending_picture"} | parsed
    )


def _parse_ply(content: dict[str, Any]) -> Ply:
    others = tuple((chess.Move.from_uci(uci), p) for uci, p in content["alternatives"].items())
    parsed: dict[str, Any] = {"move": chess.Move.from_uci(content["move"]), "alternatives": others}
    return Ply(**content | parsed)
