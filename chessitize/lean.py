"""Keeps out of the clock's processes what their libraries import and they never use."""

import sys
import threading
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_SELDOM_USED = {
    *("asyncio", "calendar", "cbor2", "chess.engine", "configparser", "dateutil.parser"),
    *("difflib", "segno.writers", "tomllib", "xml.etree.ElementTree", "zipfile"),
}


def leave_out_openssl() -> None:
    """Before other imports, in a process that never talks to lichess. It saves 5 MB."""
    sys.modules.update(dict.fromkeys(("ssl", "_hashlib")))  # type: ignore[arg-type]


def put_off_imports() -> None:
    """Before other imports. Each seldom used module is then run only when a name in it is used."""
    sys.meta_path.insert(0, _Finder())
    for compressor in ("bz2", "lzma"):  # shutil and zipfile do without them.
        sys.modules.setdefault(compressor, None)  # type: ignore[arg-type]


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _SELDOM_USED else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    """importlib's LazyLoader gives in at a second `import`, and is not safe among threads."""

    def exec_module(self, module: ModuleType) -> None:
        # Without its path, a package is run before any of its modules, as it expects to be.
        path = {name: vars(module).pop(name) for name in vars(module).keys() & {"__path__"}}
        lock, due = threading.RLock(), [super().exec_module]

        def look_up(name: str) -> Any:
            with lock:
                if due:
                    vars(module).update(path)
                    due.pop()(module)
            if name not in vars(module):
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return vars(module)[name]

        vars(module)["__getattr__"] = look_up
