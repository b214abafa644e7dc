"""Analysing a game, which takes an engine and minutes."""

from chessitize.analysis import giving_way, parsing, stored
from chessitize.analysis.analyst import Analyst
from chessitize.analysis.parsing import Parsed
from chessitize.analysis.report import Report, report
from chessitize.changes import Changes
from chessitize.daemon.page.site import Site
from chessitize.errors import ChessitizeError
from chessitize.journal.store import GameStore, StoredGame
from chessitize.web import helper
from upload.annotations import Analysis


def of_stored(site: Site, game: StoredGame) -> None:
    analysis = _analyse(site, parsing.parse_stored(game.id, stored.finished_pgn(game)))
    if game.folder.exists():
        stored.keep(game, analysis, Changes(site.state, site.config, site.environ).uploads.queue)


def of_pasted(site: Site, data: bytes) -> Report:
    """With each position, since the page has no other record of this game."""
    game, *others = parsing.games_in("this text", data)
    if others:
        raise ChessitizeError(f"This holds {len(others) + 1} games. Give one at a time.")
    stored.require_not_in_play(GameStore(site.state), game.tags)
    parsed = parsing.parse(game, "this game")
    if not parsed.moves:
        raise ChessitizeError("This game has no moves. Give another.")
    board = parsed.board.copy()
    positions = [{"fen": board.fen(), "uci": ""}]
    for move in parsed.moves:
        board.push(move)
        positions.append({"fen": board.fen(), "uci": move.uci()})
    return report(parsed.pgn, _analyse(site, parsed)) | {"positions": positions}


def _analyse(site: Site, game: Parsed) -> Analysis:
    """It reports while it waits too, since that is when the page can stop it."""
    done = 0

    def tell() -> None:
        helper.report(progress=done / (len(game.moves) + 1))

    def step() -> None:
        nonlocal done
        done += 1
        tell()

    giving_way.lower_priority()
    with Analyst(site.state, site.config.engine, step, tell) as analyst:
        return analyst.analyse(game)
