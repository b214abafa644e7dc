"""luma's real drivers run here, over a simulated I2C or SPI bus."""

import atexit
import errno
import sys
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest
import smbus2

from clock.displays import Displays
from clock.drawing import draw_panel
from clock.keys import Side
from clock.oled import oleds
from clock.screen import Face, Screen
from clock.settings import DisplaySettings

pytestmark = pytest.mark.filterwarnings("ignore:Image.Image.getdata:DeprecationWarning")

LEFT, RIGHT = 0x3C, 0x3D
FIRST, SECOND = Screen(Face("5:03"), Face("1:00")), Screen(Face("5:02"), Face("1:00"))


class Bus:
    def __init__(self):
        self.frames = {LEFT: [], RIGHT: []}
        self.handles = 0
        self.free = threading.Event()
        self.free.set()

    def open(self, port):
        self.handles += 1
        return self

    def close(self):
        self.handles -= 1

    def write_i2c_block_data(self, address, register, data):
        if address not in self.frames:
            raise OSError(errno.EREMOTEIO, "Remote I/O error")

    def i2c_rdwr(self, message):
        self.free.wait()
        self.write_i2c_block_data(message.addr, 0, [])
        self.frames[message.addr].append(bytes(message)[1:])

    def shows(self, address, panel):
        """An SSD1306's memory is eight pages of bytes, each a column of eight pixels."""
        pages = np.array(draw_panel(panel)).reshape(8, 8, 128)
        memory = np.packbits(pages, axis=1, bitorder="little").tobytes()
        return self.frames[address][-1:] == [memory]


@pytest.fixture
def bus(monkeypatch):
    bus = Bus()
    monkeypatch.setattr(smbus2, "SMBus", bus.open)
    return bus


@pytest.fixture
def displays(bus):
    displays = Displays(DisplaySettings(), retry=0.02)
    yield displays
    bus.free.set()
    displays.close()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def panels(screen):
    return {Side.LEFT: draw_panel(screen.left), Side.RIGHT: draw_panel(screen.right)}


def test_each_display_gets_its_panel_and_only_when_that_changes(bus, displays):
    displays.show(FIRST)
    wait_until(lambda: bus.shows(LEFT, FIRST.left) and bus.shows(RIGHT, FIRST.right))
    sent = len(bus.frames[RIGHT])
    displays.show(SECOND)
    wait_until(lambda: bus.shows(LEFT, SECOND.left))
    assert (len(bus.frames[RIGHT]), displays.trouble) == (sent, None)


def test_an_unplugged_display_is_named_and_comes_back(bus, displays):
    displays.show(FIRST)
    wait_until(lambda: bus.shows(RIGHT, FIRST.right))
    del bus.frames[RIGHT]
    wait_until(lambda: displays.trouble)
    assert "right display" in displays.trouble
    assert "`i2cdetect -y 1` shows 3d" in displays.trouble
    displays.show(SECOND)
    wait_until(lambda: bus.shows(LEFT, SECOND.left))
    bus.frames[RIGHT] = []
    wait_until(lambda: bus.shows(RIGHT, SECOND.right) and not displays.trouble)


def test_a_stuck_bus_holds_up_nobody_and_old_screens_are_skipped(bus, displays):
    bus.free.clear()
    for seconds in range(60):
        displays.show(Screen(Face(f"0:{seconds:02}"), FIRST.right))
    bus.free.set()
    wait_until(lambda: bus.shows(LEFT, Face("0:59")))
    assert len(bus.frames[LEFT]) <= 3


def test_an_absent_display_leaks_nothing(bus, monkeypatch):
    hooks = []
    monkeypatch.setattr(atexit, "register", hooks.append)
    bus.frames.clear()
    oled = oleds(DisplaySettings())[0]
    for _ in range(5):
        oled.check()
    assert (bus.handles, hooks) == (0, [])


@pytest.mark.parametrize("driver", ["ssd1306", "ssd1309", "sh1106"])
def test_each_driver_draws_and_is_blanked_at_the_end(bus, driver):
    oled = oleds(DisplaySettings(driver, upside_down=True))[0]
    oled.show(panels(FIRST))
    lit = np.unpackbits(np.frombuffer(b"".join(bus.frames[LEFT]), np.uint8)).sum()
    assert lit == np.array(draw_panel(FIRST.left)).sum()
    oled.close()
    assert (any(bus.frames[LEFT][-1]), bus.handles) == (False, 0)


def test_the_wide_display_shows_both_panels(monkeypatch):
    def ignore(*arguments):
        pass

    written = []
    gpio = SimpleNamespace(BCM=11, OUT=0, LOW=0, HIGH=1)
    gpio.setmode = gpio.setup = gpio.output = gpio.cleanup = ignore
    port = SimpleNamespace(open=ignore, close=ignore, writebytes=written.append)
    monkeypatch.setitem(sys.modules, "RPi", SimpleNamespace(GPIO=gpio))
    monkeypatch.setitem(sys.modules, "RPi.GPIO", gpio)
    monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=lambda: port))
    (oled,) = oleds(DisplaySettings("ssd1322"))
    oled.check()
    written.clear()
    oled.show(panels(FIRST))
    frame = bytes(byte for block in written if len(block) > 2 for byte in block)
    lit = sum(np.array(image).sum() for image in panels(FIRST).values())
    assert np.unpackbits(np.frombuffer(frame, np.uint8)).sum() == 4 * lit


def test_mock_displays_give_their_pictures():
    displays = Displays(DisplaySettings(), mock=True)
    assert displays.images() == []
    displays.show(FIRST)
    displays.close()
    assert [i.tobytes() for i in displays.images()] == [i.tobytes() for i in panels(FIRST).values()]
    assert displays.trouble is None
