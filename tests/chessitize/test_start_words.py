import pytest

from chessitize.start_words import start_words
from tracker.fen import board_at


def lined_up(white="RNBQKBNR", black="rnbqkbnr", pawns="pppppppp"):
    return board_at(f"{black}/{pawns}/8/8/8/8/PPPPPPPP/{white} w - - 0 1")


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (lined_up(), ""),
        (lined_up("R1BQKBNR"), "White has no queen's knight"),
        (lined_up("1NB1KBN1"), "White has no queen's rook, queen or king's rook"),
        (lined_up("RNB1KBNR", pawns="ppppp1pp"), "White has no queen. Black has no f-pawn"),
        (lined_up(black="rnbkqbnr"), "Black's king and queen are swapped"),
        (lined_up("RNBKQBNR", "rnbkqbnr"), "Both kings and queens are swapped"),
        (lined_up("RNBQKNBR"), "White's king's bishop and knight are swapped"),
        (lined_up("RBNQKBNR"), "White's queen's knight and bishop are swapped"),
        (lined_up("RNQBKBNR"), "White's queen's bishop and queen are swapped"),
        (lined_up("1NBKQBNR"), "White has no queen's rook. White's king and queen are swapped"),
        (lined_up("RNQNKRBB", "rnqnkrbb"), "Chess960, array 431"),
    ],
)
def test_lined_up_starts_are_put_in_words(board, words):
    assert start_words(board) == start_words(board, exact=True) == words


@pytest.mark.parametrize(
    ("board", "count"),
    [
        (board_at("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"), 3),
        (board_at("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b - - 0 1"), 32),
        (lined_up("RBNKQBNR"), 32),
        (lined_up("RQBQKBNR"), 32),
    ],
)
def test_what_a_few_words_cannot_place_is_only_counted(board, count):
    assert start_words(board) == f"A position of {count} pieces"
    assert start_words(board, exact=True) == ""
