import random
import subprocess
import sys

import chess
import chess.variant
import pytest

from chessitize import ChessitizeError, choose_move
from chessitize.opponents.engine import open_engine
from chessitize.opponents.engine_levels import EFFORTS, engine_move
from chessitize.opponents.levels import MANNERS, own_move
from clock.guidance import LEVELS
from tests.chessitize.opponents.engines import STOCKFISH, Plain, needs_stockfish, soon

BACK_RANK = "6k1/5ppp/8/8/8/1n6/5PPP/4R1K1 w - - 0 1"


def use(settings, tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text(f'[engine]\nprogram = "{settings}"')
    monkeypatch.setenv("CHESSITIZE_CONFIG", str(tmp_path / "config.toml"))


def test_every_level_has_a_way_to_play():
    assert [*MANNERS, *EFFORTS] == list(LEVELS)


@pytest.mark.parametrize("level", MANNERS)
def test_a_low_level_varies_and_mates_when_it_can(level):
    openings = {own_move(chess.Board(), level, random.Random(seed)) for seed in range(6)}
    assert len(openings) > 1
    assert choose_move(chess.Board(BACK_RANK), level).uci() == "e1e8"


def test_a_won_ending_is_finished():
    board, chance = chess.Board("8/8/8/4k3/8/8/8/KR6 w - - 0 1"), random.Random(1)
    while not board.is_game_over() and board.ply() < 70:
        board.push(own_move(board, 1 if board.turn else 3, chance))
    assert board.result() == "1-0"


def test_level_4_finds_a_fork():
    board = chess.Board("r3k2r/ppp2ppp/8/3N4/8/8/PPP2PPP/4K2R w Kkq - 0 1")
    assert {own_move(board, 4, random.Random(seed)).uci() for seed in range(3)} == {"d5c7"}


@needs_stockfish
def test_the_high_levels_mate_vary_and_play_chess960():
    chance = random.Random(1)
    with open_engine(STOCKFISH) as engine:
        for level in EFFORTS:
            assert engine_move(engine, chess.Board(BACK_RANK), level, chance, 60).uci() == "e1e8"
        assert len({engine_move(engine, chess.Board(), 8, chance, 60) for _ in range(10)}) > 1
        board = chess.Board("2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1", chess960=True)
        assert board.san(engine_move(engine, board, 8, chance, 60)) == "O-O-O#"


def test_the_board_is_left_alone_and_a_seed_fixes_the_move():
    board = chess.Board()
    board.push_san("e4")
    before, moves = board.copy(), set()
    for _ in range(4):
        random.seed(3)
        moves.add(choose_move(board, 1))
    assert (len(moves), board, board.move_stack) == (1, before, before.move_stack)


@pytest.mark.parametrize(
    ("board", "level", "words"),
    [
        *((chess.Board(), level, "is no level") for level in (0, 9, "3", 2.0, True, None)),
        (chess.STARTING_FEN, 1, "not a str"),
        (chess.variant.AtomicBoard(), 1, "not a AtomicBoard"),
        (chess.Board(None), 8, "missing king"),
        (chess.Board("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"), 8, r"over \(stalemate"),
        (chess.Board("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1"), 1, r"over \(checkmate"),
    ],
)
def test_what_cannot_be_played_is_refused(board, level, words):
    with pytest.raises(ChessitizeError, match=words) as raised:
        choose_move(board, level)
    assert isinstance(raised.value, ValueError)


def test_a_high_level_says_that_its_engine_is_absent_or_broken(tmp_path, monkeypatch):
    use("no-such-engine", tmp_path, monkeypatch)
    with pytest.raises(ChessitizeError, match="'no-such-engine' is not there"):
        choose_move(chess.Board(), 5)
    plain = Plain(tmp_path, "dies")
    use(plain.settings.program, tmp_path, monkeypatch)
    with pytest.raises(ChessitizeError, match="failed twice"):
        choose_move(chess.Board(), 5)


def test_python_exits_after_a_high_level_with_any_engine(tmp_path, monkeypatch):
    plain = Plain(tmp_path)
    use(plain.settings.program, tmp_path, monkeypatch)
    script = (
        "import sys, chessitize; assert 'chess' not in sys.modules; "
        "import chess; print(chessitize.choose_move(chess.Board(), 6))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.stdout, done.stderr) == (b"h2h4\n", b"")
    assert soon(plain.has_ended)
