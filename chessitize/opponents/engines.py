"""Which UCI engine there is. Light enough for the daemon's process."""

import os
import shutil
from dataclasses import dataclass

_DEBIAN_GAMES = "/usr/games"
"""Where apt puts engines. A service's PATH leaves it out."""


@dataclass(frozen=True)
class EngineSettings:
    program: str = "stockfish"

    def __post_init__(self) -> None:
        if not self.program.strip() or not self.program.isprintable():
            raise ValueError('program: give the name or the path of a UCI engine, as "stockfish"')


def find_engine(settings: EngineSettings) -> str | None:
    """The program's path, if it is there and may be run."""
    folders = os.pathsep.join([*os.get_exec_path(), _DEBIAN_GAMES])
    return shutil.which(os.path.expanduser(settings.program), path=folders)  # noqa: PTH111


def absence(settings: EngineSettings) -> str:
    """What to say when `find_engine` finds nothing."""
    if settings == EngineSettings():
        return (
            "No chess engine is installed. Install Stockfish (sudo apt install stockfish), "
            "or name a UCI engine as [engine] program in the settings."
        )
    return (
        f"The chess engine {settings.program!r} is not there, or may not be run. "
        "Correct [engine] program in the settings: a name or a path, with no arguments."
    )
