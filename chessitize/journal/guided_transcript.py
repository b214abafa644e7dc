"""A guided game's transcript, which needs no picture."""

from contextlib import suppress

import chess

from chessitize.journal.record import Record
from chessitize.journal.shots import Shot
from chessitize.journal.transcript import Transcript
from chessitize.opponents.pawn_game import PawnBoard, board_for
from tracker.reading import Ending, Ply, Reading

_FIFTY_MOVES = 100


def guided_transcript(record: Record) -> tuple[Transcript, chess.Board]:
    """With the position that it leads to."""
    assert record.guided
    board = board_for(record.guided.terms, record.start.fen or chess.STARTING_FEN)
    fen, plies = board.fen(), []
    with suppress(ValueError):
        for each in record.guided.plies:
            move = board.parse_uci(each.move.uci)
            plies.append(Ply(move, board.san_and_push(move), 1.0, each.press))
    is_whole = len(plies) == len(record.guided.plies)
    problem = None if is_whole else "The journal has lost the next move."
    ending, result = ending_of(board, claims=not record.guided.terms.lichess)
    sure = float(result != "*")
    reading = Reading(fen, tuple(plies), 1.0, problem, (), ending, sure, result)
    shots = tuple(map(Shot, range(record.presses + 1)))
    return Transcript(reading, shots, record.reading_version), board


def ending_of(board: chess.Board, *, claims: bool) -> tuple[Ending | None, str]:
    """With `claims`, a third repetition and fifty moves end it, as nobody is there to claim."""
    if isinstance(board, PawnBoard):
        return None, {True: "1-0", False: "0-1", None: "*"}[board.winner()]
    if outcome := board.outcome():
        stalemate = Ending.STALEMATE if board.is_stalemate() else Ending.FORCED_DRAW
        return Ending.CHECKMATE if board.is_checkmate() else stalemate, outcome.result()
    is_drawn = claims and (board.halfmove_clock >= _FIFTY_MOVES or board.is_repetition())
    return (Ending.FORCED_DRAW, "1/2-1/2") if is_drawn else (None, "*")
