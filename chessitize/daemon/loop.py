"""The one thread that owns the state. Others hand it work, and it never waits for them."""

import queue
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeVar

from chessitize.errors import ChessitizeError
from chessitize.saver import describe

CALL_SECONDS = 20

_T = TypeVar("_T")


class Loop:
    def __init__(self, note_error: Callable[[str], None]) -> None:
        self._note_error = note_error
        self._stopped: Future[Any] = Future()
        self._jobs: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()

    def post(self, job: Callable[[], object]) -> None:
        self._jobs.put(job)

    def report(self, error: str) -> None:
        self.post(lambda: self._note_error(error))

    def call(self, job: Callable[[], _T]) -> _T:
        """From another thread: run the job after those already posted, and give its outcome."""
        outcome: Future[_T] = Future()

        def run() -> None:
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)

        self.post(run)
        wait((outcome, self._stopped), CALL_SECONDS, FIRST_COMPLETED)
        if not outcome.done():
            raise ChessitizeError("the daemon is stopping; start it again")
        return outcome.result()

    def stop(self) -> None:
        """Safe in a signal handler."""
        self._jobs.put(None)

    def run(self, each_turn: Callable[[], object], interval: Callable[[], float]) -> None:
        """Until stopped. `each_turn` runs whenever the jobs are done, and after each interval."""
        while True:
            if self._jobs.empty():
                self._guarded(each_turn)
            try:
                job = self._jobs.get(timeout=interval())
            except queue.Empty:
                continue
            if job is None:
                return self._stopped.set_result(None)
            self._guarded(job)

    def _guarded(self, job: Callable[[], object]) -> None:
        try:
            job()
        except Exception as error:  # One fault must not stop the players' clock.
            self._note_error(describe(error))
