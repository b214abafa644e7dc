"""Puts this board's pairing on the display, and its names and ratings in a game. On the loop.

The names are offered once, as the next game's choices, where the players see them. Any game uses
them up, so that no later one can get them unless a person asks.
"""

from dataclasses import replace
from pathlib import Path

from chessitize.daemon.core import Core
from chessitize.daemon.housekeeping import Housekeeping
from chessitize.daemon.panel import Panel
from chessitize.daemon.system import Calendar
from chessitize.errors import ChessitizeError, NewerFormat
from chessitize.journal.events import Amend
from chessitize.journal.record import Record
from chessitize.journal.store import GameStore
from chessitize.journal.writer import Writer
from chessitize.pairing_sheet import Sheet, key_of, names_of
from chessitize.pairings import Pairing
from upload.settings import EventSettings


class Seating:
    """`sheet` is replaced whole, so any thread may look at it."""

    def __init__(
        self, state: Path, core: Core, writer: Writer, calendar: Calendar, chores: Housekeeping
    ) -> None:
        self._chores, self._is_first_turn = chores, True
        self._state, self._core, self._writer, self._calendar = state, core, writer, calendar
        self.sheet, self._refusal = Sheet(), ""
        self._own: tuple[object, EventSettings | None, Pairing | None] = None, None, None
        core.introduce = self._introduce

    def open(self) -> None:
        """With the folder's lock, before the loop runs. Alone here it reads the disk."""
        try:
            self.sheet = Sheet.load(self._state)
        except NewerFormat as error:
            self._refusal = str(error)
            self._core.note_error(self._refusal)
        self.sheet = self.sheet.without(
            {*self.sheet.games.values()} - {*GameStore(self._state).ids()}
        )

    def forget(self, game: str) -> None:
        """It is being deleted."""
        self._keep(self.sheet.without({game}))

    def give(self, pairings: list[Pairing]) -> None:
        if self._refusal:
            raise NewerFormat(self._refusal)
        self._keep(self.sheet.given(pairings, self._core.config.event))

    @property
    def own(self) -> Pairing | None:
        """This board's pairing. Each turn asks, and the sheet may be long."""
        sheet, event, (pairings, known_for, own) = self.sheet, self._core.config.event, self._own
        if pairings is not sheet or known_for != event:
            self._own = sheet, event, (own := sheet.own(event))
        return own

    @property
    def due(self) -> Pairing | None:
        """This board's pairing, until it has been played."""
        own = self.own
        return own if own and not self.sheet.game_of(own, self._core.config.event) else None

    @property
    def in_question(self) -> str | None:
        """The game on the clock, if only a person can tell whether it is the pairing's."""
        state = self._core.state
        if not (self.due and state.record) or state.record.guided:
            return None
        is_here = self._core.config.event.tags().items() <= state.record.tags.items()
        is_unnamed = state.in_play and is_here and _players(state.record) == ("?", "?")
        return state.game if is_unnamed or state.game == self.sheet.overtaken else None

    def is_seated(self, panel: Panel) -> bool:
        return _is_between(self.own, panel.choices.white_name, panel.choices.black_name)

    def follow(self, panel: Panel, now: int) -> None:
        panel.notice_game()
        if self._is_first_turn and (panel.choices.white_name or panel.choices.black_name):
            self._core.dismiss()  # A restart has brought back the last result, over those names.
        self._is_first_turn = False
        own, old, event = self.own, self.sheet.offered, self._core.config.event.name
        if own != old or (own and self.sheet.offered_in not in (None, event)):
            self._offer(panel, old, now)
        if own and (game := self.in_question):
            self._look_into(panel, own, game)
        if own:
            self._follow_false_start(panel, own, now)
            self._lapse(panel, own, now)
        panel.pairing = names_of(due) if (due := self.due) else None
        panel.in_question = self.in_question

    def _offer(self, panel: Panel, old: Pairing | None, now: int) -> None:
        """Names that come after their game has begun must not wait for the next one."""
        self._unseat(panel, old)
        late = self._core.state.game if self.due and self._may_have_begun(old) else None
        event = self._core.config.event.name
        self._keep(replace(self.sheet, offered=self.own, offered_in=event, overtaken=late or ""))
        if late:
            panel.paired_at = now
        elif self.due:
            self.seat(panel, now)

    def _may_have_begun(self, old: Pairing | None) -> bool:
        """A game of this round is in play, or was played under the names that are now mended."""
        state, here = self._core.state, self._core.config.event.tags()
        if not (record := state.record) or record.guided:
            return False
        if state.in_play:
            return record.tags.get("Round", "-") in ("-", here["Round"])
        is_here = here.items() <= record.tags.items() and state.game != self.sheet.false_start
        return is_here and _is_between(old, *_players(record))

    def _look_into(self, panel: Panel, own: Pairing, game: str) -> None:
        if (record := self._core.state.record) and _is_between(own, *_players(record)):
            self.name_game(panel)
        elif self.sheet.checked != game:
            self._chores.put(self._chores.skip_if_unpublished, game, names_of(own))
            self._keep(replace(self.sheet, checked=game))

    def seat(self, panel: Panel, now: int) -> None:
        """For the next game."""
        if not (own := self.own):
            raise ChessitizeError("This board has no pairing in this round.")
        panel.notice_game()
        panel.choose(replace(panel.choices, white_name=own.white.name, black_name=own.black.name))
        self._keep(replace(self.sheet, offered_on=self._calendar.date_of(now) or "", overtaken=""))
        self._core.dismiss()

    def name_game(self, panel: Panel) -> None:
        """The game in question is the pairing's. A name that it already has keeps its colour."""
        own, game, record = self.own, self.in_question, self._core.state.record
        if own and game and record:
            white, black = names_of(own)
            if _players(record)[0] == black or _players(record)[1] == white:
                white, black = black, white
            tags = self._core.config.event.tags() | self._introduce(game, white, black)
            self._core.change(game, Amend(tags))
            self._unseat(panel, own)

    def _introduce(self, game: str, white: str, black: str) -> dict[str, str]:
        own = self.own
        if not (own and _is_between(own, white, black)):
            return {"White": white or "?", "Black": black or "?"}
        self._keep(self.sheet.played(own, game, self._core.config.event))  # Before its journal.
        swapped = replace(own, white=own.black, black=own.white)
        return (own if white == own.white.name else swapped).tags()

    def _follow_false_start(self, panel: Panel, own: Pairing, now: int) -> None:
        state, record = self._core.state, self._core.state.record
        if not (record and state.game and self.sheet.games.get(key_of(own)) == state.game):
            return
        is_declared = record.end and not record.end.provisional and record.result == "*"
        is_false = bool(is_declared and not state.is_played)
        if is_false != (self.sheet.false_start == state.game):
            self._keep(replace(self.sheet, false_start=state.game * is_false))
            self.seat(panel, now) if is_false else self._unseat(panel, own)

    def _lapse(self, panel: Panel, own: Pairing, now: int) -> None:
        """Whoever sits down on another day is somebody else."""
        if self.is_seated(panel) and (today := self._calendar.date_of(now)):
            if self.sheet.offered_on not in ("", today):
                self._unseat(panel, own)
            self._keep(replace(self.sheet, offered_on=today))

    def _unseat(self, panel: Panel, pairing: Pairing | None) -> None:
        """Either name may be left, where somebody has changed the other."""
        chosen, names = panel.choices, names_of(pairing) if pairing else ()
        if chosen.white_name in names or chosen.black_name in names:
            panel.choose(replace(chosen, white_name="", black_name=""))

    def _keep(self, sheet: Sheet) -> None:
        if sheet != self.sheet:
            self.sheet = sheet
            self._writer.put(sheet.save, self._state)


def _players(record: Record) -> tuple[str, str]:
    return record.tags.get("White", "?"), record.tags.get("Black", "?")


def _is_between(pairing: Pairing | None, white: str, black: str) -> bool:
    return pairing is not None and sorted(names_of(pairing)) == sorted((white, black))
