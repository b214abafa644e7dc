import pytest

from chessitize.mock.lichess.server import StandIn
from tests.upload.rig import Rig, Time


@pytest.fixture
def time():
    return Time()


@pytest.fixture
def lichess(time):
    with StandIn(time) as stand_in:
        yield stand_in


@pytest.fixture
def rig(tmp_path, lichess, time):
    return Rig(tmp_path / "state", lichess, time, lichess.add_account("owner"))
