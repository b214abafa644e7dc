"""`chessitize analyse`: what went wrong in a stored game, or in the games of a PGN file."""

import argparse
import json
import re
import sys
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from chessitize.analysis import giving_way, parsing, stored
from chessitize.analysis.analyst import Analyst
from chessitize.analysis.parsing import Parsed
from chessitize.analysis.report import report
from chessitize.analysis.summary import summary
from chessitize.catalogue.pgnfile import PgnGame
from chessitize.changes import Changes
from chessitize.config import Config, state_dir
from chessitize.errors import ChessitizeError
from chessitize.journal.store import GameStore, StoredGame
from chessitize.opponents.engines import absence
from chessitize.salvage import read_and_warn
from upload import annotations
from upload.annotations import Analysis
from upload.errors import UploadError

_BAR = "{percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
_GAME_NAME = re.compile(r"last|[0-9]+(-[0-9a-f]{4})?")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game", metavar="ID|FILE.pgn", help="a stored game's id, its number or 'last'; or a file"
    )
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object a game, in place of PGN"
    )


def run(args: argparse.Namespace) -> int:
    state, config = state_dir(), read_and_warn()
    giving_way.require_fair_play(state)
    giving_way.lower_priority()
    if _GAME_NAME.fullmatch(args.game) and not Path(args.game).is_file():
        return _of_stored(GameStore(state).find(args.game), config, as_json=args.json)
    return _of_file(Path(args.game), config, as_json=args.json)


class _Progress:
    """A bar on a terminal, and anywhere a word when the analysis has to wait."""

    def __init__(self, games: list[Parsed]) -> None:
        total = sum(len(game.moves) + 1 for game in games)
        self.bar = tqdm(total=total, bar_format=_BAR, leave=False, disable=None)
        self._is_waiting = False

    def step(self) -> None:
        self._is_waiting = False
        self.bar.update()

    def wait(self) -> None:
        if not self._is_waiting:
            _say("a game is in progress on the clock; the analysis goes on when it has ended")
        self._is_waiting = True


def _of_stored(game: StoredGame, config: Config, *, as_json: bool) -> int:
    changes = Changes(state_dir(), config)
    stored.require_ended(game)
    if not game.written(game.record()):
        game.mark(True)
        changes.settle(game)
    pgn = stored.finished_pgn(game)
    parsed, analysis = parsing.parse_stored(game.id, pgn), annotations.load(game.folder, pgn)
    progress, is_due = _Progress([parsed]), False
    with progress.bar, Analyst(state_dir(), config.engine, progress.step, progress.wait) as analyst:
        if analysis is None or analyst.would_improve(analysis):
            _say_if_no_engine(analyst, config)
            analysis = analyst.analyse(parsed)
            try:
                is_due = stored.keep(game, analysis, changes.uploads.queue)
            except (OSError, UploadError) as error:
                _say(f"the analysis could not be kept with its game ({error})")
    _show(pgn, analysis, as_json=as_json)
    if is_due:
        _say("the game's chapter in the study gets these annotations")
        with suppress(OSError, UploadError):  # It waits in the outbox, as a correction would.
            changes.uploads.send_now()
    return 0


def _of_file(path: Path, config: Config, *, as_json: bool) -> int:
    """A game that cannot be analysed does not stop the others, and is printed as it was."""
    with path.open("rb") as file:
        games = parsing.games_in(str(path), file.read(parsing.MOST_BYTES + 1))
    names = [f"the game at line {game.line} of {path}" for game in games]
    outcomes = list(map(_parse, games, names if len(games) > 1 else [str(path)]))
    sound = [each for each in outcomes if isinstance(each, Parsed)]
    for error in (each for each in outcomes if isinstance(each, ChessitizeError)):
        _say(str(error))
    if not sound:
        return 1
    progress = _Progress(sound)
    with progress.bar, Analyst(state_dir(), config.engine, progress.step, progress.wait) as analyst:
        _say_if_no_engine(analyst, config)
        for game, outcome in zip(games, outcomes, strict=True):
            if isinstance(outcome, Parsed):
                _show(outcome.pgn, analyst.analyse(outcome), as_json=as_json)
            else:
                _print(json.dumps({"error": str(outcome)}) if as_json else game.text[:-1])
    return int(len(sound) < len(games))


def _parse(game: PgnGame, name: str) -> Parsed | ChessitizeError:
    try:
        stored.require_not_in_play(GameStore(state_dir()), game.tags)
        return parsing.parse(game, name)
    except ChessitizeError as error:
        return error


def _say_if_no_engine(analyst: Analyst, config: Config) -> None:
    if not analyst.has_engine:
        _say(f"{absence(config.engine)} The clock's own search stands in.")


def _show(pgn: str, analysis: Analysis, *, as_json: bool) -> None:
    found = report(pgn, analysis)
    _print(json.dumps(found) if as_json else found["pgn"])
    if not as_json:
        tqdm.write(summary(found), sys.stderr)


def _print(text: str) -> None:
    """In UTF-8 whatever the locale, so that no name or comment is lost."""
    with tqdm.external_write_mode():
        sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))
        sys.stdout.flush()


def _say(message: str) -> None:
    tqdm.write(f"chessitize: {message}", sys.stderr)
