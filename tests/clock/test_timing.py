"""The worked examples are in seconds, and each figure is calculated from the rule beside it."""

import json
from dataclasses import asdict, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clock.control import TimeControl
from clock.timing import BLACK, WHITE, Clock, Correct, Pause, Penalty, Press, Resume, Rewind


def start(text, **options):
    return Clock.start(TimeControl.parse(text), 0, **options)


def think(clock, seconds):
    return clock.at(clock.now + round(seconds * 1000))


def play(clock, *seconds):
    for spent in seconds:
        clock = clock.apply(Press(clock.now + round(spent * 1000), clock.turn))
    return clock


def times(clock):
    return clock.ms(WHITE) / 1000, clock.ms(BLACK) / 1000


@pytest.mark.parametrize(
    ("text", "moves", "expected"),
    [
        ("5", [10, 20, 5], (300 - 15, 300 - 20)),
        ("5+3", [], (303, 303)),
        ("3+2", [10, 1, 0.5], (182 - 10.5 + 2 * 2, 182 - 1 + 2)),
        ("5b3", [], (303, 303)),
        ("5b3", [2, 10, 3], (303, 303 - 10 + 3)),
        ("5d3", [], (300, 300)),
        ("5d3", [2, 10, 3], (300, 300 - 7)),
        ("hourglass 1", [10, 25], (60 - 10 + 25, 60 + 10 - 25)),
        ("up", [10, 25, 7], (17, 25)),
        ("1, up", [70, 25], (10, 35)),
        # Main time gone: 90 s of byo-yomi. 29 s keeps every period, and 31 s loses one.
        ("1, 3x30", [89, 10], (90, 50)),
        ("1, 3x30", [91, 10, 29], (60, 50)),
        ("1, 3x30", [90, 10, 59], (30, 50)),
        ("5+3 vs 1+0", [10, 10], (296, 50)),
        # Each player gains the second period with their own 40th move.
        ("40/90+30, 30+30", [100] * 78, (5430 - 39 * 70, 5430 - 39 * 70)),
        ("40/90+30, 30+30", [100] * 79, (5430 - 40 * 70 + 1800, 5430 - 39 * 70)),
        ("40/90+30, 30+30", [100] * 82, (5430 - 41 * 70 + 1800,) * 2),
        # The increment for move 3 is the second period's.
        ("2/1, 1+10", [5] * 3, (60 - 10 + 60 + 10, 55)),
        ("2/1+10, 1", [5] * 3, (70 - 10 + 10 + 60, 75)),
        ("2/1", [5] * 8, (3 * 60 - 20,) * 2),
        # White reaches zero, and both gain 30 minutes.
        ("120, 30", [600, 100, 6610], (1800 - 10, 7200 - 100 + 1800)),
        ("1, 1+10", [65], (70 - 5 + 10, 60 + 70)),
    ],
)
def test_worked_examples(text, moves, expected):
    clock = play(start(text), *moves)
    assert times(clock) == expected
    assert clock.flag is None


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("5", 300),
        ("5+3", 303),
        ("5b3", 303),
        ("5d3", 303),
        ("0d3", 3),
        ("hourglass 1", 60),
        ("1, 3x30", 150),
        ("120, 30", 9000),
        ("40/90+30, 30+30", 5430),
    ],
)
def test_the_flag_falls_on_the_millisecond(text, seconds):
    clock, due = start(text), seconds * 1000
    assert clock.flag_due() == due
    assert clock.at(due - 1).flag is None
    late = clock.at(due + 5000)
    assert (late.flag, late.flag_at, late.ms(WHITE)) == (WHITE, due, 0)


@pytest.mark.parametrize("text", ["up", "1, up"])
def test_counting_up_has_no_flag(text):
    assert start(text).flag_due() is None


def test_a_press_out_of_turn_or_while_paused_changes_no_time():
    clock = start("5+3").apply(Press(4000, BLACK)).apply(Pause(5000)).apply(Press(6000, WHITE))
    assert (times(clock), clock.turn, clock.presses) == ((298, 303), WHITE, 2)


def test_black_can_move_first():
    assert times(play(start("5", turn=BLACK), 10)) == (300, 290)


def test_a_pause_does_not_renew_the_delay():
    clock = start("5d3").apply(Pause(2000)).apply(Resume(60_000))
    assert times(think(clock, 5)) == (296, 300)


def test_resuming_after_a_reboot_takes_the_new_time_base():
    clock = play(Clock.start(TimeControl.parse("5"), 9_000_000), 10).apply(Pause(9_014_000))
    assert clock.flag_due() is None
    assert times(clock.apply(Resume(500)).at(1500)) == (290, 295)


def test_after_a_flag_the_opponents_clock_runs_and_only_the_first_flag_shows():
    clock = play(start("1+2"), 70, 10, 1)
    assert (times(clock), clock.white.moves) == ((0, 54), 2)
    clock = think(clock, 100)
    assert (times(clock), clock.flag, clock.flag_at) == ((0, 0), WHITE, 62_000)


def test_freezing_stops_both_clocks_but_still_counts_moves():
    clock = play(start("1+2", freeze=True), 70, 10, 1)
    assert (times(clock), clock.frozen, clock.turn, clock.white.moves) == ((0, 62), True, BLACK, 2)


def test_a_penalty_goes_to_the_opponent():
    assert times(start("5").apply(Penalty(1000, WHITE, 60_000))) == (299, 360)
    assert times(play(start("up"), 5, 70).apply(Penalty(75_000, WHITE, 60_000))) == (5, 10)


def test_giving_time_lifts_the_flag():
    fallen = think(start("1", freeze=True), 61)
    assert fallen.apply(Correct(61_000, black_ms=5000)).flag is WHITE
    lifted = fallen.apply(Correct(61_000, white_ms=9000))
    assert (lifted.flag, lifted.flag_due()) == (None, 70_000)


def test_a_corrected_move_count_earns_the_next_period_once():
    clock = start("40/90, 30").apply(Correct(0, white_moves=40))
    assert times(clock) == (7200, 5400)
    assert times(play(clock.apply(Correct(0, white_moves=39)), 0)) == (7200, 5400)
    undone = clock.apply(Correct(0, white_ms=60_000, white_moves=39, white_period=0))
    assert times(play(undone, 0)) == (1860, 5400)


def test_correcting_the_period_before_the_move_count_adds_no_time():
    clock = start("40/90, 30").apply(Correct(0, white_moves=40))
    for field in ({"white_period": 0}, {"white_ms": 60_000}, {"white_moves": 38}):
        clock = clock.apply(Correct(0, **field))
    assert (times(play(clock, 0)), clock.white.period) == ((60, 5400), 0)


def test_the_turn_can_be_corrected():
    assert times(start("5+3").apply(Correct(1000, turn=BLACK)).at(3000)) == (302, 301)


def test_rewinding_restores_times_turn_and_flag():
    clock = play(start("1+2"), 10, 20, 100)
    back = clock.apply(Pause(clock.now)).apply(Rewind(clock.now, 1))
    assert (times(back), back.turn, back.flag, back.paused) == ((54, 62), BLACK, None, True)
    again = play(back.apply(Resume(0)), 5)
    assert (again.presses, times(again.after(4)), again.black.moves) == (4, (54, 59), 1)
    with pytest.raises(ValueError, match="from 0 to 4"):
        again.apply(Rewind(0, 5))


CONTROLS = st.sampled_from(
    [
        *("1", "1+2", "1b2", "1d2", "0d5", "hourglass 1", "30s, 3x10", "up", "30s, up"),
        *("2/30s+1, 1b3", "2/30s", "30s, 20s+2, 10s", "1/20s, 20s, 20sd3", "1+2 vs 20s, 2x5"),
    ]
)
COLORS = st.booleans()
PLAIN = st.builds(Press, st.just(0), COLORS) | st.just(Pause(0)) | st.just(Resume(0))
ARBITER = (
    st.builds(Penalty, st.just(0), COLORS, st.integers(0, 60_000))
    | st.builds(Correct, st.just(0), st.integers(0, 90_000), black_moves=st.integers(0, 9))
    | st.builds(Correct, st.just(0), white_period=st.integers(0, 4), turn=COLORS)
    | st.just(Rewind(0, 0))
)


@st.composite
def games(draw, events=PLAIN):
    """Events in any order, some of them stamped a little before the one that they follow."""
    now, stamped = 0, []
    for gap, event in draw(st.lists(st.tuples(st.integers(-50, 20_000), events), max_size=30)):
        now += gap
        stamped.append(replace(event, at=now))
    return stamped


def replay(clock, events):
    for event in events:
        clock = clock.apply(event)
    return clock


def stopwatch(events):
    """The time that each side's clock ran, and its moves, counted without the rules."""
    ran, moves = {WHITE: 0, BLACK: 0}, {WHITE: 0, BLACK: 0}
    turn, since = WHITE, 0
    for event in events:
        if since is not None and event.at > since:
            ran[turn] += event.at - since
            since = event.at
        if isinstance(event, Pause):
            since = None
        elif isinstance(event, Resume):
            since = event.at if since is None else since
        elif event.color == turn and since is not None:
            moves[turn] += 1
            turn = not turn
    return ran, moves


@given(games())
def test_no_time_is_created_or_lost(events):
    ran, moves = stopwatch(events)
    texts = ("60", "60+2", "up", "hourglass 60", "3/60+2, 9+2", "1s, 60")
    plain, fischer, up, hourglass, periods, by_time = (replay(start(t), events) for t in texts)
    for color in (WHITE, BLACK):
        left = 3_600_000 - ran[color]
        assert plain.ms(color) == left
        assert fischer.ms(color) == left + 2000 * (moves[color] + 1)
        assert up.ms(color) == ran[color]
        assert hourglass.ms(color) == left + ran[not color]
        assert periods.ms(color) == fischer.ms(color) + 540_000 * (moves[color] >= 3)
        assert by_time.ms(color) == 1000 - ran[color] + 3_600_000 * (max(ran.values()) >= 1000)


@given(games())
def test_bronstein_and_us_delay_have_the_same_outcome(events):
    bronstein, delay = (replay(start(text), events) for text in ("30sb4", "30sd4"))
    assert (bronstein.flag, bronstein.flag_at) == (delay.flag, delay.flag_at)
    waiting = not delay.turn
    if not delay.player(waiting).fallen:
        assert bronstein.ms(waiting) == delay.ms(waiting) + 4000


@given(CONTROLS, st.booleans(), games(PLAIN | ARBITER), st.integers(1, 20_000))
def test_looking_at_the_clock_changes_nothing(text, freeze, events, early):
    watched = unwatched = start(text, freeze=freeze)
    for event in events:
        watched = watched.at(event.at - early).apply(event)
        unwatched = unwatched.apply(event)
        assert watched == unwatched
        assert min(times(watched)) >= 0
        assert (watched.flag is not None) == (watched.white.fallen or watched.black.fallen)


@given(CONTROLS, games(PLAIN | ARBITER), st.integers(-(10**12), 10**12))
def test_a_journal_replays_to_the_same_times_whatever_the_date(text, events, shift):
    lines = [json.dumps([type(e).__name__, asdict(e) | {"at": e.at + shift}]) for e in events]
    read = [globals()[kind](**fields) for kind, fields in map(json.loads, lines)]
    first = replay(start(text), events)
    second = replay(Clock.start(first.control, shift), read)
    assert (second.white, second.black, second.flag) == (first.white, first.black, first.flag)
