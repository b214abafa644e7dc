import sys

import chess
import pytest

from chessitize.reading.prior.judge import TABLES, find_stockfish, judge
from tracker.prior.lookahead import MATE

HANGING_QUEEN = chess.Board("4k3/p7/8/3q4/8/8/P7/3RK3 w - - 0 1")
ENGINE = """
import sys
for line in sys.stdin:
    word = line.split()[0]
    if word == "go":
        {}
    print(dict(uci="uciok", isready="readyok", go="bestmove d1d5").get(word, ""), flush=True)
"""


def engine(on_go):
    return [sys.executable, "-c", ENGINE.format(on_go)]


def test_the_engine_is_asked(tmp_path):
    with judge(engine("print('info depth 1 score cp 123')"), tmp_path) as evaluate:
        assert evaluate(HANGING_QUEEN) == 1.23


@pytest.mark.parametrize("command", [[], ["/no/such/engine"], engine("sys.exit(1)")])
def test_our_own_search_stands_in_for_a_missing_or_dying_engine(command, tmp_path, caplog):
    with judge(command, tmp_path / "absent") as evaluate:
        assert [evaluate(HANGING_QUEEN), evaluate(HANGING_QUEEN)] == [5, 5]
    assert caplog.text.count("Going on without") == bool(command)


def test_an_impossible_position_is_kept_from_the_engine(tmp_path):
    with judge(engine("print('info depth 1 score cp 123')"), tmp_path) as evaluate:
        assert evaluate(chess.Board("4k3/8/8/8/8/8/8/P3K3 w - - 0 1")) == 1


def test_a_damaged_table_is_passed_over(tmp_path, caplog):
    (tmp_path / "kpk.gtb.cp4").write_bytes(b"damaged")
    with judge([], tmp_path) as evaluate:
        assert evaluate(chess.Board("k7/8/8/8/8/8/P7/K7 w - - 0 1")) == 1
    assert "gaviotatb" in caplog.text


@pytest.mark.skipif(not TABLES.is_dir(), reason="needs Debian's gaviotatb")
def test_the_tables_know_a_won_pawn_ending_from_a_drawn_one():
    with judge([]) as evaluate:
        assert evaluate(chess.Board("k7/8/8/8/8/8/P7/K7 w - - 0 1")) == 0
        assert evaluate(chess.Board("4k3/8/4K3/4P3/8/8/8/8 b - - 0 1")) == -MATE


@pytest.mark.skipif(not find_stockfish(), reason="needs stockfish")
def test_stockfish_sees_a_mate_that_our_search_does_not(tmp_path):
    with judge(tables=tmp_path) as evaluate:
        assert evaluate(chess.Board("7k/8/8/8/8/8/R7/1R2K3 w - - 0 1")) > MATE - 1
