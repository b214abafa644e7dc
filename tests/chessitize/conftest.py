import pytest

from chessitize.mock.lichess.server import StandIn
from tests.chessitize import toy
from tests.chessitize.rig import Rig


@pytest.fixture
def state(tmp_path):
    """The folder that CHESSITIZE_STATE_DIR names."""
    return tmp_path / "state"


@pytest.fixture
def rig(state):
    return Rig(state)


@pytest.fixture
def opening_pictures(tmp_path):
    return toy.write_game(tmp_path / "opening", toy.OPENING)


@pytest.fixture
def lichess():
    with StandIn() as server:
        server.token = server.add_account("owner")
        yield server
