import pytest

from chessitize.journal.events import Press, Start
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot
from chessitize.journal.times import pair_presses

LONG = range(1, 801)


@pytest.mark.parametrize(
    ("pressers", "seen", "presses"),
    [
        pytest.param("wbwb", [1, 2, 3, 4], [1, 2, 3, 4], id="plain"),
        pytest.param("wbwb", [1, 1, 3, 4], [1, 2, 3, 4], id="reply already on the board"),
        pytest.param("wbwb", [1, 4, 4, 4], [1, 2, 3, 4], id="pictures missed"),
        pytest.param("wwbw", [1, 3, 4], [1, 3, 4], id="pressed twice"),
        pytest.param("wbbwb", [1, 2, 3, 3, 4, 5], [1, 2, None, 3, 4, 5], id="forgot to press"),
        pytest.param("wbwbwb", [1, 2, 5, 6], [1, 2, 5, 6], id="takeback"),
        pytest.param("wb", [(0, 1), (1, 2), (2, 1)], [1, 2, None], id="looks"),
        pytest.param("", [(0, 1), (0, 2)], [None, None], id="no presses"),
        pytest.param("wb" * 400, LONG, list(LONG), id="long"),
    ],
)
def test_each_ply_gets_the_press_that_completed_it(pressers, seen, presses):
    events = [Press(n, who == "w") for n, who in enumerate(pressers)]
    record = Record.replay([Start(at=0, time="5+0"), *events])
    shots = [Shot(*shot) if isinstance(shot, tuple) else Shot(shot) for shot in seen]
    pairs = pair_presses(record, shots)
    assert [pairs.get(ply) for ply in range(len(shots))] == presses
