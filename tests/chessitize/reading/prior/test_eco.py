import pytest

from chessitize.reading.game import game_of
from chessitize.reading.prior import eco
from tests.tracker.prior.test_openings import TABLE
from tests.tracker.sketch import Sketch


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setattr(eco, "TABLE", tmp_path / "eco.pgn")
    return eco.TABLE


def pgn(sketch):
    return game_of(sketch.finish(), [], None).pgn


def test_the_pgn_names_the_opening(table):
    table.write_text(TABLE, "utf-8-sig")
    assert '[ECO "B20"]\n[Opening "Sicilian"]\n' in pgn(Sketch().play("e4 c5 Nf3"))


def test_without_the_table_the_tags_are_left_out(table):
    assert "ECO" not in pgn(Sketch().play("e4 c5"))


def test_a_game_from_another_position_has_no_opening(table):
    table.write_text(TABLE)
    assert "ECO" not in pgn(Sketch("4k3/2p5/8/8/8/8/4P3/4K3 w - - 0 1").play("e4 c5"))


@pytest.mark.skipif(not eco.TABLE.exists(), reason="needs Debian's pgn-extract")
def test_debians_table_is_read():
    reading = Sketch().play("Nf3 c5 e4 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 a3").finish()
    assert eco.opening_tags(reading) == {"ECO": "B90", "Opening": "Sicilian: Najdorf"}
