import pytest

from tracker.prior.openings import Openings, parse_eco

TABLE = """{ A table [with a remark]. }

[ECO "B20"]
[Opening "Sicilian"]

1. e4 c5 *

[ECO "D35a"]
[Opening "QGD"]
[Variation "3...Nf6"]

1. d4 d5 2. c4 e6 { not 2... c6 }
3. Nc3 Nf6 *

[ECO "A00"]
[Opening "Impossible"]

1. Nf3 Nf6 2. Nd2 *
"""


def name(sans, table=TABLE):
    opening = Openings(parse_eco(table)).name(sans.split())
    return opening and (opening.eco, opening.name)


@pytest.mark.parametrize("table", [TABLE, TABLE.replace("\n", "\r\n")])
def test_the_last_named_position_counts(table):
    assert name("e4 c5 a3 a6", table) == ("B20", "Sicilian")


def test_a_transposition_has_the_same_name():
    assert name("c4 Nf6 Nc3 e6 d4 d5 Bg5") == ("D35", "QGD: 3...Nf6")


@pytest.mark.parametrize("sans", ["", "e4", "h4 c5", "Nf3 Nf6 Nd2"])
def test_other_games_have_no_name(sans):
    assert name(sans) is None


def test_the_beginnings_of_lines_are_known():
    openings = Openings(parse_eco(TABLE))
    known = [openings.knows(sans.split()) for sans in ("", "d4 d5 c4", "c4 d5 d4", "d4 c5")]
    assert known == [True, True, True, False]
