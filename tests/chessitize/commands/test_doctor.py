import sys

import cv2
import pytest

from chessitize.cli import main
from chessitize.mock.lichess.server import StandIn
from chessitize.opponents.engines import EngineSettings, find_engine
from tests.chessitize import toy
from tests.chessitize.live import status_when, toy_daemon


@pytest.fixture
def doctor(capsys, monkeypatch, tmp_path):
    """Runs the command, giving its exit status and each part's last line."""

    def run(*arguments, settings=""):
        (tmp_path / "config.toml").write_text(settings)
        monkeypatch.setenv("CHESSITIZE_CONFIG", str(tmp_path / "config.toml"))
        status = main(["doctor", *map(str, arguments)])
        lines = (line.split(None, 2) for line in capsys.readouterr().out.splitlines())
        return status, {part: (verdict, message) for verdict, part, message in lines}

    return run


def verdicts(parts):
    return {
        part: verdict
        for part, (verdict, _) in parts.items()
        if part not in ("power", "reading", "engine")
    }


def test_a_sound_clock_passes_and_saves_its_picture(doctor, monkeypatch, tmp_path):
    with StandIn() as lichess:
        monkeypatch.setenv("LICHESS_TOKEN", lichess.add_account("owner"))
        settings = f'[lichess]\nurl = "{lichess.url}"'
        status, parts = doctor("--mock", "--picture", tmp_path / "view.jpg", settings=settings)
    sound = ("settings", "buttons", "displays", "camera", "framing", "disk", "lichess")
    assert (status, verdicts(parts)) == (0, dict.fromkeys(sound, "ok") | {"daemon": "note"})
    assert parts["engine"][0] == ("ok" if find_engine(EngineSettings()) else "note")
    assert "ms a picture" in parts["reading"][1]
    assert cv2.imread(str(tmp_path / "view.jpg")).std() > 10


def test_every_missing_part_is_named_with_its_fix(doctor, monkeypatch):
    for module in ("gpiozero.pins.lgpio", "picamera2"):
        monkeypatch.setitem(sys.modules, module, None)
    with StandIn() as lichess:
        monkeypatch.setenv("LICHESS_TOKEN", "lip_revoked")
        settings = (
            f'[lichess]\nurl="{lichess.url}"\n[camera]\nsource="picamera2"\n[display]\nbus=255'
        )
        status, parts = doctor(settings=settings)
    fixes = {"buttons": "python3-lgpio", "displays": "i2cdetect", "camera": "python3-picamera2"}
    for part, fix in (fixes | {"lichess": "token"}).items():
        assert (parts[part][0], fix in parts[part][1]) == ("FAIL", True), parts[part]
    assert status == 1


def test_with_bad_settings_the_parts_are_checked_but_no_token_is_sent(doctor, monkeypatch):
    with StandIn() as lichess:
        monkeypatch.setenv("LICHESS_TOKEN", lichess.add_account("owner"))
        status, parts = doctor(
            "--mock", settings=f'[pins]\nleft = 99\n[lichess]\nurl="{lichess.url}"'
        )
    sound = dict.fromkeys(("buttons", "displays", "camera", "framing", "disk"), "ok")
    assert verdicts(parts) == sound | {"settings": "FAIL", "daemon": "note", "lichess": "note"}
    assert (status, lichess.requests) == (1, [])
    assert "line 2" in parts["settings"][1]


def test_a_running_daemon_is_asked_and_its_hardware_left_alone(doctor, tmp_path):
    pictures = toy.write_game(tmp_path / "pictures", ())
    with toy_daemon(tmp_path / "state", pictures) as daemon:
        status_when(daemon, board="ready")
        status, parts = doctor()
        assert doctor("--buttons")[0] == 1
    assert (status, verdicts(parts)["framing"], verdicts(parts)["lichess"]) == (0, "ok", "note")
    assert parts["camera"] == ("ok", f"pictures in {pictures}")
