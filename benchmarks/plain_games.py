"""Presses each real game through the real daemon, and times its way to lichess's stand-in.

python -m benchmarks.plain_games [FOLDER]
"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.evenings.__main__ import GAMES_FOLDER
from benchmarks.soak.clock import waited
from chessitize.config import Config, WebSettings
from chessitize.daemon.service import Daemon
from chessitize.mock.lichess.messages import parse_game
from chessitize.mock.lichess.server import StandIn
from upload.settings import LichessSettings

MOST_SECONDS, MOST_HELD = 10, 1


def play(folder: Path, state: Path) -> tuple[str, float]:
    """What became of it, and how long after `end`."""
    game = parse_game((folder / "game.pgn").read_text("utf-8"))
    pictures = state.with_name("pictures")
    pictures.mkdir()
    for path in folder.glob("*.jpg"):
        (pictures / path.name).symlink_to(path.resolve())
    on_board, given = game.end().board().result(), game.headers["Result"]
    result = next(each for each in (on_board, given, "1/2-1/2") if each != "*")
    with StandIn() as lichess:
        config = Config(lichess=LichessSettings(lichess.url), web=WebSettings(listen="off"))
        environ = {"LICHESS_TOKEN": lichess.add_account("owner")}
        daemon = Daemon(state, config, mock=True, environ=environ, pictures=pictures)
        with daemon.in_background():
            daemon.ask("new", time="90+30", fen=game.headers.get("FEN"))
            for _ in range(len(list(pictures.iterdir())) - 1):
                daemon.ask("press", color=daemon.ask("status")["turn"])
                waited(lambda: not daemon.ask("status")["backlog"], 60)
            began = time.monotonic()
            daemon.ask("end", result=result)
            waited(lambda: lichess.imports or daemon.ask("status")["uploads"]["held"], 60)
            seconds = time.monotonic() - began
        if not lichess.imports:
            return f"held, because {daemon.store.find('last').summary().hold}", seconds
        sent = parse_game(lichess.imports[0].pgn)
    is_exact = list(sent.mainline_moves()) == list(game.mainline_moves())
    return "published" if is_exact else "WRONG", seconds


def main() -> int:
    folder, outcomes = Path(sys.argv[1]) if sys.argv[1:] else GAMES_FOLDER, []
    for path in sorted(folder.rglob("game.pgn")):
        with tempfile.TemporaryDirectory() as scratch:
            outcomes.append(play(path.parent, Path(scratch, "state")))
        print(f"{path.parent.name:16}{outcomes[-1][1]:5.1f} s  {outcomes[-1][0]}", flush=True)
    times = [seconds for outcome, seconds in outcomes if outcome == "published"]
    if not times:
        sys.exit(f"No game of {folder} was published. Give a folder of games with their photos.")
    print(
        f"{len(times)} of {len(outcomes)} published with no question, in {max(times):.1f} s at most"
    )
    is_wrong = any(outcome == "WRONG" for outcome, _ in outcomes)
    return int(is_wrong or len(outcomes) - len(times) > MOST_HELD or max(times) > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
