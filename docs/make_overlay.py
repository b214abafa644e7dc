"""Remakes docs/images/overlay.jpg from a drawn board."""

from pathlib import Path

import chess
import cv2

from chessitize.mock.simulator.scene import Scene
from chessitize.reading.reader import GameReader
from vision.overlay import draw_overlay


def main() -> None:
    scene = Scene.random(1_000_004, 52, size=(900, 480), beside=True)
    board, reader = chess.Board(), GameReader()
    reader.add(scene.render(board))
    for san in ("e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5", "O-O"):
        board.push_san(san)
        picture = scene.render(board)
        reader.add(picture)
    last = reader.reading().plies[-1]
    caption = f"{last.picture}: {last.san} ({last.confidence:.0%})"
    drawn = draw_overlay(picture, reader.grid, reader.evidence, caption)
    cv2.imwrite(
        str(Path(__file__).parent / "images/overlay.jpg"), drawn, [cv2.IMWRITE_JPEG_QUALITY, 85]
    )


if __name__ == "__main__":
    main()
