"""The menu and the daemon together, with nothing but buttons and pictures."""

from clock.keys import Key, Side
from tests.chessitize.guided.table import Table
from tests.chessitize.rig import sans


def test_a_game_against_the_clock_from_its_choice_to_the_next(state):
    table = Table(state, ["e5", "Nc6"])
    for label in ("Play the clock", "Level 2", "You are White"):
        table.choose(label)
    white = table.state.record.start.white_side
    table.move("e4")
    table.tap(white.key)
    screen = table.screen
    assert (screen.left.heading, screen.left.running, screen.lit) == ("e5", None, white.other)
    table.put("e7e6")
    assert table.screen.left.lines[1:] == ("Black pawn on e5", "e6 empty")
    table.make_reply()
    assert (table.screen.right.footer, table.screen.lit) == ("Your move", white)

    table.board.push_san("Nf3")
    table.camera.frame = None
    table.tap(Side.LEFT.key)
    for _ in table.guidance.doubt:
        table.tap(*[Key.PLUS] * (table.screen.left.heading != "Nf3?"))
    table.tap(Key.SELECT, Key.SELECT)
    table.choose("Board is right")
    table.tap(Key.SELECT)
    for label in ("Resign", "Yes, resign"):
        table.choose(label)
    assert (sans(table.pgn), table.pgn.headers["Result"]) == (("e4", "e5", "Nf3", "Nc6"), "0-1")

    table.choose("Play again")
    table.tap(Key.SELECT)
    assert (table.state.stage, table.guidance.terms.level) == ("running", 2)
