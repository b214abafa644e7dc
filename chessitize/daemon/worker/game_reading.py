"""One game being read: its pictures in, progress and at last the written-up game out."""

import traceback
from bisect import bisect
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import cast

import chess
import numpy as np

from chessitize.daemon import messages
from chessitize.daemon.worker.move_list import MoveList
from chessitize.journal import flags
from chessitize.journal.album import Album
from chessitize.journal.events import Result, Split
from chessitize.journal.gate import is_decided
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot
from chessitize.journal.store import StoredGame
from chessitize.journal.transcript import Transcript, is_start_sure
from chessitize.journal.write_up import write_up
from chessitize.reading import reader
from chessitize.reading.clock_reader import ClockReader, MakeReader
from chessitize.reading.guided import GuidedReader
from chessitize.reading.replay import A_MOVE, Replay
from chessitize.reading.set_up import MOST_PLIES, find_set_up
from tracker.evidence import Evidence, contents_of
from tracker.fit import SQUARES
from tracker.reading import SURE_ENDING, Ending, Reading

MAX_FAULTS = 3
FALSE_START = 4
"""Up to so many plies, setting the pieces up again is a takeback."""
_UNSEEN_TO_SEEK = 3
"""In mid-game, a board that the reader has lost is sought afresh once, after so many presses."""
_FEW_PLIES = 8
"""The most squares on which a picture differs from a position a few plies away."""
_LINED_UP = (
    chess.BB_BACKRANKS | chess.BB_RANK_2 | chess.BB_RANK_7,
    chess.BB_FILE_A | chess.BB_FILE_B | chess.BB_FILE_G | chess.BB_FILE_H,
)
_ODDS_AND_MISREADINGS = 6


def is_still_in_play(seen: Evidence | None, board: chess.Board, plies: int) -> bool:
    """Whether what an arm leaves in view is this position, and no start that many plies on."""
    if seen is None:
        return False
    in_view, agrees = seen.hidden < 0.3, seen.content[SQUARES, contents_of(board)] > 0.5
    confirmed = int(chess.SquareSet(np.flatnonzero(in_view & agrees).tolist()))
    apart = min(chess.popcount(confirmed & (board.occupied ^ armies)) for armies in _LINED_UP)
    is_near = (in_view & ~agrees).sum() <= _FEW_PLIES
    return bool(is_near) and apart > 2 * plies + _ODDS_AND_MISREADINGS


@dataclass(frozen=True)
class Readers:
    make_reader: MakeReader = reader.GameReader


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
        self.next_game: Split | None = None
        """Once it is found, no later picture is read."""
        self.astray = record.clock.paused
        """Since a pause, the pieces have stood elsewhere, so that no look shows a move."""
        self._earlier: deque[Replay] = deque(maxlen=MOST_PLIES + 1)
        """The replay before each of the presses since the last move."""
        self._checked, self._set_up = record.presses_in_game if record.end else 0, False
        self._pass_over_splits()
        self._readers, self._send = readers, send
        self._faults = 0
        self._differences: tuple[int, ...] = ()
        self._begin()

    @property
    def reader(self) -> ClockReader | GuidedReader | None:
        replay = self.replay  # The camera's thread asks too.
        return replay.reader if replay else None

    @property
    def concluded(self) -> bool:
        final = self.final
        return bool(
            self.record.end and final and final.reading_version == self.record.reading_version
        )

    @property
    def unread(self) -> list[Shot]:
        record = self.record
        may_go_on = self.concluded and record.may_reopen
        last = self._checked if may_go_on else record.presses_in_game
        if self._faults >= MAX_FAULTS or (self.concluded and last <= record.presses_in_game):
            return []
        last = min(last, split.press - 1) if (split := self.next_game) else last
        read = len(replay.shots) if (replay := self.replay) else 0
        return self.shots[read : bisect(self.shots, Shot(last + 1, -1))]

    @property
    def unchecked(self) -> bool:
        """Whether a press after the end may be the next game's first."""
        is_open = self.concluded and not (self.record.sequel or self.next_game)
        return is_open and not self.unread and self._checked < self._last_press()

    def read_next(self, *, live: bool = False) -> None:
        """If `live`, it also looks out for the next game."""
        shot = self.unread[0]
        with self._working_on(shot):
            replay = self.replay = self.replay or Replay(self.record, self._readers.make_reader)
            picture, before = self._picture(shot), replay.fork()
            replay.add(self.record, shot, picture)
            if shot.press and not shot.look and shot.press <= self.record.presses_in_game:
                self._earlier.append(before)
                self._set_up = False
                if replay.went_on:
                    self._earlier.clear()
                elif live and picture is not None and not self.record.splits:
                    self._look_for_next_game(shot.press, picture, before)
                self._checked = max(self._checked, shot.press)
            if self.replay:
                self._latest = self.replay.transcript(self.record, final=False)

    def check_next(self) -> None:
        self._checked += 1
        with self._working_on(shot := Shot(self._checked)):
            picture = self._picture(shot)
            if picture is not None:
                self._look_for_next_game(shot.press, picture, None)

    def _picture(self, shot: Shot) -> np.ndarray | None:
        return None if shot in self.avoid else self.album.get(shot)

    @contextmanager
    def _working_on(self, shot: Shot) -> Iterator[None]:
        self._send(messages.Working((self.game.id, shot)))
        try:
            yield
        except Exception as error:
            self.avoid.add(shot)
            self.replay = None
            self._fault(f"picture {shot.name}", error)
        self._send(messages.Working(None))

    def _look_for_next_game(self, press: int, picture: np.ndarray, before: Replay | None) -> None:
        """`before` has read the pictures before this one, unless the game had ended."""
        record, pressed = self.record, self.record.pressed[press - 1]
        so_far = before.reader.reading() if before else (self.final or self._latest).reading
        moves = [ply.move for ply in so_far.plies]
        unseen = before.unseen if before else min(press - record.presses_in_game - 1, MOST_PLIES)
        seen = press - 1 - unseen
        length = min(seen, len(moves) if so_far.complete else max(len(moves), seen - FALSE_START))
        is_over = is_decided(so_far) or record.clock.after(press - unseen).flag is not None
        if before and length <= FALSE_START and not is_over:
            return
        is_due = not before or is_over or so_far.ending is Ending.SET_UP
        is_lost = before and before.reader.grid and self.replay and self.replay.reader.trouble
        if is_lost and not is_due and unseen != _UNSEEN_TO_SEEK:
            return
        differences = before.reader.differences(picture) if before else None
        if moves and differences == ():
            return
        if before and is_due:  # A press since the last move may have been the next game's too.
            unseen = max(unseen, len(self._earlier) - 1)
        plies = 1 + unseen + is_due
        seen_now = None
        if before and not (is_due or record.fen or record.start.scan):
            seen_now = before.reader.glance(picture, search=False).evidence
        if is_still_in_play(seen_now, so_far.board(), plies):
            return  # The search for a board costs ten pictures, which a scramble cannot spare.
        at_odds = is_due or len(differences or ()) > _FEW_PLIES
        make_reader = self._readers.make_reader
        found = find_set_up(record, picture, plies, make_reader, last=so_far, at_odds=at_odds)
        self._set_up = bool(found and before and pressed.paused and not found.moves)
        if not found or self._set_up or (moves and found.moves[: len(moves)] == moves):
            return
        first = press - min(unseen, max(0, len(found.moves) - 1))
        details = found.white_side, found.fen, found.corners
        self.next_game = Split(first, "", bool(found.moves), *details)
        if before:
            kept = (each for each in self._earlier if each.shots[-1].press == first - 1)
            self.replay = next(kept, before if first == press else None)

    def shot_for(
        self, picture: np.ndarray, taken_at: int, *, paused: bool, last: bool
    ) -> Shot | None:
        """The name for a look, if it is worth keeping. `last` is taken as the game ends."""
        replay, latest = self.replay, self.shots[-1]
        if self.next_game or not (replay or last):
            return None
        stopped = paused or self._is_after_flag(taken_at)
        if replay and (stopped or self.astray):
            before, squares = self._differences, self._compare(replay, picture, paused)
            if stopped or self.astray:
                is_new = squares and squares != before and len(squares) >= A_MOVE
                return latest.next_look(aside=True) if is_new else None
        if replay and not last:
            glance = replay.reader.glance(picture)
            if not (glance.seen and glance.clear and glance.changed):
                return None
        return None if stopped else latest.next_look(aside=False)

    def _is_after_flag(self, taken_at: int) -> bool:
        fell_at, latest = self.record.clock.at(taken_at).flag_at, self._latest
        if fell_at is None or taken_at < fell_at:
            return False
        return flags.stands(self.record, latest.ply_shots, latest.reading.complete)

    def _compare(self, replay: Replay, picture: np.ndarray, paused: bool) -> tuple[int, ...] | None:
        """Where the pieces do not stand as in the game, if its position is known."""
        is_known = self._latest.reading.complete and not replay.unseen
        squares = replay.reader.differences(picture) if is_known else ()
        if squares is not None and (self.astray or paused):
            self.astray = len(squares) >= A_MOVE
            self._send(messages.Differences(self.game.id, tuple(map(chess.square_name, squares))))
        self._differences = self._differences if squares is None else squares
        return squares

    def update(self, record: Record, afresh: bool) -> None:
        """Take in corrections, which may come while the game goes on."""
        before, self.record = self.record, record
        if record.sequel:
            self.next_game = None
        if record.repairs.splits != before.repairs.splits:
            self._pass_over_splits()
        is_redone = record.end and record.reading_version != before.reading_version
        read_too_far = is_redone and self.replay and self._read_to() > record.presses_in_game
        is_unfixed = record.fixes[: len(before.fixes)] != before.fixes
        if afresh or read_too_far or is_unfixed or record.fen != before.fen:
            self.replay, self._faults = None, 0
            self._begin()
        elif record.fixes != before.fixes and self.replay:
            try:
                self._latest = self.replay.transcript(record, final=False)
            except Exception as error:
                self.replay = None
                self._fault("a correction", error)

    def _pass_over_splits(self) -> None:
        """The game that these presses hold has been split off already."""
        if self.record.splits:
            self._checked = self.record.presses

    def _begin(self) -> None:
        self._earlier.clear()
        fen = self.record.fen
        unseen = Reading(fen or chess.STARTING_FEN, start_confidence=float(bool(fen)))
        self._latest = Transcript(unseen, ())
        self._listed = MoveList(self._latest.reading.fen)

    def _read_to(self) -> int:
        return self.replay.shots[-1].press if self.replay and self.replay.shots else 0

    def conclude(self) -> None:
        """The final reading, once every picture has been read."""
        self._checked = max(self._checked, self.record.presses_in_game)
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
        remedy = "the pictures are kept; please report it with the game's bundle and a report"
        self._send(messages.Trouble(f"reading {place} of {self.game.id}: {error!r}; {remedy}"))

    def progress(self, *, live: bool) -> messages.Progress:
        played_on = self._has_played_on()
        transcript = self.final if self.final and self.concluded and not played_on else self._latest
        whole, transcript = transcript, transcript.cut(self.record.repairs.cut)
        reading = transcript.reading
        known = self.record.publication
        broadcast = live and not (self.record.end or known.skipped or known.private)
        # A broadcast cannot take back its start position.
        broadcast &= is_start_sure(reading) or reading.fen == chess.STARTING_FEN
        self._listed.update(transcript)
        return messages.Progress(
            game=self.game.id,
            reading_version=self.record.reading_version,
            press=self._done_to(),
            taken_at=self.taken_at,
            moves=self._listed.moves,
            shots=tuple(self._listed.shots),
            fen=self._listed.board.fen(),
            start=reading.fen,
            start_confidence=reading.start_confidence,
            start_words=self._listed.start_words if is_start_sure(reading) else "",
            confidence=reading.confidence,
            problem=reading.problem,
            ending=reading.ending and reading.ending.value,
            sure=reading.ending_confidence >= SURE_ENDING,
            result=cast(Result, reading.result),
            played_on=played_on,
            stirred=bool(self.replay and self.replay.stirred),
            set_up=self._set_up,
            live=write_up(self.game.id, self.record, whole).upload if broadcast else None,
        )

    def _done_to(self) -> int:
        """The last press that needs no more work."""
        if unread := self.unread:
            return max(0, unread[0].press - (not unread[0].look))
        if self.next_game:
            return self.next_game.press - 1
        return self._checked if self.unchecked else self._last_press()

    def _last_press(self) -> int:
        return self.shots[-1].press if self.shots else 0

    def _has_played_on(self) -> bool:
        """A legal move follows the game as it ended, and was pressed after the end."""
        latest = self._latest
        if not (self.record.may_reopen and self.final and latest.reading.complete):
            return False
        plies = latest.reading.plies
        longer = len(plies) > len(self.final.reading.plies)
        return longer and latest.shots[plies[-1].picture].press > self.record.presses_in_game
