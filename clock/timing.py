"""The time rules: timestamped events in, an immutable state out.

Times are integer milliseconds of a monotonic clock, and colours are booleans with True for White.
Time passes in `Clock.at` alone. Every event first lets it pass up to its own stamp, so the state
depends on the events only, not on how often anybody looked, and a journal replays exactly.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TypeVar

from clock.control import HOUR, OVERTIME, Method, Period, TimeControl

WHITE, BLACK = True, False
_FOR_EVER = 10_000 * HOUR

_T = TypeVar("_T")


@dataclass(frozen=True)
class Press:
    at: int
    color: bool


@dataclass(frozen=True)
class Pause:
    at: int


@dataclass(frozen=True)
class Resume:
    """`at` need not follow earlier stamps: the monotonic clock starts again at each boot."""

    at: int


@dataclass(frozen=True)
class Penalty:
    """Gives `ms` to the offender's opponent."""

    at: int
    offender: bool
    ms: int


@dataclass(frozen=True)
class Correct:
    """Sets whatever is not None. Periods count from 0."""

    at: int
    white_ms: int | None = None
    black_ms: int | None = None
    white_moves: int | None = None
    black_moves: int | None = None
    white_period: int | None = None
    black_period: int | None = None
    turn: bool | None = None


@dataclass(frozen=True)
class Rewind:
    """Sets times, counters, flag and turn back to just after press number `press`."""

    at: int
    press: int


Event = Press | Pause | Resume | Penalty | Correct | Rewind


@dataclass(frozen=True)
class Player:
    ms: int
    """What the display shows: the time left or, when counting up, the time used."""
    moves: int = 0
    period: int = 0
    fallen: bool = False


@dataclass(frozen=True)
class Clock:
    control: TimeControl
    freeze: bool
    white: Player
    black: Player
    turn: bool
    now: int
    paused: bool = False
    used: int = 0
    """Time spent on the move in progress."""
    flag: bool | None = None
    """Whose flag fell first."""
    flag_at: int | None = None
    history: tuple[Clock, ...] = ()
    held: bool = False
    """The game goes on, but the time is nobody's."""

    @classmethod
    def start(
        cls, control: TimeControl, at: int, *, turn: bool = WHITE, freeze: bool = False
    ) -> Clock:
        white, black = (Player(p[0].time + p[0].advance) for p in (control.white, control.black))
        return cls(control, freeze, white, black, turn, at).with_press()

    def player(self, color: bool) -> Player:
        return self.white if color else self.black

    def ms(self, color: bool) -> int:
        return self.player(color).ms

    def period(self, color: bool) -> Period:
        return self.control.period(color, self.player(color).period)

    @property
    def frozen(self) -> bool:
        return self.freeze and self.flag is not None

    @property
    def presses(self) -> int:
        return len(self.history) - 1

    @property
    def delay_left(self) -> int:
        """How much longer a US delay holds the running clock."""
        period = self.period(self.turn)
        return max(0, period.bonus - self.used) if period.method is Method.DELAY else 0

    def after(self, press: int) -> Clock:
        """The state just after that press, counting from 1; 0 is the start."""
        if not 0 <= press <= self.presses:
            raise ValueError(f"there is no press {press}; choose one from 0 to {self.presses}")
        return self.history[press]

    def flag_due(self) -> int | None:
        """When the first flag will fall if nothing happens."""
        return self.at(self.now + _FOR_EVER).flag_at if self.flag is None else None

    def at(self, now: int) -> Clock:
        """The state once time has run on to `now`. Time never runs backwards."""
        clock = self
        if clock.held and not clock.paused:
            return replace(clock, now=max(now, clock.now))
        while clock.now < now and not clock.paused:
            clock = clock._run(now - clock.now)
        return clock

    def apply(self, event: Event) -> Clock:
        clock = self.at(event.at)
        match event:
            case Press(color=color):
                counts = color == clock.turn and not clock.paused
                return (clock.with_move() if counts else clock).with_press()
            case Pause():
                return replace(clock, paused=True)
            case Resume(at=at):
                return replace(clock, paused=False, now=at) if clock.paused else clock
            case Penalty(offender=offender, ms=ms):
                return clock._penalise(offender, ms)
            case Correct():
                return clock._correct(event)
            case Rewind(press=press):
                earlier = clock.after(press)
                return replace(earlier, now=clock.now, paused=clock.paused, history=clock.history)

    def swapped(self) -> Clock:
        """The same two clocks, had each been called by the other's colour from the start."""
        return replace(
            self,
            control=self.control.swapped(),
            white=self.black,
            black=self.white,
            turn=not self.turn,
            flag=None if self.flag is None else not self.flag,
            history=tuple(each.swapped() for each in self.history),
        )

    def with_press(self) -> Clock:
        """One more is counted."""
        return replace(self, history=(*self.history, replace(self, history=())))

    def _with(self, color: bool, player: Player) -> Clock:
        return replace(self, white=player) if color else replace(self, black=player)

    def _add(self, color: bool, ms: int) -> Clock:
        player = self.player(color)
        return self._with(color, replace(player, ms=max(0, player.ms + ms)))

    def _wait(self, ms: int) -> Clock:
        return replace(self, now=self.now + ms, used=self.used + ms)

    def _run(self, most: int) -> Clock:
        """Let up to `most` pass, stopping where the delay or the period runs out."""
        player, method = self.player(self.turn), self.period(self.turn).method
        if self.frozen or (player.fallen and not player.ms):
            return self._wait(most)
        if method is Method.UP:
            return self._wait(most)._add(self.turn, most)
        waited = min(most, self.delay_left)
        spent = min(most - waited, player.ms)
        clock = self._wait(waited + spent)._add(self.turn, -spent)
        if method is Method.HOURGLASS:
            clock = clock._add(not self.turn, spent)
        return clock if clock.ms(self.turn) or clock.delay_left else clock._run_out()

    def _run_out(self) -> Clock:
        mover, opponent = self.turn, not self.turn
        player = self.player(mover)
        if not self._changes_by_time(mover):
            clock = self._with(mover, replace(player, fallen=True))
            return replace(clock, flag=mover, flag_at=self.now) if self.flag is None else clock
        clock = self._next_period(mover)
        # Both players gain a new period, but each enters overtime alone.
        level = self.player(opponent).period == player.period and self._changes_by_time(opponent)
        if level and self.control.period(opponent, player.period + 1).method not in OVERTIME:
            return clock._next_period(opponent)
        return clock

    def _changes_by_time(self, color: bool) -> bool:
        player = self.player(color)
        more = player.period + 1 < len(self.control.periods(color))
        return more and not self.period(color).moves and not player.fallen

    def _next_period(self, color: bool) -> Clock:
        """Enter the next period, trading the bonus already shown for the new period's."""
        player, old = self.player(color), self.period(color)
        new = self.control.period(color, player.period + 1)
        bonus = new.advance - old.advance if old.moves else max(0, new.advance - old.advance)
        entered = self._with(color, replace(player, period=player.period + 1))
        return entered._add(color, new.time + bonus)

    def with_move(self) -> Clock:
        """The mover gets what a move earns, and the other clock starts."""
        mover, player = self.turn, self.player(self.turn)
        clock = self._with(mover, replace(player, moves=player.moves + 1))
        if not (player.fallen or self.frozen):
            clock = clock._add(mover, self._refund())._credit_periods(mover)
        return replace(clock, turn=not mover, used=0)

    def _refund(self) -> int:
        period = self.period(self.turn)
        if period.method is Method.FISCHER:
            return period.bonus
        if period.method is Method.BRONSTEIN:
            return min(self.used, period.bonus)
        if period.method is Method.BYO_YOMI:
            return -self.ms(self.turn) % period.bonus
        return 0

    def _credit_periods(self, color: bool) -> Clock:
        clock = self
        while clock._has_made_the_moves(color):
            clock = clock._next_period(color)
        return clock

    def _has_made_the_moves(self, color: bool) -> bool:
        player, periods = self.player(color), self.control.periods(color)
        repeats = max(0, player.period + 1 - len(periods))
        needed = sum(p.moves for p in periods[: player.period + 1]) + repeats * periods[-1].moves
        return self.period(color).moves > 0 and player.moves >= needed

    def _penalise(self, offender: bool, ms: int) -> Clock:
        counts_up = self.period(not offender).method is Method.UP
        return self._add(not offender, -ms if counts_up else ms)._lift_flag(not offender)

    def _correct(self, event: Correct) -> Clock:
        clock = self
        for color, ms, moves, period in (
            (WHITE, event.white_ms, event.white_moves, event.white_period),
            (BLACK, event.black_ms, event.black_moves, event.black_period),
        ):
            old = clock.player(color)
            new = Player(
                max(0, _given(ms, old.ms)),
                max(0, _given(moves, old.moves)),
                max(0, _given(period, old.period)),
                old.fallen,
            )
            clock = clock._with(color, new)
            if new.moves > old.moves and period is None:
                clock = clock._credit_periods(color)
            if clock.ms(color) != old.ms:
                clock = clock._lift_flag(color)
        if event.turn not in (None, clock.turn):
            clock = replace(clock, turn=not clock.turn, used=0)
        return clock

    def _lift_flag(self, color: bool) -> Clock:
        """A player who is given time is back in the game."""
        if not (self.player(color).fallen and self.ms(color)):
            return self
        clock = self._with(color, replace(self.player(color), fallen=False))
        if clock.player(not color).fallen:
            same = clock.flag != color
            return clock if same else replace(clock, flag=not color, flag_at=clock.now)
        return replace(clock, flag=None, flag_at=None)


def _given(value: _T | None, otherwise: _T) -> _T:
    return otherwise if value is None else value
