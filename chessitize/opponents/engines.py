"""Which UCI engine there is. Light enough for the daemon's process."""

import os
import shutil
from dataclasses import dataclass

_DEBIAN_GAMES = "/usr/games"
"""Where apt puts engines. A service's PATH leaves it out."""
_USUAL = ("stockfish", "fairy-stockfish")
_SMALL_BYTES = 700 << 20
"""With less memory than this, as on a Pi Zero 2 W, the second comes first: it has no network."""


@dataclass(frozen=True)
class EngineSettings:
    program: str = "auto"

    def __post_init__(self) -> None:
        if not self.program.strip() or not self.program.isprintable():
            raise ValueError('program: give the name or the path of a UCI engine, as "stockfish"')


def find_engine(settings: EngineSettings) -> str | None:
    """The program's path, if it is there and may be run."""
    folders = os.pathsep.join([*os.get_exec_path(), _DEBIAN_GAMES])
    names = [os.path.expanduser(settings.program)]  # noqa: PTH111
    if settings == EngineSettings():
        is_small = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < _SMALL_BYTES
        names = list(reversed(_USUAL) if is_small else _USUAL)
    return next(filter(None, (shutil.which(name, path=folders) for name in names)), None)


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
