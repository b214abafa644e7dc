"""Whether this process can afford a large picture or video. Linux kills one that tries in vain."""

import math
import re
from contextlib import suppress
from pathlib import Path

_ROOT = Path("/")
_RESERVE = 15e6
"""Bytes, for the work on what was decoded."""
_TRIFLE = 20e6
"""Ordinary pictures take less, and are never refused."""


def shortage(need: float) -> str | None:
    """The cause of a refusal, or None if so many bytes can be had."""
    if need < _TRIFLE or need + _RESERVE <= (free := spare()):
        return None
    return (
        f"reading it takes about {math.ceil((need + _RESERVE) / 1e6)} MB of memory, and this"
        f" machine has {max(0, int(free / 1e6))} MB to spare."
    )


def spare() -> float:
    """Bytes, within the machine and each cgroup around us. Infinite where the system is silent."""
    rooms = [math.inf]
    with suppress(OSError, ValueError):
        rooms.append(1024 * _figure(_ROOT / "proc/meminfo", "MemAvailable:"))
        ours = Path((_ROOT / "proc/self/cgroup").read_text().partition("0::/")[2].strip())
        for group in (_ROOT / "sys/fs/cgroup" / each for each in (ours, *ours.parents)):
            with suppress(OSError, ValueError):  # It has no limit.
                limit, used = (int((group / f"memory.{n}").read_text()) for n in ("max", "current"))
                cache = (_figure(group / "memory.stat", f"{n}active_file") for n in ("", "in"))
                rooms.append(limit - used + sum(cache))
    return min(rooms)


def _figure(path: Path, key: str) -> int:
    found = re.search(rf"^{key} +(\d+)", path.read_text(), re.MULTILINE)
    return int(found[1] if found else "")
