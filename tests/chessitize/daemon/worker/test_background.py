"""What can wait goes in steps, and after the live game."""

import gc

import chess
import pytest

from chessitize.daemon import messages
from chessitize.daemon.new_game import parse_new_game
from chessitize.daemon.worker.background import MOST_READERS
from chessitize.daemon.worker.game_reading import GameReading
from chessitize.daemon.worker.giving_way import giving_way
from chessitize.journal.album import Album
from chessitize.journal.events import Amend, Fix, Reread
from chessitize.journal.store import WriteUp
from chessitize.reading.reader import GameReader
from tests.chessitize import toy
from tests.chessitize.guided.table import picture_of
from tests.chessitize.rig import read_pgn, sans
from tests.chessitize.toy import OPENING
from tracker.fen import board_at

PLIES = 3


def finished(rig):
    rig.show(chess.Board())
    rig.start()
    rig.play(OPENING[:PLIES], seconds=0)
    rig.end("1-0")
    return rig.state.game


def begin(rig):
    rig.show(chess.Board())
    rig.start()


def photograph(rig):
    while not rig.photographer.inbox.empty():
        rig.photographer.step()


def change(rig, game, event):
    """It reaches the reading thread's queue, and no further."""
    rig.worker_runs = False
    rig.change(event, game=game)
    photograph(rig)


def press(rig, san):
    rig.move(san)
    rig.core.press(rig.state.record.side_of(not rig.board.turn), rig.now)
    photograph(rig)


def steps(rig, count):
    for _ in range(count):
        assert rig.reading_thread.step(0)


def read(rig):
    working = (news.picture for news in rig.news if isinstance(news, messages.Working))
    return [(game, shot.press) for game, shot in filter(None, working) if not shot.look]


def run_out(rig):
    while rig.reading_thread.step(0):
        pass
    return [news for news in rig.news if isinstance(news, WriteUp)]


@pytest.mark.parametrize("is_on_the_board", [False, True])
def test_a_press_is_read_ahead_of_the_rest_of_an_old_game(rig, is_on_the_board):
    old = finished(rig)
    if not is_on_the_board:
        begin(rig)
    change(rig, old, Reread())
    steps(rig, 4)
    before = len(read(rig))
    assert 0 < before <= PLIES  # The last picture is still to come.
    if is_on_the_board:
        rig.show(chess.Board())
        rig.core.start(parse_new_game("3+0"), rig.now)
    press(rig, "d4")
    [written] = run_out(rig)
    live = [(rig.state.game, 0)] * is_on_the_board + [(rig.state.game, 1)]
    whole = [(old, number) for number in range(PLIES + 1)]
    assert read(rig) == whole[:before] + live + whole[before:]
    assert sans(read_pgn(written.pgn)) == OPENING[:PLIES]


@pytest.mark.parametrize("call", ["finish", "fix"])
def test_a_press_is_glanced_at_and_read_within_an_old_games_long_call(rig, monkeypatch, call):
    old, seen, real = finished(rig), [], getattr(toy.Reader, call)
    begin(rig)

    def long_call(reader, *arguments):
        if not seen:
            seen.append(rig.reading_thread.glance(rig.camera.frame) is not None)
            press(rig, "d4")
            board_at()  # As the tracker's own calls do, all along.
            reports = [each for each in rig.news if isinstance(each, messages.Progress)]
            seen.append([move["san"] for move in reports[-1].moves])
        return real(reader, *arguments)

    monkeypatch.setattr(toy.Reader, call, long_call)
    change(rig, old, Fix(0, "e2e4"))
    [written] = run_out(rig)
    assert (seen, sans(read_pgn(written.pgn))) == ([True, ["d4"]], OPENING[:PLIES])


def test_the_real_reader_gives_way_often_and_reads_the_same():
    board = chess.Board()
    start = picture_of(board.board_fen())
    board.push_san("e4")
    moved, live, calls = picture_of(board.board_fen()), GameReader(), []

    def whole(reader):
        reader.add(start)
        reader.add(moved)
        return reader.finish()

    def urgent():
        calls.append(len(calls))
        if len(calls) == 10:
            calls.append(whole(live))

    with giving_way(lambda: True, urgent):
        reading = whole(GameReader())
    assert len(calls) > 100
    assert (reading, reading.plies[0].san) == (calls[10], "e4")


def test_scouting_comes_before_an_old_game(rig):
    old = finished(rig)
    change(rig, old, Reread())
    steps(rig, 2)
    rig.show(chess.Board())
    rig.reading_thread.post(rig.reading_thread.scout, rig.camera.frame)
    steps(rig, 1)
    assert (rig.reading_thread.ready_picture is rig.camera.frame, len(read(rig))) == (True, 1)


@pytest.mark.parametrize(("event", "again"), [(Reread(), 2), (Amend({"White": "Ann"}), 0)])
def test_a_newer_change_restarts_the_reading_if_it_bears_on_it(rig, event, again):
    old = finished(rig)
    begin(rig)
    change(rig, old, Reread())
    steps(rig, 4)
    before = read(rig)
    change(rig, old, event)
    [written] = run_out(rig)
    assert [number for _, number in before + read(rig)] == [*range(again), *range(PLIES + 1)]
    assert written.summary.pgn_version == rig.store.game(old).record().pgn_version


def test_few_of_the_games_that_wait_have_a_reader(rig):
    old = [finished(rig) for _ in range(MOST_READERS + 1)]
    begin(rig)
    for game in old:
        change(rig, game, Reread())
    steps(rig, len(old) + PLIES + 5)
    gc.collect()
    readings = [each for each in gc.get_objects() if type(each) is GameReading]
    assert sum(each.game.id in old for each in readings) == 1
    assert [each.summary.id for each in run_out(rig)] == old


def test_games_that_end_faster_than_they_are_read_are_all_written_up(rig):
    rig.worker_runs = False
    for _ in range(MOST_READERS + 2):
        begin(rig)
        photograph(rig)
        press(rig, "e4")
        rig.end("1-0")
        photograph(rig)
    assert [sans(read_pgn(each.pgn)) for each in run_out(rig)] == [("e4",)] * (MOST_READERS + 2)


def test_a_step_crops_one_picture_at_most(rig, monkeypatch):
    old, cropped = finished(rig), []
    monkeypatch.setattr(Album, "crop", lambda *_: cropped.append(step))
    change(rig, old, Reread())
    for step in range(20):  # noqa: B007
        rig.reading_thread.step(0)
    assert len(set(cropped)) == len(cropped) > PLIES


def test_an_old_game_keeps_a_worker_with_a_stuck_camera_going_until_it_is_read(rig):
    old = finished(rig)
    begin(rig)
    change(rig, old, Reread())
    steps(rig, 3)
    assert (rig.reading_thread.waiting, rig.reading_thread.has_games_to_read) == (0, True)
    run_out(rig)
    assert not rig.reading_thread.has_games_to_read
