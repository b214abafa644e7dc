"""A reader that has seen some of a game's pictures, with its plies numbered by all of them."""

import dataclasses
import functools
import re
from dataclasses import dataclass

import chess
import numpy as np

from chessitize.reading.reader import GameReader
from tracker.reading import Ending, Ply, Reading, Sequel
from tracker.unpressed import CLEARED

_PICTURE_NUMBER = re.compile(r"(?<=[Pp]icture )\d+")
_MISREAD = 1
"""So many squares may differ in a picture that shows its position."""


@dataclass(frozen=True, eq=False)
class Track:
    """It never changes: each method works on a fork of the reader."""

    reader: GameReader
    numbers: tuple[int, ...]
    """Of each picture that the reader has seen."""
    reading: Reading

    @classmethod
    def of(cls, reader: GameReader, numbers: tuple[int, ...] = ()) -> "Track":
        return cls(reader, numbers, _renumbered(reader.reading(), numbers))

    @functools.cached_property
    def differences(self) -> tuple[chess.Square, ...] | None:
        """Between its last picture and its position. None if that picture is not clear."""
        return self.reader.differences()

    @property
    def shows_its_position(self) -> bool:
        """Whether its last picture shows the position that it has reached."""
        reading = self.reading
        if not reading.complete or reading.ending in CLEARED:
            return False
        if reading.ending is Ending.KINGS:
            return True
        if self.differences is not None:
            return len(self.differences) <= _MISREAD
        # Past a hand, only a move that was just seen to be made counts.
        return any(p.picture == self.numbers[-1] and not p.doubtful for p in reading.plies[-1:])

    def then(
        self,
        number: int,
        picture: np.ndarray | None,
        mover: chess.Color | None = None,
        *,
        pressed: bool = False,
    ) -> "Track":
        reader = self.reader.fork()
        reader.add(picture, mover=mover, pressed=pressed)
        return Track.of(reader, (*self.numbers, number))

    def fixed(self, ply: int, move: chess.Move) -> "Track":
        reader = self.reader.fork()
        reader.fix(ply, move)
        return Track.of(reader, self.numbers)

    def pressed_at(self, number: int) -> "Track":
        """With the last ply given to this picture, in place of the look that showed it."""
        look = self.reading.plies[-1].picture
        if look == number:
            return self
        return Track.of(self.reader, tuple(number if n == look else n for n in self.numbers))

    def finish(self, result: str | None) -> Reading:
        return _renumbered(self.reader.fork().finish(result), self.numbers)


def _renumbered(reading: Reading, numbers: tuple[int, ...]) -> Reading:
    if all(i == number for i, number in enumerate(numbers)):
        return reading

    def renumber(plies: tuple[Ply, ...]) -> tuple[Ply, ...]:
        return tuple(
            Ply(p.move, p.san, p.confidence, numbers[p.picture], p.alternatives) for p in plies
        )

    problem = reading.problem
    return dataclasses.replace(
        reading,
        plies=renumber(reading.plies),
        problem=problem and _PICTURE_NUMBER.sub(lambda n: str(numbers[int(n[0])]), problem),
        sequels=tuple(Sequel(sequel.fen, renumber(sequel.plies)) for sequel in reading.sequels),
    )
