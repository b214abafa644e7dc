"""Watches one board through a game's pictures."""

import copy
import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tracker.evidence import Evidence
from vision.following import Frame, Search, follow
from vision.grid import Grid
from vision.network import Shares
from vision.portraits import take_portraits
from vision.pyramid import Pyramid
from vision.squares import read_squares
from vision.view import Sampler

_ARM = 0.8
"""How many squares' worth must be hidden for a picture not to count as clear."""
_LONGEST_LOOK_BACK = 3
_BLOCKED = 32
"""With more squares hidden than this, what is left is as likely to be noise as board."""
_FULL_SEARCH_EVERY = 4
_GIST, _UNCHANGED = 80, 0.08


@dataclass(frozen=True, eq=False)
class _Reference:
    frame: Frame
    shares: Shares
    hidden: float
    number: int
    covered: np.ndarray | None = None


def is_clear(evidence: Evidence) -> bool:
    return _hidden(evidence) < _ARM


def _hidden(evidence: Evidence) -> float:
    return float(evidence.hidden[evidence.hidden > 0.3].sum())


def _portrayed(evidence: Evidence, picture: Pyramid, sampler: Sampler, number: int) -> Evidence:
    portraits = take_portraits(picture, sampler, evidence, number)
    return dataclasses.replace(evidence, portraits=portraits)


def _gist(picture: Pyramid) -> np.ndarray:
    """Log brightness, too small for noise to show, and too large for a board not to."""
    halvings = max(0, int(np.log2(min(picture.size) / _GIST)))
    grey = cv2.cvtColor(picture.level(halvings), cv2.COLOR_BGR2GRAY)
    return np.log(grey + np.float32(10))


class Watcher:
    """Turns each picture into evidence, measuring change from the last one with no arm in it."""

    def __init__(
        self, picture: np.ndarray | Pyramid, sampler: Sampler, others: Sequence[Grid] = ()
    ) -> None:
        """`others` are where the picture shows other boards, which are never taken for this one."""
        picture = Pyramid.of(picture)
        self._others = others
        self._first = Frame.of(picture, sampler)
        shares = Shares(self._first.view)
        evidence = read_squares(shares, None, sampler.side, 0)
        self.first_evidence = _portrayed(evidence, picture, sampler, 0)
        self._reference = _Reference(self._first, shares, _hidden(self.first_evidence), 0)
        self._latest = self._reference
        self._count = 1
        self._in_vain: np.ndarray | None = None
        """The gist of the picture that was last fully searched, if the board is still lost."""
        self._losses = 0
        """How many pictures have been searched since it was last seen."""

    def fork(self) -> "Watcher":
        """A watcher that goes on from here by itself. What they share is never changed."""
        return copy.copy(self)

    @property
    def sampler(self) -> Sampler:
        """That of the last picture in which the board was seen."""
        return self._latest.frame.sampler

    @property
    def grid(self) -> Grid:
        return self.sampler.grid

    def see(
        self,
        picture: np.ndarray | Pyramid | None,
        covered: np.ndarray | None = None,
        *,
        skip_blocked: bool = False,
    ) -> Evidence | None:
        """The next picture's evidence; None if it is missing or shows no board.

        Nothing is learnt of the `covered` squares, nor later of how they have changed since.
        With `skip_blocked`, a picture that is mostly hidden counts as showing no board.
        """
        picture = None if picture is None else Pyramid.of(picture)
        seen = None if picture is None else self._read(picture, self._reference, search=True)
        if seen:
            self._in_vain, self._losses = None, 0
        elif picture is not None and (search := self._search_for(picture)) != "not":
            self._in_vain = _gist(picture) if search == "fully" else self._in_vain
            self._losses += 1
        self._count += 1
        if picture is None or seen is None:
            return None
        if skip_blocked and (seen[0].hidden > 0.5).sum() > _BLOCKED:
            return None
        evidence, self._latest = seen
        if covered is not None:
            evidence = dataclasses.replace(evidence, hidden=np.maximum(evidence.hidden, covered))
            self._latest = dataclasses.replace(self._latest, covered=covered)
        old = self._reference
        overdue = self._latest.number - old.number >= _LONGEST_LOOK_BACK
        if self._latest.hidden < old.hidden + _ARM or overdue:
            self._reference = self._latest
        return _portrayed(evidence, picture, self.sampler, self._latest.number)

    def peek(self, picture: np.ndarray | Pyramid, *, search: bool = True) -> Evidence | None:
        """Evidence with change measured from the latest picture seen. Nothing is remembered."""
        seen = self._read(picture, self._latest, search)
        return seen[0] if seen else None

    def inspect(self, picture: np.ndarray | Pyramid) -> Evidence | None:
        """As `see`, with nothing remembered. Unlike `peek`, it finds a hand that has not moved."""
        seen = self._read(picture, self._reference, search=True)
        return seen[0] if seen else None

    def _search_for(self, picture: Pyramid) -> Search:
        """A board is far oftener covered than carried off, and few need the full search."""
        if self._was_searched(picture):
            return "not"
        return "fully" if self._losses % _FULL_SEARCH_EVERY == 1 else "quickly"

    def _was_searched(self, picture: Pyramid) -> bool:
        """Whether it shows just what one with no board did, as when a cloth lies there."""
        if self._in_vain is None:
            return False
        gist = _gist(picture)
        return gist.shape == self._in_vain.shape and abs(gist - self._in_vain).max() < _UNCHANGED

    def _read(
        self, picture: np.ndarray | Pyramid, reference: _Reference, search: bool
    ) -> tuple[Evidence, _Reference] | None:
        picture = Pyramid.of(picture)
        effort = self._search_for(picture) if search else "not"
        frame = follow(picture, self._first, reference.frame, self._others, search=effort)
        if frame is None:
            return None
        shares = Shares(frame.view)
        since = self._count - reference.number
        evidence = read_squares(shares, reference.shares, frame.sampler.side, since)
        latest = _Reference(frame, shares, _hidden(evidence), self._count)
        hidden = np.maximum(evidence.hidden, frame.sampler.grid.outside(frame.size))
        change = (
            evidence.change if reference.covered is None else evidence.change * ~reference.covered
        )
        return dataclasses.replace(evidence, hidden=hidden, change=change), latest
