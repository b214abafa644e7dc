import pytest

from chessitize.mock.lichess.faults import Fault
from chessitize.mock.lichess.messages import parse_game
from tests.upload.rig import make_game
from tests.upload.test_links import SERVER, read_chess_com
from upload import pgntext
from upload.game import Game
from upload.links import analysis_link, chess_com_link

FEN = "rnnbbkrq/pppppppp/8/8/8/8/PPPPPPPP/RNNBBKRQ w KQkq - 0 1"
MOVES = ["Nc3", "Nc6", "O-O", "O-O"]
VARIANT = '[Variant "Chess960"]\n'
PGN = f'[Result "1-0"]\n{VARIANT}[SetUp "1"]\n[FEN "{FEN}"]\n\n1. Nc3 Nc6 2. O-O O-O 1-0\n'


def test_castling_reaches_the_import_the_study_and_the_broadcast(rig, lichess):
    rig.restart(study={"enabled": True}, broadcast={"enabled": True})
    rig.submit(Game("1", PGN))
    rig.run()
    (pushed,) = next(iter(lichess.broadcasts.rounds.values())).games()
    assert lichess.imports[0].moves[2:] == ("f1g1", "f8g8")
    for chapter in (*rig.chapters(), pushed):
        assert (chapter.tags["Variant"], pgntext.mainline(chapter.pgn)) == ("Chess960", MOVES)
    assert len(rig.chapters()) == 1


def test_the_stand_in_loses_the_castling_unless_it_is_told_the_variant():
    assert not parse_game(PGN).errors
    assert parse_game(PGN.replace(VARIANT, "")).errors
    assert parse_game(PGN, "standard").errors


def test_both_analysis_links_name_the_variant():
    assert "/pgn/%5BVariant_%22Chess960%22%5D_%5BFEN_" in analysis_link(PGN, SERVER)
    _, game = read_chess_com(chess_com_link(PGN))
    assert (game.headers["Variant"], [n.san() for n in game.mainline()]) == ("Chess960", MOVES)


@pytest.mark.parametrize("good_requests", range(5))
def test_a_corrected_start_takes_the_place_of_its_chapter(rig, lichess, good_requests):
    rig.restart(lichess={"import_games": False}, study={"enabled": True})
    rig.submit(make_game())
    rig.run()
    lichess.faults.extend([None] * good_requests + [Fault.LOST_REPLY])
    rig.submit(Game("1", PGN))
    rig.run(30)
    (chapter,) = rig.chapters()
    assert (chapter.tags["FEN"], pgntext.mainline(chapter.pgn)) == (FEN, MOVES)
    assert rig.entry().links()["study"].endswith(chapter.id)
