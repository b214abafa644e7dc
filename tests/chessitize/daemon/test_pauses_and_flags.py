"""What people do at the board in a pause or after a flag."""

import chess
import pytest

from clock.keys import Key
from tests.chessitize.daemon.evening import flag, shown, shuffle, stored
from tests.chessitize.rig import sans
from tests.chessitize.toy import OPENING


def test_a_paused_game_waits_through_a_flag_and_a_set_up_and_names_what_differs(rig):
    rig.start("20s")
    flag(rig)
    rig.tap(Key.SELECT)
    shuffle(rig, 0)
    rig.tap(Key.RIGHT)
    rig.wait(1000, step=100)
    assert (rig.state.phase, len(rig.store.ids())) == ("paused", 1)
    shuffle(rig, 4)
    rig.choose("Resume")
    rig.wait(3)
    assert rig.screen.right.footer == "Check f1 b5"
    shuffle(rig, 5)
    assert (rig.screen.right.footer, rig.moves) == ("", OPENING[:5])


@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.parametrize("plies", [(6,), (6, 7, 8), (3, 2)])
def test_nothing_seen_in_a_pause_is_a_move(rig, plies, resumed):
    rig.start()
    rig.play(OPENING[:5])
    rig.tap(Key.SELECT)
    shuffle(rig, *plies)
    if resumed:
        rig.choose("Resume")
        rig.wait(3)
    rig.end("1-0")
    assert stored(rig) == [(OPENING[:5], "1-0", "")]


def test_moves_made_in_a_pause_count_once_pressed_play_follows(rig):
    rig.start()
    rig.play(OPENING[:4])
    rig.tap(Key.SELECT)
    shuffle(rig, 5, 6, 7, 8)
    rig.choose("Resume")
    rig.play(OPENING[8:11])
    rig.end("1-0")
    assert stored(rig) == [(OPENING[:11], "1-0", "")]


def test_players_who_do_not_notice_a_pause_lose_no_move_and_are_asked(rig):
    rig.start()
    rig.play(OPENING[:4])
    rig.tap(Key.SELECT)
    rig.move(OPENING[4])
    rig.play(OPENING[5:8])
    rig.end("1-0")
    assert (sans(rig.pgn), rig.entry.state) == (OPENING[:8], "held")
    rig.choose("4... Nf6")
    assert stored(rig) == [(OPENING[:8], "1-0", "")]


def test_neither_presses_nor_analysis_after_a_flag_keep_the_game_open(rig):
    rig.start("20s")
    game = flag(rig)
    for n in range(12):
        shuffle(rig, 5 if n < 6 else 8)
        rig.wait(2)
        rig.press(n % 2 == 1)
    assert (rig.state.phase, stored(rig)) == ("finished", [game])


def test_a_flag_that_falls_while_they_go_over_the_game_is_no_result(rig):
    rig.start("20s")
    rig.play(OPENING[:6])
    shuffle(rig, 4, 3)
    rig.wait(20)
    assert "Who won?" in shown(rig)
    rig.wait(60, step=10)
    rig.choose("Draw")
    assert stored(rig) == [(OPENING[:6], "1/2-1/2", "")]


def test_a_flag_in_a_dead_position_is_a_draw(rig):
    rig.show(chess.Board("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1"))
    rig.start("10s", fen=rig.board.fen())
    rig.play(["Kd2"])
    rig.wait(80, step=10)
    assert stored(rig) == [(("Kd2",), "1/2-1/2", "")]
