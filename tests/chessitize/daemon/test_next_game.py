"""One game follows another, seen through the buttons and the displays."""

from dataclasses import replace

import chess
import pytest
from chess import BLACK, WHITE

from chessitize.journal import events
from clock.keys import Key, Side
from tests.chessitize import toy
from tests.chessitize.daemon.evening import (
    OTHER,
    flag,
    handshake,
    mate,
    resignation,
    shown,
    shuffle,
    stored,
    unpressed_mate,
)
from tests.chessitize.rig import Rig
from tests.chessitize.toy import OPENING, after
from upload.players import Players


@pytest.mark.parametrize("ending", [mate, unpressed_mate, flag, resignation, handshake])
@pytest.mark.parametrize("seconds", [0, 4, 100])
@pytest.mark.parametrize("black_starts", [True, False])
def test_the_next_game_starts_with_a_press(rig, ending, seconds, black_starts):
    rig.start("20s", white="Ann", black="Bo")
    first, game = ending(rig), rig.state.game
    rig.show(chess.Board())
    rig.wait(min(seconds, 4))
    rig.wait(max(0, seconds - 4), step=10)
    if black_starts:
        rig.tap(Key.RIGHT)
    else:
        rig.move(OTHER[0])
        rig.tap(Key.LEFT)
    assert rig.state.game != game
    assert (rig.state.phase, rig.clock.turn) == ("running", black_starts)
    assert (rig.clock.ms(BLACK), rig.state.record.tags["White"]) == (303_000, "?")
    rig.play(OTHER[not black_starts :])
    rig.end("1/2-1/2")
    assert stored(rig) == [first, (OTHER, "1/2-1/2", "")]


def test_presses_made_while_the_reader_is_behind_are_the_next_games(rig):
    rig.start()
    first = mate(rig)
    rig.reading_thread.step, step = (lambda _: False), rig.reading_thread.step
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    rig.play(OTHER, seconds=2)
    rig.end("1-0")
    rig.reading_thread.step = step
    rig.wait(1)
    assert stored(rig) == [first, (OTHER, "1-0", "")]
    assert [node.clock() for node in rig.pgn.mainline()] == [304, 304, 305, 305]


def test_the_next_game_is_found_though_its_first_pictures_were_missed(rig):
    rig.start()
    first = resignation(rig)
    rig.camera.frame = None
    rig.tap(Key.RIGHT, Key.LEFT)
    rig.show(after(OTHER[:2]))
    rig.tap(Key.RIGHT)
    rig.play(OTHER[2:])
    rig.end("1-0")
    assert stored(rig) == [first, (OTHER, "1-0", "")]


@pytest.mark.parametrize("missed", range(1, 5))
def test_a_game_whose_first_pictures_were_missed_is_one_game(rig, missed):
    rig.camera.frame = None
    rig.start()
    for ply in range(missed):
        rig.board.push_san(OPENING[ply])
        rig.press(ply % 2 == 0)
    rig.play(OPENING[missed:7])
    assert (len(rig.store.ids()), rig.state.record.presses) == (1, 7)


def test_a_power_cut_between_the_two_journals_loses_neither_game(rig):
    rig.start()
    first, journal = mate(rig), rig.game.journal
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(line for line in lines if '"split"' not in line))
    for name in ("summary.json", "game.pgn", "reading.json"):
        journal.with_name(name).unlink()
    again = Rig(rig.folder)
    again.core.resume(again.now)
    again.play(OTHER)
    again.end("1-0")
    assert stored(again) == [first, (OTHER, "1-0", "")]


def test_white_is_found_afresh_when_the_board_is_turned(rig, monkeypatch):
    rig.start()
    mate(rig)
    monkeypatch.setattr(toy, "CORNERS", toy.CORNERS[[2, 3, 0, 1]])
    rig.show(chess.Board())
    rig.tap(Key.LEFT)
    assert (rig.state.record.start.white_side, rig.clock.turn) == (Side.RIGHT, WHITE)


def test_the_last_result_is_asked_for_without_stopping_play(rig):
    rig.start()
    handshake(rig)
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    assert "Last game: who won?" in shown(rig)
    rig.play(OTHER[:2])
    rig.choose("Last: Black won")
    assert (rig.state.phase, stored(rig)) == ("running", [(OPENING[:5], "0-1", "")])
    assert "Last" not in shown(rig)


def test_names_are_carried_over_only_for_a_rematch_and_so_is_privacy(rig):
    Players(rig.folder, {}).add("Ann", publish=False)
    rig.start(white="Ann", black="Bo")
    mate(rig)
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    assert not rig.game.record().publication.private
    rig.choose("Rematch: Bo-Ann")
    resignation(rig)
    rig.change(events.Amend({"Black": "Somebody else"}), events.Send())
    assert (rig.pgn.headers["White"], rig.entry.state) == ("Bo", "private")


def test_names_from_the_menu_serve_one_game(rig):
    rig.panel.choose(replace(rig.panel.choices, white_name="Ann"))
    rig.wait(2)
    rig.tap(Key.RIGHT)
    assert (rig.state.record.tags["White"], rig.panel.choices.white_name) == ("Ann", "")


def test_board_ready_never_shows_over_a_final_position(rig):
    rig.start()
    resignation(rig)
    for step in (lambda: None, lambda: rig.wait(3), lambda: rig.choose("New game"), rig.new_worker):
        step()
        assert rig.state.board_state != "ready"
    rig.show(chess.Board())
    rig.wait(2)
    assert "Board ready" in shown(rig)


def test_from_a_pause_the_next_game_starts_with_its_first_move(rig):
    rig.start()
    first = handshake(rig)
    rig.tap(Key.SELECT)
    shuffle(rig, 0)
    rig.tap(Key.RIGHT)
    assert "New game?" in shown(rig)
    rig.move("d4")
    rig.tap(Key.LEFT)
    assert (rig.state.phase, rig.moves, stored(rig)) == ("running", ("d4",), [first])


def test_a_skip_made_once_the_pieces_are_set_up_covers_the_next_game(rig):
    rig.start()
    rig.play([*OPENING, "Bb3", "d6"])
    rig.tap(Key.SELECT)
    shuffle(rig, 0)
    rig.tap(Key.RIGHT)
    rig.choose("Upload: yes")
    rig.play(OTHER)
    assert (rig.moves, rig.game.record().publication.skipped) == (OTHER, True)


def test_the_next_game_has_its_own_date(rig, monkeypatch):
    rig.start()
    mate(rig)
    monkeypatch.setattr(rig.calendar, "date_of", lambda at: "2031.01.02")
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    assert (rig.state.record.presses, rig.state.record.tags["Date"]) == (0, "2031.01.02")


def test_select_pauses_though_an_offer_was_left_showing(rig):
    rig.start()
    first = handshake(rig)
    rig.show(chess.Board())
    rig.tap(Key.RIGHT, Key.PLUS)
    rig.wait(6)
    rig.tap(Key.SELECT)
    assert (rig.state.phase, stored(rig)) == ("paused", [first])


def test_after_a_restart_a_split_record_makes_no_further_game(rig):
    rig.start()
    rig.play(OPENING[:2])
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    rig.play(OTHER)
    rig.end("0-1")
    rig.change(events.Split(3))
    again = Rig(rig.folder)
    assert [moves for moves, *_ in stored(again)] == [OPENING[:2], OTHER]
    assert len(again.store.ids()) == 2


def test_the_buttons_start_a_game_after_the_last_was_deleted(rig):
    rig.start()
    mate(rig)
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    rig.end("*")
    rig.game.delete()
    again = Rig(rig.folder)
    again.tap(Key.RIGHT)
    assert again.state.phase == "running"


@pytest.mark.parametrize("power_cut", [False, True])
def test_a_picture_that_is_taken_late_does_not_start_the_next_game(rig, power_cut):
    rig.start()
    rig.play(OPENING[:6])
    rig.worker_runs = False
    rig.play(OPENING[6:7])
    shuffle(rig, 0, 0)
    rig = Rig(rig.folder) if power_cut else rig
    rig.new_worker()
    assert (len(rig.store.ids()), rig.state.record.presses_in_game) == (1, 7)


def test_the_next_game_starts_after_one_that_the_reader_gave_up_on(rig, capsys):
    rig.start()
    for ply, move in enumerate(OPENING[:6]):
        rig.board.push_san(move)
        rig.show(rig.board, "fault")
        rig.press(ply % 2 == 0)
    rig.end("1-0")
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    rig.play(OTHER)
    rig.end("0-1")
    assert stored(rig)[1:] == [(OTHER, "0-1", "")]
    assert "ValueError" not in capsys.readouterr().err
