import os
import subprocess
import sys
from pathlib import Path

import pytest

from chessitize.config import ConfigError, load_config
from chessitize.doctor.machine import check_engine
from chessitize.errors import ChessitizeError
from chessitize.opponents import engine, engines
from chessitize.opponents.engines import EngineSettings, find_engine
from tests.chessitize.opponents.engines import STOCKFISH, Plain, needs_stockfish, soon


@pytest.fixture
def games(tmp_path, monkeypatch):
    """Stands for /usr/games, and nothing is on PATH."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(engines, "_DEBIAN_GAMES", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("megabytes", "installed", "found"),
    [
        (4000, "stockfish fairy-stockfish", "stockfish"),
        (490, "stockfish fairy-stockfish", "fairy-stockfish"),
        (490, "stockfish", "stockfish"),
        (4000, "fairy-stockfish", "fairy-stockfish"),
    ],
)
def test_the_default_engine_suits_the_memory(games, monkeypatch, megabytes, installed, found):
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": megabytes, "SC_PAGE_SIZE": 1 << 20}.get)
    for name in installed.split():
        (games / name).touch(0o755)
    assert find_engine(EngineSettings()) == str(games / found)


def test_an_absent_engine_is_named_with_the_remedy(games):
    (games / "text").touch(0o644)
    with pytest.raises(ChessitizeError, match="apt install stockfish"):
        engine.open_engine(EngineSettings())
    for program in ("text", str(games), "stockfish --uci"):
        with pytest.raises(ChessitizeError, match=r"not there.*\[engine\] program"):
            engine.open_engine(EngineSettings(program))
    assert check_engine(EngineSettings()).verdict == "note"
    assert check_engine(EngineSettings("text")).verdict == "FAIL"


@pytest.mark.parametrize("program", ["", " ", r"a\u0000b"])
def test_the_settings_refuse_what_names_no_program(tmp_path, program):
    (tmp_path / "config.toml").write_text(f'[engine]\nprogram = "{program}"')
    with pytest.raises(ConfigError, match=r"line 2: \[engine\] program: give the name"):
        load_config(tmp_path / "config.toml")


def test_a_program_that_is_no_engine_is_refused_and_ended(tmp_path, monkeypatch):
    with pytest.raises(ChessitizeError, match="does not answer as a UCI engine"):
        engine.open_engine(EngineSettings("true"))
    mute = Plain(tmp_path, "mute")
    monkeypatch.setattr(engine, "PATIENCE", 1)
    with pytest.raises(ChessitizeError, match="it is silent"):
        engine.open_engine(mute.settings)
    assert soon(lambda: mute.has_ended() or not mute.pids)


@pytest.mark.parametrize(
    ("life", "verdict"), [("works", "ok"), ("dies", "FAIL"), ("passes", "FAIL")]
)
def test_the_doctor_asks_for_a_move(tmp_path, life, verdict):
    plain = Plain(tmp_path, life)
    assert (check_engine(plain.settings, start=False).verdict, plain.pids) == ("ok", [])
    assert check_engine(plain.settings).verdict == verdict
    assert soon(plain.has_ended)


@needs_stockfish
def test_stockfish_runs_modestly():
    with engine.open_engine(STOCKFISH) as running:
        pid = running.transport.get_pid()
        assert (running.protocol.config["Threads"], running.protocol.config["Hash"]) == (1, 2)
        assert os.getpriority(os.PRIO_PROCESS, pid) == min(19, os.nice(0) + 5)
        assert Path(f"/proc/{pid}/oom_score_adj").read_text().strip() == "1000"


def test_a_hung_engine_dies_with_a_lean_parent_that_is_killed(tmp_path):
    plain = Plain(tmp_path, "hangs")
    script = f"""
from chessitize.lean import leave_out_openssl
leave_out_openssl()
import sys, chess
from chessitize.opponents.computer import *
assert "asyncio" not in sys.modules
from clock.guidance import Terms
Computer({plain.settings!r}, print).follow(Standing("g", Terms((True,), 8), chess.STARTING_FEN))
input()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as parent:
        assert soon(plain.has_searched)
        parent.kill()
    assert soon(plain.has_ended)
