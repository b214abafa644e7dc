"""Changes to a stored game that need its pictures read outside the daemon."""

from chessitize import repairing
from chessitize.changes import Changes
from chessitize.daemon.page.site import Site
from chessitize.journal.events import Change
from chessitize.journal.store import GameStore, StoredGame


def change(site: Site, game: StoredGame, event: Change) -> None:
    changes = Changes(site.state, site.config, site.environ)
    changes.change(game.id, event)
    changes.settle(game)


def split(site: Site, game: StoredGame, plies: int) -> str:
    """Gives the second game's id."""
    change(site, game, repairing.split(game, plies))
    second = GameStore(site.state).game(game.record().repairs.splits[-1].into)
    Changes(site.state, site.config, site.environ).settle(second)
    return second.id
