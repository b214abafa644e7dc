"""What goes wrong in play, in a few words for the display."""

import logging

from upload.errors import Failure, Limited, UploadError

log = logging.getLogger(__name__)

LOST = "No link to lichess"
BUSY = "lichess asks for a pause"


class Busy(Limited):
    def __init__(self, seconds: float) -> None:
        super().__init__(BUSY)
        self.seconds = seconds


def in_words(error: Exception) -> str:
    """One that was not foreseen goes into the log too."""
    if isinstance(error, Failure):
        return str(error)
    log.error("Playing on lichess failed", exc_info=error)
    if isinstance(error, UploadError):
        return "Cannot read the players: see the log"
    return f"Fault ({type(error).__name__}): see the log"
