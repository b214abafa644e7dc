"""The first line of a guided game's journal."""

from chessitize.daemon.new_game import NewGame
from chessitize.daemon.state import State
from chessitize.errors import ChessitizeError
from chessitize.journal.events import Start
from chessitize.opponents.engines import EngineSettings, absence, find_engine
from clock.guidance import ENGINE_LEVELS, PAWN_GAMES, Terms


def require_engine(terms: Terms | None, engine: EngineSettings) -> None:
    is_needed = terms and terms.level in ENGINE_LEVELS and not (terms.pawns or terms.lichess)
    if is_needed and not find_engine(engine):
        raise ChessitizeError(f"Levels 5 to 8 need an engine. {absence(engine)}")


def guided_start(new: NewGame, state: State, at: int) -> Start:
    """It is no part of a club's event, and its start position is settled before the first move."""
    terms, plan = new.terms or Terms(), state.plan
    chosen = new if new.fen or new.scan or terms.lichess else plan
    seen = None if terms.lichess or state.board.state != "ready" else state.board.start
    if chosen.scan and not (seen or terms.pawns):
        raise ChessitizeError(
            "the camera is not sure of that position; correct it on the page, or give a FEN"
        )
    return Start(
        at=at,
        time=str(new.control),
        freeze=new.freeze and not terms.lichess,
        white_side=new.white_side,
        fen=PAWN_GAMES.get(terms.pawns) or chosen.fen or seen,
        chess960=None if terms.pawns else chosen.chess960,
        corners=new.corners or plan.corners,
        tags=_guided_tags(new, terms) | (new.tags or {}),
        terms=terms,
    )


def _guided_tags(new: NewGame, terms: Terms) -> dict[str, str]:
    names = {True: new.white, False: new.black}
    if terms.opponent and not terms.lichess:
        computer = "chessitize" if terms.pawns else f"chessitize level {terms.level}"
        names = {c: computer if c in terms.opponent else names[c] or names[not c] for c in names}
    event = {"Event": f"Pawn game on {terms.pawns} ranks and files"} if terms.pawns else {}
    kinds = {f"{'White' if c else 'Black'}Type": "program" for c in terms.opponent if terms.level}
    return event | kinds | {"White": names[True] or "?", "Black": names[False] or "?"}
