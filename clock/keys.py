"""The five buttons, and the two sides of the clock as seen from its displays."""

from __future__ import annotations

from enum import StrEnum


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"

    @property
    def other(self) -> Side:
        return Side.RIGHT if self is Side.LEFT else Side.LEFT

    @property
    def key(self) -> Key:
        return Key(self.value)


class Key(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    SELECT = "select"
    MINUS = "minus"
    PLUS = "plus"

    @property
    def side(self) -> Side | None:
        """Whose button this is; None for the three small ones."""
        return Side(self.value) if self in (Key.LEFT, Key.RIGHT) else None
