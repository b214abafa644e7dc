"""What the rest of the program asks of a camera."""

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np


class CameraError(Exception):
    """No picture could be taken. The message names the cause and the remedy."""


class Camera(Protocol):
    """A source of pictures, used by one thread at a time."""

    name: str
    exposed_ns: int
    """The last picture was exposed no later than this `time.monotonic_ns()`."""

    def capture(self, after_ns: int | None = None) -> "np.ndarray":
        """A BGR picture exposed after that `time.monotonic_ns()`, by default now."""

    def settle(self) -> None:
        """Let exposure, colour and focus settle, then hold them for a game."""

    def unlock(self) -> None:
        """Go back to automatic exposure, colour and focus. Never raises."""

    def close(self) -> None:
        """Release the device. Never raises."""
