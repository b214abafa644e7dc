"""The time controls that lichess lets a board play."""

_LEAST_SECONDS = {"seek": 480, "challenge": 180, "computer": 180}
_MOST_INCREMENT = {"seek": 180, "challenge": 60, "computer": 60}
_MOST_MINUTES = 180


def allowed(way: str, minutes: float, increment: int) -> bool:
    """A seek must be rapid or slower, and any other game blitz or slower.

    `way` is a `Search`'s. lichess takes a game's speed from its time and forty increments.
    """
    return (
        way in _LEAST_SECONDS
        and 0 <= minutes <= _MOST_MINUTES
        and 0 <= increment <= _MOST_INCREMENT[way]
        and minutes * 60 + 40 * increment >= _LEAST_SECONDS[way]
    )
