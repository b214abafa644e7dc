"""`chessitize transcribe`: pictures or videos to PGN."""

import argparse
import json
import logging
from functools import partial
from pathlib import Path

import cv2
from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from chessitize.arguments import parse_result
from chessitize.corners import parse_corners
from chessitize.errors import UsageError
from chessitize.reading.game import Game, ReadMove, timestamp
from chessitize.reading.parallel import read_all
from chessitize.reading.reader import GameReader
from chessitize.reading.sources import Known, Onlooker, Progress, Source, find_sources, parse_start
from chessitize.reading.transcription import read_source
from upload.pgntext import with_tags
from vision.overlay import draw_overlay
from vision.pyramid import Pyramid

_LOG = logging.getLogger("chessitize")
_STEPS = 1000
_BAR = "{percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="folders of pictures, videos, or the pictures of one game",
    )
    add(
        "--corners",
        metavar="X,Y,...",
        help="the playing area's outer corners at a1, h1, h8 and a8 in the first picture, "
        "written --corners=X,Y,X,Y,X,Y,X,Y (default: find the board)",
    )
    add(
        "--fen",
        help="the position in the first picture, or 'scan' to read it from the pictures "
        "(default: each army on its own two ranks)",
    )
    add("--chess960", action="store_true", help="the game is Chess960")
    add("--result", help="1-0, 0-1 or 1/2-1/2, if known: it counts as evidence")
    add("--json", action="store_true", help="print one JSON object a game, in place of PGN")
    add("--overlay", type=Path, metavar="DIR", help="draw what was seen in each picture, into DIR")


def run(args: argparse.Namespace) -> int:
    known = Known(
        None if args.corners is None else parse_corners(args.corners),
        parse_start(args.fen, chess960=args.chess960),
        None if args.result is None else parse_result(args.result),
    )
    sources = find_sources(args.paths)
    if len(sources) > 1 and (args.result or args.overlay):
        raise UsageError("--result and --overlay are for one game. Give one folder or video.")
    onlooker = _overlay(args.overlay, sources[0]) if args.overlay else None
    logging.basicConfig(format="chessitize: %(message)s")
    bar = tqdm(total=_STEPS, bar_format=_BAR, leave=False, disable=None, miniters=1)

    def progress(share: float) -> None:
        bar.update(round(share * _STEPS) - bar.n)

    with bar, logging_redirect_tqdm():
        if len(sources) > 1:
            return _read_several(sources, known, progress, as_json=args.json)
        games = read_source(sources[0], known, progress, onlooker)
    for game in games:
        _warn_of_doubt(game)
        print(json.dumps(game.as_dict()) if args.json else game.pgn)
    return 0


def _read_several(sources: list[Source], known: Known, progress: Progress, *, as_json: bool) -> int:
    """A source that cannot be read does not stop the others."""
    status = 0
    for source, outcome in zip(sources, read_all(sources, known, progress), strict=True):
        for message in outcome.messages:
            _LOG.warning("%s", message)
        status |= not outcome.games
        for game in outcome.games:
            _warn_of_doubt(game, f"{source.path}: ")
            named = {"source": str(source.path), **game.as_dict()}
            pgn = with_tags(game.pgn, {"Source": source.path.name or str(source.path)})
            with tqdm.external_write_mode():
                print(json.dumps(named) if as_json else pgn, flush=True)
    return status


def _overlay(folder: Path, source: Source) -> Onlooker:
    if folder.resolve() in {file.resolve().parent for file in source.pictures}:
        raise UsageError(f"{folder} holds the game's pictures. Give --overlay another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return partial(_draw, folder)


def _draw(folder: Path, name: str, number: int, picture: Pyramid, reader: GameReader) -> None:
    plies = [ply for ply in reader.reading().plies if ply.picture == number]
    moves = " ".join(f"{ply.san} ({ply.confidence:.0%})" for ply in plies)
    caption = f"{number}: {reader.trouble.kind if reader.trouble else moves or 'no move'}"
    drawn = draw_overlay(picture.full, reader.grid, reader.evidence, caption)
    (folder / f"{name}-seen.jpg").write_bytes(cv2.imencode(".jpg", drawn)[1].tobytes())


def _warn_of_doubt(game: Game, place: str = "") -> None:
    if game.problem:
        _LOG.warning("%s%s", place, game.problem)
    if doubtful := [move for move in game.moves if move.doubtful]:
        names = ", ".join(map(_name, doubtful[:8])) + ", ..." * (len(doubtful) > 8)
        _LOG.warning("%sCheck the doubtful moves: %s", place, names)


def _name(move: ReadMove) -> str:
    where = f"picture {move.picture}" if move.time is None else timestamp(move.time)
    return f"{move.san} ({where})"
