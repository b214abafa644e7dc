"""Through the mock pins alone, looking only at what the displays and LEDs are given."""

from dataclasses import astuple

import pytest

from chessitize.daemon.system import now_ms
from clock.keys import Key, Side
from clock.screen import Code, Listing
from clock.settings import PinSettings
from tests.chessitize.live import toy_daemon, wait_for
from tests.chessitize.rig import read_pgn, sans
from tests.chessitize.toy import OPENING
from upload.players import Players


class Hands:
    def __init__(self, daemon):
        self.daemon = daemon

    def tap(self, *keys):
        for key in keys:
            self.daemon.buttons.tap(key)

    def screen(self):
        self.daemon.loop.call(lambda: self.daemon.panel.show(now_ms()))
        return self.daemon.panel.screen

    def text(self):
        return repr(astuple(self.screen())).lower()

    def offered(self):
        screen = self.screen()
        for panel in (screen.left, screen.right):
            if isinstance(panel, Listing):
                return panel.rows[panel.selected]
        labels = (
            getattr(p, "menu", "") or getattr(p, "footer", "") for p in (screen.left, screen.right)
        )
        return " ".join(labels)

    def choose(self, *labels):
        for label in labels:
            for _ in range(40):
                if label in self.offered():
                    break
                self.tap(Key.PLUS)
            assert label in self.offered()
            self.tap(Key.SELECT)

    def lit(self):
        self.screen()
        pins, factory = PinSettings(), self.daemon.pin_factory
        return [factory.pin(number).state for number in (pins.left_led, pins.right_led)]


@pytest.fixture
def hands(state, opening_pictures, lichess):
    Players(state, {}).add("Ann")
    with toy_daemon(state, opening_pictures, lichess) as daemon:
        hands = Hands(daemon)
        wait_for(lambda: "board ready" in hands.text())
        yield hands


def test_a_whole_game_from_choosing_the_control_to_the_result(hands, lichess, state):
    hands.choose("5+3", "15+10", "Players", "White", "Ann")
    hands.tap(Key.LEFT)  # Back to the start page.
    hands.tap(Key.RIGHT)  # The camera has seen White on the left, so this is Black's press.
    assert hands.lit() == [True, False]
    hands.tap(Key.LEFT, Key.RIGHT, Key.LEFT)
    assert hands.lit() == [False, True]
    hands.tap(Key.SELECT)
    hands.choose("Penalty", "Against Black")
    hands.tap(*[Key.SELECT] * 5)
    hands.choose("Resume")
    hands.tap(Key.RIGHT, Key.LEFT)
    assert not any(move.lower() in hands.text() for move in OPENING[:5])
    hands.tap(Key.SELECT)
    hands.choose("Resign", "Black resigns")

    wait_for(lambda: lichess.imports and lichess.imports[0].url.lower() in hands.text())
    assert any(isinstance(panel, Code) for panel in (hands.screen().left, hands.screen().right))
    game = read_pgn(lichess.imports[0].pgn)
    tags = [game.headers[tag] for tag in ("White", "Result", "TimeControl")]
    assert (sans(game), tags) == (OPENING[:5], ["Ann", "1-0", "900+10"])
    assert 970 < game.end().clock() <= 1000  # 15:10, three increments and a minute's penalty.

    hands.choose("Rematch")
    wait_for(lambda: "board ready" in hands.text())
    hands.tap(Key.RIGHT)
    hands.screen()
    record = hands.daemon.core.state.record
    assert (record.tags["Black"], record.start.white_side, record.presses) == ("Ann", Side.LEFT, 0)
    wait_for(lambda: '"15+10"' in (state / "choices.json").read_text())


def test_an_upload_can_be_skipped_and_then_wanted_after_all(hands, lichess):
    hands.tap(Key.RIGHT, Key.LEFT, Key.RIGHT, Key.SELECT)
    hands.choose("Upload: yes", "Resign", "White resigns")
    wait_for(lambda: [g for g in hands.daemon.uploads.status()["games"] if g["state"] == "skipped"])
    assert not lichess.imports
    assert f":{hands.daemon.page.port}/games/000001-" in hands.text()
    hands.choose("Upload: skipped")
    assert read_pgn(wait_for(lambda: lichess.imports)[0].pgn).headers["Result"] == "0-1"
