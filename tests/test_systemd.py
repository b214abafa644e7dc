import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from chessitize.config import Config, parse_config
from chessitize.places import SYSTEM_CONFIG, SYSTEM_STATE

FOLDER = Path(__file__).parents[1] / "systemd"
UNIT = FOLDER / "chessitize.service"


def values(key):
    lines = (line.partition("=") for line in UNIT.read_text().splitlines())
    return [word for name, _, value in lines if name == key for word in value.split()]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs the package systemd")
def test_systemd_accepts_the_unit():
    done = subprocess.run(["systemd-analyze", "verify", UNIT], capture_output=True, text=True)
    # An unknown key is only a warning.
    assert (done.returncode, UNIT.name in done.stderr) == (0, False), done.stderr


def test_the_service_and_the_commands_look_in_the_same_places():
    assert values("Environment") == [
        f"CHESSITIZE_STATE_DIR={SYSTEM_STATE}",
        f"CHESSITIZE_CONFIG={SYSTEM_CONFIG}",
    ]
    assert Path("/var/lib", *values("StateDirectory")) == SYSTEM_STATE


def test_the_hardening_leaves_the_camera_and_the_pins_working():
    for key in ("PrivateDevices", "DevicePolicy", "DeviceAllow", "ProtectClock", "ProcSubset"):
        assert values(key) == []
    assert "AF_NETLINK" in values("RestrictAddressFamilies")
    assert {"gpio", "i2c", "spi", "video"} <= set(values("SupplementaryGroups"))
    assert Path("/run", *values("RuntimeDirectory")) == Path(*values("WorkingDirectory"))


def test_the_sample_settings_are_the_defaults():
    _, _, sample = (FOLDER / "config.toml").read_text().partition("\n\n")
    assert parse_config(tomllib.loads(sample.replace("# ", ""))) == Config()


def test_the_command_edits_players_through_sudo(tmp_path):
    for name, script in (("id", "echo pi"), ("sudo", 'shift; printf "[%s]" "$@"')):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    command = ["sh", FOLDER / "chessitize.sh", "players", "add", "Ann $HOME *"]
    output = subprocess.check_output(command, env={"PATH": f"{tmp_path}:{os.defpath}"}, text=True)
    assert output == "[players][add][Ann $HOME *]"
