import pytest

from chessitize.mock.lichess.server import StandIn


@pytest.fixture
def lichess():
    """The test plays the other side."""
    with StandIn() as stand_in:
        stand_in.rival.delay, stand_in.keep_alive = None, 0.05
        stand_in.address_limit.credits = 10_000
        yield stand_in
