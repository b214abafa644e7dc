import cv2
import numpy as np
import pytest
from chess import D1, E1, WHITE, Board

from chessitize.config import StorageSettings
from chessitize.daemon.worker.game_reading import is_still_in_play
from chessitize.journal.album import Album
from chessitize.journal.shots import Shot
from chessitize.reading.reader import GameReader
from chessitize.reading.set_up import side_of_white
from clock.keys import Side
from tests.chessitize import toy
from tests.chessitize.guided.table import picture_of
from tests.chessitize.rig import Rig, sans
from tests.chessitize.toy import OPENING


@pytest.mark.parametrize(
    ("corners", "side"),
    [
        ([[900, 600], [800, 200], [300, 200], [200, 600]], Side.LEFT),
        ([[300, 200], [200, 600], [900, 600], [800, 200]], Side.RIGHT),
        ([[200, 600], [900, 600], [800, 200], [300, 200]], None),
    ],
)
def test_which_button_is_whites(corners, side):
    assert side_of_white(np.array(corners, float)) is side


@pytest.mark.parametrize(("crop", "size"), [(True, 148), (False, toy.SIZE)])
def test_pictures_are_cropped_after_the_final_reading(tmp_path, crop, size):
    rig = Rig(tmp_path, storage=StorageSettings(crop=crop))
    rig.start()
    rig.play(OPENING[:2])
    assert cv2.imread(str(rig.game.pictures / "002.jpg")).shape[0] == toy.SIZE
    rig.end("1-0")
    assert {cv2.imread(str(path)).shape[0] for path in rig.game.pictures.iterdir()} == {size}
    assert toy.see(Album(rig.game.pictures).get(Shot(2)))[0] == toy.spell(rig.board)


def test_misplaced_pieces_are_named_until_play_begins(rig, monkeypatch):
    monkeypatch.setattr(toy.Reader, "misplaced", (D1, E1))
    rig.start()
    assert (rig.state.board.state, "d1, e1" in rig.state.board.advice) == ("wrong position", True)
    rig.play(["e4"])
    assert rig.state.board.state == "ready"


def test_a_fault_in_the_reader_costs_one_picture(rig):
    rig.start()
    rig.move("e4", "fault")
    rig.press(WHITE)
    rig.play(OPENING[1:3], seconds=0)
    assert "001.jpg" in rig.state.error
    assert (rig.moves, rig.state.backlog) == (OPENING[:3], 0)


def test_a_reader_that_keeps_failing_leaves_an_incomplete_game_and_all_the_pictures(rig):
    rig.start()
    rig.play(OPENING[:2])
    for move in OPENING[2:6]:
        rig.move(move, "fault")
        rig.press(not rig.board.turn)
    rig.end("1-0")
    assert (sans(rig.pgn), rig.written[0].summary.complete) == (OPENING[:2], False)
    assert len(Album(rig.game.pictures).shots()) == 8


def test_an_earlier_game_that_was_never_written_up_is_settled_from_the_disk(rig):
    rig.start()
    rig.play(OPENING[:3])
    first = rig.game
    rig.worker_runs = False
    rig.end("1-0")
    rig.start()
    assert first.summary().state == "unread"
    again = Rig(rig.folder)
    assert (first.summary().plies, again.written[0].upload.pgn) == (3, first.written_pgn())


def test_a_fault_in_writing_up_one_game_stops_no_later_one(rig, monkeypatch):
    rig.start()
    with monkeypatch.context() as patch:
        patch.setattr("chessitize.journal.write_up.write_pgn", lambda *_: 1 / 0)
        rig.end("1-0")
    assert "ZeroDivisionError" in rig.state.error
    rig.start()
    rig.play(["e4"])
    rig.end("0-1")
    assert rig.pgn.next().san() == "e4"


def test_an_arm_over_a_middlegame_calls_for_no_search_for_the_next_game():
    board = Board("2r3k1/1b3pp1/p3pn1p/1p1p4/3P4/1PN1P1P1/P4PBP/2R3K1 w - - 0 24")
    reader = GameReader(board)
    reader.add(picture := picture_of(board.board_fen()))
    height, width = picture.shape[:2]
    arm = cv2.line(picture.copy(), (0, height // 2), (width // 2, height // 2), (120, 150, 205), 80)
    covered, lined_up = reader.glance(arm), reader.glance(picture_of(Board().board_fen()))
    assert not covered.clear
    assert is_still_in_play(covered.evidence, board, 1)
    assert not is_still_in_play(lined_up.evidence, board, 1)
    assert not is_still_in_play(lined_up.evidence, Board(), 1)
