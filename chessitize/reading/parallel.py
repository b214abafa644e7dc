"""Reads several folders or videos at once, one on each core."""

import logging
import multiprocessing
import os
import signal
from collections.abc import Iterator, MutableSequence, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from typing import Any

from chessitize.errors import ChessitizeError
from chessitize.reading.game import Game
from chessitize.reading.sources import Known, Progress, Source
from chessitize.reading.transcription import read_source

_REPORT_SECONDS = 0.2
_MOST_MESSAGES = 10_000

# In a worker: each source's progress, and whether the parent has given up.
_shares: MutableSequence[float]
_stopped: Any


@dataclass(frozen=True)
class Outcome:
    games: list[Game]
    """Empty if the source could not be read."""
    messages: list[str]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_all(sources: Sequence[Source], known: Known, progress: Progress) -> Iterator[Outcome]:
    """In the order given, each as soon as it and those before it are read."""
    # OpenCV's and FFmpeg's threads do not survive a fork.
    context = multiprocessing.get_context("spawn")
    shares, stopped = context.RawArray("d", len(sources)), context.RawValue("b")
    pool = ProcessPoolExecutor(min(cores(), len(sources)), context, _start, (shares, stopped))
    try:
        for job in [pool.submit(_read, n, source, known) for n, source in enumerate(sources)]:
            while wait([job], _REPORT_SECONDS).not_done:
                progress(sum(shares) / len(sources))
            yield job.result()
    except BrokenExecutor:
        raise ChessitizeError(
            "A reading process was killed, perhaps for lack of memory. Give one path at a time."
        ) from None
    finally:
        stopped.value = True
        pool.shutdown(cancel_futures=True)


def _start(shares: MutableSequence[float], stopped: Any) -> None:
    global _shares, _stopped
    _shares, _stopped = shares, stopped
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _read(number: int, source: Source, known: Known) -> Outcome:
    def progress(share: float) -> None:
        _shares[number] = share
        if _stopped.value:
            raise ChessitizeError("Stopped.")

    log, heard = logging.getLogger("chessitize"), BufferingHandler(_MOST_MESSAGES)
    log.addHandler(heard)
    try:
        games = read_source(source, known, progress)
    except (ChessitizeError, OSError) as error:
        games = []
        log.error("%s", error)
    finally:
        log.removeHandler(heard)
    _shares[number] = 1.0
    messages = (record.getMessage() for record in heard.buffer)
    return Outcome(games, [m if str(source.path) in m else f"{source.path}: {m}" for m in messages])
