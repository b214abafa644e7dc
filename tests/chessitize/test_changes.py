import json
import shutil

import chess
import pytest

from chessitize import cli
from chessitize.changes import Changes
from chessitize.commands.games.showing import pgn_of
from chessitize.config import Config
from chessitize.errors import ChessitizeError
from chessitize.journal.events import Amend, Fix, Reread, Skip
from chessitize.journal.files import lock_folder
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


def change(game, *events):
    changes = Changes(game.folder.parents[1], Config(), {})
    changes.change(game.id, *events)
    assert changes.settle(game)
    return changes.uploads.queue.outbox.get(game.id).game


def test_a_game_is_read_from_its_pictures_and_a_move_corrected(played):
    game = played.game
    assert sans(read_pgn(pgn_of(game))) == OPENING[:3]
    with pytest.raises(ChessitizeError, match="in progress"):
        change(game, Reread())
    played.end("1-0")
    assert [node.clock() for node in read_pgn(change(game).pgn).mainline()] == [298, 298, 296]
    change(game, Fix(2, "g1h3"))
    assert sans(read_pgn(change(game, Reread()).pgn)) == ("e4", "e5", "Nh3")


@pytest.mark.parametrize("move", ["1...e4", "1...0000", "1...x", "0...e4", "5...e4"])
def test_an_impossible_correction_is_refused_and_not_journalled(finished, move, capsys):
    assert cli.main(["games", "edit", "last", "--move", move]) == 2
    assert "choose" in capsys.readouterr().err
    assert not finished.record().fixes


def test_names_and_result_can_be_corrected_after_the_pictures_are_gone(finished, capsys):
    shutil.rmtree(finished.pictures)
    upload = change(finished, Amend({"White": "Ann"}, "0-1"))
    assert cli.main(["games", "reread", "last"]) == 1
    assert "no pictures left" in capsys.readouterr().err
    assert (upload.white, upload.black, upload.tags["Result"]) == ("Ann", "", "0-1")
    assert sans(read_pgn(upload.pgn)) == OPENING[:3]


def test_nothing_is_journalled_while_another_process_holds_the_folder(finished, monkeypatch):
    monkeypatch.setattr("chessitize.changes._START_SECONDS", 0.2)
    with lock_folder(finished.folder.parents[1]), pytest.raises(ChessitizeError, match="answer"):
        change(finished, Skip(True))
    assert not finished.record().publication.skipped


@pytest.mark.parametrize("picture", [99, -1, 0, "2"])
def test_a_reading_with_a_wrong_picture_number_is_derived_again(played, picture):
    played.end("1-0")
    change(played.game)
    path = played.game.folder / "reading.json"
    whole = path.read_text()
    spoilt = json.loads(whole)
    spoilt["reading"]["plies"][1]["picture"] = picture
    path.write_text(json.dumps(spoilt))
    assert sans(read_pgn(change(played.game, Amend({"White": "Ann"})).pgn)) == OPENING[:3]
    assert path.read_text() == whole


def test_a_stored_reading_comes_back_whole(finished):
    ply = Ply(chess.Move.from_uci("e2e4"), "e4", 0.5, 1, ((chess.Move.from_uci("e2e3"), 0.4),))
    sequel = Sequel(toy.after(["a3", "a6"]).fen(), (ply,))
    reading = Reading(
        chess.STARTING_FEN, (ply,), 0.5, "Illegal.", (sequel,), Ending.KINGS, 1, "1-0"
    )
    transcript = Transcript(reading, (Shot(0), Shot(0, 1)), 3, (1, 2, 3, 4))
    (finished.folder / "reading.json").write_bytes(transcript.to_bytes())
    assert Transcript.load(finished) == transcript
