import json
from dataclasses import replace

import pytest

from clock.control import TimeControl
from clock.keys import Side
from clock.settings import ClockSettings
from clock.view import Choices, NewerChoices

parse = TimeControl.parse
SAVED = replace(
    Choices.restore(ClockSettings()).with_custom(parse("7+7 vs 2d1")),
    freeze=True,
    white_side=Side.RIGHT,
    white_name='Zoë "Z"',
    level=4,
    color="random",
)


def test_choices_survive_a_restart():
    read = Choices.from_json(json.loads(json.dumps(SAVED.to_json())))
    assert Choices.restore(ClockSettings(), read) == SAVED


@pytest.mark.parametrize("stored", [{}, {"level": 9, "color": "red"}, {"level": [], "color": {}}])
def test_choices_stored_with_no_usable_level_still_open(stored):
    data = {key: value for key, value in SAVED.to_json().items() if key not in ("level", "color")}
    assert Choices.from_json(data | stored) == replace(SAVED, level=1, color="white")


def test_an_edited_setting_replaces_only_its_own_choice():
    choices = Choices.restore(ClockSettings(time="15+10"), SAVED)
    assert (str(choices.control), choices.freeze, choices.white_side) == ("15+10", True, "right")


def test_the_five_newest_customs_are_kept_once_each():
    choices = SAVED
    for text in "1234564":
        choices = choices.with_custom(parse(text))
    assert choices.customs == tuple(map(parse, "46532"))


@pytest.mark.parametrize(
    "data",
    [
        None,
        [],
        {},
        {"version": "1"},
        *(SAVED.to_json() | {key: 7} for key in ("control", "customs")),
    ],
)
def test_damaged_choices_are_refused(data):
    with pytest.raises(ValueError, match="damaged"):
        Choices.from_json(data)


def test_a_newer_format_is_told_apart():
    with pytest.raises(NewerChoices, match="upgrade"):
        Choices.from_json({"version": 2})
