"""Where no bridge is found, a guess at the position, so that the rest can be read from there."""

from collections.abc import Sequence
from dataclasses import replace

import chess
import numpy as np

from tracker.fit import Fit
from tracker.gaps.distances import FAR
from tracker.gaps.hindsight import PLAY_GOES_ON, hindsight
from tracker.gaps.journey import Journey
from tracker.irregularities import clearing
from tracker.line import Line
from tracker.observation import Observation
from tracker.reading import Ending, Reading, Sequel

_LIKELIEST_FIRST = (chess.QUEEN, chess.KNIGHT)


def position_after(line: Line, observations: Sequence[Observation]) -> chess.Board | None:
    """The pieces of `line`, each where it most easily goes in the first of these pictures.

    None unless play goes on from there.
    """
    sight, later = observations[0].sight, hindsight(observations)
    if sight is None or later.moves < PLAY_GOES_ON:
        return None
    if clearing(sight.evidence, line.codes) is Ending.SET_UP:
        return None
    content = Fit(sight, line.codes).table(None)
    board = chess.Board(None)
    board.turn, board.fullmove_number = later.turn is not chess.BLACK, line.board.fullmove_number
    for colour in chess.COLORS:
        journey = Journey(line, colour, content, content + later.table, unfilled=2 * FAR)
        for source, target in journey.ends(line.codes):
            kinds = later.table[target, 1:7] if colour == chess.WHITE else later.table[target, 7:]
            kind = line.board.piece_type_at(source) or chess.PAWN
            is_promoted = kind == chess.PAWN and chess.BB_SQUARES[target] & chess.BB_BACKRANKS
            if is_promoted or (kinds[kind - 1] < kinds.max() and kind != chess.KING):
                kind = max(_LIKELIEST_FIRST, key=lambda each: kinds[each - 1])
            board.set_piece_at(target, chess.Piece(kind, colour))
    unmoved = np.flatnonzero(Line(board).codes == line.codes).tolist()
    board.chess960 = line.board.chess960
    board.castling_rights = line.board.castling_rights & int(chess.SquareSet(unmoved))
    board.castling_rights = board.clean_castling_rights()
    has_kings = all(board.king(colour) is not None for colour in chess.COLORS)
    return board if has_kings else None


def as_sequels(reading: Reading, first: int) -> tuple[Sequel, ...]:
    """A reading that starts at this picture."""
    return tuple(
        Sequel(part.fen, tuple(replace(ply, picture=ply.picture + first) for ply in part.plies))
        for part in (Sequel(reading.fen, reading.plies), *reading.sequels)
        if part.plies
    )
