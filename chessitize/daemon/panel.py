"""The buttons' menu, the displays, the LEDs and the buzzer, joined to the game. On the loop."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from chessitize.daemon import referee
from chessitize.daemon.core import Core
from chessitize.daemon.new_game import NewGame
from chessitize.daemon.page.host import Page
from chessitize.daemon.state import State
from chessitize.daemon.status import games_pending
from chessitize.journal.record import Cause
from clock import orders, timing
from clock.keys import Key
from clock.menu import Menu
from clock.screen import Screen
from clock.view import Choices, View
from upload.status import Status


class Surroundings(Protocol):
    """What the panel needs from the rest of the daemon. None of it blocks."""

    players: tuple[str, ...]

    def uploads_status(self) -> Status: ...
    def disk_trouble(self) -> str | None: ...
    def remember(self, choices: Choices) -> None: ...
    def shut_down(self) -> None: ...


class Panel:
    def __init__(
        self,
        core: Core,
        choices: Choices,
        around: Surroundings,
        page: Page,
        outputs: Sequence[Callable[[Screen], None]],
    ) -> None:
        self.screen: Screen | None = None
        self._menu = Menu(choices)
        self._core, self._around, self._page, self._outputs = core, around, page, outputs

    @property
    def choices(self) -> Choices:
        return self._menu.choices

    def choose(self, choices: Choices) -> None:
        self._menu.choices = choices
        self._around.remember(choices)

    def press(self, key: Key, at: int) -> None:
        for order in self._menu.press(key, self.view(at)):
            self._obey(order, at)

    def show(self, now: int) -> None:
        self.screen = self._menu.screen(self.view(now))
        for output in self._outputs:
            output(self.screen)

    def view(self, now: int) -> View:
        state, uploads = self._core.state, self._around.uploads_status()
        trouble = self._around.disk_trouble()
        view = View(
            state=state.phase,
            white_side=state.board.white_side,
            board=state.board_state,
            players=self._around.players,
            waiting=games_pending(state, uploads) + uploads["held"],
            notice="" if not trouble else "Disk full" if "full" in trouble else "Disk error",
            extras=self._page.extras(),
        )
        record = state.record
        if record is None or state.phase == "idle":
            return view
        white, black = (record.tags.get(tag, "?") for tag in ("White", "Black"))
        (result, reason), link = state.outcome, _link(state, uploads)
        return replace(
            view,
            clock=record.clock_at(now),
            white_side=record.white_side,
            white_name="" if white == "?" else white,
            black_name="" if black == "?" else black,
            result=result,
            reason=reason,
            link=link or self._page.address(f"games/{state.game}"),
            uploaded=bool(link),
            skip_upload=record.skip_upload,
            ask_result=referee.must_ask(state, now),
        )

    def _obey(self, order: object, at: int) -> None:
        core = self._core
        match order:
            case orders.Press(side=side):
                core.press(side, at)
            case orders.Start():
                names = order.white_name, order.black_name
                new = NewGame(
                    order.control, order.white_side, order.freeze, *names, moved=order.moved
                )
                core.start(new, at)
            case orders.Pause():
                core.pause(at)
            case orders.Resume():
                core.resume(at)
            case timing.Correct() | timing.Penalty():
                core.adjust(replace(order, at=at))
            case orders.End(result=result, reason=reason):
                core.end(result, Cause(reason), at)
            case orders.PlayOn():
                core.play_on()
            case orders.SkipUpload(skip=skip):
                core.skip_upload(skip)
            case orders.Dismiss():
                core.dismiss()
            case orders.Remember(choices=choices):
                self._around.remember(choices)
            case orders.Open(name=name):
                self._page.choose(name)
            case orders.ShutDown():
                if core.state.in_play:
                    core.pause(at)
                self._around.shut_down()


def _link(state: State, uploads: Status) -> str | None:
    return next((game["url"] for game in uploads["games"] if game["id"] == state.game), None)
