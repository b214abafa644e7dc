"""The mock cameras, which show a position for each press."""

from abc import ABC, abstractmethod
from functools import lru_cache
from pathlib import Path

import chess
import numpy as np

from chessitize.mock.demo_game import MOVES
from vision.cameras.camera import CameraError
from vision.pictures import PictureError, list_pictures, load_picture


class StagedCamera(ABC):
    """What it shows depends on the press alone, so it is never late for one."""

    name: str
    press = 0
    fen: str | None = None
    posed: str | None = None
    """A position to show whatever the press, if the camera can."""

    def stage(self, press: int, fen: str | None) -> None:
        self.press, self.fen = press, fen

    @abstractmethod
    def capture(self, after_ns: int | None = None) -> np.ndarray: ...

    def settle(self) -> None:  # noqa: B027
        """There is no exposure to hold."""

    unlock = close = settle


class FolderCamera(StagedCamera):
    """Shows picture n from press n on, and the last picture once they run out."""

    def __init__(self, folder: Path) -> None:
        self.name = f"pictures in {folder}"
        self._folder = folder

    def capture(self, after_ns: int | None = None) -> np.ndarray:
        try:
            paths = _listed(self._folder, self._folder.stat().st_mtime_ns)
            path = paths[min(self.press, len(paths) - 1)]
            return _loaded(path, path.stat().st_mtime_ns)
        except (PictureError, OSError) as error:
            raise CameraError(str(error)) from error


@lru_cache(maxsize=1)
def _listed(folder: Path, changed_at: int) -> list[Path]:
    return list_pictures([folder])


@lru_cache(maxsize=1)
def _loaded(path: Path, changed_at: int) -> np.ndarray:
    return load_picture(path)


class RenderedCamera(StagedCamera):
    """Draws the demo game, a ply for each press. Any other start position stands still."""

    name = "rendered board"

    def __init__(self) -> None:
        from chessitize.mock.simulator.scene import Scene

        scene = Scene.demo()
        self._render = lru_cache(maxsize=1)(lambda fen: scene.render(chess.Board(fen)))
        board = chess.Board()
        self._positions = [board.fen()]
        for move in MOVES:
            board.push_san(move)
            self._positions.append(board.fen())

    def capture(self, after_ns: int | None = None) -> np.ndarray:
        if self.posed:
            return self._render(self.posed)
        standard = self.fen in (None, chess.STARTING_FEN)
        return self._render(self._positions[min(self.press, len(MOVES))] if standard else self.fen)
