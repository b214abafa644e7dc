import pytest

from chessitize.daemon.referee import must_ask
from tests.chessitize.rig import sans
from tests.chessitize.toy import OPENING


@pytest.fixture
def swept(rig):
    """A handshake with 28 seconds on White's clock."""
    rig.start("30s")
    rig.play(OPENING[:4])
    assert not must_ask(rig.state, rig.now)
    rig.sweep()
    rig.wait(3)
    assert must_ask(rig.state, rig.now)
    return rig


def test_unanswered_the_result_is_unknown_and_never_a_loss_on_time(swept):
    swept.wait(90, step=5)
    assert swept.clock.flag is not None
    assert (swept.state.phase, swept.state.outcome) == ("finished", ("*", "pieces cleared"))
    assert sans(swept.pgn) == OPENING[:4]


def test_the_answer_is_the_result(swept):
    swept.end("1/2-1/2")
    assert (swept.pgn.headers["Result"], sans(swept.pgn)) == ("1/2-1/2", OPENING[:4])


def test_the_players_may_say_that_the_game_goes_on(swept):
    swept.core.play_on()
    swept.core.pause(swept.now)
    swept.wait(200, step=20)
    assert (swept.state.phase, must_ask(swept.state, swept.now)) == ("paused", False)


def test_a_flag_that_fell_before_the_sweep_decides(rig):
    rig.start("10s")
    rig.play(OPENING[:3])
    rig.wait(12)
    rig.sweep()
    rig.wait(3)
    assert not must_ask(rig.state, rig.now)
    rig.wait(60, step=10)
    assert rig.state.outcome == ("1-0", "time")
