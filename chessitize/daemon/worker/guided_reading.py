"""One guided game being read: what its presses and looks say of the position in its journal."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import cast

import chess
import numpy as np

from chessitize.daemon import messages
from chessitize.daemon.worker.game_reading import GameReading, Readers
from chessitize.journal.album import Album
from chessitize.journal.events import Result
from chessitize.journal.guided import Guided
from chessitize.journal.guided_transcript import ending_of, guided_transcript
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot
from chessitize.journal.store import StoredGame
from chessitize.reading.guided import GuidedReader, Seen
from chessitize.reading.set_up import side_of_white
from clock.guidance import Belongs, Named
from tracker.evidence import contents_of
from tracker.fit import SQUARES
from tracker.irregularities import clearing
from tracker.line import codes_of
from tracker.reading import Ending

_PICTURES_TRIED = 4
"""After a restart, so many of the last moves' pictures are tried for one that can be trusted."""
_STILL_MISPLACED = 0.1
_FEW_SQUARES = 8
"""A board that differs on no more from the position may be a takeback, and not another game."""


class GuidedReading(GameReading):
    """Once the game is over it looks out for the next, as after any other."""

    def __init__(
        self,
        game: StoredGame,
        record: Record,
        album: Album,
        shots: Collection[Shot],
        readers: Readers,
        send: Callable[[object], None],
    ) -> None:
        super().__init__(game, record, album, shots, readers, send)
        self._reader = GuidedReader(record.start.corners)
        self._latest, self._board = guided_transcript(record)
        self._sighting = messages.Sighting(self._guided.version)
        self._read: int | None = None
        """How many shots have been dealt with."""
        self._seen: Seen | None = None
        """The latest picture that showed the board, since the moves last changed."""
        self._pressed: Seen | None = None
        self._refused = False
        """A press has found the pieces where no legal move leaves them."""
        self._has_asked = False
        """About a win that nobody pressed for. Once for a position is enough."""

    @property
    def reader(self) -> GuidedReader:
        return self._reader

    @property
    def _guided(self) -> Guided:
        assert self.record.guided
        return self.record.guided

    @property
    def unread(self) -> list[Shot]:
        return [] if self.record.end else self.shots[self._read or 0 :]

    def read_next(self, *, live: bool = False) -> None:
        if self._read is None:
            pending = self._guided.pending
            self._read = self.shots.index(Shot(pending)) if pending else max(1, len(self.shots))
            return self._take_up()
        shot, self._read = self.shots[self._read], self._read + 1
        if shot != Shot(self._guided.pending):
            return None
        self._ask(tuple(self._board.legal_moves))  # Unless the picture knows better.
        with self._working_on(shot):
            self._pressed = self._see(self._picture(shot))
            if self._pressed:
                self._judge_press(self._pressed)
            elif late := self._see(self._picture(Shot(shot.press, 1))):  # It may only suggest.
                self._ask(late.comparison.choose(self._board).ranked)

    def _take_up(self) -> None:
        """From the first picture, and then from the latest that shows its move."""
        with self._working_on(Shot(0)):
            if (first := self._picture(Shot(0))) is not None:
                self._reader.find(first, self._after(0))
        made = [(n, ply) for n, ply in enumerate(self._guided.plies, 1) if ply.move.made]
        for count, ply in reversed(made[-_PICTURES_TRIED:]):
            with self._working_on(shot := Shot(ply.press)):
                picture, board = self._picture(shot), self._after(count)
                seen = None if picture is None else self._reader.see(picture, board)
                if seen and seen.is_clear and not seen.comparison.wrong(board):
                    self._reader.trust(seen, board)
                    break
        if made:
            self._reader.misplaced = ()
        self._point_out(self._reader.misplaced)

    def _after(self, plies: int) -> chess.Board:
        board = self._board.copy()
        while len(board.move_stack) > plies:
            board.pop()
        return board

    def _see(self, picture: np.ndarray | None) -> Seen | None:
        seen = None if picture is None else self._reader.see(picture, self._board)
        self._seen = seen or self._seen
        return seen

    def _judge_press(self, seen: Seen) -> None:
        choice = seen.comparison.choose(self._board)
        wrong, again = self._wrong(seen), self._refused
        if self._is_set_up(seen):
            self._note(set_up=True, doubt=())
        elif choice.is_sure:
            self._note(move=choice.ranked[0].uci(), doubt=())
        elif choice.is_move or not seen.is_clear or (wrong and again):
            self._ask(choice.ranked)
        else:
            self._note(doubt=())
            self._refused = bool(wrong) and not self._guided.behind
            self._judge_look(seen)

    def _ask(self, moves: tuple[chess.Move, ...]) -> None:
        doubt = tuple(Named(move.uci(), self._board.san(move)) for move in moves)
        self._has_asked |= self._sighting.may_be_won
        self._note(press=self._guided.pending, move=None, doubt=doubt, back_at_start=False)
        self._forget_win()

    def shot_for(
        self, picture: np.ndarray, taken_at: int, *, paused: bool, last: bool
    ) -> Shot | None:
        """No look is kept, since the journal has the moves."""
        is_stale = self._read is None or taken_at < self.taken_at
        seen = None if self.record.end or is_stale else self._see(picture)
        if seen and seen.is_clear and self._guided.pending:  # They may have left the question.
            self._note(set_up=self._is_set_up(seen))
        elif seen and seen.is_clear:
            self._judge_look(seen)
        return None

    def _judge_look(self, seen: Seen) -> None:
        board, guided, comparison = self._board, self._guided, seen.comparison
        wrong, choice = self._wrong(seen), comparison.choose(board)
        is_back = bool(wrong) and not choice.is_move and self._is_back_at_start(seen)
        self._note(set_up=self._is_set_up(seen), back_at_start=is_back)
        if not self.record.flag_noted:
            self._note(swept=clearing(seen.evidence, codes_of(board)) is Ending.SWEPT)
        self._forget_win()
        # Half of a takeback looks like a move.
        may_move = not guided.is_opponents_turn and (guided.awaited or not guided.behind)
        if comparison.shows(board):
            misplaced = self._still_misplaced(seen)
            if guided.behind or misplaced != self._reader.misplaced or not self._reader.has_trusted:
                self._reader.trust(seen, board)
            self._reader.misplaced, self._refused = misplaced, False
            self._note(in_step=True)
            self._point_out(misplaced)
        elif may_move and choice.is_sure:
            move = choice.ranked[0]
            self._note(in_step=True, last_move=move.uci() if self._wins(move) else None)
            self._point_out(())
        elif may_move and choice.is_move and not self._has_asked and self._may_win(choice.ranked):
            self._note(may_be_won=True)
        elif guided.behind or self._refused:
            is_unmade = guided.awaited and not comparison.wrong(self._after(len(guided.plies) - 1))
            self._point_out(() if is_unmade and self._is_untouched(seen) else wrong)

    def _is_set_up(self, seen: Seen) -> bool:
        is_lined_up = clearing(seen.evidence, codes_of(self._board)) is Ending.SET_UP
        return seen.is_clear and is_lined_up and len(self._wrong(seen)) > _FEW_SQUARES

    def _is_back_at_start(self, seen: Seen) -> bool:
        plies, wrong = self._guided.plies, seen.comparison.wrong
        if not any(ply.move.made for ply in plies) or wrong(self._after(0)):
            return False
        return bool(wrong(self._after(len(plies) - 1)))

    def _is_untouched(self, seen: Seen) -> bool:
        earlier = self._after(len(self._guided.plies) - 1)
        return not seen.comparison.choose(earlier).is_move

    def _wrong(self, seen: Seen) -> tuple[chess.Square, ...]:
        return seen.comparison.mistaken(self._board)

    def _still_misplaced(self, seen: Seen) -> tuple[chess.Square, ...]:
        agreement = seen.evidence.content[SQUARES, contents_of(self._board)]
        return tuple(each for each in self._reader.misplaced if agreement[each] < _STILL_MISPLACED)

    def _wins(self, move: chess.Move) -> bool:
        """People do not press after a mate. Online, only a press sends a move."""
        board = self._board.copy()
        board.push(move)
        wins = ending_of(board, claims=False)[1] in ("1-0", "0-1")
        return wins and not (self._guided.terms.lichess or self.record.clock.paused)

    def _may_win(self, ranked: tuple[chess.Move, ...]) -> bool:
        """With any new piece, if the likeliest is a promotion."""
        return any(self._wins(move) for move in ranked if move.uci()[:4] == ranked[0].uci()[:4])

    def _forget_win(self) -> None:
        self._note(last_move=None, may_be_won=False)

    def _point_out(self, squares: tuple[chess.Square, ...]) -> None:
        pieces = ((square, self._board.piece_at(square)) for square in squares)
        wrong = (Belongs(chess.square_name(s), p.symbol() if p else "") for s, p in pieces)
        self._note(wrong=tuple(sorted(wrong, key=lambda each: not each.piece)))

    def _note(self, **changes: object) -> None:
        self._sighting = replace(self._sighting, **changes)  # type: ignore[arg-type]

    def update(self, record: Record, afresh: bool) -> None:
        before, self.record = self._guided, record
        guided = self._guided
        if record.sequel:
            self.next_game = None
        if guided.version != before.version:
            self._follow_moves(before)
        elif guided.vouched != before.vouched:
            if self._seen:
                self._reader.trust(self._seen, self._board)
            self._reader.misplaced, self._refused = (), False
            self._point_out(())
        elif before.pending and not guided.pending and self._sighting.doubt:
            self._refused = True  # The player says that it was no move, so what was it?
            self._note(doubt=())

    def _follow_moves(self, before: Guided) -> None:
        self._latest, self._board = guided_transcript(self.record)
        guided, pressed = self._guided, self._pressed
        is_its_move = before.pending and not guided.behind and pressed
        if pressed and is_its_move and not pressed.comparison.wrong(self._board):
            self._reader.trust(pressed, self._board)
        if not guided.behind:
            self._reader.misplaced = ()
        self._sighting = messages.Sighting(guided.version)
        self._seen = self._pressed = None
        self._refused = self._has_asked = False
        if guided.pending and self._read is not None:
            self._read = self.shots.index(Shot(guided.pending))

    def conclude(self) -> None:
        self._checked = max(self._checked, self.record.presses_in_game)
        self.final = guided_transcript(self.record)[0]

    def progress(self, *, live: bool) -> messages.Progress:
        transcript = self._latest.cut(self.record.repairs.cut)
        self._listed.update(transcript)
        if self._reader.corners is not None and not self.record.presses:
            self._note(white_side=side_of_white(self._reader.corners))
        return messages.Progress(
            game=self.game.id,
            reading_version=self.record.reading_version,
            press=self._done_to(),
            taken_at=self.taken_at,
            moves=self._listed.moves,
            shots=tuple(self._listed.shots),
            fen=self._listed.board.fen(),
            start=transcript.reading.fen,
            problem=transcript.reading.problem,
            result=cast(Result, transcript.reading.result),
            sighting=self._sighting,
        )
