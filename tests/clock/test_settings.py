import pytest

from clock.settings import ClockSettings, DisplaySettings, PinSettings


@pytest.mark.parametrize(
    ("section", "values", "message"),
    [
        (ClockSettings, {"time": "soon"}, "time: 'soon' is not a time control"),
        (PinSettings, {"left": 40}, "left: 40 is out of range; give a GPIO number"),
        (PinSettings, {"plus": 17}, "plus: GPIO17 is also left"),
        (PinSettings, {"debounce_ms": 0}, "debounce_ms: 0 is out of range"),
        (DisplaySettings, {"left_address": 0x78}, "left_address: .* 7-bit"),
        (DisplaySettings, {"right_address": 0x3C}, "right_address: the same"),
        (DisplaySettings, {"contrast": 256}, "contrast: "),
    ],
)
def test_a_bad_value_names_its_key(section, values, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        section(**values)
