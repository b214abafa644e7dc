"""Reads a source again if it was read on the wrong board, too fast, or in a mirror."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from chessitize.errors import BoardError
from chessitize.reading.sources import Known, Onlooker, Progress, Source
from chessitize.reading.takes import Take
from tracker.reading import DOUBTFUL_BELOW

Read = Callable[[Known, Take, Onlooker | None, Progress], None]

_IN_STEP = 0.8
"""If this share of the pictures brings one move each, they were taken for that board."""
_WORTH_A_WORD = 0.0001
_TWO_BOARDS = "More than one board is in view. If the game is on another, give its corners."
_TIME_LAPSE = "This is a time-lapse, so every frame was read. The times are the video's own."
_MIRRORED = (
    "The pictures are mirrored, and were read as if flipped back: a1 is light, and the kings and "
    "queens have changed places."
)
_MAYBE_MIRRORED = (
    "a1 is a light square. Either the board lies the wrong way round, as was assumed, or the "
    "pictures are mirrored. If they are, flip them left to right."
)


class Retakes:
    """Holds the best take so far, and what was known for it."""

    def __init__(
        self, source: Source, read: Read, onlooker: Onlooker | None, progress: Progress
    ) -> None:
        self._source, self._onlooker, self._progress = source, onlooker, progress
        self._read = read
        self._known = Known()
        self.take = Take()
        self.notes: list[str] = []

    def choose_board(self, known: Known) -> None:
        """Read the board that the camera is aimed at or, if the game is not on that, another."""
        self._known = known
        try:
            self._read(known, self.take, self._onlooker, self._progress)
        except BoardError as error:
            is_hopeless = known.corners or error.kind == "no board"
            if is_hopeless or not self._improve(replace(known, choice=1)):
                raise
            self.notes.append(_TWO_BOARDS)
            return
        others = self.take.other_boards
        enough = max(1, _IN_STEP * (len(self._source.pictures) - 1))
        if self._source.pictures and self._merit(self.take) >= enough:
            return
        for choice in range(1, others + 1):
            if self._merit(self.take) < enough:
                self._improve(replace(known, choice=choice))
        self.notes += [_TWO_BOARDS] * bool(others)

    def slow_down(self) -> None:
        if self.take.is_hurried and self._improve(replace(self._known, time_lapse=True)):
            self.notes.append(_TIME_LAPSE)

    def unmirror(self) -> None:
        chance = self.take.reader.chance_of_mirror() if self.take.reader else 0
        if chance < _WORTH_A_WORD:
            return
        if chance >= DOUBTFUL_BELOW:
            a1, h1, h8, a8 = self.take.games[0].corners
            with suppress(BoardError):
                self._adopt(replace(self._known, corners=[h1, a1, a8, h8]))
                self.notes.append(_MIRRORED)
                return
        if chance > 0.5:
            self._adopt(replace(self._known, sureness=1 - chance))
        self.notes.append(_MAYBE_MIRRORED)

    def _improve(self, known: Known) -> bool:
        """Read again, and keep that take if it is better."""
        take = Take()
        with suppress(BoardError):
            self._read(known, take, None, self._wait)
        if self._merit(take) <= self._merit(self.take):
            return False
        if self._onlooker:
            self._adopt(known)
        else:
            self._known, self.take = known, take
        return True

    def _adopt(self, known: Known) -> None:
        take = Take()
        self._read(known, take, self._onlooker, self._wait)
        self._known, self.take = known, take

    def _wait(self, _: float) -> None:
        self._progress(1.0)

    def _merit(self, take: Take) -> int:
        """How many pictures bring just one move, or how many frames of a video bring any."""
        counts = (Counter(move.picture for move in game.moves) for game in take.games)
        if self._source.pictures:
            return sum(list(each.values()).count(1) for each in counts)
        return sum(map(len, counts))
