"""One game being read: its pictures in, progress and at last the written-up game out."""

import traceback
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import cast

import chess
import numpy as np

from chessitize.daemon import messages
from chessitize.daemon.worker.move_list import MoveList
from chessitize.journal.album import Album
from chessitize.journal.events import Result
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot
from chessitize.journal.store import StoredGame
from chessitize.journal.transcript import Transcript
from chessitize.journal.write_up import write_up
from chessitize.reading import reader
from chessitize.reading.replay import MakeReader, Replay
from tracker.reading import SURE_ENDING, Reading

MAX_FAULTS = 3


@dataclass(frozen=True)
class Readers:
    make_reader: MakeReader = reader.GameReader
    locate: Callable[[np.ndarray], np.ndarray] = reader.locate


class GameReading:
    """A fault in the reader costs the picture that raised it, and the rest are read again."""

    def __init__(
        self,
        game: StoredGame,
        record: Record,
        album: Album,
        shots: Collection[Shot],
        readers: Readers,
        send: Callable[[object], None],
    ) -> None:
        self.game, self.record, self.album, self.shots = game, record, album, list(shots)
        self.avoid: set[Shot] = set()
        self.taken_at = 0
        self.written: int | None = None
        """The `pgn_version` of the record that was last written up."""
        self.final: Transcript | None = None
        self.replay: Replay | None = None
        self._readers, self._send = readers, send
        self._latest = Transcript(Reading(record.fen or chess.STARTING_FEN), ())
        self._listed = MoveList(self._latest.reading.fen)
        self._faults = 0

    @property
    def concluded(self) -> bool:
        final = self.final
        return bool(
            self.record.end and final and final.reading_version == self.record.reading_version
        )

    @property
    def unread(self) -> list[Shot]:
        after_end = self.shots[-1].press > self.record.presses_in_game if self.shots else False
        if self._faults >= MAX_FAULTS or (self.concluded and not after_end):
            return []
        return self.shots[len(self.replay.shots) if self.replay else 0 :]

    def read_next(self) -> None:
        shot = self.unread[0]
        self._send(messages.Working((self.game.id, shot)))
        try:
            self.replay = self.replay or Replay(self.record, self._readers.make_reader)
            picture = None if shot in self.avoid else self.album.get(shot)
            self.replay.add(self.record, shot, picture)
            self._latest = self.replay.transcript(self.record, final=False)
        except Exception as error:
            self.avoid.add(shot)
            self.replay = None
            self._fault(f"picture {shot.name}", error)
        self._send(messages.Working(None))

    def update(self, record: Record, afresh: bool) -> None:
        """Take in corrections, which may come while the game goes on."""
        before, self.record = self.record, record
        if afresh:
            self.replay, self._faults = None, 0
        elif record.fixes != before.fixes and self.replay:
            try:
                self._latest = self.replay.transcript(record, final=False)
            except Exception as error:
                self.replay = None
                self._fault("a correction", error)

    def conclude(self) -> None:
        """The final reading, once every picture has been read."""
        try:
            if self.replay and self._faults < MAX_FAULTS:
                self.final = self.replay.transcript(self.record, final=True)
                return
        except Exception as error:
            self._fault("the final pass", error)
        stopped = replace(self._latest.reading, problem="The reader failed after this move.")
        self.final = replace(
            self._latest, reading=stopped, reading_version=self.record.reading_version
        )

    def _fault(self, place: str, error: Exception) -> None:
        traceback.print_exc()
        self._faults += 1
        remedy = "the pictures are kept; please report it with the game's bundle"
        self._send(messages.Trouble(f"reading {place} of {self.game.id}: {error!r}; {remedy}"))

    def progress(self, *, live: bool) -> messages.Progress:
        played_on = self._has_played_on()
        transcript = self.final if self.final and self.concluded and not played_on else self._latest
        reading, unread = transcript.reading, self.unread
        known = self.record.publication
        broadcast = live and not (self.record.end or known.skipped or known.private)
        self._listed.update(transcript)
        return messages.Progress(
            game=self.game.id,
            reading_version=self.record.reading_version,
            press=max(0, unread[0].press - (not unread[0].look)) if unread else self._last_press(),
            taken_at=self.taken_at,
            moves=self._listed.moves,
            shots=tuple(self._listed.shots),
            fen=self._listed.board.fen(),
            confidence=reading.confidence,
            problem=reading.problem,
            ending=reading.ending and reading.ending.value,
            sure=reading.ending_confidence >= SURE_ENDING,
            result=cast(Result, reading.result),
            played_on=played_on,
            live=write_up(self.game.id, self.record, transcript).upload if broadcast else None,
        )

    def _last_press(self) -> int:
        return self.shots[-1].press if self.shots else 0

    def _has_played_on(self) -> bool:
        """A legal move follows the game as it ended, and was pressed after the end."""
        end, latest = self.record.end, self._latest
        if not (end and self.final and latest.reading.complete):
            return False
        plies = latest.reading.plies
        longer = len(plies) > len(self.final.reading.plies)
        return longer and latest.shots[plies[-1].picture].press > self.record.presses_in_game
