"""What the state of a guided game means for its player."""

from chessitize.daemon.messages import Sighting
from chessitize.daemon.state import State
from chessitize.journal.guided import Guided
from clock.guidance import Guidance, Named, Wish
from upload.pgntext import USUAL_START


def sighting(state: State) -> Sighting | None:
    """None until the worker has caught up with the moves."""
    guided, seen = state.record and state.record.guided, state.progress.sighting
    return seen if guided and seen and seen.version == guided.version else None


def doubt(state: State) -> tuple[Named, ...]:
    guided, seen = state.in_play and state.in_play.guided, sighting(state)
    return seen.doubt if guided and seen and guided.pending == seen.press else ()


def awaited(state: State) -> str | None:
    return state.in_play.guided.awaited if state.in_play and state.in_play.guided else None


def plies_kept(guided: Guided) -> int | None:
    """By a takeback: all before the last move of somebody at the board."""
    own = (n for n, ply in enumerate(guided.plies) if ply.before.turn not in guided.terms.opponent)
    return max(own, default=None)


def wishes(state: State) -> tuple[Wish, ...]:
    if not (state.in_play and (guided := state.in_play.guided)):
        return ()
    terms, seen, talk = guided.terms, sighting(state), state.talk
    has_player = len(terms.opponent) < 2
    goes_on = has_player and not talk.ended and (not seen or state.progress.result == "*")
    has_moved = plies_kept(guided) is not None or (guided.pending and not terms.lichess)
    offered: dict[Wish, object] = {
        "accept": talk.offer,
        "decline": talk.offer in ("draw", "takeback"),
        "made": guided.behind or (seen and seen.wrong),
        "hint": goes_on and not (terms.lichess or guided.is_opponents_turn),
        "takeback": has_moved and not talk.ended,
        "draw": goes_on and not terms.pawns,
        "resign": goes_on,
    }
    return tuple(wish for wish, is_offered in offered.items() if is_offered)


def of(state: State) -> Guidance | None:
    if not (state.shown and (guided := state.shown.guided)):
        return None
    progress, seen, talk = state.progress, sighting(state), state.talk
    fen = progress.fen or state.start or USUAL_START
    if not state.in_play:
        return Guidance(guided.terms, fen, remark=talk.remark)
    last = progress.moves[-1] if seen and guided.awaited and progress.moves else None
    is_thinking = guided.is_opponents_turn and not guided.behind and progress.result == "*"
    return Guidance(
        terms=guided.terms,
        fen=fen,
        awaited=Named(last["uci"], last["san"]) if last else None,
        wrong=seen.wrong if seen else (),
        thinking=is_thinking or bool(guided.awaited and not last),
        doubt=doubt(state),
        hint=Named(talk.hint.move, talk.hint.san) if talk.hint else None,
        offer=talk.offer,
        remark=talk.fault or talk.remark,
        wishes=wishes(state),
    )
