"""The mock cameras, which show a position for each press."""

import time
from abc import ABC, abstractmethod
from functools import lru_cache
from pathlib import Path

import chess
import numpy as np

from chessitize.daemon import messages
from chessitize.journal.events import End, Pause, Press
from chessitize.mock.demo_game import MOVES
from tracker.fen import board_at
from vision.cameras.camera import CameraError
from vision.pictures import PictureError, list_pictures, load_picture

FRAME_SECONDS = 1 / 30
_REMEMBERED = 5000


class MockCamera(ABC):
    """It stands in for the players too, so it listens to the game to know what is on the board.

    Scripts press faster than people can move, so it keeps the frame of each press until asked.
    """

    name: str
    exposed_ns = 0
    _game: str | None = None
    _planned: str | None = None
    _posed: str | None = None

    def __init__(self) -> None:
        self._now: tuple[int, str | None] = 0, None
        """How many presses there have been, and the start position."""
        self._past: dict[int, list[tuple[int, str | None]]] = {}

    def hear(self, message: object) -> None:
        match message:
            case messages.Follow(game, record):
                stamps = (record.start.at - 1, *(each.at for each in record.pressed))
                self._past |= {at: [(n, record.fen)] for n, at in enumerate(stamps)}
                self._past = dict(list(self._past.items())[-_REMEMBERED:])
                self._game, self._now = game, (record.presses, record.fen)
            case messages.Happened(Press(at) | Pause(at) | End(at) as event):
                self._now = self._now[0] + isinstance(event, Press), self._now[1]
                self._past.setdefault(at, []).append(self._now)
            case messages.Scout():
                self._game = None
            case messages.NextStart(fen):
                self._planned = fen
            case messages.Pose(fen):
                self._posed = fen

    def capture(self, after_ns: int | None = None) -> np.ndarray:
        past = self._past.get(after_ns // 1_000_000) if after_ns and not self._is_live() else None
        self.exposed_ns = after_ns if after_ns and past else time.monotonic_ns()
        now = self._now if self._game else (0, self._planned)
        shown = (past.pop(0) if past[1:] else past[0]) if past else now
        time.sleep(max(0, FRAME_SECONDS - (time.monotonic_ns() - self.exposed_ns) / 1e9))
        return self.picture(*shown)

    @abstractmethod
    def picture(self, press: int, fen: str | None = None) -> np.ndarray: ...

    def _is_live(self) -> bool:
        """Whether somebody else decides what is on the board."""
        return bool(self._posed)

    def close(self) -> None:  # noqa: B027
        """There is no device to release."""


class FolderCamera(MockCamera):
    """Shows picture n from press n on, and the last picture once they run out."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.name, self._folder = f"pictures in {folder}", folder

    def _is_live(self) -> bool:
        return len(list(self._folder.glob("[!.]*"))) == 1

    def picture(self, press: int, fen: str | None = None) -> np.ndarray:
        try:
            paths = _listed(self._folder, self._folder.stat().st_mtime_ns)
            path = paths[min(press, len(paths) - 1)]
            return _loaded(path, path.stat().st_mtime_ns)
        except (PictureError, OSError) as error:
            raise CameraError(str(error)) from error


@lru_cache(maxsize=1)
def _listed(folder: Path, changed_at: int) -> list[Path]:
    return list_pictures([folder])


@lru_cache(maxsize=1)
def _loaded(path: Path, changed_at: int) -> np.ndarray:
    return load_picture(path)


class RenderedCamera(MockCamera):
    """Draws the demo game, a ply for each press. Another start, or a guided game, stands still."""

    name = "rendered board"
    _is_guided = False

    def __init__(self) -> None:
        from chessitize.mock.simulator.scene import Scene

        super().__init__()
        scene = Scene.demo()
        self._render = lru_cache(maxsize=1)(lambda fen: scene.render(board_at(fen)))
        board = chess.Board()
        self._positions = [board.fen()]
        for move in MOVES:
            board.push_san(move)
            self._positions.append(board.fen())

    def hear(self, message: object) -> None:
        if isinstance(message, messages.Follow):
            self._is_guided = message.record.start.terms is not None
        super().hear(message)

    def picture(self, press: int, fen: str | None = None) -> np.ndarray:
        press = 0 if self._is_guided else press
        demo = fen in (None, chess.STARTING_FEN) and self._positions[min(press, len(MOVES))]
        return self._render(self._posed or demo or fen)
