"""A game's life, as one table. The core takes no step that is not in it."""

from typing import Literal

Stage = Literal["idle", "running", "paused", "over", "finished"]
"""A game is "over" if the clock ended it, and "finished" if a player did."""

LIFE: tuple[tuple[Stage, str, Stage], ...] = (
    ("idle", "start", "running"),
    ("running", "press", "running"),
    ("running", "adjust", "running"),
    ("running", "pause", "paused"),
    ("running", "end", "finished"),
    ("running", "ruling", "over"),
    ("running", "next game", "running"),
    ("paused", "press", "paused"),
    ("paused", "adjust", "paused"),
    ("paused", "rewind", "paused"),
    ("paused", "resume", "running"),
    ("paused", "end", "finished"),
    ("paused", "next game", "running"),
    ("over", "press", "over"),
    ("over", "reopen", "running"),
    ("over", "reopen", "paused"),
    ("over", "start", "running"),
    ("over", "next game", "running"),
    ("over", "dismiss", "idle"),
    ("finished", "press", "finished"),
    ("finished", "start", "running"),
    ("finished", "next game", "running"),
    ("finished", "dismiss", "idle"),
)
NOT_GUIDED = "rewind", "forfeit"
NOT_ONLINE = "pause", "adjust"


def allows(stage: Stage, step: str) -> bool:
    return any(row[:2] == (stage, step) for row in LIFE)
