"""Drives the menu as a player does: by reading the screen and pressing keys."""

import pytest

from clock.control import TimeControl
from clock.keys import Key
from clock.menu import Menu
from clock.screen import Digits, Face, Listing
from clock.view import Choices

BLITZ = TimeControl.parse("5+3")


class Player:
    def __init__(self, view, toss=True, **choices):
        self.view, self.orders = view, []
        self.menu = Menu(Choices(**{"control": BLITZ} | choices), lambda: toss)

    @property
    def screen(self):
        return self.menu.screen(self.view)

    @property
    def panel(self):
        return self.screen.left

    @property
    def label(self):
        if isinstance(self.panel, Listing):
            return self.panel.rows[self.panel.selected]
        return self.panel.footer if isinstance(self.panel, Face) else self.panel.menu

    def labels(self):
        """All the way round the page."""
        seen = []
        while self.label not in seen:
            seen.append(self.label)
            self.press(Key.PLUS)
        return seen

    def press(self, *keys):
        for key in keys:
            self.orders += self.menu.press(key, self.view)
        return self

    def choose(self, *path):
        """Each step is the start of an entry's label, or the digits to enter."""
        for wanted in path:
            if isinstance(self.panel, Digits):
                for digit in wanted.replace(":", ""):
                    self._find(digit, lambda: self.panel.text[self.panel.cursor])
            else:
                self._find(wanted, lambda: self.label)
        return self

    def _find(self, wanted, shown):
        for _ in range(40):
            if shown().startswith(wanted):
                return self.press(Key.SELECT)
            self.press(Key.PLUS)
        pytest.fail(f"{wanted} is not on {self.panel}")
