"""Correcting a stored game with no daemon to do it."""

from chessitize.daemon.page.site import Site
from chessitize.journal import review
from chessitize.journal.events import Event
from chessitize.journal.store import GameStore
from upload.queue import Queue


def correct(site: Site, game_id: str, event: Event) -> None:
    game = GameStore(site.state).find(game_id)
    if event["kind"] == "fix":
        review.correct_move(game, event["ply"], event["move"])
    else:
        review.correct_details(game, event["tags"], event.get("result"))
    queue = Queue(site.state, site.config, site.environ)
    queue.submit(review.upload_of(game), skip=game.record().skip_upload)
