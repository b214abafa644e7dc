"""The manual stays short, and whatever points into it leads somewhere."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_WORDS = 18_700
FOLDERS = "benchmarks case chessitize clock docs image systemd tests tracker training upload vision"
FILES = [
    path
    for path in (*ROOT.iterdir(), *(p for f in FOLDERS.split() for p in (ROOT / f).rglob("*")))
    if path.is_file()
]
PAGES = [path for path in FILES if path.suffix == ".md"]
SOURCES = {"", ".py", ".js", ".html", ".sh", ".toml", ".service", ".scad"}


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def links(page):
    """The file and anchor of each relative link or picture."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / (name or page.name)).resolve(), anchor) for name, anchor in found]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page):
    return [
        f"{page.name}: {target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_the_manual_is_short():
    assert sum(len(page.read_text("utf-8").split()) for page in PAGES) <= MOST_WORDS


def test_every_link_leads_somewhere():
    assert [link for page in PAGES for link in broken_links(page)] == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("## `[one]` two\n```\n# code\n```\n[a](#one-two) [b](#code) [c](b.md)\n")
    assert broken_links(page) == ["a.md: a.md#code", "a.md: b.md#"]


def test_the_readme_leads_to_every_page():
    readme = ROOT / "README.md"
    assert {page.resolve() for page in PAGES if page != readme} <= dict(links(readme)).keys()


def test_every_picture_is_shown():
    shown = {target for page in PAGES for target, _ in links(page)}
    assert set((ROOT / "docs" / "images").resolve().iterdir()) <= shown


def test_the_code_names_only_pages_that_exist():
    texts = (path.read_bytes() for path in FILES if path.suffix in SOURCES)
    named = {name.decode() for text in texts for name in re.findall(rb"docs/\w+\.md", text)}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
