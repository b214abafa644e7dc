import sys

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory
from hypothesis import given
from hypothesis import strategies as st

from clock.buttons import Buttons, Debouncer, PinError, open_pins
from clock.keys import Key
from clock.settings import PinSettings

PINS = PinSettings()


class Bench(MockFactory):
    """Mock pins under the real buttons, with time in the test's hands."""

    def __init__(self):
        super().__init__()
        self.ms, self.presses = 0, []

    def ticks(self):
        return self.ms / 1000

    def attach(self):
        return Buttons(PINS, self, self.record, now_ns=lambda: self.ms * 1_000_000)

    def record(self, key, ns):
        self.presses.append((key, ns / 1_000_000))

    def toggle(self, key, *moments):
        pin = self.pin(PINS.numbers()[key])
        for self.ms in moments:
            pin.drive_low() if pin.state else pin.drive_high()


@pytest.fixture
def bench(monkeypatch):
    bench = Bench()
    monkeypatch.setattr("gpiozero.pins.mock.monotonic", bench.ticks)
    bench.buttons = bench.attach()
    yield bench
    bench.buttons.close()


def test_a_press_counts_at_its_first_edge(bench):
    bench.toggle(Key.LEFT, 100)
    assert bench.presses == [(Key.LEFT, 100)]
    assert bench.buttons.held() == [Key.LEFT]


def test_chatter_on_closing_and_on_opening_counts_once(bench):
    bench.toggle(Key.LEFT, 100, 101, 103, 104, 108)
    bench.toggle(Key.LEFT, 900, 902, 903, 910, 911)
    assert bench.presses == [(Key.LEFT, 100)]


def test_taps_of_20_ms_each_count(bench):
    bench.toggle(Key.PLUS, 100, 120, 160, 180)
    assert bench.presses == [(Key.PLUS, 100), (Key.PLUS, 160)]


def test_overlapping_presses_each_count(bench):
    bench.toggle(Key.LEFT, 100)
    bench.toggle(Key.RIGHT, 101, 102, 103)
    bench.toggle(Key.LEFT, 150)
    assert bench.presses == [(Key.LEFT, 100), (Key.RIGHT, 101)]


def test_scripted_taps_count_however_close(bench):
    keys = [Key.LEFT, Key.LEFT, *Key]
    for key in keys:
        bench.buttons.tap(key)
    assert bench.presses == [(key, 0) for key in keys]


@pytest.mark.parametrize(("edge", "stamp"), [(4.96, 4960), (1.7e9, 5000), (-100, 5000)])
def test_a_late_callback_is_stamped_with_the_kernels_time_if_credible(bench, edge, stamp):
    bench.ms = 5000
    bench.pin(PINS.left).when_changed(edge, 0)
    assert bench.presses == [(Key.LEFT, stamp)]


def test_a_release_misread_as_closed_is_no_press():
    # RPi.GPIO reads the level after the edge, by when the contact may have bounced back.
    debouncer = Debouncer(0.025)
    edges = [(0, True), (0.5, True), (0.503, False)]
    assert [debouncer.is_press(*edge) for edge in edges] == [True, False, False]


CHATTER = st.lists(st.tuples(st.integers(0, 10), st.integers(0, 10)), max_size=4)


@given(st.lists(st.tuples(st.integers(26, 900), CHATTER, st.integers(1, 900), CHATTER)))
def test_every_chattering_press_counts_once(presses):
    debouncer, now, closed = Debouncer(0.025), 0, False
    for rest, closing, hold, opening in presses:
        counted = []
        for gap in (rest, *sum(closing, ()), hold, *sum(opening, ())):
            now, closed = now + gap, not closed
            counted.append(debouncer.is_press(now / 1000, closed))
        assert counted == [True] + [False] * (len(counted) - 1)


def test_a_busy_pin_is_named_and_the_others_are_released():
    bench = Bench()
    with LED(PINS.minus, pin_factory=bench), pytest.raises(PinError, match=r"GPIO5 .*\] minus"):
        bench.attach()
    buttons = bench.attach()
    buttons.tap(Key.LEFT)
    assert bench.presses == [(Key.LEFT, 0)]


@pytest.mark.parametrize(
    ("name", "package"), [("lgpio", "python3-lgpio"), ("rpigpio", "rpi-lgpio")]
)
def test_a_missing_library_names_its_package(monkeypatch, name, package):
    monkeypatch.setitem(sys.modules, f"gpiozero.pins.{name}", None)
    with pytest.raises(PinError, match=package):
        open_pins(name)
