"""Says in players' words how a start position differs from the usual one."""

import chess

_USUAL = chess.BaseBoard()
_HOME = {
    chess.WHITE: chess.BB_RANK_1 | chess.BB_RANK_2,
    chess.BLACK: chess.BB_RANK_7 | chess.BB_RANK_8,
}
_MOST_NAMED = 3
_NAMES = (
    *("queen's rook", "queen's knight", "queen's bishop", "queen"),
    *("king", "king's bishop", "king's knight", "king's rook"),
)


def start_words(board: chess.Board, *, exact: bool = False) -> str:
    """Nothing for the usual start. With `exact`, nothing unless the words place every piece."""
    if board.board_fen() == _USUAL.board_fen():
        return ""
    if (number := board.chess960_pos(ignore_turn=True, ignore_castling=True)) is not None:
        # Both queens off their colour is far oftener a slip than a game of Chess960.
        if {_swapped(board, color) for color in chess.COLORS} == {"king and queen"}:
            return "Both kings and queens are swapped"
        return f"Chess960, array {number}"
    sentences = [_on_army(board, color) for color in chess.COLORS]
    if None in sentences:
        return "" if exact else f"A position of {chess.popcount(board.occupied)} pieces"
    return ". ".join(filter(None, sentences))


def _on_army(board: chess.Board, color: chess.Color) -> str | None:
    """None if a few words will not do."""
    side, missing = (
        chess.COLOR_NAMES[color].title(),
        chess.SquareSet(_HOME[color] & ~board.occupied),
    )
    swapped = _swapped(board, color)
    if board.occupied_co[color] & ~_HOME[color] or swapped is None or len(missing) > _MOST_NAMED:
        return None
    names = [_name(square) for square in missing]
    lacks = " or ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
    sentences = lacks and f"{side} has no {lacks}", swapped and f"{side}'s {swapped} are swapped"
    return ". ".join(filter(None, sentences))


def _swapped(board: chess.Board, color: chess.Color) -> str | None:
    """The two pieces that stand on each other's squares, if any. None if others are astray."""
    astray = [
        square
        for square in chess.SquareSet(_HOME[color] & board.occupied)
        if board.piece_at(square) != _USUAL.piece_at(square)
    ]
    if not astray:
        return ""
    if [*map(board.piece_at, astray)] != [*map(_USUAL.piece_at, astray[::-1])] or astray[2:]:
        return None
    first, second = map(_name, astray)
    if (first, second) == ("queen", "king"):
        return "king and queen"
    wing, space, kind = second.partition(" ")
    return f"{first} and {kind if space and first.startswith(wing) else second}"


def _name(square: chess.Square) -> str:
    file = chess.square_file(square)
    return f"{chess.FILE_NAMES[file]}-pawn" if _USUAL.pawns >> square & 1 else _NAMES[file]
