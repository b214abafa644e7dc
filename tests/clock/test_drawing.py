from itertools import combinations

import cv2
import numpy as np
import pytest
import segno
from hypothesis import given
from hypothesis import strategies as st

from clock import lettering
from clock.drawing import draw_panel
from clock.keys import Side
from clock.screen import Code, Diagram, Face, Listing, Note, Prompt


def pixels(panel):
    return np.array(draw_panel(panel).convert("L"))


def scan(picture):
    photo = np.kron(picture, np.ones((6, 6), np.uint8))
    return cv2.QRCodeDetector().detectAndDecode(cv2.GaussianBlur(photo, (0, 0), 1))[0]


@pytest.fixture(scope="module")
def decoder():
    if (
        scan(np.pad(255 - 255 * np.uint8(segno.make_qr("test").matrix), 8, constant_values=255))
        != "test"
    ):
        pytest.skip("Debian builds OpenCV without a QR decoder")


@pytest.mark.usefixtures("decoder")
@pytest.mark.parametrize("caption", [(), ("Saved", "12 waiting")])
@pytest.mark.parametrize(
    "link",
    [
        "https://lichess.org/abcd1234",
        "https://lichess.org/study/abcd1234/efgh5678",
        "http://192.168.100.100:8080/games/000012-3fa9",
        "WIFI:T:WPA;S:chessitize-4f2a;P:correct-horse-battery-staple;;",
    ],
)
def test_the_qr_code_decodes_inside_a_dark_bezel(link, caption):
    assert scan(np.pad(pixels(Code(link, caption)), 20)) == link


@pytest.mark.parametrize("length", [300, 9000])
def test_a_link_too_long_to_draw_says_so(length):
    words = pixels(Note(("Link too long for a QR code",)))
    assert np.array_equal(pixels(Code("x" * length)), words)


@pytest.mark.parametrize("time", ["8.8", "8:08", "88:08", "8:08:08", "10:08:08"])
def test_the_digits_fill_the_height_and_stay_inside(time):
    left, top, right, bottom = draw_panel(Face(time)).getbbox()
    assert bottom - top >= 50
    assert 0 < left < right < 128


def test_every_digit_and_mark_looks_different():
    faces = [Face(f"{digit}.0") for digit in range(10)]
    faces += [Face("0.0", **{mark: True}) for mark in ("running", "flag", "blind")]
    assert len({draw_panel(face).tobytes() for face in faces}) == len(faces)


def test_the_chosen_row_is_always_in_view():
    rows = tuple("abcdefghi")
    for selected in range(len(rows)):
        assert (pixels(Listing("", rows, selected))[16:, -1] > 0).sum() == lettering.LINE_HEIGHT


@given(st.text(st.characters(), max_size=40))
def test_no_name_disturbs_the_digits(name):
    assert np.array_equal(pixels(Face("5:03", name))[12:], pixels(Face("5:03"))[12:])


def test_without_dejavu_accents_are_dropped(monkeypatch):
    monkeypatch.setattr(lettering, "_wide_font", lambda: None)
    letter = lettering.letter.__wrapped__
    assert letter("Dvořák Ян", 128).tobytes() == letter("Dvorák ??", 128).tobytes()


@pytest.mark.parametrize(("size", "pieces"), [(8, ".PNBRQKpnbrqk"), (5, ".Pp")])
def test_any_two_pieces_differ_by_several_pixels_marked_or_not(size, pieces):
    boards = [
        pixels(Diagram((piece * size, *["." * size] * (size - 1)), frozenset(marked))) > 0
        for piece in pieces
        for marked in ((), {(0, column) for column in range(size)})
    ]
    assert min((one != other).sum() for one, other in combinations(boards, 2)) >= 4 * size


@pytest.mark.parametrize("time", ["8.8", "88:08", "10:08:08"])
def test_a_prompt_leaves_both_times_whole_and_the_running_one_inverted(time):
    plain = pixels(Prompt((time, time)))[:19] > 0
    assert plain.any() and np.array_equal(plain[:, :64], plain[:, 64:])
    busy = pixels(Prompt((time, time), Side.RIGHT, "exd8=Q+", ("word " * 30,), "Menu"))[:19] > 0
    assert np.array_equal(busy, np.hstack((plain[:, :64], ~plain[:, 64:])))
