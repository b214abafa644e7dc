"""Which challenges and games on lichess are for the clock, and what they are in its terms."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from clock.control import TimeControl
from clock.guidance import Challenge, Search, Terms
from clock.online import allowed
from upload.pgntext import one_line

if TYPE_CHECKING:
    from berserk.types.challenges import ChallengeDeclineReason

Json = dict[str, Any]
_VARIANTS = {"standard": "", "chess960": " Chess960", "fromPosition": " from a position"}
_SOURCES = {"seek": ("lobby", "pool"), "challenge": ("friend",), "computer": ("ai",)}
_YOU_ARE = {"white": ", you are Black", "black": ", you are White"}


@dataclass(frozen=True)
class Expected:
    """The game that was asked for at the clock. No other is ever taken."""

    player: str
    search: Search | None = None
    id: str = ""
    """Once it is known."""
    older: tuple[str, ...] = ()
    """The account's games that were in play beforehand."""

    def may_be(self, game: Json) -> bool:
        """By its summary. A game in which the player has moved is being played elsewhere."""
        if game["gameId"] in self.older or game.get("hasMoved"):
            return False
        if self.id or not (search := self.search):
            return bool(game["gameId"] == self.id)
        opponent = game["opponent"]
        return (
            game["source"] in _SOURCES[search.way]
            and game["speed"] != "correspondence"
            and game["rated"] == search.rated
            and game["variant"]["key"] == "standard"
            and (search.way != "challenge" or opponent["id"] == search.user.lower())
            and (search.way != "computer" or opponent["ai"] == search.level)
        )

    def is_game(self, full: Json) -> bool:
        if not (clock := full.get("clock")) or full["state"]["status"] != "started":
            return False
        times = clock["initial"] / 60_000, clock["increment"] / 1000
        return not self.search or times == (self.search.minutes, self.search.increment)


@dataclass(frozen=True)
class Found:
    """A game that has begun on lichess."""

    terms: Terms
    control: TimeControl
    fen: str | None
    tags: dict[str, str]
    chess960: int | None = None
    """The number of the array."""
    rival: str = ""
    """The opponent's account, if they have one."""

    @classmethod
    def of(cls, player: str, url: str, summary: Json, full: Json) -> "Found":
        terms = Terms((summary["color"] != "white",), lichess=full["id"], player=player)
        clock = full["clock"]
        control = TimeControl.parse(f"{clock['initial'] // 1000}s+{clock['increment'] // 1000}")
        kind = "Rated" if full["rated"] else "Casual"
        tags = {
            "Event": f"{kind} {full['speed']} game",
            "Site": f"{url}/{full['id']}",
            "Round": "-",
        }
        for color in ("White", "Black"):
            who = full[color.lower()]
            level = who.get("aiLevel")
            tags[color] = f"lichess AI level {level}" if level else who.get("name") or "Anonymous"
            if who.get("rating"):
                tags[f"{color}Elo"] = str(who["rating"])
        tags = {name: one_line(text) for name, text in tags.items()}
        rival = summary["opponent"]["username"] if summary["opponent"].get("id") else ""
        fen, array = _start(full)
        return cls(terms, control, fen, tags, array, one_line(rival))


def _start(full: Json) -> tuple[str | None, int | None]:
    from tracker.fen import board_at

    if full["variant"]["key"] == "standard":
        return None, None
    board = board_at(None if full["initialFen"] == "startpos" else full["initialFen"])
    return board.fen(), board.chess960_pos() if full["variant"]["key"] == "chess960" else None


def is_timed(challenge: Json) -> bool:
    """One by correspondence is no business of a clock's, and is left for another device."""
    return bool(challenge["timeControl"]["type"] == "clock")


def reason_to_decline(challenge: Json) -> "ChallengeDeclineReason | None":
    clock = challenge["timeControl"]
    if challenge["variant"]["key"] not in _VARIANTS:
        return "variant"
    return None if allowed("challenge", clock["limit"] / 60, clock["increment"]) else "tooFast"


def describe(challenge: Json) -> Challenge:
    clock, kind = challenge["timeControl"], "rated" if challenge["rated"] else "casual"
    words = f"{clock['limit'] / 60:g}+{clock['increment']} {kind}"
    words += _VARIANTS[challenge["variant"]["key"]] + _YOU_ARE.get(challenge["color"], "")
    return Challenge(challenge["id"], one_line(challenge["challenger"]["name"]), words)
