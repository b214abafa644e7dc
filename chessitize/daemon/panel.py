"""The buttons' menu, the displays, the LEDs and the buzzer, joined to the game. On the loop."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from chessitize.daemon import referee
from chessitize.daemon.core import Core
from chessitize.daemon.housekeeping import Housekeeping
from chessitize.daemon.page.host import Page
from clock.keys import Key, Side
from clock.menu import Menu
from clock.orders import Order
from clock.screen import Screen
from clock.view import Choices, View


class Panel:
    def __init__(
        self,
        core: Core,
        housekeeping: Housekeeping,
        page: Page,
        outputs: Sequence[Callable[[Screen], None]],
    ) -> None:
        self.screen: Screen | None = None
        self._menu = Menu(housekeeping.load_choices())
        self._core, self._housekeeping = core, housekeeping
        self._page, self._outputs = page, outputs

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
        return self._menu.press(key, self.view(at))

    def show(self, now: int) -> None:
        self.screen = self._menu.screen(self.view(now))
        for output in self._outputs:
            output(self.screen)

    def view(self, now: int) -> View:
        state, uploads = self._core.state, self._housekeeping.uploads.status()
        trouble = self._housekeeping.disk_trouble
        view = View(
            state=state.phase,
            white_side=state.board.white_side,
            board=state.board_state,
            players=self._housekeeping.players,
            waiting=state.games_pending(uploads) + uploads["held"],
            notice="" if not trouble else "Disk full" if "full" in trouble else "Disk error",
            extras=self._page.extras(),
        )
        if not (record := state.shown):
            return view
        white, black = (record.tags.get(tag, "?") for tag in ("White", "Black"))
        result, reason = state.outcome
        link = next((game["url"] for game in uploads["games"] if game["id"] == state.game), None)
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
        )
