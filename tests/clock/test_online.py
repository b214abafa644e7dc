import pytest

from clock.online import allowed


@pytest.mark.parametrize(
    ("minutes", "increment", "ways"),
    [
        (2, 1, ""),
        (3, 0, "challenge computer"),
        (5, 3, "challenge computer"),
        (7, 1, "challenge computer"),
        (8, 0, "seek challenge computer"),
        (5, 5, "seek challenge computer"),
        (180, 60, "seek challenge computer"),
        (10, 61, "seek"),
        (10, 181, ""),
        (181, 0, ""),
        (-1, 60, ""),
    ],
)
def test_each_way_has_its_time_controls(minutes, increment, ways):
    every_way = ("seek", "challenge", "computer", "arena")
    assert [way for way in every_way if allowed(way, minutes, increment)] == ways.split()
