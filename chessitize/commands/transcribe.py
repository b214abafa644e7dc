"""`chessitize transcribe`: pictures to PGN."""

import argparse
import json
import logging
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from chessitize.arguments import parse_corners, parse_fen, parse_result
from chessitize.errors import UsageError
from chessitize.game import Game
from chessitize.reader import GameReader
from chessitize.transcription import picture_files, read_pictures
from vision.overlay import draw_overlay

_LOG = logging.getLogger("chessitize")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a folder of pictures, or the pictures")
    add(
        "--corners",
        metavar="X,Y,...",
        help="the playing area's outer corners at a1, h1, h8 and a8 in the first picture, "
        "written --corners=X,Y,X,Y,X,Y,X,Y (default: find the board)",
    )
    add("--fen", help="the position in the first picture (default: the usual start)")
    add("--result", help="1-0, 0-1 or 1/2-1/2, if known: it counts as evidence")
    add("--json", action="store_true", help="print one JSON object a game, in place of PGN")
    add("--overlay", type=Path, metavar="DIR", help="draw what was seen in each picture, into DIR")


def run(args: argparse.Namespace) -> int:
    corners = None if args.corners is None else parse_corners(args.corners)
    board = None if args.fen is None else parse_fen(args.fen)
    result = None if args.result is None else parse_result(args.result)
    files = picture_files(args.paths)
    if args.overlay:
        _prepare(args.overlay, files)
    logging.basicConfig(format="chessitize: %(message)s")
    progress = tqdm(total=len(files), unit="picture", leave=False, disable=None)

    def onlooker(file: Path, picture: np.ndarray | None, reader: GameReader) -> None:
        number = files.index(file)
        if args.overlay and picture is not None:
            _draw(args.overlay / f"{number:03}-seen.jpg", number, picture, reader)
        progress.update()

    with progress, logging_redirect_tqdm():
        games = read_pictures(files, corners, board, result, onlooker)
    for game in games:
        _warn_of_doubt(game)
        print(json.dumps(game.as_dict()) if args.json else game.pgn)
    return 0


def _prepare(folder: Path, files: list[Path]) -> None:
    if folder.resolve() in {file.resolve().parent for file in files}:
        raise UsageError(f"{folder} holds the game's pictures. Give --overlay another folder.")
    folder.mkdir(parents=True, exist_ok=True)


def _draw(path: Path, number: int, picture: np.ndarray, reader: GameReader) -> None:
    plies = [ply for ply in reader.reading().plies if ply.picture == number]
    moves = " ".join(f"{ply.san} ({ply.confidence:.0%})" for ply in plies)
    caption = f"{number}: {reader.trouble.kind if reader.trouble else moves or 'no move'}"
    drawn = draw_overlay(picture, reader.grid, reader.evidence, caption)
    path.write_bytes(cv2.imencode(".jpg", drawn)[1].tobytes())


def _warn_of_doubt(game: Game) -> None:
    if game.problem:
        _LOG.warning("%s", game.problem)
    if doubtful := [move for move in game.moves if move.doubtful]:
        names = ", ".join(f"{move.san} (picture {move.picture})" for move in doubtful[:8])
        _LOG.warning("Check the doubtful moves: %s%s", names, ", ..." * (len(doubtful) > 8))
