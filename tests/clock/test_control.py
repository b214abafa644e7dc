import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clock.control import MINUTE, PRESETS, Method, Period, TimeControl
from clock.timing import Clock, Press
from tests.fuzzing import mangled

parse = TimeControl.parse


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("5+3", [Period(300_000, Method.FISCHER, 3000)]),
        (" 5 | 3 ", [Period(300_000, Method.FISCHER, 3000)]),
        ("5", [Period(300_000)]),
        ("5+0", [Period(300_000)]),
        ("0.05+0", [Period(3000)]),
        (".5+0.5", [Period(30_000, Method.FISCHER, 500)]),
        ("0+1", [Period(0, Method.FISCHER, 1000)]),
        ("30s+1s", [Period(30_000, Method.FISCHER, 1000)]),
        ("2h", [Period(7_200_000)]),
        ("25 D5", [Period(1_500_000, Method.DELAY, 5000)]),
        ("5b3", [Period(300_000, Method.BRONSTEIN, 3000)]),
        ("Hourglass 1", [Period(60_000, Method.HOURGLASS)]),
        ("20, 3x30", [Period(1_200_000), Period(90_000, Method.BYO_YOMI, 30_000)]),
        ("up", [Period(0, Method.UP)]),
        ("40/120:60", [Period(7_200_000, moves=40), Period(3_600_000)]),
    ],
)
def test_reads_the_text_form(text, periods):
    assert parse(text) == TimeControl(tuple(periods), tuple(periods))


def test_odds_give_white_first():
    control = parse("5+3 vs 1+0")
    assert (control.white, control.black) == (parse("5+3").white, parse("1").white)
    assert str(control.swapped()) == "1+0 vs 5+3"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        *((text, "as in 5+3") for text in ("", "blitz", "5+", "-5+3", "5+3+1", "nan", "1e9")),
        *((text, "as in 5+3") for text in ("1:30", "0/5", "5,", "1 vs 2 vs 3", "5," * 9999)),
        ("1 0", "as in 5+3"),
        ("0", "needs some time"),
        ("0+0", "needs some time"),
        ("3x0", "needs some time"),
        ("600+0", "under 600 minutes"),
        ("5+600", "under 600 seconds"),
        ("100/5", "at most 99 moves"),
        ("1,1,1,1,1", "1 to 4 periods"),
        ("up, 5", "must be the last"),
        ("5, hourglass 1", "only one period"),
        ("hourglass 1 vs 5", "both players"),
        ("40/90, 3x30", "cannot follow"),
        ("90, 20/30", "must come first"),
    ],
    ids=lambda value: value[:20],
)
def test_refuses_with_advice(text, advice):
    with pytest.raises(ValueError, match="is not a time control") as caught:
        parse(text)
    assert advice in str(caught.value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("5+3", "300+3"),
        ("15+0", "900"),
        ("0.02", "2"),
        ("5d3", "300+3d"),
        ("5b3", "300+3d"),
        ("40/90+30, 30+30", "40/5400+30:1800+30"),
        ("120, 30", "7200:1800"),
        ("hourglass 3", "*180"),
        ("20, 3x30", "?"),
        ("up", "-"),
    ],
)
def test_pgn_value(text, value):
    assert parse(text).pgn_tags() == {"TimeControl": value}


def test_pgn_tags_at_odds():
    assert parse("5+3 vs 1+3").pgn_tags() == {
        "TimeControl": "?",
        "WhiteTimeControl": "300+3",
        "BlackTimeControl": "60+3",
    }


@pytest.mark.parametrize(("text", "minutes"), [("3+2", 1), ("45+14", 1), ("45+15", 2), ("90", 2)])
def test_the_penalty_is_halved_below_an_hour_for_sixty_moves(text, minutes):
    assert parse(text).penalty == minutes * MINUTE


def test_presets_run_from_bullet_to_classical_with_every_method():
    assert {parse("1+0"), parse("40/90+30, 30+30")} < set(PRESETS)
    assert {period.method for control in PRESETS for period in control.white} == set(Method)
    assert [parse(str(control)) for control in PRESETS] == list(PRESETS)


@given(st.integers(1, 35_999_000), st.integers(1, 599_000), st.integers(0, 99), st.data())
def test_any_times_round_trip(time, bonus, moves, data):
    method = data.draw(st.sampled_from([Method.FISCHER, Method.BRONSTEIN, Method.DELAY]))
    control = TimeControl((Period(time, method, bonus, moves), Period(bonus)), (Period(time),))
    assert parse(str(control)) == control


TOKENS = ["5", "0", "40", ".", "+", "/", ",", ":", "d", "b", "x", "s", "h", "vs", "up", "hourglass"]
NUMBERS = st.from_regex(r"[0-9]{0,3}\.?[0-9]{1,4}", fullmatch=True)


@given(
    st.text()
    | st.lists(st.sampled_from(TOKENS) | NUMBERS, max_size=8).map("".join)
    | st.sampled_from([str(preset) for preset in PRESETS]).flatmap(mangled)
)
def test_any_text_is_refused_or_round_trips_and_can_be_played(text):
    try:
        control = parse(text)
    except ValueError as refusal:
        assert "is not a time control: " in str(refusal)
        return
    assert parse(str(control)) == control
    assert all(re.fullmatch(r"[-?*0-9/+:d]+", tag) for tag in control.pgn_tags().values())
    clock = Clock.start(control, 0).apply(Press(1, True)).apply(Press(7000, False))
    assert min(clock.at(10**9).ms(True), clock.at(10**9).ms(False)) >= 0
