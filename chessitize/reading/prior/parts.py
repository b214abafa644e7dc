"""Puts a prior together from its parts."""

import logging
import os
from collections.abc import Callable, Collection

from chessitize.reading.prior import eco, network
from tracker.prior import lookahead
from tracker.prior.opinions import BlunderCheck, HumanMoves, KnownLines, Opinion
from tracker.prior.rescoring import Prior

VARIABLE = "CHESSITIZE_PRIOR"
_OPINIONS: dict[str, Callable[[], Opinion]] = {
    "moves": lambda: HumanMoves(network.shipped()),
    "blunders": lambda: BlunderCheck(lookahead.evaluate),
    "openings": lambda: KnownLines(eco.load_openings(eco.TABLE)),
}
PARTS = (*_OPINIONS, "engine")
DEFAULT = ("moves",)

log = logging.getLogger(__name__)


def build_prior(parts: Collection[str] | None = None) -> Prior:
    """Without `parts`, of those that the environment names, or else of the default ones."""
    parts = _chosen() if parts is None else parts
    opinions = [make() for name, make in _OPINIONS.items() if name in parts]
    if "engine" not in parts:
        return Prior(opinions)
    from chessitize.reading.prior.judge import judge  # It loads asyncio, which costs memory.

    return Prior(opinions, judge)


def _chosen() -> Collection[str]:
    names = os.environ.get(VARIABLE, "").replace(",", " ").lower().split()
    # A slip of the pen must not stop the clock from reading games.
    if unknown := [name for name in names if name not in (*PARTS, "none")]:
        choices = ", ".join(PARTS)
        log.warning("Ignoring %s: %r is not one of %s or none.", VARIABLE, unknown[0], choices)
    return DEFAULT if unknown or not names else names
