import random

import chess
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from chessitize.opponents.pawn_game import PawnBoard, SmallPawnBoard
from chessitize.opponents.pawn_search import DEPTH, WIN, best_pawn_move, pawn_move


def minimax(board, depth):
    """By the game's own rules, with nothing cut off."""
    moves = list(board.legal_moves)
    if not moves:
        return -WIN - depth
    if depth == 0:
        score = 0
        for square, pawn in board.piece_map().items():
            rank = chess.square_rank(square)
            worth = (rank + 1 if pawn.color else board.size - rank) ** 2
            score += worth if pawn.color == board.turn else -worth
        return score
    return max(-minimax(after(board, move), depth - 1) for move in moves)


def after(board, move):
    board = board.copy(stack=False)
    board.push(move)
    return board


def check(board, depth):
    move, score = best_pawn_move(board, list(board.legal_moves), depth)
    scores = {each: -minimax(after(board, each), depth - 1) for each in board.legal_moves}
    assert score == scores[move] == max(scores.values())


@settings(max_examples=40)
@given(st.sampled_from([PawnBoard, SmallPawnBoard]), st.integers(0, 2**32), st.integers(0, 14))
def test_the_search_agrees_with_minimax(kind, seed, plies):
    board, chance = kind(), random.Random(seed)
    pawns = list(board.piece_map())
    for square in chance.sample(pawns, chance.randint(2, 4) if board.size == 5 else 10):
        board.remove_piece_at(square)
    while board.ply() < plies and board.winner() is None:
        board.push(chance.choice(list(board.legal_moves)))
    assume(board.winner() is None)
    check(board, DEPTH)


@pytest.mark.parametrize(
    "fen", ["8/p1p4p/8/1P4P1/8/8/8/8 b - - 0 1", "8/8/8/8/1p4p1/8/P1P4P/8 w - - 0 1"]
)
def test_it_knows_en_passant(fen):
    check(PawnBoard(fen), DEPTH)


def test_it_agrees_on_a_crowded_board():
    check(PawnBoard("8/p1p2p1p/1p4p1/3pp3/2PP1P2/1P4P1/P3P2P/8 w - - 0 1"), 3)


def test_it_sees_a_breakthrough_five_plies_deep():
    board = PawnBoard("8/p1p4p/1p6/P1P5/8/8/7P/8 w - - 0 1")
    moves = list(board.legal_moves)
    board.remove_piece_at(chess.C7)
    assert best_pawn_move(board, moves)[1] == WIN
    assert best_pawn_move(board, moves, DEPTH - 1)[1] < WIN


@pytest.mark.parametrize(("kind", "games"), [(PawnBoard, 6), (SmallPawnBoard, 30)])
def test_it_beats_random_play(kind, games):
    chance, wins = random.Random(1), 0
    for game in range(games):
        board, colour = kind(), game % 2 == 0
        while board.winner() is None:
            moves = list(board.legal_moves)
            board.push(pawn_move(board, chance) if board.turn == colour else chance.choice(moves))
        wins += board.winner() == colour
    assert wins >= 0.9 * games
