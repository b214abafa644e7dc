"""Many presses in a row whose pictures show nothing, through the clock's reader."""

import pytest

from tests.chessitize.reading import habits
from tests.chessitize.reading.test_clock_reader import table_after
from tracker.unpressed import moves_of

FIRST, STOP = 16, 24


def after_a_gap(kind, how):
    table = table_after(kind, FIRST)[0].copy()
    picture = {"blocked": table.blocked, "missing": None, "frozen": table.pictures[FIRST]}[how]
    for ply in range(FIRST + 1, STOP + 1):
        table.press(ply, picture)
    return table


def assert_is_read_on_and_held(table, last):
    reading = table.reader.finish()
    assert reading.complete
    assert not habits.is_sure(reading)
    assert moves_of(reading)[STOP + 1 - last :] == table.moves[STOP + 1 : last]
    assert [ply.doubtful for ply in reading.plies[: FIRST + 1]] == [False] * FIRST + [True]
    assert not reading.plies[-1].doubtful


@pytest.mark.parametrize("kind", ["sketched", "photos"])
@pytest.mark.parametrize("how", ["blocked", "missing", "frozen"])
def test_the_game_is_read_on_and_held(kind, how):
    assert_is_read_on_and_held(after_a_gap(kind, how).play(STOP, STOP + 7), STOP + 7)


def test_a_look_finds_the_game_again():
    table = after_a_gap("sketched", "blocked")
    table.look(STOP)
    assert table.reader.reading().complete
    assert len(table.reader.reading().plies) == STOP
    assert_is_read_on_and_held(table.play(STOP, STOP + 7), STOP + 7)


def test_a_correction_in_the_bridge_keeps_the_rest():
    table = after_a_gap("sketched", "blocked").play(STOP, STOP + 7)
    table.reader.fix(FIRST, table.moves[FIRST])
    reading = table.reader.finish()
    assert reading.complete
    assert moves_of(reading)[-6:] == table.moves[STOP + 1 : STOP + 7]
    assert [ply.doubtful for ply in reading.plies[FIRST : FIRST + 2]] == [False, True]


def test_analysis_with_no_press_is_not_bridged_to():
    table = table_after("sketched", FIRST)[0].copy()
    table.look(STOP, STOP + 1, STOP + 2)
    assert not table.is_sure_of(FIRST).sequels


def test_pieces_set_up_again_after_blocked_presses_are_not_bridged_to():
    table = after_a_gap("sketched", "blocked").play(-1, 3)
    table.holds(FIRST)
