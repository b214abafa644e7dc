"""The menu: keys and a view of the game in; orders and a screen out. It does no I/O.

Each state has a home page, which shows one entry at a time under the clocks. Other pages stack on
top of it, and close when the state changes. On a home page the big buttons play; elsewhere they go
back. In a guided game they play on every page, so that no move is lost.
"""

import random
from collections.abc import Callable
from dataclasses import replace

from clock import entries, faces, guided_entries, guided_faces, orders
from clock.guidance import Guidance
from clock.keys import Key, Side
from clock.lobby import LobbyPage
from clock.orders import Order
from clock.pages import HOME, TURN, Context, Draft, ListPage, Page, Step
from clock.screen import Chime, Screen
from clock.timing import Clock
from clock.view import Choices, View

_OPEN_MS = {"running": 5000, "online": 8000}
"""How long the menu stays open, untouched, under running clocks."""
HOMES = {
    name: ListPage(name, offered, is_home=True)
    for name, offered in (
        ("idle", entries.idle),
        ("running", entries.running),
        ("paused", entries.paused),
        ("asking", entries.asking),
        ("finished", entries.finished),
        ("question", entries.question),
        ("guided, paused", entries.guided_paused),
        ("online", guided_entries.online),
        ("doubt", guided_entries.doubt),
    )
}


class Menu:
    def __init__(
        self, choices: Choices, toss: Callable[[], bool] = lambda: random.random() < 0.5
    ) -> None:
        self.choices, self._toss = choices, toss
        self._draft = Draft()
        self._mode, self._topic = "", object()
        self._pages: list[Page] = []
        self._when_idle: Page | None = None
        self._touched_at = 0
        self._turns = 0
        """Of the list of wrong squares."""
        self._listener: str | None = None

    def press(self, key: Key, view: View) -> list[Order]:
        given = self._press(key, replace(self._follow(view), toss=self._toss()))
        return given + self._listen(view)

    def screen(self, view: View) -> Screen:
        context = self._follow(view)
        if (guidance := _in_play(view)) and view.clock and self._mode != "asking":
            return self._guided_screen(context, view.clock, guidance)
        if len(self._pages) > 1:
            challenges = view.lobby.challenges if self._listener else ()
            chime = Chime(challenges[-1].id) if challenges else None
            return Screen(*self._pages[-1].panels(context), chime=chime)
        home = self._pages[0] if self._pages else None
        label = home.current(context).label if isinstance(home, ListPage) else ""
        if view.question and isinstance(home, ListPage):
            return faces.question_screen(view.question, home.panels(context)[0])
        if view.state == "finished":
            return faces.finished_screen(view, label)
        if view.state == "idle" or view.clock is None:
            return faces.idle_screen(view, self.choices, label)
        return faces.game_screen(view, view.clock, label)

    def _press(self, key: Key, context: Context) -> list[Order]:
        view = context.view
        if not key.side and view.clock:
            self._touched_at = view.clock.now
        if key.side and _in_play(view):
            return self._take(Step(orders.Press(key.side), back=HOME))
        if key.side and len(self._pages) <= 1:
            return [self._start(key.side, view) if view.state == "idle" else orders.Press(key.side)]
        if self._pages:
            return self._take(self._pages[-1].press(key, context))
        self._turns += TURN.get(key, 0)
        if key is Key.SELECT and self._mode == "online":
            return self._take(Step(opens=HOMES["online"]))
        return [orders.Pause()] if key is Key.SELECT else []

    def _listen(self, view: View) -> list[Order]:
        """Between games, the clock listens to lichess for as long as a lobby's page is open."""
        pages = *self._pages, self._when_idle
        player = next((page.player for page in pages if isinstance(page, LobbyPage)), None)
        if view.state in ("running", "paused") or player == self._listener:
            return []
        self._listener = player
        return [orders.Listen(player)]

    def _guided_screen(self, context: Context, clock: Clock, guidance: Guidance) -> Screen:
        view, page = context.view, self._pages[-1] if self._pages else None
        if page and len(self._pages) > 1 and self._mode != "online":
            return Screen(*page.panels(context), chime=guided_faces.chime(guidance))
        if not isinstance(page, ListPage):
            return guided_faces.guided_screen(view, clock, guidance, "", self._turns)
        if self._mode == "doubt":
            return guided_faces.doubt_screen(view, clock, guidance, page.index)
        label = page.current(context).label
        if page.is_home:
            return guided_faces.guided_screen(view, clock, guidance, label, 0)
        return guided_faces.page_screen(view, clock, guidance, page.title, label)

    def _follow(self, view: View) -> Context:
        mode, topic = _mode(view)
        # Select must be back to pausing by the time that it is needed for that.
        untouched = view.clock.now - self._touched_at if view.clock else 0
        is_left = untouched > _OPEN_MS.get(mode, untouched)
        if (mode, topic) != (self._mode, self._topic):
            self._turns, is_left = 0, True
        if is_left:
            self._mode, self._topic = mode, topic
            is_closed = mode in ("guided", "online") or (mode == "running" and not topic)
            self._pages = [] if is_closed else [HOMES[mode]]
            if mode == "idle" and self._when_idle:
                self._pages.append(self._when_idle)
            self._when_idle = None
        return Context(view, self.choices, self._draft)

    def _start(self, side: Side, view: View) -> orders.Start:
        """With nothing to say otherwise, whoever starts the clock is Black."""
        choices = self.choices
        white_side = choices.white_side or view.white_side or side.other
        names = choices.white_name, choices.black_name
        moved, pressed = side is white_side, side if view.scan else None
        return orders.Start(choices.control, choices.freeze, white_side, *names, moved, pressed)

    def _take(self, step: Step) -> list[Order]:
        pages = self._pages
        kept = pages[: max(0, len(pages) - step.back)]
        home = [] if self._mode == "online" else pages[:1]
        self._pages = [*kept, step.opens] if step.opens else kept or home
        self._draft, self._when_idle = step.draft or self._draft, step.then
        if isinstance(step.then, LobbyPage):  # The listening may have stopped for the game.
            self._listener = None
        given: list[Order] = [step.order] if step.order else []
        if step.choices and step.choices != self.choices:
            self.choices = step.choices
            given.insert(0, orders.Remember(step.choices))
        return given


def _in_play(view: View) -> Guidance | None:
    return view.guidance if view.state in ("running", "paused") else None


def _mode(view: View) -> tuple[str, object]:
    """The menu goes back to its top when either changes, so that no entry moves under a finger."""
    if view.question:
        return "question", view.question
    guidance = _in_play(view)
    is_online = bool(guidance and guidance.terms.lichess)
    if view.ask_result and view.state in ("running", "paused") and not is_online:
        return "asking", view.round
    if guidance:
        is_paused = view.state == "paused" and not is_online
        if guidance.doubt and not is_paused:
            return "doubt", (guidance.fen, guidance.doubt)
        mode = "online" if is_online else "guided, paused" if is_paused else "guided"
        is_cut_off = is_online and guided_entries.is_cut_off(guidance)
        return mode, (guidance.fen, guidance.wishes, guidance.offer, is_cut_off)
    if view.state == "running":
        left_over = view.last_result_due or view.rematch or view.may_be_paired
        return "running", view.just_begun and left_over
    # With a new round, a second Select must skip none.
    return view.state, view.round
