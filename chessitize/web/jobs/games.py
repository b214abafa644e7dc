"""Changing a stored game with no daemon to read it again."""

from chessitize.changes import Changes
from chessitize.daemon.page.site import Site
from chessitize.journal.events import Change
from chessitize.journal.store import StoredGame


def change(site: Site, game: StoredGame, event: Change) -> None:
    changes = Changes(site.state, site.config, site.environ)
    changes.change(game.id, event)
    changes.settle(game)
