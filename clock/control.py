"""Time controls, their text form and their PGN tags. Times are integer milliseconds."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from itertools import pairwise

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE

MAX_TIME = 10 * HOUR - SECOND
MAX_BONUS = 10 * MINUTE - SECOND
MAX_PERIODS = 4
MAX_MOVES = 99
_MAX_TEXT = 400

_EXAMPLES = (
    "write minutes + seconds of increment, as in 5+3, or one of: 15, 30s, 5d3 (US delay), "
    "5b3 (Bronstein), '40/90+30, 30+30', 'hourglass 1', '10, 3x30' (byo-yomi), up, '5+3 vs 1+3'"
)


class Method(StrEnum):
    PLAIN = "sudden death"
    FISCHER = "Fischer"
    BRONSTEIN = "Bronstein"
    DELAY = "US delay"
    HOURGLASS = "hourglass"
    BYO_YOMI = "byo-yomi"
    UP = "count up"


BONUS_SIGNS = {Method.FISCHER: "+", Method.BRONSTEIN: "b", Method.DELAY: "d"}
OVERTIME = (Method.BYO_YOMI, Method.UP)


@dataclass(frozen=True)
class Period:
    """`time` for `moves` moves, or with no `moves` until it runs out.

    `bonus` is the increment, the delay, or the length of one byo-yomi period.
    """

    time: int
    method: Method = Method.PLAIN
    bonus: int = 0
    moves: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.time <= MAX_TIME:
            raise ValueError("a period must be under 600 minutes")
        if not 0 <= self.bonus <= MAX_BONUS:
            raise ValueError("the time per move must be under 600 seconds")
        if not 0 <= self.moves <= MAX_MOVES:
            raise ValueError(f"a period can have at most {MAX_MOVES} moves")
        if not (self.time or self.method is Method.UP or self.method in BONUS_SIGNS):
            raise ValueError("a period needs some time")
        if bool(self.bonus) != (self.method in BONUS_SIGNS or self.method is Method.BYO_YOMI):
            raise ValueError(f"{self.method} needs {'no' if self.bonus else 'some'} time per move")
        if self.method is Method.BYO_YOMI and self.time % self.bonus:
            raise ValueError("byo-yomi needs a whole number of periods")
        if self.method is Method.UP and self.time:
            raise ValueError("counting up starts from zero")

    @property
    def advance(self) -> int:
        """The time put on the display before each move."""
        return self.bonus if self.method in (Method.FISCHER, Method.BRONSTEIN) else 0

    def __str__(self) -> str:
        if self.method is Method.UP:
            return "up"
        if self.method is Method.HOURGLASS:
            return f"hourglass {_minutes(self.time)}"
        if self.method is Method.BYO_YOMI:
            return f"{self.time // self.bonus}x{_seconds(self.bonus)}"
        moves = f"{self.moves}/" if self.moves else ""
        bonus = BONUS_SIGNS[self.method] + _seconds(self.bonus) if self.bonus else "+0"
        return moves + _minutes(self.time) + bonus


@dataclass(frozen=True)
class TimeControl:
    """Each player's periods. They differ only in a game at time odds."""

    white: tuple[Period, ...]
    black: tuple[Period, ...]

    def __post_init__(self) -> None:
        _check_order(self.white)
        _check_order(self.black)
        if (self.white[0].method is Method.HOURGLASS) != (self.black[0].method is Method.HOURGLASS):
            raise ValueError("an hourglass must be for both players")

    @classmethod
    def parse(cls, text: str) -> TimeControl:
        """Read the text form, which `str` gives back. Raises ValueError with the remedy."""
        try:
            sides = "".join(text.lower().split()).split("vs")
            if len(text) > _MAX_TEXT or len(sides) > 2 or re.search(r"[0-9.]\s+[0-9.]", text):
                raise ValueError(_EXAMPLES)
            return cls(_parse_periods(sides[0]), _parse_periods(sides[-1]))
        except ValueError as error:
            raise ValueError(f"{text[:40]!r} is not a time control: {error}") from None

    def __str__(self) -> str:
        sides = (self.white, self.black) if self.has_odds else (self.white,)
        return " vs ".join(", ".join(map(str, periods)) for periods in sides)

    @property
    def has_odds(self) -> bool:
        return self.white != self.black

    def swapped(self) -> TimeControl:
        return TimeControl(self.black, self.white)

    def periods(self, color: bool) -> tuple[Period, ...]:
        return self.white if color else self.black

    def period(self, color: bool, index: int) -> Period:
        """A last period with a move count repeats, so any index has a period."""
        periods = self.periods(color)
        return periods[min(index, len(periods) - 1)]

    @property
    def penalty(self) -> int:
        """What an illegal move gives the opponent: one minute in rapid and blitz, else two."""
        allotted = sum(period.time for period in self.white) + 60 * self.white[0].bonus
        return MINUTE if allotted < HOUR else 2 * MINUTE

    def pgn_tags(self) -> dict[str, str]:
        if not self.has_odds:
            return {"TimeControl": _pgn(self.white)}
        return {
            "TimeControl": "?",
            "WhiteTimeControl": _pgn(self.white),
            "BlackTimeControl": _pgn(self.black),
        }


def _check_order(periods: tuple[Period, ...]) -> None:
    if not 1 <= len(periods) <= MAX_PERIODS:
        raise ValueError(f"give 1 to {MAX_PERIODS} periods")
    for before, after in pairwise(periods):
        if Method.HOURGLASS in (before.method, after.method):
            raise ValueError("an hourglass has only one period")
        if before.method in OVERTIME:
            raise ValueError(f"{before.method} must be the last period")
        if before.moves and after.method in OVERTIME:
            raise ValueError(f"{after.method} cannot follow a period with a move count")
        if after.moves and not before.moves:
            raise ValueError("periods with a move count must come first")


_NUMBER = r"[0-9]{0,6}\.?[0-9]{1,9}"
_TIME = rf"(?P<time>{_NUMBER})(?P<unit>h|min|m|s)?"
_ORDINARY = re.compile(
    rf"(?:(?P<moves>[1-9][0-9]{{0,5}})/)?{_TIME}"
    rf"(?:(?P<sign>[+|bd])(?P<bonus>{_NUMBER})s?)?"
)
_HOURGLASS = re.compile(rf"hourglass{_TIME}")
_BYO_YOMI = re.compile(rf"(?P<count>[0-9]{{1,8}})x(?P<bonus>{_NUMBER})s?")
_UNITS = {"h": HOUR, "min": MINUTE, "m": MINUTE, None: MINUTE, "s": SECOND}
_SIGN_METHODS = {sign: method for method, sign in BONUS_SIGNS.items()} | {"|": Method.FISCHER}


def _parse_periods(text: str) -> tuple[Period, ...]:
    # PGN joins periods with colons; without a move count, 1:30 more likely means a time.
    return tuple(map(_parse_period, re.split("[,:]" if "/" in text else ",", text)))


def _parse_period(text: str) -> Period:
    if text == "up":
        return Period(0, Method.UP)
    if match := _HOURGLASS.fullmatch(text):
        return Period(_ms(match["time"], _UNITS[match["unit"]]), Method.HOURGLASS)
    if match := _BYO_YOMI.fullmatch(text):
        bonus = _ms(match["bonus"], SECOND)
        return Period(int(match["count"]) * bonus, Method.BYO_YOMI, bonus)
    if match := _ORDINARY.fullmatch(text):
        bonus = _ms(match["bonus"] or "0", SECOND)
        method = _SIGN_METHODS[match["sign"]] if bonus else Method.PLAIN
        time = _ms(match["time"], _UNITS[match["unit"]])
        return Period(time, method, bonus, int(match["moves"] or 0))
    raise ValueError(_EXAMPLES)


def _ms(number: str, unit: int) -> int:
    return round(Decimal(number) * unit)


def _seconds(ms: int) -> str:
    return f"{ms // SECOND}.{ms % SECOND:03}".rstrip("0").rstrip(".")


def _minutes(ms: int) -> str:
    return f"{_seconds(ms)}s" if ms % MINUTE else str(ms // MINUTE)


def _pgn(periods: tuple[Period, ...]) -> str:
    methods = {period.method for period in periods}
    if methods == {Method.UP}:
        return "-"
    if methods.intersection(OVERTIME):
        return "?"
    return ":".join(map(_pgn_period, periods))


def _pgn_period(period: Period) -> str:
    time, bonus = -(-period.time // SECOND), -(-period.bonus // SECOND)
    if period.method is Method.HOURGLASS:
        return f"*{time}"
    moves = f"{period.moves}/" if period.moves else ""
    delay = "" if period.method is Method.FISCHER else "d"
    return f"{moves}{time}+{bonus}{delay}" if bonus else f"{moves}{time}"


PRESETS = tuple(
    TimeControl.parse(text)
    for text in (
        *("1+0", "2+1", "3+0", "3+2", "5+0", "5+3", "5d3", "10+0", "10+5", "15+10"),
        *("25+10", "25d5", "25b10", "30+0", "45+15", "60+0", "60+30", "90+30"),
        *("40/90+30, 30+30", "40/100+30, 20/50+30, 15+30", "120, 30"),
        *("5+0 vs 4+0", "hourglass 1", "20, 3x30", "up"),
    )
)
