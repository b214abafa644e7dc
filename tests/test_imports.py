"""Which package may import which, and what the quick commands may load."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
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


def our_imports():
    """Each shipped module's imports of the others, wherever in the file they stand."""
    paths = [path for package in ALLOWED for path in (ROOT / package).rglob("*.py")]
    parts = {path: path.relative_to(ROOT).with_suffix("").parts for path in paths}
    modules = {".".join(p).removesuffix(".__init__"): path for path, p in parts.items()}

    def module_of(name):
        name = name.rstrip(".")
        return name if name in modules else name.rpartition(".")[0]

    return {
        name: {module_of(each) for each in imported_names(path.read_text("utf-8"))} & {*modules}
        for name, path in modules.items()
    }


def test_the_daemon_imports_nothing_of_the_page():
    daemon = {k: v for k, v in our_imports().items() if k.startswith("chessitize.daemon")}
    assert "chessitize.daemon.core" in daemon["chessitize.daemon.parts"]
    assert [(k, m) for k, v in daemon.items() for m in v if m.startswith("chessitize.web")] == []


def test_no_files_import_one_another_in_a_circle():
    graph = our_imports()
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)
