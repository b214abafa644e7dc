"""One account's events on lichess between games, and its search for a game.

No method blocks. It answers through its `Host`, from threads of its own.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

from chessitize.opponents.lichess import offers
from chessitize.opponents.lichess.failures import LOST, in_words
from chessitize.opponents.lichess.line import Account, Line, start_thread
from chessitize.opponents.lichess.offers import Expected, Found, Json
from clock.guidance import Challenge, Search
from upload.errors import BadToken, Failure, Limited, NoAnswer, Refused

if TYPE_CHECKING:
    from chessitize.opponents.lichess.api import Api


class Host(Protocol):
    @property
    def is_playing(self) -> bool: ...

    def note(self, listener: "Listener", expected: Expected | None) -> None:
        """Keep it through a power cut."""

    def begin(self, listener: "Listener", found: Found) -> None: ...


class _Quest:
    """A search, or the wait for a game that has been agreed."""

    def __init__(self, expected: Expected) -> None:
        self.expected, self.line = expected, Line()
        self.is_asked = False
        """lichess has been told of it, so a game may come of it."""
        self.is_found = False
        self.over = threading.Event()

    def give_up(self) -> None:
        self.over.set()
        self.line.close()


class Listener:
    def __init__(self, account: Account, host: Host) -> None:
        self.account, self._host, self._patience = account, host, account.patience
        self._lock, self._taking = threading.RLock(), threading.Lock()
        self._closed, self._connected, self._hurry = (threading.Event() for _ in range(3))
        self._line, self._errands = Line(), Line()
        self._quest: _Quest | None = None
        self._challenges: dict[str, Challenge] = {}
        self._user = self._link_trouble = self._trouble = ""
        start_thread("events", self._listen)

    @property
    def search(self) -> Search | None:
        return quest.expected.search if (quest := self._quest) and not quest.over.is_set() else None

    @property
    def challenges(self) -> tuple[Challenge, ...]:
        with self._lock:
            return tuple(self._challenges.values())

    @property
    def trouble(self) -> str:
        return self._link_trouble or self._trouble

    def find(self, search: Search) -> None:
        ways = {"seek": self._seek, "challenge": self._challenge, "computer": self._computer}
        self._pursue(Expected(self.account.name, search), partial(self._search, ways[search.way]))

    def accept(self, challenge: str) -> None:
        self._forget(challenge)
        self._pursue(Expected(self.account.name, id=challenge), self._accept)

    def pick_up(self, expected: Expected) -> None:
        """The game may have begun while the power was off."""
        self._pursue(expected, self._pick_up)

    def decline(self, challenge: str) -> None:
        self._forget(challenge)
        self._errand(lambda api: api.decline(challenge, "generic"))

    def abort(self, game: str) -> None:
        self._errand(lambda api: api.abort(game))

    def stop_finding(self) -> None:
        with self._lock:
            self._trouble = ""
            if self._quest:
                self._quest.give_up()

    def make_way(self) -> None:
        """A game has started on the clock."""
        self.stop_finding()
        for challenge in self.challenges:
            self._decline_for_now(challenge.id)

    def close(self) -> None:
        """A challenge that is out is still withdrawn."""
        self._closed.set()
        self._hurry.set()
        self.stop_finding()
        self._line.close()

    def _forget(self, challenge: str) -> None:
        with self._lock:
            self._challenges.pop(challenge, None)

    def _decline_for_now(self, challenge: str) -> None:
        self._forget(challenge)
        self._errand(lambda api: api.decline(challenge, "later"))

    def _errand(self, call: Callable[["Api"], object]) -> None:
        def run() -> None:
            try:
                with self.account.api(self._errands) as api, suppress(Refused):  # It is too late.
                    call(api)
            except Exception as error:
                self._trouble = in_words(error)

        start_thread("errand", run)

    # The stream of events.

    def _listen(self) -> None:
        failures = 0
        while not self._closed.is_set():
            began = time.monotonic()
            try:
                with self.account.api(self._line) as api:
                    events = api.events()
                    self._user = self._link_trouble = ""
                    self._connected.set()
                    for event in events:
                        self._hear(event)
                fault: Exception = NoAnswer(LOST)
            except Exception as error:
                fault = error
            with self._lock:
                self._connected.clear()
                self._challenges.clear()  # Those that still stand are sent again.
                self._link_trouble = in_words(fault)
            failures = 0 if time.monotonic() - began > self._patience.silence else failures
            if isinstance(fault, BadToken):
                self.stop_finding()
            self._hurry.wait(self._patience.wait(failures, fault))
            self._hurry.clear()
            failures += 1

    def _hear(self, event: Json) -> None:
        match event["type"]:
            case "gameStart":
                self._forget(event["game"]["gameId"])
                if quest := self._quest:
                    self._take(quest, event["game"])
            case "challenge":
                self._consider(event["challenge"])
            case "challengeCanceled" | "challengeDeclined":
                self._forget(event["challenge"]["id"])

    def _consider(self, challenge: Json) -> None:
        if not self._user:
            with self.account.api(self._line) as api:
                self._user = api.user()
        if (challenge["destUser"] or {}).get("id") != self._user or not offers.is_timed(challenge):
            return
        if reason := offers.reason_to_decline(challenge):
            self._errand(lambda api: api.decline(challenge["id"], reason))
        elif self._host.is_playing:
            self._decline_for_now(challenge["id"])
        else:
            with self._lock:
                self._challenges[challenge["id"]] = offers.describe(challenge)

    def _take(self, quest: _Quest, summary: Json) -> None:
        with self._taking:
            if quest.is_found or not (quest.is_asked and quest.expected.may_be(summary)):
                return
            try:
                with self.account.api(self._line) as api:
                    full = next(api.game(summary["gameId"]), None)
            except Refused:  # It is too fast for a board, and so not ours.
                return
            if not full:
                raise NoAnswer(LOST)
            if quest.expected.is_game(full):
                found = Found.of(self.account.name, self.account.url, summary, full)
                quest.is_found = True
                self._host.begin(self, found)
                quest.give_up()

    # A quest's thread.

    def _pursue(self, expected: Expected, way: Callable[[_Quest, "Api"], None]) -> None:
        def run() -> None:
            try:
                with self.account.api(quest.line) as api:
                    way(quest, api)
            except Exception as error:
                if not quest.over.is_set():
                    self._trouble = in_words(error)
            quest.over.set()
            if quest.is_asked and not quest.is_found:
                self._wind_up(quest)
            with self._lock:
                if self._quest is quest:
                    self._quest = None
                    self._host.note(self, None)

        with self._lock:
            self.stop_finding()
            self._quest = quest = _Quest(expected)
        self._hurry.set()
        start_thread("search", run)

    def _wind_up(self, quest: _Quest) -> None:
        """Withdraw a challenge, and leave time for a game that began just as the search ended."""
        expected = quest.expected
        if expected.id and expected.search and expected.search.way == "challenge":
            self._errand(lambda api: api.cancel(expected.id))
        self._closed.wait(self._patience.echo)

    def _expect(self, quest: _Quest, expected: Expected) -> None:
        with self._lock:
            quest.expected, quest.is_asked = expected, True
            if self._quest is quest:
                self._host.note(self, expected)

    def _look(self, quest: _Quest, api: "Api") -> None:
        """For a game that the stream has not announced."""
        for summary in [] if quest.over.is_set() else api.games_in_play():
            self._take(quest, summary)

    def _persist(self, quest: _Quest, attempt: Callable[[], object]) -> None:
        """Try until it has worked once, or the quest is over."""
        failures = 0
        while not quest.over.is_set():
            try:
                attempt()
                self._trouble = ""
                return
            except (NoAnswer, Limited) as failure:
                if not quest.over.is_set():
                    self._trouble = str(failure)
                quest.over.wait(self._patience.wait(failures, failure))
                failures += 1

    def _search(
        self, way: Callable[[_Quest, "Api", Search], None], quest: _Quest, api: "Api"
    ) -> None:
        def prepare() -> None:
            older = tuple(game["gameId"] for game in api.games_in_play())
            self._expect(quest, replace(quest.expected, older=older))

        while not (quest.over.is_set() or self._connected.is_set()):
            quest.over.wait(0.02)
        self._persist(quest, prepare)
        if quest.expected.search and not quest.over.is_set():
            way(quest, api, quest.expected.search)

    def _seek(self, quest: _Quest, api: "Api", search: Search) -> None:
        failures = 0
        while not quest.over.is_set():
            fault = None
            try:
                api.seek(search)
            except (NoAnswer, Limited) as failure:
                fault = failure
            quest.over.wait(self._patience.wait(failures, fault))
            failures += 1
            self._persist(quest, partial(self._look, quest, api))

    def _challenge(self, quest: _Quest, api: "Api", search: Search) -> None:
        done = ""
        with suppress(NoAnswer):
            for line in api.challenge(search):
                if not (done := line.get("done", "")):
                    challenge = line.get("challenge", line)["id"]
                    self._expect(quest, replace(quest.expected, id=challenge))
        if done in ("", "accepted"):
            self._persist(quest, partial(self._look, quest, api))
        raise Failure(
            f"{search.user} declined" if done == "declined" else "The challenge has lapsed"
        )

    def _computer(self, quest: _Quest, api: "Api", search: Search) -> None:
        with suppress(NoAnswer):
            game = api.challenge_computer(search)["id"]
            self._expect(quest, replace(quest.expected, id=game))
        self._persist(quest, partial(self._look, quest, api))
        raise Failure("No game began: try again")

    def _accept(self, quest: _Quest, api: "Api") -> None:
        self._expect(quest, quest.expected)
        with suppress(NoAnswer, Refused):
            api.accept(quest.expected.id)
        self._persist(quest, partial(self._look, quest, api))
        raise Failure("The challenge has lapsed")

    def _pick_up(self, quest: _Quest, api: "Api") -> None:
        quest.is_asked = True
        self._persist(quest, partial(self._look, quest, api))
