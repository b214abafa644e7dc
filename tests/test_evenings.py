"""A few evenings of the benchmark, and its judge."""

import pytest

from benchmarks.evenings.__main__ import LEAST_PUBLISHED, evening, judge, run
from chessitize.journal.store import GameStore


def check(outcomes):
    verdicts = [verdict for verdicts, _, _ in outcomes for verdict in verdicts]
    assert [each for each in verdicts if each[0] in ("WRONG", "LOST")] == []
    published = sum(verdict == "published" for verdict, _ in verdicts)
    assert published >= LEAST_PUBLISHED * sum(results for _, _, results in outcomes)


def test_evenings_with_habits_and_faults():
    check([run(seed, toy=True, faults=True) for seed in range(4)])


def test_evenings_on_real_photos(shared):
    check([run(seed, toy=False, faults=True) for seed in range(2)])


@pytest.mark.parametrize("spoil", ["result", "move", "twice", "delete"])
def test_the_judge_notices_a_wrong_or_lost_game(tmp_path, spoil):
    played, clock = evening(tmp_path, 1, toy=True, faults=False, games=1)
    sent, store = [each.pgn for each in clock.lichess.imports], GameStore(tmp_path)
    assert [verdict for verdict, _ in judge(played, sent, store)] == ["published"]
    if spoil == "result":
        played[0].result = "1/2-1/2"
    elif spoil == "move":
        played[0].moves.pop()
    elif spoil == "twice":
        sent.append(sent[0])
    else:
        store.find("1").delete()
    verdicts = {verdict for verdict, _ in judge(played, sent, store)}
    assert "WRONG" in verdicts
    assert ("LOST" in verdicts) == (spoil in ("move", "delete"))
