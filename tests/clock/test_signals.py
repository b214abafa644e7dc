import gpiozero
import pytest

from clock.buttons import open_pins
from clock.keys import Side
from clock.screen import Chime, Note, Screen
from clock.settings import PinSettings
from clock.signals import Signals

PINS = PinSettings()


def screen(lit=None, countdown=None):
    return Screen(Note(()), Note(()), lit, countdown)


def test_the_led_follows_the_turn():
    factory = open_pins("mock")
    signals, seen = Signals(PINS, factory), []
    for lit in (Side.LEFT, Side.RIGHT, None):
        signals.show(screen(lit))
        seen.append((factory.pin(PINS.left_led).state, factory.pin(PINS.right_led).state))
    signals.close()
    assert seen == [(True, False), (False, True), (False, False)]


@pytest.mark.parametrize(("chosen", "expected"), [(False, []), (True, [0.06, 0.06, 0.8])])
def test_the_buzzer_sounds_once_for_each_count_if_chosen(monkeypatch, chosen, expected):
    beeps = []
    monkeypatch.setattr(gpiozero.Buzzer, "beep", lambda _, on, off, n: beeps.extend([on] * n))
    signals = Signals(PINS, open_pins("mock"), buzzer=chosen)
    for countdown in (None, 10, 10, None, 1, 0, 0):
        signals.show(screen(countdown=countdown))
    signals.close()
    assert beeps == expected


@pytest.mark.parametrize(("chosen", "expected"), [(False, []), (True, [1, 2, 1])])
def test_each_chime_sounds_once_if_chosen(monkeypatch, chosen, expected):
    beeps, reply, wrong = [], Chime("reply"), Chime("wrong", 2)
    monkeypatch.setattr(gpiozero.Buzzer, "beep", lambda _, on, off, n: beeps.append(n))
    signals = Signals(PINS, open_pins("mock"), buzzer=chosen)
    for chime in (None, reply, reply, wrong, wrong, None, reply):
        signals.show(Screen(Note(()), Note(()), chime=chime))
    signals.close()
    assert beeps == expected
