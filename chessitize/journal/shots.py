"""The names and the order of a game's pictures."""

import re
from collections.abc import Iterable
from typing import NamedTuple

MOST_LOOKS = 40
_BLOCK = 100
_NAME = re.compile(r"([0-9]+)(?:-([0-9]+))?\.jpg")


class Shot(NamedTuple):
    """The picture of a press (0 is the start), or a later look before the next press."""

    press: int
    look: int = 0

    @property
    def is_aside(self) -> bool:
        """It was taken while play was stopped. Such looks are numbered in the odd hundreds."""
        return self.look // _BLOCK % 2 == 1

    def next_look(self, *, aside: bool) -> "Shot | None":
        """None once there are enough of that kind."""
        if aside != self.is_aside:
            return Shot(self.press, (self.look // _BLOCK + 1) * _BLOCK + 1)
        return Shot(self.press, self.look + 1) if self.look % _BLOCK < MOST_LOOKS else None

    @property
    def name(self) -> str:
        return f"{self.press:03}-{self.look}.jpg" if self.look else f"{self.press:03}.jpg"


def parse_shots(names: Iterable[str]) -> set[Shot]:
    matches = filter(None, map(_NAME.fullmatch, names))
    return {Shot(int(match[1]), int(match[2] or 0)) for match in matches}


def playing_order(taken: Iterable[Shot], presses: int) -> list[Shot]:
    """Every press's shot, even if it was missed, with the looks in between."""
    pressed = {Shot(press) for press in range(presses + 1)}
    return sorted(pressed.union(shot for shot in taken if shot.press <= presses))
