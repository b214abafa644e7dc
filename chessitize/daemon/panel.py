"""The buttons' menu, the displays, the LEDs and the buzzer, joined to the game. On the loop."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from chessitize.daemon import guidance, referee
from chessitize.daemon.core import Core
from chessitize.daemon.housekeeping import Housekeeping
from chessitize.daemon.page.host import Page
from chessitize.daemon.settings_watch import EXTRA, SettingsNews, SettingsWatch
from chessitize.daemon.state import ASK_MS
from clock.guidance import Lobby
from clock.keys import Key, Side
from clock.menu import Menu
from clock.orders import Open, Order
from clock.screen import Screen
from clock.view import Choices, Question, View


class Panel:
    def __init__(
        self,
        core: Core,
        housekeeping: Housekeeping,
        page: Page,
        outputs: Sequence[Callable[[Screen], None]],
        settings: SettingsWatch | None = None,
    ) -> None:
        self.screen: Screen | None = None
        self.pairing: tuple[str, str] | None = None
        """This board's, until it has been played."""
        self.in_question: str | None = None
        self.paired_at = 0
        """A game that may be that pairing's, and when the pairing came, if it was late."""
        self.lobby: Callable[[], Lobby] = Lobby
        self._menu = Menu(housekeeping.load_choices())
        self._core, self._housekeeping = core, housekeeping
        self._page, self._outputs, self._settings = page, outputs, settings
        self._game, core.choices = core.state.game, lambda: self.choices

    @property
    def choices(self) -> Choices:
        return self._menu.choices

    @property
    def white_side(self) -> Side:
        """For the next game."""
        return self.choices.white_side or self._core.state.board.white_side or Side.LEFT

    def choose(self, choices: Choices) -> None:
        self._menu.choices = choices
        self._housekeeping.remember(choices)

    def press(self, key: Key, at: int) -> list[Order]:
        # A fault's page is only to be read.
        orders = self._menu.press(key, self.view(at))
        return [o for o in orders if not (isinstance(o, Open) and o.name.startswith(EXTRA))]

    def notice_game(self) -> None:
        if self._game != self._core.state.game:
            # Names are for one game. The next two players must not find theirs in these accounts.
            self._game = self._core.state.game
            record, names = (
                self._core.state.record,
                {self.choices.white_name, self.choices.black_name},
            )
            is_still_due = record and record.guided and names == set(self.pairing or ())
            if any(names) and not is_still_due:
                self.choose(replace(self.choices, white_name="", black_name=""))

    def show(self, now: int) -> None:
        self.notice_game()
        self.screen = self._menu.screen(self.view(now))
        for output in self._outputs:
            output(self.screen)

    def view(self, now: int) -> View:
        state, uploads = self._core.state, self._housekeeping.uploads.status()
        trouble = self._housekeeping.disk_trouble
        settings = self._settings.news if self._settings else SettingsNews()
        notice, detail = settings.notice
        if trouble:
            notice, detail = "Disk full" if "full" in trouble else "Disk error", ""
        view = View(
            state=state.phase,
            white_side=state.board.white_side,
            board=state.board_state,
            players=self._housekeeping.players,
            waiting=state.games_pending(uploads) + uploads["held"],
            notice=notice,
            notice_detail=detail,
            extras=(*settings.extras(), *self._page.extras()),
            start_words=state.start_words,
            array=state.plan.chess960,
            off_array=state.board.off_array,
            scan=state.plan.scan,
            given=bool(state.plan.fen),
            round=self._core.config.event.round,
            board_number=self._core.config.event.board,
            pairing=self.pairing,
            guidance=guidance.of(state),
            lobby=self.lobby(),
            has_engine=self._core.has_engine,
        )
        if not (record := state.shown):
            return view
        white, black = (record.tags.get(tag, "?") for tag in ("White", "Black"))
        result, reason = state.outcome
        upload = next((game for game in uploads["games"] if game["id"] == state.game), None)
        link, question, last = upload and upload["url"], state.open_question(now), state.last_game
        if record.guided and record.guided.terms.lichess:
            link = record.tags.get("Site")
        is_unnamed = (white, black) == ("?", "?")
        return replace(
            view,
            clock=record.clock_at(now),
            white_side=record.start.white_side,
            white_name="" if white == "?" else white,
            black_name="" if black == "?" else black,
            result=result,
            reason=reason,
            link=link or self._page.address(f"games/{state.game}"),
            uploaded=bool(link),
            skip_upload=record.publication.skipped,
            ask_result=referee.must_ask(state, now),
            question=Question(question.text, tuple(question.answers)) if question else None,
            held=bool(upload and upload["state"] == "held"),
            private=bool(record.publication.private),
            differences=state.differences,
            either_may_move=record.either_may_move,
            set_up=state.progress.set_up,
            last_result_due=bool(last and last.needs_result),
            rematch=last.names[::-1] if last and last.names and is_unnamed else None,
            may_be_paired=bool(self.in_question == state.game and state.in_play),
            just_begun=now - max(record.start.at, self.paired_at) < ASK_MS,
        )
