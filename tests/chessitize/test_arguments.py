import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from chessitize.arguments import parse_fen, parse_result
from chessitize.corners import checked_corners, parse_corners
from chessitize.errors import UsageError
from tests.fuzzing import JSON, SCALARS, mangled
from vision.grid import Grid

SQUARE = [[-2.5, 480], [480, 480], [480, 0], [0, 0]]


@pytest.mark.parametrize(
    "text", ["-2.5,480,480,480,480,0,0,0", " -2.5, 480 480,480 480,0 0,0", str(SQUARE)]
)
def test_corners_as_people_type_them(text):
    assert parse_corners(text) == SQUARE


def test_corners_as_programs_pass_them():
    assert checked_corners(np.array(SQUARE)) == checked_corners(np.ravel(SQUARE)) == SQUARE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "eight numbers"),
        ("1,2,3", "eight numbers"),
        ("a,480,480,480,480,0,0,0", "eight numbers"),
        ("nan,480,480,480,480,0,0,0", "eight numbers"),
        ("1e300,480,480,480,480,0,0,0", "eight numbers"),
        ("0,0,0,0,0,0,0,0", "go round"),
        ("0,480,480,0,480,480,0,0", "go round"),
        ("240,240.00001,480,480,480,0,0,0", "go round"),
        ("0,1,1,1,1,0,0,0", "too few"),
    ],
)
def test_bad_corners(text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_corners(text)


NEAR_A_LINE = st.sampled_from([0, 1e-9, 0.001, 240, 240.00001, 480, -100_000, 100_000])


@given(
    mangled("-2.5,480,480,480,480,0,0,0")
    | JSON
    | st.lists(SCALARS, min_size=8, max_size=8)
    | st.integers(0, 3).flatmap(
        lambda n: st.lists(NEAR_A_LINE, min_size=2, max_size=2).map(
            lambda corner: [*SQUARE[:n], corner, *SQUARE[n + 1 :]]
        )
    )
)
@example([10**400] * 8)
def test_any_corners_are_refused_or_make_a_grid(given):
    try:
        corners = parse_corners(given) if isinstance(given, str) else checked_corners(given)
    except UsageError:
        return
    assert parse_corners(",".join(map(str, np.ravel(corners)))) == corners
    assert np.allclose(Grid.from_corners(corners).corners, corners, atol=1)


def test_castling_rights_that_a_position_cannot_have_are_dropped():
    assert parse_fen("4k3/8/8/8/8/8/8/4K2R w KQkq - 0 1").fen() == "4k3/8/8/8/8/8/8/4K2R w K - 0 1"


def test_a_swap_may_put_two_bishops_on_one_colour_but_adds_no_piece():
    swapped = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKNBR w KQkq - 0 1"
    assert parse_fen(swapped).fen() == swapped
    with pytest.raises(UsageError, match="too much material"):
        parse_fen(swapped.replace("KNBR", "KQBR"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no FEN"), ("e4 e5", "no FEN"), ("8/8/8/8/8/8/8/K7 w - -", "missing king")],
)
def test_bad_positions(text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_fen(text)


def test_results():
    assert parse_result("½–½") == "1/2-1/2"
    with pytest.raises(UsageError, match="1-0, 0-1"):
        parse_result("white")
