import shutil

import chess
import pytest

from chessitize.errors import ChessitizeError, UsageError
from chessitize.journal import review
from chessitize.journal.shots import Shot
from chessitize.journal.transcript import Transcript
from chessitize.mock.simulator.scene import Scene
from tests.chessitize import toy
from tests.chessitize.rig import Rig, read_pgn, sans
from tests.chessitize.toy import OPENING
from tracker.reading import Ending, Ply, Reading, Sequel


@pytest.fixture
def played(state):
    """Three moves of a game that the real reader has to read again."""
    scene, rig = Scene.demo(), Rig(state)
    rig.reading_thread.post = lambda *_: None
    rig.camera.frame = scene.render(rig.board)
    rig.start("5+0", corners=",".join(map(str, scene.corners.flat)))
    rig.reading_thread.is_clear = lambda _: True
    for move in OPENING[:3]:
        rig.now += 2000
        rig.board.push_san(move)
        rig.camera.frame = scene.render(rig.board)
        rig.press(not rig.board.turn)
    return rig


@pytest.fixture
def finished(rig):
    rig.start()
    rig.play(OPENING[:3])
    rig.end("1-0")
    return rig.game


def test_a_game_is_read_from_its_pictures_and_a_move_corrected(played):
    game = played.game
    assert sans(read_pgn(review.pgn_of(game))) == OPENING[:3]
    with pytest.raises(ChessitizeError, match="in progress"):
        review.reread(game)
    played.end("1-0")
    upload = review.upload_of(game)
    assert [node.clock() for node in read_pgn(upload.pgn).mainline()] == [298, 298, 296]
    review.correct_move(game, 2, "Nh3")
    review.reread(game)
    assert sans(read_pgn(game.written_pgn())) == ("e4", "e5", "Nh3")
    assert game.events()[-1] == {"kind": "fix", "ply": 2, "move": "g1h3"}


@pytest.mark.parametrize(("ply", "move"), [(1, "e4"), (1, "0000"), (1, "x"), (-1, "e4"), (9, "e4")])
def test_an_impossible_correction_is_refused_and_not_journalled(finished, ply, move):
    with pytest.raises(UsageError, match="choose"):
        review.correct_move(finished, ply, move)
    assert not finished.record().fixes


def test_names_and_result_can_be_corrected_after_the_pictures_are_gone(finished):
    shutil.rmtree(finished.pictures)
    review.correct_details(finished, {"White": "Ann"}, "0-1")
    with pytest.raises(ChessitizeError, match="no pictures left"):
        review.reread(finished)
    upload = review.upload_of(finished)
    assert (upload.white, upload.black, upload.tags["Result"]) == ("Ann", "", "0-1")
    assert sans(read_pgn(upload.pgn)) == OPENING[:3]


def test_a_stored_reading_comes_back_whole(finished):
    ply = Ply(chess.Move.from_uci("e2e4"), "e4", 0.5, 1, ((chess.Move.from_uci("e2e3"), 0.4),))
    sequel = Sequel(toy.after(["a3", "a6"]).fen(), (ply,))
    reading = Reading(
        chess.STARTING_FEN, (ply,), 0.5, "Illegal.", (sequel,), Ending.KINGS, 1, "1-0"
    )
    transcript = Transcript(reading, (Shot(0), Shot(0, 1)), 3, (1, 2, 3, 4))
    transcript.save(finished)
    assert Transcript.load(finished) == transcript
