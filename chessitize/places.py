"""Where the settings and the state are kept."""

import os
from pathlib import Path

SYSTEM_CONFIG = Path("/etc/chessitize/config.toml")
SYSTEM_STATE = Path("/var/lib/chessitize")


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser().absolute() if value else None


def config_path() -> Path:
    """The TOML file, which need not exist."""
    if chosen := _from_environment("CHESSITIZE_CONFIG"):
        return chosen
    if SYSTEM_CONFIG.parent.is_dir():
        return SYSTEM_CONFIG
    home = _from_environment("XDG_CONFIG_HOME") or Path.home() / ".config"
    return home / "chessitize" / "config.toml"


def state_dir() -> Path:
    """The folder of the games, the outbox and the control socket, which need not exist yet."""
    if chosen := _from_environment("CHESSITIZE_STATE_DIR"):
        return chosen
    if SYSTEM_STATE.is_dir():
        return SYSTEM_STATE
    home = _from_environment("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return home / "chessitize"
