"""The pages that start a game against the clock, or a pawn game."""

from dataclasses import replace
from functools import partial

from clock import orders
from clock.guidance import ENGINE_LEVELS, LEVELS, PAWN_GAMES, Terms
from clock.keys import Side
from clock.pages import HOME, Context, Entry, ListPage, MessagePage, Step, submenu
from clock.position import diagram
from clock.timing import BLACK, WHITE
from clock.view import COLOR_CHOICES, Choices, ColorChoice

_UNSURE = "The camera is not sure of this position. Set it on the page, or choose Usual start."
_NO_ENGINE = (
    f"Levels {ENGINE_LEVELS[0]} to {ENGINE_LEVELS[-1]} need an engine. "
    "Install Stockfish, or name one in the settings."
)
_PAWN_SIDES: dict[tuple[bool, ...], str] = {
    (BLACK,): "You are White",
    (WHITE,): "You are Black",
    (): "Two people",
    (WHITE, BLACK): "The clock plays both",
}


def entries(choices: Choices) -> list[Entry]:
    return [
        submenu("Play the clock", _levels, LEVELS.index(choices.level)),
        submenu("Pawn game", _sizes),
    ]


def last_page(terms: Terms, choices: Choices) -> ListPage:
    """The one from which a game on these terms is started, open at its entry."""
    if terms.pawns:
        sides = [set(opponent) for opponent in _PAWN_SIDES]
        title = f"Pawns, {terms.pawns} by {terms.pawns}"
        return ListPage(title, partial(_pawn_sides, terms.pawns), sides.index(set(terms.opponent)))
    index = COLOR_CHOICES.index(choices.color)
    if terms.opponent and choices.color != "random":
        index = COLOR_CHOICES.index("black" if WHITE in terms.opponent else "white")
    return ListPage(f"Level {terms.level}", partial(_colors, terms.level), index)


def _levels(context: Context) -> list[Entry]:
    def entry(level: int) -> Entry:
        if level in ENGINE_LEVELS and not context.view.has_engine:
            label = f"Level {level}: no engine"
            return Entry(label, Step(opens=MessagePage(_NO_ENGINE)), (_NO_ENGINE,))
        page = last_page(Terms(level=level), context.choices)
        hint = f"{LEVELS[0]} is the weakest, {LEVELS[-1]} the strongest.", "Select: choose"
        return Entry(f"Level {level}", Step(opens=page), hint)

    return [entry(level) for level in LEVELS]


def _colors(level: int, context: Context) -> list[Entry]:
    hint = "Set up the pieces.", f"Time {context.choices.control}", "Select: start"
    sides = ("You are White", WHITE), ("You are Black", BLACK), ("Random colour", context.toss)
    # The message is seen only if the game is refused, since its start closes every page.
    after = Step(opens=MessagePage(_UNSURE)) if context.view.scan else Step(back=HOME)

    def entry(choice: ColorChoice, label: str, color: bool) -> Entry:
        chosen = replace(context.choices, level=level, color=choice)
        start = _start(Terms((not color,), level), context)
        return Entry(label, replace(after, order=start, choices=chosen), hint)

    return [entry(choice, *side) for choice, side in zip(COLOR_CHOICES, sides, strict=True)]


def _sizes(context: Context) -> list[Entry]:
    rules = "The first pawn to reach the far rank wins."
    return [
        Entry(label, Step(opens=last_page(Terms((BLACK,), pawns=size), context.choices)), hint)
        for size, label, hint in (
            (8, "8 by 8", (rules, "Pawns move as in chess.")),
            (5, "5 by 5", (rules, "From a1 to e5, with single steps.")),
        )
    ]


def _pawn_sides(size: int, context: Context) -> list[Entry]:
    ranks = "2 and 7" if size == 8 else "1 and 5"
    caption = f"Set pawns on ranks {ranks}.", "Select: start"

    def entry(terms: Terms, label: str) -> Entry:
        beside = replace(diagram(PAWN_GAMES[size], terms), caption=caption)
        return Entry(label, Step(_start(terms, context), back=HOME), beside=beside)

    return [
        entry(Terms(opponent, LEVELS[0] if opponent else 0, size), label)
        for opponent, label in _PAWN_SIDES.items()
    ]


def _start(terms: Terms, context: Context) -> orders.Start:
    """One person keeps their name, whichever colour it was chosen for."""
    choices = context.choices
    white, black = choices.white_name, choices.black_name
    if {white, black} == set(context.view.pairing or ()):  # Those are for the club's game.
        white = black = ""
    if terms.opponent:
        white, black = (
            "" if WHITE in terms.opponent else white or black,
            "" if BLACK in terms.opponent else black or white,
        )
    white_side = choices.white_side or context.view.white_side or Side.LEFT
    return orders.Start(choices.control, choices.freeze, white_side, white, black, terms=terms)
