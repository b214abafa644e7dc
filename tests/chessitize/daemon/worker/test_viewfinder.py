import numpy as np
import pytest

from chessitize.daemon.worker.viewfinder import advice_on

GOOD = [[100, 400], [500, 400], [450, 100], [150, 100]]
SMALL = [[100, 200], [200, 200], [200, 100], [100, 100]]
FLAT = [[50, 300], [590, 300], [450, 200], [190, 200]]


@pytest.mark.parametrize(
    ("level", "corners", "words"),
    [
        (120, GOOD, []),
        (20, None, ["dark"]),
        (255, GOOD, ["glare"]),
        (120, SMALL, ["small"]),
        (120, FLAT, ["low"]),
    ],
)
def test_each_poor_view_has_its_advice(level, corners, words):
    picture = np.full((480, 640, 3), level, np.uint8)
    advice = advice_on(picture, corners and np.array(corners, float))
    assert all(word in sentence for word, sentence in zip(words, advice, strict=True))
