import pytest

from chessitize.analysis import analyst, giving_way
from tests.chessitize.backup.clocks import Clock


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(analyst, "ENGINE_NODES", 3000)
    monkeypatch.setattr(analyst, "OWN_NODES", 600)
    monkeypatch.setattr(analyst, "POLL_SECONDS", 0)
    monkeypatch.setattr(giving_way, "lower_priority", lambda: None)  # It would last for all tests.


@pytest.fixture
def clock(tmp_path, lichess, monkeypatch, capsys):
    """With a study, and no engine."""
    monkeypatch.setenv("LICHESS_TOKEN", lichess.token)
    clock = Clock(tmp_path / "clock", lichess, monkeypatch, capsys)
    clock.configure('[study]\nenabled = true\n[engine]\nprogram = "absent"\n')
    return clock
