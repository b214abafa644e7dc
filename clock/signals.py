"""The turn LEDs and the buzzer."""

from contextlib import ExitStack

from gpiozero import LED, Buzzer, Factory

from clock.buttons import claim
from clock.keys import Side
from clock.screen import Chime, Screen
from clock.settings import PinSettings

_TICK_SECONDS = 0.06
_FLAG_SECONDS = 0.8
_CHIME_SECONDS = 0.1


class Signals:
    """The buzzer is an active one, with its own tone. Its pin is left alone unless chosen."""

    def __init__(self, pins: PinSettings, factory: Factory, *, buzzer: bool = False) -> None:
        self._pins, self._factory = pins.numbers(), factory
        self._buzzer: Buzzer | None = None
        with ExitStack() as stack:
            self._stack = stack
            wired = [side for side in Side if f"{side}_led" in self._pins]
            self._leds = {side: self._output(LED, f"{side}_led") for side in wired}
            self.use_buzzer(buzzer)
            self._stack = stack.pop_all()
        self._lit: Side | None = None
        self._countdown: int | None = None
        self._chime: Chime | None = None

    def use_buzzer(self, wanted: bool) -> None:
        """Raises PinError."""
        if wanted and not self._buzzer and "buzzer" in self._pins:
            self._buzzer = self._output(Buzzer, "buzzer")
        self._sounds = wanted

    def _output(self, device: type, name: str) -> LED | Buzzer:
        output = claim(device, name, self._pins[name], pin_factory=self._factory)
        return self._stack.enter_context(output)

    def show(self, screen: Screen) -> None:
        if screen.lit != self._lit:
            for side, led in self._leds.items():
                led.value = side is screen.lit
        if self._buzzer and self._sounds and screen.countdown not in (None, self._countdown):
            self._buzzer.beep(_TICK_SECONDS if screen.countdown else _FLAG_SECONDS, 0, n=1)
        elif self._buzzer and self._sounds and screen.chime and screen.chime != self._chime:
            self._buzzer.beep(_CHIME_SECONDS, _CHIME_SECONDS, n=screen.chime.beeps)
        self._lit, self._countdown, self._chime = screen.lit, screen.countdown, screen.chime

    def close(self) -> None:
        self._stack.close()
