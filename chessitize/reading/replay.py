"""Feeding a game's pictures to the reader: live, after a crash, or years later. Imports OpenCV."""

import copy
from contextlib import suppress
from dataclasses import replace

import chess
import numpy as np

from chessitize.castling import spelt_after
from chessitize.journal import flags
from chessitize.journal.album import Album
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot, playing_order
from chessitize.journal.transcript import Signs, Transcript
from chessitize.reading.clock_reader import ClockReader, MakeReader
from chessitize.reading.reader import GameReader
from chessitize.reading.set_up import off_the_array, shows, start_of
from chessitize.reading.stoppage import Stoppage
from tracker.fen import board_at
from tracker.reading import Ply
from tracker.starts.unstated import Start, Unstated

A_MOVE = 2
"""So many squares differ once a piece has been moved. One alone may be a misreading."""
_MOST_MISFITS = 1 / 3
"""The share of a game's pressed pictures that may differ by more than a move from the reading."""


class Replay:
    def __init__(self, record: Record, make_reader: MakeReader = GameReader) -> None:
        self._make_reader, self._signs = make_reader, Signs()
        self.shots: tuple[Shot, ...] = ()
        self.reader = self._new_reader(record, start_of(record.fen, scan=record.start.scan))
        self.stirred = False
        """Since the last pressed move, the pieces have been moved as they are not in play."""
        self.went_on = False
        """The last press brought the next move."""
        self.unseen = 0
        """How many of the last presses had no clear picture."""
        self._stoppage: Stoppage | None = None
        self._pressed: tuple[Ply, ...] = ()
        self._fixes = self._clear = self._misfits = 0

    def _new_reader(self, record: Record, start: Start) -> ClockReader:
        """One that has missed every picture before the latest."""
        reader = ClockReader(start, record.start.corners, self._make_reader)
        reader.knows_sides = not record.start.scan
        for shot in self.shots[:-1]:
            reader.add(None, pressed=not shot.look)
        return reader

    @classmethod
    def of_album(cls, record: Record, album: Album) -> "Replay":
        replay = cls(record)
        for shot in playing_order(album.shots(), record.presses_in_game):
            replay.add(record, shot, album.get(shot))
        return replay

    def fork(self) -> "Replay":
        fork = copy.copy(self)
        fork.reader = self.reader.fork()
        return fork

    def add(self, record: Record, shot: Shot, picture: np.ndarray | None) -> None:
        mover = record.pressed[shot.press - 1].color if shot.press and not shot.look else None
        had_board = self.reader.corners is not None
        self.shots += (shot,)
        if record.is_undone(shot):
            self._stoppage = None
            return self.reader.add(None, pressed=False)
        if not self._read(record, shot, picture, mover):
            self.went_on = False
            self.unseen += picture is None and not shot.look
            return self.reader.add(None, pressed=False)
        if picture is not None and self._began_otherwise(record, shot, picture):
            self.reader, had_board = self._new_reader(record, Unstated.LINED_UP), False
            self.reader.add(picture, mover=mover)
            self.stirred, self._signs = False, Signs()
        unexplained = None if picture is None else self.reader.unexplained()
        corners = self.reader.corners
        if not had_board and corners is not None and picture is not None:
            is_odd = bool(self.reader.misplaced)
            if shot.press:  # The start was missed, so the moves found must account for all.
                board = self.reader.reading().board()
                is_odd = not shows(picture, board, corners, self._make_reader)
            self._signs = replace(self._signs, odd_start=is_odd)
        if shot.look and picture is not None:
            self._note_look(picture)
        elif shot.press and not shot.look:
            self._note_press(shot.press, unexplained)
            if picture is None or self.reader.trouble:
                self._signs = replace(self._signs, missed=(*self._signs.missed, shot.press))

    def _began_otherwise(self, record: Record, shot: Shot, picture: np.ndarray) -> bool:
        """Whether another array was set up than the one drawn, or a missing piece came late."""
        start, corners = record.start, self.reader.corners
        if corners is None or record.repairs.fen or start.scan:
            return False
        if start.fen:
            is_drawn = shot == Shot(0) and start.chess960 is not None
            return is_drawn and bool(off_the_array(picture, start.fen, corners, self._make_reader))
        if shot != Shot(1):
            return False
        reading = self.reader.reading()
        lacks_pieces = board_at(reading.fen).occupied != board_at().occupied
        return lacks_pieces and bool(reading.problem or self.reader.unexplained())

    def _read(
        self, record: Record, shot: Shot, picture: np.ndarray | None, mover: chess.Color | None
    ) -> bool:
        """False if the picture is set aside."""
        stopped = shot.is_aside or (mover is not None and self._is_stopped(record, shot.press))
        stoppage = self._stoppage or (Stoppage(self.reader.fork()) if stopped else None)
        if stoppage and mover is not None:
            outcome = stoppage.press(self.reader, picture, mover, stopped=stopped)
            if isinstance(outcome, Stoppage):
                self._stoppage = outcome
                return False
            self.reader, self._stoppage = outcome, None
            return True
        self._stoppage = stoppage and stoppage.seeing(picture)
        if not stopped:
            self.reader.add(picture, mover=mover, pressed=not shot.look)
        return not stopped

    def _is_stopped(self, record: Record, press: int) -> bool:
        reading = self.reader.reading()
        if self.reader.corners is None or not reading.complete:
            return False  # Any picture may help to find the game again.
        if record.pressed[press - 1].paused:
            return True
        shots = [self.shots[ply.picture] for ply in reading.plies[-2:]]
        is_down = record.presses_before_flag is not None and press > record.presses_before_flag
        return is_down and flags.stands(record, shots, True)

    def _note_press(self, press: int, unexplained: tuple[int, ...] | None) -> None:
        reading, before = self.reader.reading(), self._pressed
        plies = self._pressed = reading.plies
        self.unseen = self.unseen + 1 if unexplained is None else 0
        self._clear += unexplained is not None
        self._misfits += len(unexplained or ()) > A_MOVE and reading.complete and not reading.ending
        is_longer = reading.complete and len(plies) > len(before) and not plies[-1].doubtful
        is_shown = is_longer and len(unexplained or ()) < A_MOVE
        self.went_on = is_shown and plies[-1].picture == len(self.shots) - 1
        if [ply.move for ply in plies[max(0, len(before) - 1) :]] != [
            ply.move for ply in before[-1:]
        ]:
            self.stirred, self._signs = False, replace(self._signs, went_back=False)
        elif unexplained is not None:
            self._signs = replace(self._signs, idle=(*self._signs.idle, press))

    def _note_look(self, picture: np.ndarray) -> None:
        reading = self.reader.reading()
        if self.stirred or reading.unpressed:
            self.stirred = True
        elif len(self.reader.differences(picture) or ()) >= A_MOVE:
            is_first = len(reading.plies) <= len(self._pressed)
            self.stirred, self._signs = True, replace(self._signs, went_back=is_first)

    def transcript(self, record: Record, *, final: bool) -> Transcript:
        # A fix has to wait for the pictures that lead up to its ply.
        if final or (self.shots and self.shots[-1].press >= record.presses_in_game):
            for ply, move in record.fixes[self._fixes :]:
                self._stoppage = None
                with suppress(ValueError):  # A later fix of an earlier ply has made it illegal.
                    self._fix(ply, chess.Move.from_uci(move))
            self._fixes = len(record.fixes)
        if not final:
            return Transcript(self.reader.reading(), self.shots, record.reading_version)
        reading, box = self.reader.finish(_known_result(record)), self.reader.surroundings()
        misfit = not self.reader.fitted or self._misfits > _MOST_MISFITS * self._clear
        signs = replace(self._signs, misfit=misfit)
        return Transcript(reading, self.shots, record.reading_version, box, signs)

    def _fix(self, ply: int, move: chess.Move) -> None:
        reading = self.reader.reading()
        before = (each.move for each in (reading.plies + reading.unpressed)[:ply])
        self.reader.fix(ply, spelt_after(reading.fen, before, move))


def _known_result(record: Record) -> str | None:
    """A result that the clock gave is no evidence about the pictures."""
    is_ruled = record.end and record.end.provisional and not record.repairs.result
    return None if is_ruled or record.result == "*" else record.result
