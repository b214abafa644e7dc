"""The analysis of a stored game, or of a PGN that is given to the page."""

from collections.abc import Callable

import bottle

from chessitize.analysis import giving_way, stored
from chessitize.analysis.giving_way import Play
from chessitize.analysis.report import Report, report
from chessitize.errors import UsageError
from chessitize.journal.store import StoredGame
from chessitize.web.analyses import PASTED
from chessitize.web.context import Context
from chessitize.web.routing import Reply, Routes
from upload import annotations

MOST_BYTES = 200_000

route = Routes()


@route("GET", "/api/games/<game_id>/analysis")
def analysis(context: Context, game_id: str) -> Reply:
    game = context.store.find(game_id)
    return _standing(context, game.id, lambda: _report(game))


@route("POST", "/api/games/<game_id>/analysis")
def analyse(context: Context, game_id: str) -> None:
    game = context.store.find(game_id)
    giving_way.require_fair_play(context.site.state)
    if not _report(game):
        context.analyses.start(game.id, "of_stored", game)


@route("DELETE", "/api/games/<game_id>/analysis")
def stop(context: Context, game_id: str) -> None:
    context.analyses.stop(context.store.find(game_id).id)


@route("GET", "/api/analysis")
def pasted(context: Context) -> Reply:
    return _standing(context, PASTED, lambda: context.analyses.pasted)


@route("PUT", "/api/analysis")
def analyse_pasted(context: Context) -> None:
    """The body is the PGN, in whatever encoding it was saved."""
    giving_way.require_fair_play(context.site.state)
    if len(data := bottle.request.body.read(MOST_BYTES + 1)) > MOST_BYTES:
        raise UsageError(f"Give one game, of at most {MOST_BYTES // 1000} kB.")
    context.analyses.start(PASTED, "of_pasted", data)


@route("DELETE", "/api/analysis")
def stop_pasted(context: Context) -> None:
    context.analyses.stop(PASTED)


def _report(game: StoredGame) -> Report | None:
    pgn = stored.finished_pgn(game)
    kept = annotations.load(game.folder, pgn)
    return report(pgn, kept) if kept else None


def _standing(context: Context, subject: str, find: Callable[[], Report | None]) -> Reply:
    play, work = giving_way.play_on_clock(context.site.state), context.analyses.latest
    if play is Play.ONLINE:
        return {"state": "barred", "reason": giving_way.FAIR_PLAY}
    is_ours = work.subject == subject
    if is_ours and work.is_running:
        return {"state": "waiting" if play is Play.HERE else "working", "progress": work.progress}
    if found := find():
        return {"state": "done", "report": found}
    return {"state": "none", "error": work.error if is_ours else None}
