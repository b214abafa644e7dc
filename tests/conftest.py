from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=1500, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real games, boards and videos that stands beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "games").is_dir():
        pytest.skip("needs the real games in ../shared")
    return folder


@pytest.fixture(autouse=True)
def _no_real_account(monkeypatch, tmp_path):
    monkeypatch.delenv("LICHESS_TOKEN", raising=False)
    monkeypatch.setenv("CHESSITIZE_STATE_DIR", str(tmp_path / "state"))
    monkeypatch.delenv("CHESSITIZE_CONFIG", raising=False)
