import pytest
from gpiozero.pins.mock import MockFactory, MockPin

from chessitize.config import Config
from chessitize.doctor import panel
from chessitize.doctor.finding import Verdict
from clock.settings import PinSettings

PINS = PinSettings()


class ShortedPin(MockPin):
    def _get_state(self):
        return False


@pytest.fixture
def factory(monkeypatch):
    factory = MockFactory()
    monkeypatch.setattr(panel, "open_pins", lambda name: factory)
    return factory


def test_a_stuck_button_is_named(factory):
    factory.pin(PINS.minus, pin_class=ShortedPin)
    (finding,) = panel.check_buttons(Config(), ask=False)
    assert finding.verdict is Verdict.FAIL
    assert finding.message.startswith("minus (GPIO5) reads as pressed")


def test_crossed_and_dead_buttons_are_told_from_working_ones(factory, monkeypatch):
    wired_to = iter([PINS.right, PINS.left, PINS.select, None, PINS.plus])

    def obey(prompt, **options):
        if number := next(wired_to):
            factory.pin(number).drive_low()

    monkeypatch.setattr(panel, "print", obey, raising=False)
    monkeypatch.setattr(panel, "PRESS_SECONDS", 0.01)
    _, *findings = panel.check_buttons(Config(), ask=True)
    assert [(finding.verdict, finding.message.partition(";")[0]) for finding in findings] == [
        ("FAIL", "left is wired as right (GPIO27)"),
        ("FAIL", "right is wired as left (GPIO17)"),
        ("ok", "select (GPIO22) works"),
        ("FAIL", "no press on minus (GPIO5)"),
        ("ok", "plus (GPIO6) works"),
    ]
