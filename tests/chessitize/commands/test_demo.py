from chessitize import cli
from chessitize.mock import demo_game
from tests.chessitize.rig import read_pgn, sans


def test_the_demo_reads_its_game_from_pixels_and_uploads_it(capsys, state):
    assert cli.main(["demo"]) == 0
    printed = capsys.readouterr().out
    game = read_pgn(printed)
    assert (sans(game), game.headers["Result"]) == (demo_game.MOVES, "0-1")
    assert None not in [node.clock() for node in game.mainline()]
    assert "http://127.0.0.1:" in printed
    assert "stand-in" in printed
    assert not state.exists()
