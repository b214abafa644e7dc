"""hardware.md must describe the wiring that the default settings expect."""

import re
from pathlib import Path

from gpiozero.pins.mock import MockFactory

from clock.settings import DisplaySettings, PinSettings

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "hardware.md").read_text("utf-8")
HEADER = {n: pin.name for n, pin in MockFactory().board_info.headers["J8"].pins.items()}
TABLE = re.findall(r"^\| (.+) \| `(\[\w+\] \w+)` \| (\d+) \| (\d+) \|$", PAGE, re.MULTILINE)


def diagram():
    """Each wired header pin: the name written beside it, and what it leads to."""
    left = re.findall(r"(\S.*) ── (\w+) +(\d+) ●", PAGE)
    right = re.findall(r"● (\d+) +(\w+) +── (.*)", PAGE)
    wired = {int(n): (name, part) for part, name, n in left}
    return wired | {int(n): (name, part) for n, name, part in right}


def test_the_pin_table_has_every_default():
    display = DisplaySettings()
    defaults = {f"[pins] {key}": number for key, number in PinSettings().numbers().items()}
    defaults |= {"[display] dc_pin": display.dc_pin, "[display] reset_pin": display.reset_pin}
    assert {setting: int(gpio) for _, setting, gpio, _ in TABLE} == defaults
    left, right = display.left_address, display.right_address
    assert f"answers at 0x{left:X} and the right at 0x{right:X}" in PAGE


def test_the_diagram_agrees_with_the_table():
    for part, _, gpio, place in TABLE:
        name, wired_to = diagram()[int(place)]
        assert name == f"GPIO{gpio}"
        assert part in wired_to


def test_the_diagram_agrees_with_the_pis_header():
    wired = diagram()
    assert len(wired) == PAGE.count("●")
    assert {n: name for n, (name, _) in wired.items()} == {n: HEADER[n] for n in wired}
