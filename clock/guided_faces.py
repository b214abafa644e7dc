"""The screens of a guided game.

With nothing to show on a board, they are the usual two times. Otherwise both times and the words
are on the left, the display that a single OLED answers as, and the diagram is on the right.
"""

import textwrap
from dataclasses import replace

from clock import position
from clock.faces import color_name, game_screen
from clock.guidance import Guidance, Named, Terms
from clock.guided_entries import NO_MOVE, candidates
from clock.keys import Side
from clock.screen import Chime, Diagram, Face, Prompt, Screen
from clock.timing import BLACK, WHITE, Clock
from clock.view import View

_ROW = 21
_OFFERS = {"draw": "Draw offered", "takeback": "Takeback asked", "win": "Opponent left"}


def guided_screen(view: View, clock: Clock, guidance: Guidance, menu: str, page: int) -> Screen:
    """`page` counts turns of the list of wrong squares."""
    screen = _faces(view, clock, guidance, menu)
    prompt, news = replace(_times(screen), menu=menu), _news(view, guidance)
    hint = None if guidance.terms.lichess else guidance.hint
    if guidance.wrong:
        prompt, board = _wrong(prompt, guidance, news, page)
    elif move := guidance.awaited or hint:
        prompt, board = _move(prompt, guidance, move, news)
    else:
        return screen
    if view.board in ("no board", "out of view", "no camera"):
        board = replace(board, caption=("Board not in view",))
    if _is_paused(view, guidance):
        board = replace(board, caption=("Paused",))
    return replace(screen, left=prompt, right=board)


def doubt_screen(view: View, clock: Clock, guidance: Guidance, index: int) -> Screen:
    screen = _faces(view, clock, guidance, "")
    moves, terms = candidates(guidance), guidance.terms
    heading, words, squares, question = NO_MOVE, "Nothing was played", set(), "Which move?"
    if index < len(moves):
        move = moves[index]
        heading, words = position.san(move, terms), position.in_words(move, terms)
        squares = position.squares(move)
        if piece := position.promotion(move, terms):
            heading, question = piece.capitalize(), f"Which piece on {move.uci[2:4]}?"
    menu = f"Select: yes  {index + 1}/{len(moves) + 1}"
    prompt = replace(_times(screen), heading=f"{heading}?", lines=(words,), menu=menu)
    board = position.diagram(guidance.fen, terms, squares)
    return replace(screen, left=prompt, right=replace(board, caption=(question, "-/+: another")))


def page_screen(view: View, clock: Clock, guidance: Guidance, title: str, menu: str) -> Screen:
    """A page of the menu, under clocks that run on."""
    screen = guided_screen(view, clock, guidance, "", 0)
    times = _times(_faces(view, clock, guidance, ""))
    return replace(screen, left=replace(times, lines=(title,), menu=menu))


def chime(guidance: Guidance) -> Chime | None:
    """One beep for news, and two for what has to be put right."""
    if guidance.doubt or guidance.wrong:
        return Chime(f"{'doubt' if guidance.doubt else 'wrong'} {guidance.fen}", beeps=2)
    if guidance.awaited:
        return Chime(guidance.fen)
    return Chime(guidance.offer) if guidance.offer else None


def _is_paused(view: View, guidance: Guidance) -> bool:
    return view.state == "paused" and not guidance.terms.lichess


def _faces(view: View, clock: Clock, guidance: Guidance, menu: str) -> Screen:
    screen = game_screen(_named(view, guidance.terms), clock, menu)
    assert isinstance(screen.right, Face)
    status = _news(view, guidance, shows_notice=False) or _status(clock, guidance)
    if _is_paused(view, guidance):
        status = guidance.remark or "Paused"
    right = replace(screen.right, footer=_two_rows(status))
    return replace(screen, right=right, lit=_lit(view, guidance), chime=chime(guidance))


def _named(view: View, terms: Terms) -> View:
    """The computer's name in the PGN is too long to show its level."""
    if terms.lichess:
        return view
    name = "The clock" if terms.pawns else f"Level {terms.level}"
    return replace(
        view,
        white_name=name if WHITE in terms.opponent else view.white_name,
        black_name=name if BLACK in terms.opponent else view.black_name,
    )


def _two_rows(text: str) -> str:
    """A third would take the time's place."""
    return "\n".join(textwrap.wrap(text, _ROW, max_lines=2, placeholder="..."))


def _news(view: View, guidance: Guidance, *, shows_notice: bool = True) -> str:
    if guidance.offer:
        return f"{_OFFERS[guidance.offer]}: answer with Select"
    return guidance.remark or view.notice * shows_notice


def _status(clock: Clock, guidance: Guidance) -> str:
    opponent = guidance.terms.opponent
    if clock.held and not (guidance.thinking or guidance.terms.lichess):
        return "Reading the board"
    if len(opponent) != 1:
        return "Thinking..." * guidance.thinking
    you = not opponent[0]
    status = "Thinking..." if guidance.thinking else "Your move"
    return (
        status
        if clock.player(you).moves
        else f"You have the {color_name(you).lower()} pieces. {status}"
    )


def _lit(view: View, guidance: Guidance) -> Side | None:
    """The side whose move is next to be made on the board."""
    if _is_paused(view, guidance) or (guidance.wrong and not guidance.awaited):
        return None
    white_side = view.white_side or Side.LEFT
    return white_side if position.turn(guidance.fen) != bool(guidance.awaited) else white_side.other


def _times(screen: Screen) -> Prompt:
    left, right = screen.left, screen.right
    assert isinstance(left, Face) and isinstance(right, Face)
    running = Side.LEFT if left.running else Side.RIGHT if right.running else None
    return Prompt((left.time, right.time), running)


def _move(prompt: Prompt, guidance: Guidance, move: Named, news: str) -> tuple[Prompt, Diagram]:
    terms, is_reply = guidance.terms, bool(guidance.awaited)
    board = position.diagram(guidance.fen, terms, position.squares(move))
    caption = f"Make this move for {color_name(not position.turn(guidance.fen))}"
    words = position.in_words(move, terms)
    lines: tuple[str, ...] = (words,) if is_reply else ("Hint:", words)
    if news or prompt.menu:
        lines = (words,) if prompt.menu else tuple(_two_rows(news).split("\n"))
    return (
        replace(prompt, heading=position.san(move, terms), lines=lines),
        replace(board, heading=position.from_to(move), caption=(caption if is_reply else "Hint",)),
    )


def _wrong(prompt: Prompt, guidance: Guidance, news: str, page: int) -> tuple[Prompt, Diagram]:
    places = sorted(guidance.wrong, key=lambda place: (not place.piece, place.square))
    title = textwrap.shorten(news, _ROW, placeholder="...") if news else "Put the board right:"
    rows = 2 if prompt.menu else 3
    first = page % -(-len(places) // rows) * rows
    shown, titles = places[first : first + rows], [title]
    if len(places) == rows + 1 and not news:  # As after a takeback, or moving the wrong piece.
        shown, titles = places, []
    caption = ["Lit squares are wrong"]
    if len(shown) < len(places):
        caption = [f"{len(places)} squares are wrong", *["-/+: more"] * (not prompt.menu)]
    board = position.diagram(guidance.fen, guidance.terms, (place.square for place in places))
    reply = position.san(guidance.awaited, guidance.terms) if guidance.awaited else ""
    return (
        replace(prompt, lines=(*titles, *map(position.belongs, shown))),
        replace(board, heading=reply, caption=tuple(caption)),
    )
