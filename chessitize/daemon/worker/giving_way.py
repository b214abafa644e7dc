"""Lets urgent work in, partway through the finder's and the tracker's long calls.

A search for the board, a final pass or a correction takes as long as ten pictures or more. A
second thread would only share the processor with the live game, so the one thread is interrupted.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_INTERRUPTIBLE = ("tracker.", "vision.finder", "vision.choosing", "vision.locating")
"""These hold no lock, and change nothing that two readers share."""


@contextmanager
def giving_way(is_wanted: Callable[[], object], urgent: Callable[[], object]) -> Iterator[None]:
    """Within it, `urgent` runs ahead of any function of those modules, if it `is_wanted`."""

    def before_call(frame: FrameType, *_: object) -> None:
        if is_wanted() and frame.f_globals.get("__name__", "").startswith(_INTERRUPTIBLE):
            urgent()

    before = sys.gettrace()
    sys.settrace(before_call)
    try:
        yield
    finally:
        sys.settrace(before)
