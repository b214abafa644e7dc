"""The kinds of page that the menu is made of. Pages are immutable: a key gives a `Step`."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from math import prod
from typing import Protocol

from clock.arrays import back_rank
from clock.control import SECOND, Period
from clock.keys import Key
from clock.orders import DrawArray, Open, Order
from clock.screen import Code, Digits, Listing, Note, Panel, Rank
from clock.view import Choices, Extra, View

TURN = {Key.MINUS: -1, Key.PLUS: 1}
_NAME_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-"
_NAME_LENGTHS = range(2, 31)
_DELETE, _DONE = "Delete", "Done"
HOME = 99
"""As `Step.back`, closes every page."""


@dataclass(frozen=True)
class Draft:
    """A custom control being edited, which need not be valid until it is saved."""

    periods: tuple[Period, ...] = ()
    black_time: int | None = None


@dataclass(frozen=True)
class Context:
    view: View
    choices: Choices
    draft: Draft
    toss: bool = True
    """A coin, tossed afresh for each key."""


class Page(Protocol):
    def press(self, key: Key, context: Context) -> Step: ...

    def panels(self, context: Context) -> tuple[Panel, Panel]: ...


@dataclass(frozen=True)
class Step:
    """Close `back` pages, open one, change what is not None, and give an order."""

    order: Order | None = None
    opens: Page | None = None
    back: int = 0
    choices: Choices | None = None
    draft: Draft | None = None
    then: Page | None = None
    """Opens once the order has made the clock idle."""


@dataclass(frozen=True)
class Entry:
    label: str
    step: Step
    help: tuple[str, ...] = ()
    beside: Panel | None = None
    """Shown in place of the help."""


BACK = Step(back=1)


@dataclass(frozen=True)
class ListPage:
    title: str
    entries: Callable[[Context], Sequence[Entry]]
    index: int = 0
    is_home: bool = False

    def rows(self, context: Context) -> Sequence[Entry]:
        entries = self.entries(context)
        return entries if self.is_home else (*entries, Entry("Back", BACK))

    def current(self, context: Context) -> Entry:
        rows = self.rows(context)
        return rows[self.index % len(rows)]

    def press(self, key: Key, context: Context) -> Step:
        if key in TURN:
            index = (self.index + TURN[key]) % len(self.rows(context))
            return Step(opens=replace(self, index=index), back=1)
        return self.current(context).step if key is Key.SELECT else BACK

    def panels(self, context: Context) -> tuple[Panel, Panel]:
        labels = tuple(entry.label for entry in self.rows(context))
        entry = self.current(context)
        hint = Note(entry.help or ("-/+: move", "Select: choose", "Big button: back"))
        return Listing(self.title, labels, self.index % len(labels)), entry.beside or hint


@dataclass(frozen=True)
class NumberPage:
    """Edits a digit at a time. In `pattern`, each digit is the largest that its place takes."""

    title: str
    pattern: str
    value: int
    done: Callable[[int], Step]
    place: int = 0

    @classmethod
    def for_time(cls, title: str, ms: int, done: Callable[[int], Step]) -> NumberPage:
        """Leaving the digits as they are keeps the fraction of a second too."""
        shown = -(-ms // SECOND)
        return cls(title, "9:59:59", shown, lambda s: done(ms if s == shown else s * SECOND))

    @property
    def _bases(self) -> list[int]:
        return [int(mark) + 1 for mark in self.pattern if mark.isdigit()]

    def _digit(self, place: int) -> tuple[int, int]:
        """That digit, and what one of it is worth."""
        worth = prod(self._bases[place + 1 :])
        return self.value // worth % self._bases[place], worth

    def press(self, key: Key, context: Context) -> Step:
        if key in TURN:
            digit, worth = self._digit(self.place)
            change = (digit + TURN[key]) % self._bases[self.place] - digit
            return Step(opens=replace(self, value=self.value + change * worth), back=1)
        if key is not Key.SELECT:
            return BACK
        if self.place + 1 < len(self._bases):
            return Step(opens=replace(self, place=self.place + 1), back=1)
        step = self.done(self.value)
        return replace(step, back=step.back + 1)

    def panels(self, context: Context) -> tuple[Panel, Panel]:
        marks = list(self.pattern)
        positions = [n for n, mark in enumerate(marks) if mark.isdigit()]
        for place, position in enumerate(positions):
            marks[position] = str(self._digit(place)[0])
        select = "Select: done" if self.place + 1 == len(positions) else "Select: next digit"
        hint = Note(("-/+: change", select, "Big button: cancel"))
        return Digits(self.title, "".join(marks), positions[self.place]), hint


@dataclass(frozen=True)
class MessagePage:
    text: str

    def press(self, key: Key, context: Context) -> Step:
        return BACK

    def panels(self, context: Context) -> tuple[Panel, Panel]:
        return Note((self.text,)), Note(("Any button: back",))


@dataclass(frozen=True)
class ExtraPage:
    """Follows the view, since a hotspot's code is known only once it has started."""

    name: str

    def press(self, key: Key, context: Context) -> Step:
        extras = {extra.name: extra for extra in context.view.extras}
        here = extras.get(self.name)
        leads = {Key.PLUS: here.plus, Key.MINUS: here.minus} if here else {}
        there = extras.get(leads.get(key, ""))
        return replace(open_extra(there), back=1) if there else BACK

    def panels(self, context: Context) -> tuple[Panel, Panel]:
        for extra in context.view.extras:
            if extra.name == self.name:
                beside = Code(extra.qr, extra.aside) if extra.qr else Note(extra.aside)
                return Note((extra.label, *extra.lines)), beside
        return Note(("Closed",)), Note(("Any button: back",))


@dataclass(frozen=True)
class ArrayPage:
    """The Chess960 array to set up."""

    def press(self, key: Key, context: Context) -> Step:
        return Step(DrawArray()) if key in TURN else BACK

    def panels(self, context: Context) -> tuple[Panel, Panel]:
        view = context.view
        if view.array is None:
            return Note(("Closed",)), Note(("Any button: back",))
        wrong = frozenset(square[0] for square in view.off_array)
        check = "Check the marked files." if wrong else "Black has the same on each file."
        rank = Rank(f"Chess960, array {view.array}", back_rank(view.array), wrong)
        return rank, Note((check, "-/+: draw another", "Select: done"))


@dataclass(frozen=True)
class NamePage:
    """Spells a user name, a letter at a time."""

    title: str
    done: Callable[[str], Step]
    name: str = ""
    index: int = 0

    @property
    def _wheel(self) -> tuple[str, ...]:
        letters = _NAME_LETTERS if len(self.name) < _NAME_LENGTHS[-1] else ""
        return *letters, *[_DELETE] * bool(self.name), *[_DONE] * (len(self.name) in _NAME_LENGTHS)

    def press(self, key: Key, context: Context) -> Step:
        if key in TURN:
            index = (self.index + TURN[key]) % len(self._wheel)
            return Step(opens=replace(self, index=index), back=1)
        if key is not Key.SELECT:
            return BACK
        chosen = self._wheel[self.index]
        if chosen == _DONE:
            step = self.done(self.name)
            return replace(step, back=step.back + 1)
        name = self.name[:-1] if chosen == _DELETE else self.name + chosen
        return Step(opens=replace(self, name=name, index=0), back=1)

    def panels(self, context: Context) -> tuple[Panel, Panel]:
        chosen = self._wheel[self.index]
        select = "Select: add it" if len(chosen) == 1 else f"Select: {chosen.lower()}"
        hint = "-/+: letter", select, "Done is before a", "Big button: cancel"
        return Note((self.title, f"{self.name}_"), menu=chosen), Note(hint)


def submenu(
    label: str, entries: Callable[[Context], Sequence[Entry]], index: int = 0, title: str = ""
) -> Entry:
    return Entry(label, Step(opens=ListPage(title or label, entries, index)))


def confirmed(label: str, order: Order) -> Entry:
    """An entry that asks first. It opens on Back, so two hasty presses do nothing."""
    yes = Entry(f"Yes, {label.lower()}", Step(order, back=HOME))
    return submenu(label, lambda _: (yes,), index=1, title=f"{label}?")


def open_extra(extra: Extra) -> Step:
    if extra.question and extra.answers:
        return Step(opens=ListPage(extra.question, partial(_initials, extra)))
    return Step(Open(extra.name), ExtraPage(extra.name))


def _initials(extra: Extra, context: Context) -> list[Entry]:
    """The answers can be hundreds, so they are reached through their first letter."""
    initials = sorted({_spelling(label)[:1] for label in extra.answers.values()})
    hint = extra.question, "-/+: its first letter", "Select: choose"
    pages = {each: ListPage(extra.question, partial(_answers, extra, each)) for each in initials}
    return [Entry(f"{each}...", Step(opens=page), hint) for each, page in pages.items()]


def _answers(extra: Extra, initial: str, context: Context) -> list[Entry]:
    answers = sorted((_spelling(label), label, each) for each, label in extra.answers.items())
    return [
        Entry(label, Step(Open(extra.name, each), ExtraPage(extra.name), back=2))
        for spelling, label, each in answers
        if spelling[:1] == initial
    ]


@cache
def _spelling(label: str) -> str:
    return unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode().upper()
