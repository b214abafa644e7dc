import itertools
from dataclasses import dataclass

import numpy as np
import pytest

from vision.video.picking import Pick, Picker

BOARD = np.float32(np.indices((48, 48)) // 6).sum(axis=0) % 2 * 80 + 90


@dataclass
class Shot:
    time: float
    reach: int = 0
    light: float = 1.0

    def picture(self):
        return self.thumbnail(None).astype(np.uint8)

    def thumbnail(self, outline):
        small = BOARD.copy()
        small[: self.reach, 20:32] = 20
        return small * self.light


def picks(shots):
    picker = Picker()
    picker.watch(Pick(Shot(0), BOARD), np.zeros((4, 2)))
    return list(picker.picks(shots))


def filmed(reaches):
    return [Shot(number / 10, reach) for number, reach in enumerate(reaches)]


def test_each_rest_is_picked_once_however_long():
    found = picks(filmed([0] * 100 + [10, 20, 30] + [40] * 100 + [25, 10] + [0] * 100))
    assert [(p.time, p.frame.reach) for p in found if p.still] == [(0.2, 0), (10.5, 40), (20.7, 0)]
    assert len(found) <= 5


def test_in_blitz_the_frames_with_the_hands_furthest_back_are_picked():
    found = picks(filmed([0] * 5 + [15, 30, 45, 30, 15, 6] * 10 + [20, 40]))
    assert sum(pick.frame.reach == 6 and not pick.still for pick in found) == 10


def test_endless_slow_movement_is_sampled():
    found = picks(filmed([20, 21, 22, 21] * 25))
    assert all(b.time - a.time < 0.4 for a, b in itertools.pairwise(found))
    assert 30 <= len(found) <= 36


def test_one_frame_shown_for_long_is_a_rest():
    shots = [Shot(0), Shot(5, 30), Shot(5.1, 12), Shot(5.13, 5), Shot(9, 30)]
    assert [pick.frame.reach for pick in picks(shots) if pick.still] == [0, 5, 30]


def test_black_frames_and_changes_of_exposure_are_passed_over():
    lights = [0] * 10 + [1] * 5 + [0.9, 0.7, 0.6, 0.6, 1.2] * 10
    found = picks([Shot(number / 10, 0, light) for number, light in enumerate(lights)])
    assert [pick.time for pick in found] == [1.0, 1.2]


@pytest.mark.parametrize(("light", "brightest"), [(0.1, 200), (1, 170)])
def test_only_dark_pictures_are_brightened(light, brightest):
    assert picks([Shot(0, 0, light)])[0].picture.max() == brightest
