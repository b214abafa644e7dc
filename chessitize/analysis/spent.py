"""How long each move took, from a PGN's clock times and its time control."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from upload.annotations import Ply

_TIME = r"\[%{}\s+([0-9]{{1,4}}):([0-9]{{1,2}}):([0-9]{{1,2}}(?:\.[0-9]+)?)\s*\]"
_PERIOD = re.compile(r"([0-9]+/)?([0-9]{1,9})(?:\+([0-9]{1,9}(?:\.[0-9]+)?)(d)?)?")
_HOURGLASS = re.compile(r"\*([0-9]{1,9})")
_OUR_ID = re.compile(r"[0-9]{6}-[0-9a-f]{4}")
_ROUNDING = 1.0

Seconds = float | None


class _Period(NamedTuple):
    time: int
    bonus: float = 0
    is_delay: bool = False
    repeats: bool = False


def seconds_spent(
    plies: Sequence[Ply], tags: Mapping[str, str], white_first: bool
) -> list[Seconds]:
    """None where the PGN does not tell."""
    left = [_stated("clk", ply) for ply in plies]
    spent: list[Seconds] = [None] * len(plies)
    if hourglass := _HOURGLASS.fullmatch(tags.get("TimeControl", "")):
        each = int(hourglass[1])  # What one side has not, the other has.
        spent = [_less(_less(2 * each, other), own) for other, own in pairwise([each, *left])]
    else:
        for turn, side in enumerate(("White", "Black") if white_first else ("Black", "White")):
            control = tags.get(f"{side}TimeControl") or tags.get("TimeControl", "?")
            spent[turn::2] = _of_one_side(left[turn::2], control, tags, left[:2])
    stated = (_stated("emt", ply) for ply in plies)
    pairs = zip(stated, spent, strict=True)
    return [_plausible(found) if told is None else told for told, found in pairs]


def _of_one_side(
    left: list[Seconds], control: str, tags: Mapping[str, str], firsts: list[Seconds]
) -> Iterator[Seconds]:
    found = [_PERIOD.fullmatch(text) for text in control.split(":")]
    if all(found):
        periods = [_Period(int(p[2]), float(p[3] or 0), bool(p[4]), bool(p[1])) for p in found if p]
        return _counting_down(left, periods, _at_start(periods[0], tags, firsts))
    if control == "-":
        return (_less(after, before) for before, after in pairwise([0, *left]))
    # A clock that ever gains has an increment, of which nothing is known.
    gains = any(after > before for before, after in pairwise(filter(None, left)))
    return (None if gains else _less(before, after) for before, after in pairwise([None, *left]))


def _at_start(period: _Period, tags: Mapping[str, str], firsts: list[Seconds]) -> Seconds:
    """This clock gives the first increment in advance. lichess does not time a first move."""
    is_untimed = period.bonus and firsts == [period.time] * 2
    if period.is_delay or is_untimed or "lichess.org" in tags.get("Site", ""):
        return None
    return period.time + period.bonus * bool(_OUR_ID.fullmatch(tags.get("GameId", "")))


def _counting_down(
    left: list[Seconds], periods: list[_Period], start: Seconds
) -> Iterator[Seconds]:
    """Clocks differ in when they add a period's time, so it is added where the times show it."""
    period, *later = periods
    for before, after in pairwise([start, *left]):
        used = _less(before, after)
        if used is not None and used + period.bonus < -_ROUNDING and (later or period.repeats):
            period = later.pop(0) if later else period
            used += period.time
        is_within_delay = period.is_delay and used == 0
        yield None if used is None or is_within_delay else used + period.bonus


def _less(seconds: Seconds, taken: Seconds) -> Seconds:
    return None if seconds is None or taken is None else seconds - taken


def _plausible(seconds: Seconds) -> Seconds:
    """An arbiter may have added time."""
    return None if seconds is None or seconds < -_ROUNDING else round(max(0.0, seconds), 1)


def _stated(command: str, ply: Ply) -> Seconds:
    found = re.search(_TIME.format(command), " ".join(ply.comments))
    return int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3]) if found else None
