"""Two players at a time, who use the clock's buttons and nothing else, and answer no question."""

import random
from dataclasses import dataclass, field

import chess

from benchmarks.evenings.boards import Script
from benchmarks.evenings.clock import FAULTS, Clock
from clock.keys import Key, Side

LOOK = 2.6
"""Seconds for which a position stands when nobody presses."""
ENDINGS = {"mate": 2, "unpressed mate": 1, "resignation": 3, "flag": 2, "handshake": 1}
HABITS = {"takeback": 0.2, "forgotten press": 0.2, "double press": 0.2, "adjournment": 0.15}
_LONGEST_MATE = 70


@dataclass
class Played:
    moves: list[chess.Move]
    result: str | None = None
    """None if nobody told the clock, and it could not see."""
    story: list[str] = field(default_factory=list)
    pressed_at: list[int] = field(default_factory=list)
    """For its moves."""
    blinded: bool = False
    """The camera may have missed some of them."""


class Players:
    def __init__(self, clock: Clock, scripts: list[Script], chance: random.Random) -> None:
        self._clock, self._scripts, self._chance = clock, scripts, chance
        self._script, self._white, self._game = scripts[0], Side.LEFT, Played([])
        self._plies = 0

    def play(self, with_faults: bool) -> Played:
        chance = self._chance
        (ending,) = chance.choices(list(ENDINGS), list(ENDINGS.values()))
        mates = [s for s in self._scripts if s.result != "*" and len(s.moves) < _LONGEST_MATE]
        ending = ending if mates or "mate" not in ending else "resignation"
        others = [s for s in self._scripts if len(s.moves) > 30]
        script = self._script = chance.choice(mates if "mate" in ending else others)
        length = len(script.moves) if "mate" in ending else chance.randrange(10, 24)
        rates = HABITS | {name: rate * with_faults for name, (rate, _) in FAULTS.items()}
        due = {
            chance.randrange(1 if name in FAULTS else 6, length - 2 * (name in HABITS)): name
            for name, rate in rates.items()
            if chance.random() < rate
        }
        self._game = Played(script.moves[:length], story=[script.name, f"{length} plies"])
        self._begin()
        while self._plies < length - (ending == "unpressed mate"):
            self._take_turn(due.pop(self._plies, None))
        self._note(ending)
        getattr(self, f"_end_by_{ending.replace(' ', '_')}")()
        return self._game

    def _note(self, words: str) -> None:
        self._game.story.append(words)

    def _show(self, plies: int, seconds: float = 0) -> None:
        self._clock.show(self._script.picture(plies))
        if seconds:
            self._clock.wait(seconds)

    def _press(self, white: bool) -> None:
        self._game.blinded |= self._clock.is_blind
        self._clock.count_press()
        self._clock.rig.tap((self._white if white else self._white.other).key)

    def _begin(self) -> None:
        clock, chance, self._plies = self._clock, self._chance, 0
        self._show(0)
        if not clock.rig:
            clock.switch_on()
        self._white = self._script.white_side or chance.choice(list(Side))
        clock.wait(chance.choice([1, 5, 20]))
        if clock.rig.state.phase == "finished" and chance.random() < 0.2:
            self._note("by the menu")
            if clock.rig.state.open_question(clock.rig.now):
                clock.rig.choose("Not sure")
            clock.rig.choose("New game")
            clock.wait(LOOK)
        if chance.random() < 0.8 or not self._script.white_side:
            self._press(white=False)
        else:
            self._note("White begins")

    def _take_turn(self, habit: str | None) -> None:
        if habit:
            self._note(f"{habit} at {self._plies}")
        if habit in FAULTS:
            self._clock.strike(habit or "")
            if self._clock.rig.state.phase == "paused":
                self._clock.wait(LOOK)
                self._clock.rig.choose("Resume")
        elif habit == "takeback":
            self._plies -= self._chance.randint(1, min(9, self._plies - 2))
            self._note(f"to {self._plies}")
            self._show(self._plies, self._chance.choice([0, LOOK]))
        elif habit == "adjournment":
            self._clock.rig.tap(Key.SELECT)
            self._go_over_the_game(may_go_on=True)
            self._show(0, 100)
            self._show(self._plies, LOOK)
            self._clock.rig.choose("Resume")
        self._clock.wait(self._chance.choice([0.5, 0.5, 1, 2.5]))
        self._plies += 1
        self._show(self._plies, self._chance.choice([0, 0, 0, 0, LOOK]))
        for _ in range({"forgotten press": 0, "double press": 2}.get(habit or "", 1)):
            self._game.pressed_at.append(self._clock.rig.now)
            self._press(white=self._plies % 2 == 1)

    def _go_over_the_game(self, *, may_go_on: bool) -> None:
        """Going on beyond the end can be told from play only once the clock has stopped."""
        chance, plies = self._chance, self._plies
        if may_go_on and chance.random() < 0.5 and plies + 4 < len(self._script.moves):
            self._note("a line is tried")
            shown = list(range(plies + 1, plies + chance.randint(2, 5)))
        else:
            shown = sorted(chance.sample(range(max(2, plies - 8), plies), chance.randint(0, 3)))[
                ::-1
            ]
            self._note(f"looking back at {shown}")
        for each in shown:
            self._show(each, LOOK)

    def _linger(self) -> None:
        self._clock.wait(self._chance.choice([0.5, 10, 75]))

    def _end_by_mate(self) -> None:
        self._game.result = self._script.result
        self._clock.wait(LOOK)
        self._go_over_the_game(may_go_on=False)
        self._linger()

    def _end_by_unpressed_mate(self) -> None:
        self._plies += 1
        self._show(self._plies)
        self._end_by_mate()

    def _end_by_resignation(self) -> None:
        rig, chance = self._clock.rig, self._chance
        if chance.random() < 0.3:
            self._go_over_the_game(may_go_on=False)
            rig.tap(Key.SELECT)
        else:
            rig.tap(Key.SELECT)
            self._go_over_the_game(may_go_on=True)
        self._game.result, loser = chance.choice([("1-0", "Black"), ("0-1", "White")])
        if rig.state.phase != "paused":  # A flag or a fault has come in between.
            self._game.result = None
            return
        rig.choose("Resign")
        rig.choose(f"{loser} resigns")
        self._linger()

    def _end_by_flag(self) -> None:
        rig = self._clock.rig
        self._clock.wait(rig.clock.ms(rig.clock.turn) / 1000 + 0.5)
        self._game.result = {True: "0-1", False: "1-0", None: None}[rig.clock.flag]
        for n in range(self._chance.choice([0, 0, 3])):
            self._press(white=(self._plies + n) % 2 == 0)
        self._go_over_the_game(may_go_on=True)
        self._linger()

    def _end_by_handshake(self) -> None:
        if self._chance.random() < 0.4:
            self._note("paused")
            self._clock.rig.tap(Key.SELECT)
        self._go_over_the_game(may_go_on=False)
