"""The pages on which a time control is chosen, or a custom one made."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from clock.control import (
    BONUS_SIGNS,
    MAX_PERIODS,
    MINUTE,
    OVERTIME,
    PRESETS,
    SECOND,
    Method,
    Period,
    TimeControl,
)
from clock.faces import long_time
from clock.pages import (
    HOME,
    Context,
    Draft,
    Entry,
    ListPage,
    MessagePage,
    NumberPage,
    Step,
    submenu,
)
from clock.view import Choices


def time_entry(choices: Choices) -> Entry:
    index = _offered(choices).index(choices.control)
    return submenu(f"Time {choices.control}", _controls, index, title="Time control")


def _offered(choices: Choices) -> list[TimeControl]:
    return list(dict.fromkeys((*choices.customs, *PRESETS, choices.control)))


def _controls(context: Context) -> list[Entry]:
    choices = context.choices
    entries = [
        Entry(str(c), Step(choices=replace(choices, control=c), back=HOME), _describe(c))
        for c in _offered(choices)
    ]
    control = choices.control
    draft = Draft(control.white, control.black[0].time if control.has_odds else None)
    editor = Step(opens=ListPage("Custom", _custom), draft=draft)
    return [*entries, Entry("Custom", editor, ("Make your own. The last five are kept.",))]


def _describe(control: TimeControl) -> tuple[str, ...]:
    first = control.white[0]
    lines = [" then ".join(dict.fromkeys(period.method for period in control.white)).capitalize()]
    if len(control.white) > 1 and control.white[1].method not in OVERTIME:
        lines.append(f"More time at move {first.moves}" if first.moves else "More time at 0:00")
    if control.has_odds:
        lines.append("Time odds")
    return (str(control), *lines)


def _custom(context: Context) -> list[Entry]:
    draft = context.draft
    periods = draft.periods
    entries = [
        submenu(f"{n + 1}: {period}", partial(_period, n), title=f"Period {n + 1}")
        for n, period in enumerate(periods)
    ]
    if len(periods) < MAX_PERIODS:
        last = periods[-1]
        added = replace(last, time=30 * MINUTE, moves=0) if last.method in BONUS_SIGNS else None
        longer = replace(draft, periods=(*periods, added or Period(30 * MINUTE)))
        entries.append(Entry("Add a period", Step(draft=longer)))
    return [*entries, _odds(draft), Entry("Save", _save(context))]


def _odds(draft: Draft) -> Entry:
    white = draft.periods[0].time
    black = white if draft.black_time is None else draft.black_time

    def done(ms: int) -> Step:
        return Step(draft=replace(draft, black_time=None if ms == white else ms))

    label = "Odds: none" if black == white else f"Odds: Black {long_time(black)}"
    return Entry(label, Step(opens=NumberPage.for_time("Black starts with", black, done)))


def _save(context: Context) -> Step:
    white, black_time = context.draft.periods, context.draft.black_time
    try:
        black = white if black_time is None else (replace(white[0], time=black_time), *white[1:])
        control = TimeControl(white, black)
    except ValueError as error:
        return _refusal(error)
    return Step(choices=context.choices.with_custom(control), back=HOME)


def _refusal(error: ValueError) -> Step:
    return Step(opens=MessagePage(f"Not possible: {error}."))


def _period(n: int, context: Context) -> list[Entry]:
    draft = context.draft
    period = draft.periods[n]
    before, after = draft.periods[:n], draft.periods[n + 1 :]

    def change(**fields: int) -> Step:
        try:
            changed = replace(period, **fields)  # type: ignore[arg-type]
        except ValueError as error:
            return _refusal(error)
        return Step(draft=replace(draft, periods=(*before, changed, *after)))

    methods = [
        Entry(
            method[0].upper() + method[1:],
            Step(draft=replace(draft, periods=(*before, _using(period, method), *after)), back=1),
        )
        for method in Method
    ]
    index = list(Method).index(period.method)
    entries = [submenu(f"Method: {period.method}", lambda _: methods, index, title="Method")]
    entries += _numbers(period, change)
    if before or after:
        entries.append(Entry("Remove", Step(draft=replace(draft, periods=before + after), back=1)))
    return entries


def _using(period: Period, method: Method) -> Period:
    time = period.time or 5 * MINUTE
    if method is period.method:
        return period
    if method in BONUS_SIGNS:
        return Period(time, method, period.bonus or 5 * SECOND, period.moves)
    if method is Method.BYO_YOMI:
        return Period(90 * SECOND, method, 30 * SECOND)
    if method is Method.PLAIN:
        return Period(time, moves=period.moves)
    return Period(time if method is Method.HOURGLASS else 0, method)


def _numbers(period: Period, change: Callable[..., Step]) -> Iterator[Entry]:
    def entry(label: str, page: NumberPage) -> Entry:
        return Entry(label, Step(opens=page))

    def number(title: str, pattern: str, value: int, done: Callable[[int], Step]) -> Entry:
        return entry(f"{title}: {value}", NumberPage(title, pattern, value, done))

    seconds = period.bonus // SECOND
    if period.method is Method.BYO_YOMI:
        count = period.time // period.bonus
        yield number("Periods", "99", count, lambda n: change(time=n * period.bonus))
        yield number(
            "Seconds", "599", seconds, lambda s: change(time=count * s * SECOND, bonus=s * SECOND)
        )
    elif period.method is not Method.UP:
        page = NumberPage.for_time("Time", period.time, lambda ms: change(time=ms))
        yield entry(f"Time: {long_time(period.time)}", page)
    if period.method in BONUS_SIGNS:
        yield number("Seconds a move", "599", seconds, lambda s: change(bonus=s * SECOND))
    if period.method in BONUS_SIGNS or period.method is Method.PLAIN:
        yield number("Moves (0 = all)", "99", period.moves, lambda n: change(moves=n))
