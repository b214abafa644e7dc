import random

import chess
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.prior import features


def mirrored(move):
    return chess.Move(move.from_square ^ 56, move.to_square ^ 56, move.promotion)


def random_board(seed):
    rng, board = random.Random(seed), chess.Board()
    for _ in range(rng.randrange(120)):
        if moves := list(board.legal_moves):
            board.push(rng.choice(moves))
    return board


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_both_colours_see_the_same(seed):
    board = random_board(seed)
    moves = list(board.legal_moves)
    own = features.describe(board, board.move_stack, moves)
    other = features.describe(
        board.mirror(), list(map(mirrored, board.move_stack)), list(map(mirrored, moves))
    )
    assert own.planes.tolist() == other.planes.tolist()
    # Of two equal attackers the one on the lower square captures first, which may matter.
    assert own.moves[:, [0, 1, 2, 3, -1]].tolist() == other.moves[:, [0, 1, 2, 3, -1]].tolist()


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_history_touches_only_its_own_planes_and_column(seed):
    board = random_board(seed)
    moves = list(board.legal_moves)
    told, untold = (features.describe(board, h, moves) for h in (board.move_stack, []))
    told.planes[-features.HISTORY_PLANES :] = 0
    assert told.planes.tolist() == untold.planes.tolist()
    assert told.moves[:, :-1].tolist() == untold.moves[:, :-1].tolist()
    assert not untold.moves[:, -1].any()


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_no_two_traits_of_a_move_share_a_number(seed):
    board = random_board(seed)
    traits = features.traits(features.describe(board, board.move_stack, [*board.legal_moves]).moves)
    assert (np.diff(traits) > 0).all()
    assert (traits < features.TRAITS).all()


def test_planes_have_the_movers_first_rank_first():
    board = chess.Board()
    board.push_san("e4")
    planes = features.unpack(features.describe(board, [], list(board.legal_moves)).planes)
    assert planes.shape == (features.PLANES, 8, 8)
    assert np.argwhere(planes[5]).tolist() == [[0, 4]]
    assert planes[6, 4].tolist() == [0, 0, 0, 0, 1, 0, 0, 0]
