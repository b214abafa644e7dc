"""`chessitize analyse ID`: what is kept, and what the study gets."""

import json

import pytest

from chessitize.analysis import giving_way
from chessitize.analysis.analyst import Analyst
from chessitize.journal.events import Amend, Cut, Private, Send, Skip, Start, Unsure
from chessitize.mock.lichess.faults import Fault
from tests.chessitize.backup.clocks import Clock
from upload.lichess import Lichess


def chapters(lichess):
    return [chapter for study in lichess.studies.by_id.values() for chapter in study.chapters[1:]]


def evals(lichess):
    return [chapter.pgn.count("%eval") for chapter in chapters(lichess)]


def test_it_is_kept_until_the_moves_change(clock, monkeypatch):
    game = clock.play()
    plain, first = game.written_pgn(), clock.run("analyse", "last", "--json")
    with monkeypatch.context() as patch:
        patch.delattr(Analyst, "analyse")
        assert clock.run("analyse", 1, "--json").splitlines() == first.splitlines()[:1]
        assert game.written_pgn() == plain
        clock.change(game, Amend({"White": "Cy"}))
        assert "Cy: accuracy" in clock.run("analyse", game.id)
    clock.change(game, Cut(2))
    assert clock.run("analyse", 1).count("%eval") == 2


def test_a_damaged_file_is_made_again_and_a_newer_one_left_alone(clock):
    path = clock.play().folder / "analysis.json"
    path.write_text('{"version": 1, "no')
    clock.run("analyse", 1)
    assert json.loads(path.read_text())["version"] == 1
    path.write_text('{"version": 2}')
    assert "newer chessitize" in clock.run("analyse", 1, status=1)
    assert path.read_text() == '{"version": 2}'


def test_a_game_in_progress_is_refused_by_its_id_and_in_a_file(clock, tmp_path):
    clock.store.game("000001-abcd").append(Start(at=0, time="3+2", tags={}))
    (file := tmp_path / "live.pgn").write_text('[GameId "000001-abcd"]\n\n1. e4 *')
    for name in (1, file):
        assert "is in progress" in clock.run("analyse", name, status=1)


def test_a_stored_analysis_is_withheld_during_a_game_on_lichess(clock, monkeypatch):
    clock.play()
    clock.run("analyse", 1)
    status = {"state": "running", "guidance": {"terms": {"lichess": "abcd1234"}}}
    monkeypatch.setattr(giving_way, "request", lambda *_: status)
    assert "%eval" not in clock.run("analyse", 1, status=1)


def test_a_backup_carries_it(clock, tmp_path, lichess, monkeypatch, capsys):
    path = clock.play().folder / "analysis.json"
    clock.run("analyse", 1)
    kept, backup = path.read_bytes(), clock.backup()
    path.unlink()
    for each in (clock, Clock(tmp_path / "other", lichess, monkeypatch, capsys)):
        each.run("restore", backup)
        assert list(each.files("games/*/analysis.json").values()) == [kept]


def test_the_chapter_is_annotated_in_place_and_nothing_else_is_sent(clock, lichess, monkeypatch):
    clock.config.write_text(clock.config.read_text() + "[broadcast]\nenabled = true\n")
    game = clock.play()
    clock.send_all()
    links, (before,) = clock.entry(game).links(), chapters(lichess)
    assert (len(links), evals(lichess)) == (3, [0])
    with monkeypatch.context() as patch:
        for destination in ("upload.imports", "upload.broadcast.Broadcasts"):
            patch.delattr(f"{destination}.deliver")
        clock.run("analyse", 1)
        clock.send_all()
    assert (chapters(lichess), evals(lichess), before.pgn.count("%clk")) == ([before], [3], 3)
    assert (clock.entry(game).state, clock.entry(game).links()) == ("sent", links)
    for changes, expected in (([Amend({"White": "Cy"})], 3), ([Cut(2), Send()], 0)):
        clock.change(game, *changes)
        clock.send_all()
        assert (evals(lichess), before.tags["White"]) == ([expected], "Cy")


@pytest.mark.parametrize("bar", [Skip(True), Private("Ann"), Unsure()])
@pytest.mark.parametrize("was_sent", [False, True])
def test_a_game_that_may_not_go_stays(clock, lichess, bar, was_sent):
    game = clock.play()
    if was_sent:
        clock.send_all()
    clock.change(game, bar)
    state = clock.entry(game).state
    clock.run("analyse", 1)
    clock.send_all()
    assert (evals(lichess), clock.entry(game).state) == ([0] * was_sent, state)
    if not isinstance(bar, Private):
        clock.change(game, Send())
        clock.send_all()
        assert evals(lichess) == [3]


def test_a_lost_reply_doubles_nothing(clock, lichess):
    clock.config.write_text(
        clock.config.read_text().replace("timeout", "import_games=false\ntimeout")
    )
    clock.play()
    lichess.faults.extend([None] * 4 + [Fault.LOST_REPLY])
    clock.send_all()
    assert (evals(lichess), clock.entry(clock.store.find("1")).state) == ([0], "waiting")
    clock.run("analyse", 1)
    assert evals(lichess) == [3]


def test_an_analysis_that_ends_while_the_chapter_is_sent_follows_it(clock, lichess, monkeypatch):
    clock.play()
    add = Lichess.add_chapter
    monkeypatch.setattr(Lichess, "add_chapter", lambda *all: clock.run("analyse", 1) and add(*all))
    clock.send_all()
    assert evals(lichess) == [3]
