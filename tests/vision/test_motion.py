import cv2
import numpy as np
import pytest

from vision.motion import difference, is_blank, thumbnail

BOARD = np.kron(np.indices((8, 8)).sum(axis=0) % 2 * 100 + 80, np.ones((50, 50))).astype(np.uint8)


def differs(picture, other=BOARD, outline=None):
    return difference(thumbnail(picture, outline), thumbnail(other, outline))


def with_pawn(shade):
    return cv2.circle(BOARD.copy(), (75, 25), 14, shade, -1)


def test_exposure_noise_and_a_slight_shake_are_no_movement():
    noise = np.random.default_rng(0).normal(0, 8, BOARD.shape)
    assert differs(BOARD * 0.6) == differs(BOARD + noise) == 0
    soft = cv2.blur(BOARD, (9, 9))
    assert differs(soft[:, 1:], soft[:, :-1]) == 0


@pytest.mark.parametrize("light", [1, 0.1])
def test_a_pale_pawn_on_a_light_square_is_noticed(light):
    assert differs(with_pawn(215) * light, BOARD * light) >= 4


def test_colour_counts_where_there_is_any():
    coloured = cv2.cvtColor(BOARD, cv2.COLOR_GRAY2BGR)
    assert differs(cv2.circle(coloured.copy(), (75, 25), 14, (130, 180, 200), -1), coloured) >= 4


def test_only_the_outline_is_watched_unless_it_is_out_of_the_picture():
    assert differs(with_pawn(0), outline=np.array([[100, 100], [500, 500]])) == 0
    assert differs(with_pawn(0), outline=np.array([[-90, -90], [-9, -9]])) > 0


def test_black_is_blank_and_a_very_dark_board_is_not():
    assert is_blank(thumbnail(BOARD * 0))
    assert not is_blank(thumbnail(BOARD // 40))
