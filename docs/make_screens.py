"""Remakes the screens and the menu tree in clock.md: `.venv/bin/python docs/make_screens.py`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from clock.control import TimeControl
from clock.drawing import HEIGHT, WIDTH, draw_panel
from clock.guidance import Belongs, Guidance, Named, Terms
from clock.keys import Key, Side
from clock.lettering import letter
from clock.menu import HOMES, Menu
from clock.pages import Context, Draft, ListPage
from clock.screen import Screen
from clock.timing import BLACK, WHITE, Clock, Correct, Pause
from clock.view import Choices, Question, View

DOCS = Path(__file__).parent
CHOICES = Choices(TimeControl.parse("5+3"))
QUESTION = Question("23. Rfe1 or Rae1?", ("Rfe1", "Rae1"))
# These lists are long, and the display shows them.
_CLOSED = {"Time control", "Method", "White", "Black"}
_LEFT_OUT = {"Play the clock", "Pawn game"}


def game(text: str, white_ms: int, black_ms: int, moves: int, turn: bool = WHITE) -> View:
    clock = Clock.start(TimeControl.parse(text), 0)
    clock = clock.apply(Correct(0, white_ms, black_ms, moves + (not turn), moves, turn=turn))
    return View("running", clock, Side.LEFT, "ready")


def after(keys: list[Key], view: View) -> Screen:
    menu = Menu(CHOICES)
    for key in keys:
        menu.press(key, view)
    return menu.screen(view)


def screens() -> dict[str, Screen]:
    idle = View(white_side=Side.LEFT, board="ready")
    drawn = replace(idle, array=123, given=True)
    blitz = game("5+3", 187_000, 142_000, 17)
    flagged = game("3+0", 21_000, 1, 44, BLACK)
    assert blitz.clock and flagged.clock
    paused = replace(blitz, state="paused", clock=blitz.clock.apply(Pause(0)))
    finished = View("finished", result="0-1", reason="checkmate")
    link = "https://lichess.org/abcd1234"
    page = "http://chessitize.local:8080/games/000012-3fa9"
    begun = replace(game("5+3", 301_000, 303_000, 0), just_begun=True)
    correct = [Key.PLUS] * 3 + [Key.SELECT] * 4
    fen = "r1bqkb1r/pppp1ppp/2n2n2/4p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4"
    reply = Guidance(Terms((BLACK,), 3), fen, Named("g8f6", "Nf6"))
    astray = replace(reply, wrong=(Belongs("f6", "n"), Belongs("h6", "")))
    guided = game("15+10", 887_000, 928_000, 3)
    assert guided.clock
    guided = replace(guided, clock=replace(guided.clock, held=True))
    return {
        "Ready: Black presses to start": after([], idle),
        "Choosing a control": after([Key.SELECT] + [Key.PLUS] * 13, idle),
        "At odds": after([], replace(idle, start_words="White has no queen's knight")),
        "Chess960, with two pieces astray": after(
            [Key.MINUS] * 6 + [Key.SELECT], replace(drawn, off_array=("b8", "c8"))
        ),
        "Playing, White to move": after([], blitz),
        "Classical": after([], game("40/90+30, 30+30", 4_512_000, 3_725_000, 12, BLACK)),
        "Tenths, US delay, board not seen": after(
            [], replace(game("5d3", 8_400, 61_000, 38), board="no board")
        ),
        "Black's flag has fallen": after([], replace(flagged, clock=flagged.clock.at(1))),
        "Paused": after([], paused),
        "Correcting a time": after(correct, paused),
        "Pieces swept away": after([Key.PLUS], replace(blitz, ask_result=True)),
        "Resumed, with a piece astray": after([], replace(blitz, differences=("f1", "b5"))),
        "The next game has begun": after([], replace(begun, last_result_due=True)),
        "The clock's reply": after([], replace(guided, guidance=reply)),
        "The reply was made wrongly": after([], replace(guided, guidance=astray)),
        "Asking about a move": after([Key.PLUS], replace(finished, question=QUESTION)),
        "Held for review": after([], replace(finished, link=page, held=True)),
        "Finished and uploaded": after([], replace(finished, link=link, uploaded=True)),
    }


def sheet(shown: dict[str, Screen]) -> Image.Image:
    cell_width, cell_height = 2 * WIDTH + 30, HEIGHT + 30
    image = Image.new("RGB", (2 * cell_width + 6, (len(shown) + 1) // 2 * cell_height + 6), "#333")
    draw = ImageDraw.Draw(image)
    for n, (caption, screen) in enumerate(shown.items()):
        x, y = 10 + n % 2 * cell_width, 6 + n // 2 * cell_height
        draw.bitmap((x, y), letter(caption, 2 * WIDTH), fill="#fc6")
        for column, panel in enumerate((screen.left, screen.right)):
            framed = ImageOps.expand(draw_panel(panel), 2).convert("RGB")
            image.paste(framed, (x + column * (WIDTH + 10), y + 14))
    return image.resize((2 * image.width, 2 * image.height), Image.Resampling.NEAREST)


def branches(page: ListPage, context: Context, indent: str = "") -> Iterator[str]:
    entries = page.entries(context)
    for entry in entries:
        last = entry is entries[-1]
        yield f"{indent}{'└─' if last else '├─'} {entry.label}"
        opened = entry.step.opens
        if isinstance(opened, ListPage):
            inner = replace(context, draft=entry.step.draft or context.draft)
            yield from branches(_abridged(opened), inner, indent + ("   " if last else "│  "))


def _abridged(page: ListPage) -> ListPage:
    """Of a long list, only the entries that lead further."""
    if page.title in _LEFT_OUT:
        return replace(page, entries=lambda _: [])
    if page.title not in _CLOSED:
        return page
    return replace(page, entries=lambda c: [e for e in page.entries(c) if e.step.opens])


def menu_tree() -> str:
    context = Context(game("5+3", 187_000, 142_000, 17), CHOICES, Draft())
    homes = {name: HOMES[name] for name in ("idle", "paused", "asking", "finished")}
    trees = ("\n".join((name, *branches(home, context))) for name, home in homes.items())
    return "\n\n".join(trees)


def main() -> None:
    sheet(screens()).quantize(4).save(DOCS / "images" / "screens.png", optimize=True)
    page = DOCS / "clock.md"
    text = re.sub(r"(?s)(?<=```text\n)idle\n.*?(?=\n```)", menu_tree(), page.read_text("utf-8"))
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
