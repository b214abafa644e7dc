"""The clock's surroundings: a piece of memory that the soak shares with the clock's processes."""

import ctypes
import mmap
from pathlib import Path

MOST_GAMES = 100_000
SCRIPTS = (
    ("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6", "1/2-1/2"),
    ("d4 d5 c4 dxc4 Nc3", "1-0"),
    ("e4 d5 exd5 Qxd5 Nc3 Qa5", "0-1"),
    ("f3 e5 g4 Qh4#", "0-1"),
)
_SEED = 1_000_003


class Table(ctypes.Structure):
    _fields_ = (
        ("script", ctypes.c_int32),
        ("plies", ctypes.c_int32),
        ("pictured_ns", ctypes.c_int64),  # The last press, start or end that got its picture.
        ("camera_hangs", ctypes.c_bool),
        ("stuck_worker", ctypes.c_int32),  # In this process the camera never answers again.
        ("displays_fail", ctypes.c_bool),
        ("no_new_files", ctypes.c_bool),
        ("refused_writes", ctypes.c_int32),
        ("synced", ctypes.c_int32 * MOST_GAMES),  # Bytes of each game's journal, by its number.
    )

    @classmethod
    def open(cls, folder: Path) -> "Table":
        with (folder / "table").open("a+b") as file:
            if not file.tell():
                file.truncate(ctypes.sizeof(cls))
            return cls.from_buffer(mmap.mmap(file.fileno(), 0))


def picture_path(folder: Path, script: int, plies: int) -> Path:
    return folder / f"{script}-{plies}.jpg" if plies else folder / "start.jpg"


def draw_pictures(folder: Path) -> None:
    # Imported here, since the daemon's process has no OpenCV.
    import chess
    import cv2

    from chessitize.mock.simulator.lens import Lens, viewpoint
    from chessitize.mock.simulator.scene import Scene

    scene = Scene(_SEED, _SEED, Lens.aimed(viewpoint(25, 4, 14), 0, (480, 360), 0.9))
    cv2.imwrite(str(picture_path(folder, 0, 0)), scene.render(chess.Board()))
    for script, (moves, _) in enumerate(SCRIPTS):
        board = chess.Board()
        for move in moves.split():
            board.push_san(move)
            cv2.imwrite(str(picture_path(folder, script, board.ply())), scene.render(board))
