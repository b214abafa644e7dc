"""Picks, from hand movement alone, the few frames of a video whose squares are worth reading."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from vision.motion import difference, is_blank

_SAMPLE_SECONDS = 0.075
_STILL_SECONDS = 0.15
_RESTLESS_SECONDS = 0.28
"""The longest stretch of movement in which no frame is picked."""
_STIR = 3
"""How many of a thumbnail's pixels may differ when nothing has moved."""
_RETURN = 30
"""By how many pixels the hands must draw back and come again, for the moment between to count."""
_DARK = 60
_MOST_GAIN = 16


class Footage(Protocol):
    time: float

    def picture(self) -> np.ndarray: ...

    def thumbnail(self, outline: np.ndarray | None) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Pick:
    frame: Footage
    small: np.ndarray
    still: bool = False

    @property
    def time(self) -> float:
        return self.frame.time

    @property
    def picture(self) -> np.ndarray:
        """Made anew each time, since many picks may be waiting and it is twice the frame's size.

        It is brightened if it is dark, or resampling would round away what little it shows.
        """
        picture = self.frame.picture()
        if self.small.mean() >= _DARK:
            return picture
        gain = min(200 / max(float(np.percentile(self.small, 98)), 1), _MOST_GAIN)
        return cv2.convertScaleAbs(picture, alpha=gain) if gain > 1.5 else picture


class Picker:
    """Picks a frame of each rest and, in blitz, those in which the hands are furthest back."""

    def __init__(self, *, time_lapse: bool = False) -> None:
        self._time_lapse = time_lapse
        """If so, every frame stands for a rest."""
        self._outline: np.ndarray | None = None
        self._bare: np.ndarray | None = None
        self._anchor: Pick | None = None
        """The frame since which nothing has moved."""
        self._resting = True
        self._picked_at = 0.0
        self._peak = 0
        self._trough: tuple[Pick, int] | None = None

    def watch(self, clear: Pick, outline: np.ndarray) -> None:
        """Heed only what moves inside this outline, which the pick shows with no hand in it."""
        self._outline = outline
        self._bare = clear.frame.thumbnail(outline)
        if self._anchor:
            self._anchor = Pick(self._anchor.frame, self._anchor.frame.thumbnail(outline))

    def picks(self, frames: Iterable[Footage]) -> Iterator[Pick]:
        due, last = 0.0, None
        for frame in frames:
            if self._time_lapse:
                yield from self._consider(frame, held=True)
                continue
            if last and frame.time - last.time > 2 * _STILL_SECONDS:
                # At a variable frame rate, one frame may stand for a whole rest.
                yield from self._consider(last, held=True)
            if frame.time >= due:
                due = frame.time + _SAMPLE_SECONDS
                yield from self._consider(frame)
            last = frame
        if last:
            yield from self._consider(last, held=True)

    def _consider(self, frame: Footage, *, held: bool = False) -> Iterator[Pick]:
        sample, anchor = Pick(frame, frame.thumbnail(self._outline)), self._anchor
        if is_blank(sample.small):
            self._anchor = None
            if self._trough:
                yield self._take(self._trough[0])
            return
        if anchor is None or difference(sample.small, anchor.small) > _STIR:
            if self._resting:
                self._resting, self._picked_at, self._peak = False, frame.time, 0
            self._anchor = sample
            if not held:
                yield from [self._take(sample)] if anchor is None else self._moving(sample)
                return
        elif self._resting or not (held or frame.time - anchor.time >= _STILL_SECONDS):
            return
        if self._trough and self._clutter(sample) >= self._trough[1] + _RETURN:
            yield self._take(self._trough[0])
        self._resting = True
        yield self._take(Pick(frame, sample.small, still=True))

    def _moving(self, sample: Pick) -> Iterator[Pick]:
        clutter = self._clutter(sample)
        if self._trough and clutter >= self._trough[1] + _RETURN:
            yield self._take(self._trough[0])
        falling = clutter <= (self._trough[1] if self._trough else self._peak - _RETURN)
        if falling:
            self._trough = sample, clutter
        self._peak = max(self._peak, clutter)
        if sample.time - self._picked_at >= _RESTLESS_SECONDS * (2 if falling else 1):
            yield self._take(self._trough[0] if self._trough else sample)
            self._picked_at, self._peak = sample.time, clutter

    def _clutter(self, sample: Pick) -> int:
        """How far it is from the bare board. Hands account for most of that."""
        return 0 if self._bare is None else difference(sample.small, self._bare)

    def _take(self, pick: Pick) -> Pick:
        self._picked_at, self._peak, self._trough = pick.time, 0, None
        return pick
