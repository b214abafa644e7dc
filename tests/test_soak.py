"""A short soak passes, and each of its checks fails once what it looks at is spoilt."""

import copy
import shutil
import sys
from dataclasses import replace

import pytest

from benchmarks.soak import checks
from benchmarks.soak.__main__ import soak
from benchmarks.soak.clock import Usage
from benchmarks.soak.players import Game, Score
from chessitize.journal.store import GameStore

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="watches processes through /proc")


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    return soak(tmp_path_factory.mktemp("soak"), games=6, seed=3)


@pytest.fixture
def store(outcome, tmp_path):
    shutil.copytree(outcome.store.folder, tmp_path / "games")
    return GameStore(tmp_path)


def test_games_come_through_every_kind_of_fault(outcome):
    assert outcome.failures() == []
    assert len(outcome.lichess.imports) == 6
    assert outcome.struck["power cut"] >= 1


def test_a_lost_press_is_noticed(outcome, store):
    journal = store.find("last").folder / "journal.jsonl"
    journal.write_text(journal.read_text().replace('"press"', '"tick"', 1))
    (failure,) = checks.stored_games(outcome.score, store)
    assert "presses of" in failure


def test_a_lost_game_is_noticed(outcome, store):
    store.find("last").delete()
    assert list(checks.stored_games(outcome.score, store)) == ["Player 6's game is not stored."]


@pytest.mark.parametrize(
    ("spoil", "failure"),
    [
        (lambda game: [], "in the imports 0 times"),
        (lambda game: [game, game], "in the imports 2 times"),
        (lambda game: [replace(game, pgn=game.pgn.replace("\n\n1. ", "\n\n1. a3 * "))], "wrong"),
    ],
)
def test_a_missing_doubled_or_wrong_upload_is_noticed(outcome, monkeypatch, spoil, failure):
    score, games = copy.deepcopy(outcome.score), outcome.lichess.imports
    first = next(game for game in games if '"Player 1"' in game.pgn)
    score.games[0].disturbed = False
    spoilt = [*(game for game in games if game is not first), *spoil(first)]
    monkeypatch.setattr(outcome.lichess.importer, "games", dict(enumerate(spoilt)))
    assert failure in next(checks.uploads(score, outcome.lichess))


@pytest.mark.parametrize(("comment", "failures"), [("[%clk 0:01:00]", 1), ("Doubtful.", 0)])
def test_a_game_that_missed_pictures_may_be_wrong_only_with_a_warning(
    outcome, monkeypatch, comment, failures
):
    score = Score([replace(outcome.score.games[0], disturbed=True)])
    first = next(game for game in outcome.lichess.imports if '"Player 1"' in game.pgn)
    wrong = first.pgn.split("\n\n")[0] + f"\n\n1. a3 {{ {comment} }} *"
    monkeypatch.setattr(outcome.lichess.importer, "games", {0: replace(first, pgn=wrong)})
    assert len(list(checks.uploads(score, outcome.lichess))) == failures


def score_of(usage):
    return Score([Game("", 0)] * 200, usage=[[usage(n)] for n in range(200)])


@pytest.mark.parametrize("measure", checks.LEEWAY)
def test_a_slow_leak_is_noticed_and_a_passing_peak_is_not(measure):
    level = Usage("worker", 1, 100, 5, 4)

    def grown(by):
        return replace(level, **{measure: getattr(level, measure) + by})

    assert list(checks.levels(score_of(lambda n: grown(50 * (n % 7 == 0))))) == []
    games_a_step = 20 if measure == "megabytes" else 30
    (failure,) = checks.levels(score_of(lambda n: grown(n // games_a_step)))
    assert f"worker's {measure} rose" in failure


def test_lives_too_short_to_show_a_leak_are_a_failure():
    (failure,) = checks.levels(score_of(lambda n: Usage("worker", n // 20, 100, 5, 4)))
    assert "long enough" in failure
