"""Feeding a game's pictures to the reader: live, after a crash, or years later. Imports OpenCV."""

from collections.abc import Callable
from contextlib import suppress

import chess
import numpy as np

from chessitize.journal.album import Album
from chessitize.journal.events import Cause
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot, playing_order
from chessitize.journal.transcript import Transcript
from chessitize.reading.reader import GameReader

MakeReader = Callable[[chess.Board, list[list[float]] | None], GameReader]


class Replay:
    def __init__(self, record: Record, make_reader: MakeReader = GameReader) -> None:
        self.reader = make_reader(
            chess.Board(record.fen or chess.STARTING_FEN), record.start.corners
        )
        self.shots: list[Shot] = []
        self._fixes = 0

    @classmethod
    def of_album(cls, record: Record, album: Album) -> "Replay":
        replay = cls(record)
        for shot in playing_order(album.shots(), record.presses_in_game):
            replay.add(record, shot, album.get(shot))
        return replay

    def add(self, record: Record, shot: Shot, picture: np.ndarray | None) -> None:
        mover = record.pressed[shot.press - 1].color if shot.press and not shot.look else None
        if record.is_undone(shot):
            self.reader.add(None, pressed=False)
        else:
            self.reader.add(picture, mover=mover, pressed=not shot.look)
        self.shots.append(shot)

    def transcript(self, record: Record, *, final: bool) -> Transcript:
        # A fix has to wait for the pictures that lead up to its ply.
        if final or (self.shots and self.shots[-1].press >= record.presses_in_game):
            for ply, move in record.fixes[self._fixes :]:
                with suppress(ValueError):  # A later fix of an earlier ply has made it illegal.
                    self.reader.fix(ply, chess.Move.from_uci(move))
            self._fixes = len(record.fixes)
        if not final:
            return Transcript(self.reader.reading(), tuple(self.shots), record.reading_version)
        reading = self.reader.finish(_known_result(record))
        return Transcript(
            reading, tuple(self.shots), record.reading_version, self.reader.surroundings()
        )


def _known_result(record: Record) -> str | None:
    """A result that came from the pictures is no evidence about them."""
    from_pictures = record.end and record.end.cause is Cause.BOARD and not record.amended_result
    return None if from_pictures or record.result == "*" else record.result
