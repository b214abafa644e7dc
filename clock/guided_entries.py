"""What the menu offers during a guided game."""

from clock import orders
from clock.guidance import Guidance, Named, Wish
from clock.pages import HOME, Context, Entry, Step, confirmed
from clock.position import san

NO_MOVE = "No move"
_NO_LINK = "No link"


def wishes(context: Context) -> list[Entry]:
    guidance = context.view.guidance
    if not guidance:
        return []
    offer, is_online = guidance.offer or "offer", bool(guidance.terms.lichess)
    labels: dict[Wish, str] = {
        "decline": "Keep waiting" if offer == "win" else f"Decline {offer}",
        "accept": "Claim the win" if offer == "win" else f"Accept {offer}",
        "made": "Board is right",
        "hint": "Hint",
        "takeback": "Ask for takeback" if is_online else "Take back",
        "draw": "Offer a draw",
    }
    if is_online:
        del labels["hint"]
    offered = [wish for wish in labels if wish in guidance.wishes]
    entries = [Entry(labels[wish], Step(orders.Ask(wish), back=HOME)) for wish in offered]
    return entries + [confirmed("Resign", orders.Ask("resign"))] * ("resign" in guidance.wishes)


def online(context: Context) -> list[Entry]:
    """It opens on the entry that changes nothing, since nothing sent can be taken back."""
    guidance = context.view.guidance
    leave = [confirmed("Leave the game", orders.End("*", "declared"))]
    is_cut = bool(guidance and is_cut_off(guidance))
    return [Entry("Close menu", Step(back=HOME)), *wishes(context), *leave * is_cut]


def is_cut_off(guidance: Guidance) -> bool:
    return guidance.remark.startswith(_NO_LINK)


def candidates(guidance: Guidance) -> list[Named]:
    """Likeliest first, but with a promotion's other pieces straight after it."""
    first = guidance.doubt[0].uci[:4]
    return sorted(guidance.doubt, key=lambda move: move.uci[:4] != first)


def doubt(context: Context) -> list[Entry]:
    guidance = context.view.guidance
    moves = (
        [
            Entry(san(move, guidance.terms), Step(orders.SayMove(move.uci)))
            for move in candidates(guidance)
        ]
        if guidance
        else []
    )
    return [*moves, Entry(NO_MOVE, Step(orders.SayMove(None)))]
