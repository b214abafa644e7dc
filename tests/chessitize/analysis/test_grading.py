import pytest

from chessitize.analysis import grading
from chessitize.analysis.spent import seconds_spent
from upload.annotations import Ply, Score

WINS, LOSES = Score(1000, 3), Score(-1000, 3)


@pytest.mark.parametrize(
    ("before", "after", "mark"),
    [
        *((0, -54, ""), (0, -55, "?!"), (0, -110, "?!"), (0, -111, "?"), (0, -168, "?")),
        *((0, -169, "??"), (900, 750, ""), (-50, 300, "")),
        *((0, LOSES, "??"), (-700, LOSES, "??"), (-701, LOSES, "?"), (-1000, LOSES, "?!")),
        *((WINS, 700, "??"), (WINS, 701, "?"), (WINS, 1000, "?!"), (WINS, LOSES, "??")),
        *((WINS, Score(1000, 9), ""), (LOSES, Score(-1000, 1), ""), (50, WINS, "")),
    ],
)
def test_faults_have_lichesss_thresholds_for_either_side(before, after, mark):
    scores = [each if isinstance(each, Score) else Score(each) for each in (before, after)]
    mirrored = [Score(-each.cp, each.mate) for each in scores]
    for nag in (grading.fault(*scores, True), grading.fault(*mirrored, False)):
        assert grading.FAULTS.get(nag, ("", ""))[1] == mark


def test_accuracy_follows_the_published_curves():
    assert grading.win_percent(Score(100)) == pytest.approx(59.1, abs=0.01)
    assert grading.win_percent(Score(5000)) == grading.win_percent(WINS)
    assert [round(grading.move_accuracy(lost)) for lost in (-5, 0, 10, 90)] == [100, 100, 65, 0]
    # White's moves score 100 and 32.4, with weights 0.5 and 12.
    scores = [Score(cp) for cp in (0, 0, 0, -300, -300)]
    assert grading.accuracies(scores, True) == {True: pytest.approx(42.0, abs=0.1), False: 100}
    assert grading.accuracies(scores[:2], False) == {True: None, False: 100}


@pytest.mark.parametrize(
    ("tags", "left", "spent"),
    [
        ({"TimeControl": "60+2"}, [55, 62, 50, 61], [7, 0, 7, 3]),
        ({"TimeControl": "60+2", "GameId": "000001-abcd"}, [55, 62, 50], [9, 2, 7]),
        ({"TimeControl": "60+2", "Site": "https://lichess.org/x"}, [60, 60, 50], [None, None, 12]),
        ({"TimeControl": "60+2"}, [60, 60, 50], [None, None, 12]),
        ({"TimeControl": "60+2"}, [55, None, 50, 61, 170], [7, None, 7, None, None]),
        ({"TimeControl": "60+5d"}, [60, 60, 50, 60], [None, None, 15, None]),
        ({"TimeControl": "2/50:30+1"}, [45, 40, 65, 60, 60], [5, 10, 11, 11, 6]),
        ({"TimeControl": "*60"}, [50, 67, 45], [10, 3, 8]),
        ({"TimeControl": "-"}, [4, 6, 10], [4, 6, 6]),
        ({"WhiteTimeControl": "60", "BlackTimeControl": "30+1"}, [50, 20], [10, 11]),
        ({}, [50, 50, 40, 55], [None, None, 10, None]),
    ],
)
def test_time_spent(tags, left, spent):
    clocks = [[] if each is None else [f"[%clk 0:{each // 60}:{each % 60}]"] for each in left]
    assert seconds_spent([Ply("", comments=each) for each in clocks], tags, True) == spent
