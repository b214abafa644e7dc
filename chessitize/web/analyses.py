"""The page's analyses, one at a time, each in a helper process."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from chessitize.daemon.page.site import Site
from chessitize.errors import ChessitizeError
from chessitize.web import helper

PASTED = "pasted"


@dataclass
class Work:
    subject: str
    """A stored game's id, or PASTED."""
    is_running: bool = True
    is_wanted: bool = True
    progress: float = 0.0
    error: str | None = None


class _Stopped(Exception):
    pass


class Analyses:
    def __init__(self, site: Site) -> None:
        self.latest = Work("", is_running=False)
        self.pasted: dict[str, Any] | None = None
        """The report on the latest PGN that was given. It is not stored."""
        self._site = site
        self._lock = threading.Lock()

    @property
    def busy(self) -> bool:
        return self.latest.is_running

    def start(self, subject: str, job: str, *arguments: object) -> None:
        """A stored game that is asked for twice is analysed once."""
        with self._lock:
            if self.busy and self.latest.subject == subject != PASTED:
                return
            if self.busy:
                other = self.latest.subject
                what = "A pasted game" if other == PASTED else f"Game {int(other[:6])}"
                raise ChessitizeError(f"{what} is being analysed. Wait for that, or stop it.")
            self.latest = Work(subject)
            if subject == PASTED:
                self.pasted = None
            call = self.latest, f"analysis.{job}", arguments
            threading.Thread(target=self._do, args=call, daemon=True).start()

    def stop(self, subject: str) -> None:
        if (work := self.latest).subject == subject:
            work.is_wanted = False

    def _do(self, work: Work, job: str, arguments: tuple[object, ...]) -> None:
        def note(share: float) -> None:
            if not work.is_wanted:
                raise _Stopped
            work.progress = share

        try:
            with suppress(_Stopped):
                answer = helper.run(job, self._site, *arguments, progress=note)
                if work.subject == PASTED:
                    self.pasted = answer
        except (ChessitizeError, OSError) as error:
            work.error = str(error)
        finally:
            work.is_running = False
