"""The [game], [storage] and [web] sections of the configuration."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class GameSettings:
    end_wait: float = 60.0
    look_interval: float = 0.4

    def __post_init__(self) -> None:
        if not 0 < self.end_wait <= 3600:
            raise ValueError("end_wait: give a number of seconds above 0 and at most 3600")
        if not 0.05 <= self.look_interval <= 10:
            raise ValueError("look_interval: give 0.05 to 10 seconds")


@dataclass(frozen=True)
class StorageSettings:
    pictures_mb: int = 2000
    crop: bool = True

    def __post_init__(self) -> None:
        if self.pictures_mb < 0:
            raise ValueError("pictures_mb: give a number of megabytes, 0 or more")


@dataclass(frozen=True)
class WebSettings:
    port: int = 8080
    listen: Literal["auto", "loopback", "network", "off"] = "auto"

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise ValueError("port: give a number from 1 to 65535, or 0 for any free port")
