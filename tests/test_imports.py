"""Which package may import which, and what the quick commands may load."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = {"chessitize", "clock", "tracker", "training", "upload", "vision", "tests"}
SLOW = "gpiozero PIL shutil dataclasses logging importlib.metadata"
ALLOWED = {
    "clock": ("clock.",),
    "tracker": ("tracker.",),
    "upload": ("upload.",),
    "vision": ("vision.", "tracker.evidence."),
    "chessitize": ("chessitize.", "clock.", "tracker.", "upload.", "vision."),
}


def imported_names(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (f"{alias.name}." for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}." for alias in node.names)


def forbidden(package, source):
    ours = (name for name in imported_names(source) if name.split(".")[0] in PACKAGES)
    return [name for name in ours if not name.startswith(ALLOWED[package])]


def test_the_check_sees_each_way_to_import():
    source = "import clock\nfrom tracker import evidence, tree\ndef f():\n from upload.x import y"
    assert forbidden("vision", source) == ["clock.", "tracker.tree.", "upload.x.y."]


@pytest.mark.parametrize("package", ALLOWED)
def test_a_package_imports_only_what_it_may(package):
    found = {p: forbidden(package, p.read_text("utf-8")) for p in (ROOT / package).rglob("*.py")}
    assert found
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("command", "also_barred"), [("status", SLOW), ("press", SLOW), ("run", "")]
)
def test_quick_commands_and_the_clocks_own_process_load_nothing_heavy(command, also_barred):
    # A system's .pth files may load modules before any of our code runs.
    script = (
        "import sys; before = set(sys.modules); import chessitize.cli as c; "
        "c.build_parser(sys.argv[1]); print(*sys.modules.keys() - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, command], text=True).split()
    assert "chessitize.cli" in loaded
    assert not {"cv2", "numpy", "chess", "requests", *also_barred.split()}.intersection(loaded)
