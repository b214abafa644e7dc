import chess
import pytest

from chessitize import cli
from chessitize.config import Config
from chessitize.daemon.service import Daemon
from tests.chessitize.live import status_when, wait_for

PROMOTING = "8/P6p/5k2/8/8/8/8/4K3 w - - 0 1"


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("--computer 9", "give 1 to 8"),
        ("--computer 0", "give 1 to 8"),
        ("--color black", "give the computer's level too"),
        ("--computer 1 --colour none", "choose white or black"),
        ("--pawns 6", "5 or 8"),
        ("--pawns --chess960", "leave out --fen and --chess960"),
    ],
)
def test_wrong_terms_are_wrong_usage_with_no_daemon(capsys, options, remedy):
    assert cli.main(["new", *options.split()]) == 2
    assert remedy in capsys.readouterr().err


def test_a_game_against_the_clock_from_the_terminal(capsys, state):
    def printed(*arguments):
        assert cli.main(arguments) == 0
        return capsys.readouterr().out

    with Daemon(state, Config(), mock=True, environ={}).in_background() as daemon:
        printed("new", "--computer", "1", "--fen", PROMOTING)
        daemon.ask("pose", fen="N7/7p/5k2/8/8/8/8/4K3 b - - 0 1")
        printed("press", "white")
        wait_for(lambda: "Question Which move was that? a8=" in printed("status"))
        assert cli.main(["played", "e4"]) == 1
        assert "give one of" in capsys.readouterr().err
        printed("played", "a8=N")
        wait_for(lambda: "make it on the board" in printed("status"))

        daemon.ask("pose", fen="8/7p/5k2/8/8/1N6/8/4K3 b - - 0 1")
        wait_for(lambda: "a white knight belongs on a8" in printed("status"))
        assert "b3 should be empty" in printed("status")
        daemon.ask("pose", fen=(fen := daemon.ask("status")["fen"]))
        status_when(daemon, awaited=None)
        assert chess.Board(fen).parse_san(printed("ask", "hint").strip())
        assert printed("ask", "resign") == "0-1\n"
