"""The pages on which a game on lichess is found."""

from dataclasses import dataclass, replace
from functools import partial

from clock import orders
from clock.control import MINUTE, PRESETS, SECOND, Method, TimeControl
from clock.guidance import LEVELS, Challenge, Lobby, Search
from clock.keys import Key
from clock.online import allowed
from clock.pages import Context, Entry, ListPage, MessagePage, NamePage, Page, Step, submenu
from clock.screen import Note, Panel

_SIGN_IN = (
    "Nobody is signed in to play. Choose Pair a phone, then on the page Sign in with lichess."
)
_USUAL = 10, 5


@dataclass(frozen=True)
class LobbyPage(ListPage):
    """The clock listens to lichess for `player` while this is open. It shows any search."""

    player: str = ""

    def press(self, key: Key, context: Context) -> Step:
        if not context.view.lobby.search:
            return super().press(key, context)
        return Step() if key in (Key.MINUS, Key.PLUS) else Step(orders.Find(None))

    def panels(self, context: Context) -> tuple[Panel, Panel]:
        lobby = context.view.lobby
        left, right = super().panels(context)
        if lobby.search:
            left = Note(_waiting(lobby.search), menu="Cancel")
            right = Note(("Set up the pieces.", "The game starts by itself.", "Select: cancel"))
        return left, Note((lobby.trouble,)) if lobby.trouble else right


def entry(lobby: Lobby) -> Entry:
    return Entry("Play on lichess", Step(opens=first_page(lobby, lobby.player)))


def first_page(lobby: Lobby, player: str | None) -> Page:
    """It asks whose account, unless there is no choice."""
    if not lobby.players:
        return MessagePage(_SIGN_IN)
    if len(lobby.players) == 1:
        return _lobby_page(lobby.players[0])
    index = lobby.players.index(player) if player in lobby.players else 0
    return ListPage("Whose account?", _accounts, index)


def _accounts(context: Context) -> list[Entry]:
    return [Entry(name, Step(opens=_lobby_page(name))) for name in context.view.lobby.players]


def _lobby_page(player: str) -> LobbyPage:
    return LobbyPage(player, partial(_ways, player), player=player)


def _ways(player: str, context: Context) -> list[Entry]:
    """Every entry opens a page, since a challenge that comes in moves them under the finger."""
    lobby = context.view.lobby
    seek, challenge = Search(player, "seek", *_USUAL), Search(player, "challenge", *_USUAL)
    return [
        *(map(_incoming, lobby.challenges) if lobby.player == player else ()),
        Entry("Seek a game", Step(opens=_time_page(seek, context))),
        submenu("Challenge someone", partial(_rivals, challenge), title="Challenge"),
        submenu("lichess's computer", partial(_levels, player), title="Its computer"),
    ]


def _incoming(challenge: Challenge) -> Entry:
    hint = f"{challenge.user} challenges you:", challenge.words

    def answers(context: Context) -> list[Entry]:
        if all(each.id != challenge.id for each in context.view.lobby.challenges):
            return [Entry("It was withdrawn", Step(back=1))]
        return [
            Entry(label, Step(orders.AnswerChallenge(challenge.id, accept), back=1), hint)
            for label, accept in (("Accept", True), ("Decline", False))
        ]

    return replace(submenu(f"From {challenge.user}", answers), help=hint)


def _rivals(search: Search, context: Context) -> list[Entry]:
    def choose(user: str) -> Step:
        return Step(opens=_time_page(replace(search, user=user), context))

    spell = Entry("Spell a name", Step(opens=NamePage("Name on lichess", choose)))
    return [*(Entry(user, choose(user)) for user in context.view.lobby.rivals), spell]


def _levels(player: str, context: Context) -> list[Entry]:
    searches = (Search(player, "computer", *_USUAL, level=level) for level in LEVELS)
    return [Entry(f"Level {s.level}", Step(opens=_time_page(s, context))) for s in searches]


def _time_page(search: Search, context: Context) -> ListPage:
    """It opens on the menu's own time control, if lichess allows that."""
    chosen = _minutes_and_increment(context.choices.control)
    offered = map(_minutes_and_increment, (*context.choices.customs, *PRESETS))
    times = sorted({t for t in (*offered, chosen, _USUAL) if t and allowed(search.way, *t)})
    entries = [
        submenu(f"{m}+{i}", partial(_kinds, replace(search, minutes=m, increment=i)))
        for m, i in times
    ]
    index = times.index(chosen if chosen in times else _USUAL)
    return ListPage("Time control", lambda _: entries, index)


def _minutes_and_increment(control: TimeControl) -> tuple[int, int] | None:
    period, *later = control.white
    is_plain = period.method in (Method.PLAIN, Method.FISCHER) and not period.moves
    if later or control.has_odds or not is_plain or period.time % MINUTE or period.bonus % SECOND:
        return None
    return period.time // MINUTE, period.bonus // SECOND


def _kinds(search: Search, context: Context) -> list[Entry]:
    kinds = {
        "Casual, any colour": search,
        "Casual, as White": replace(search, color="white"),
        "Casual, as Black": replace(search, color="black"),
    }
    if search.way != "computer":
        kinds["Rated, any colour"] = replace(search, rated=True)
    to_lobby = 2 if search.way == "seek" else 3
    hint = "Set up the pieces.", "A game on lichess cannot be paused.", "Select: go"
    return [Entry(label, Step(orders.Find(s), back=to_lobby), hint) for label, s in kinds.items()]


def _waiting(search: Search) -> tuple[str, ...]:
    doing = {
        "seek": "Seeking a game",
        "challenge": f"Waiting for {search.user}",
        "computer": f"Asking for level {search.level}",
    }
    color = "" if search.color == "random" else f", {search.color.capitalize()}"
    kind = "rated" if search.rated else "casual"
    return doing[search.way], f"{search.minutes}+{search.increment} {kind}{color}"
