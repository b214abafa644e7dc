import random
from contextlib import suppress

import chess

from chessitize.daemon import requests
from chessitize.daemon.life import LIFE
from chessitize.errors import ChessitizeError
from chessitize.journal import events
from chessitize.journal.shots import Shot
from clock.keys import Side
from docs import make_life
from tests.chessitize import toy
from tests.chessitize.toy import OPENING


def test_the_docs_diagram_is_drawn_from_the_table():
    assert make_life.diagram() in make_life.PAGE.read_text()


def test_a_step_leads_where_the_table_says_or_changes_nothing(rig):
    steps = {
        "start": lambda: rig.start("5s"),
        "press": lambda: rig.core.press(Side.LEFT, rig.now),
        "adjust": lambda: rig.core.adjust(events.Penalty(rig.now, True, 1)),
        "pause": lambda: rig.core.pause(rig.now),
        "resume": lambda: rig.core.resume(rig.now),
        "rewind": lambda: rig.core.rewind(events.Rewind(rig.now, 0, 0, Shot(0))),
        "end": lambda: rig.end("*"),
        "ruling": lambda: rig.wait(800, step=400),
        "dismiss": rig.core.dismiss,
    }
    chance, taken = random.Random(1), set()
    for step in chance.choices(list(steps), k=400):
        before, record, game = rig.state.stage, rig.state.record, rig.state.game
        with suppress(ChessitizeError):
            steps[step]()
        rig.settle()
        if step == "press" and rig.state.game != game:
            step = "next game"  # The pieces are never moved, so they stand set up.
        if (row := (before, step, rig.state.stage)) in LIFE:
            taken.add(row)
        else:
            assert (rig.state.stage, rig.state.record) == (before, record), row
    assert taken >= {row for row in LIFE if row[1] in steps and row[0] not in ("over", "finished")}
    assert {("over", "next game", "running"), ("finished", "dismiss", "idle")} <= taken


def test_after_an_arbiter_goes_back_a_new_ply_has_the_time_that_the_clock_showed(rig):
    def go_back(ply):
        rig.core.pause(rig.now)
        requests.rewind(rig, ply, chess.STARTING_FEN)
        rig.show(toy.after(OPENING[:ply]))
        rig.core.resume(rig.now)
        rig.settle()

    rig.start("5+0")
    rig.play(OPENING[:7])
    rig.play(OPENING[7:8], seconds=50)
    go_back(5)
    rig.play(OPENING[5:8], seconds=2)
    assert (rig.clock.ms(True), rig.clock.ms(False)) == (295_000, 294_000)
    go_back(6)
    clock = rig.clock
    assert (clock.white.ms, clock.black.ms, clock.white.moves, clock.black.moves) == (
        297_000,
        296_000,
        3,
        3,
    )
    rig.play(OPENING[6:7], seconds=7)
    rig.end("1-0")
    assert [node.clock() for node in rig.pgn.mainline()] == [299, 299, 298, 298, 297, 296, 290]
