import random

import chess
import pytest

from chessitize.opponents import search
from chessitize.opponents.evaluation import evaluate
from chessitize.opponents.search import MATE, Line, best_line


def wandered(seed):
    chance, board = random.Random(seed), chess.Board()
    while board.ply() < 20 + 8 * seed and not board.is_game_over():
        board.push(chance.choice(list(board.legal_moves)))
    return board.copy(stack=False)


def minimax(board, depth, ply=0):
    if board.is_checkmate():
        return ply - MATE
    if depth == 0:
        return evaluate(board)
    scores = []
    for move in list(board.legal_moves):
        board.push(move)
        scores.append(-minimax(board, depth - 1, ply + 1))
        board.pop()
    return max(scores, default=0)


@pytest.mark.parametrize("seed", range(6))
def test_it_agrees_with_minimax_and_treats_the_colours_alike(seed):
    board = wandered(seed)
    line = best_line(board, 2, 10**6, captures=0)
    assert line.score == minimax(board, 2)
    assert evaluate(board) == evaluate(board.mirror())
    assert board.variation_san(line.moves)


def test_mates_are_counted_in_moves():
    board = chess.Board("r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1")
    line = best_line(board, 3, 20_000)
    assert (line.mate, board.variation_san(line.moves)) == (2, "1. Nf6+ gxf6 2. Bxf7#")
    board.push(line.moves[0])
    assert best_line(board).mate == -1
    for move in line.moves[1:]:
        board.push(move)
    assert (best_line(board), best_line(board).mate) == (Line(-MATE, ()), 0)


def test_exchanges_are_played_out():
    board, grab = chess.Board("4k3/8/2p5/3p4/8/8/3Q3P/4K3 w - - 0 1"), chess.Move.from_uci("d2d5")
    assert best_line(board, 1).moves[0] != grab
    assert best_line(board, 1, captures=0).moves[0] == grab


def test_draws_count_as_nothing():
    assert best_line(chess.Board("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1")) == Line(0, ())
    assert best_line(chess.Board("7k/8/8/8/8/8/8/KN6 w - - 0 1")).score == 0
    assert best_line(chess.Board("7k/8/8/8/8/8/8/KR6 w - - 99 80")).score == 0
    board = chess.Board("7k/8/8/8/8/8/8/KR6 b - - 0 1")
    for move in ("Kh7", "Rc1", "Kh8", "Rb1"):
        board.push_san(move)
    assert best_line(board) == Line(0, (chess.Move.from_uci("h8h7"),))


def test_a_leaning_decides_between_near_equals_but_does_not_outweigh_mate():
    odd = chess.Move.from_uci("h2h3")
    for fen, move in (
        (chess.STARTING_FEN, "h2h3"),
        ("6k1/5ppp/8/8/8/8/7P/R3K3 w - - 0 1", "a1a8"),
    ):
        board = chess.Board(fen)
        leanings = dict.fromkeys(board.legal_moves, -500) | {odd: 0}
        assert best_line(board, 2, leanings=leanings).moves[0].uci() == move


@pytest.mark.parametrize("nodes", [0, 300])
def test_the_effort_is_bounded_on_a_wild_board(monkeypatch, nodes):
    seen = []
    monkeypatch.setattr(search, "evaluate", lambda board: seen.append(1) or evaluate(board))
    board = chess.Board("rnbqkbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNBQKBNR w KQkq - 0 1")
    assert best_line(board, 9, nodes).moves[0] in board.legal_moves
    assert 0 < len(seen) <= nodes + 1
