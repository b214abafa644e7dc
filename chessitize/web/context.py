"""All that the routes share."""

import time
from functools import partial
from typing import Any

from chessitize.changes import Changes
from chessitize.daemon.client import request
from chessitize.daemon.page.site import Site
from chessitize.errors import ChessitizeError
from chessitize.journal.store import GameStore
from chessitize.web.analyses import Analyses
from chessitize.web.batches import Batches
from chessitize.web.feed import Feed
from chessitize.web.phones import Phones
from chessitize.web.signin import SignIns

_PATIENCE_SECONDS = 120


class Context:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.visited = time.monotonic()
        self.store = GameStore(site.state)
        self.queue = Changes(site.state, site.config, site.environ).uploads.queue
        self.phones = Phones(site.state)
        self.batches = Batches(site)
        self.analyses = Analyses(site)
        self.sign_ins = SignIns(site.config.lichess.url)
        self.feed = Feed(partial(self.ask, "live"))

    def ask(self, name: str, /, **arguments: Any) -> dict[str, Any]:
        """One of the daemon's commands."""
        if not self.site.has_clock:
            raise ChessitizeError("This page has no clock: it is for photos and stored games.")
        return request(name, self.site.state, _PATIENCE_SECONDS, **arguments)
