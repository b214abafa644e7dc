"""What to ask the players about a game that the gate holds."""

import chess

from chessitize.journal import gate
from chessitize.journal.events import Amend, Cause, Cut, Fix, Position
from chessitize.journal.record import Record
from chessitize.journal.store import Question
from chessitize.journal.transcript import Transcript, is_start_sure
from chessitize.start_words import start_words
from tracker.fen import board_at
from tracker.reading import Ply, Reading

MOST_QUESTIONS = 3
_MOST_ALTERNATIVES = 3
_WORTH_OFFERING = 0.002
_MOST_LETTERS = 60
"""With the rest of the question, no more is sure to fit on the display."""

WHO_WON = Question(
    "Who won?",
    {
        "White won": Amend(result="1-0"),
        "Black won": Amend(result="0-1"),
        "Draw": Amend(result="1/2-1/2"),
    },
)


def question_on(record: Record, transcript: Transcript, result: str) -> Question | None:
    reading, signs, end = transcript.reading, transcript.signs, record.end
    known = record.publication
    if record.guided or not end or not reading.plies or record.repairs.review == "reshaping":
        return None
    may_ask = record.repairs.answers < MOST_QUESTIONS and not (known.skipped or known.private)
    can_mend = reading.complete and not (signs.misfit or signs.odd_start)
    can_mend &= not gate.has_sides_crossed(record, transcript)
    on_moves = _on_moves(record, transcript) if may_ask and can_mend else None
    if result != "*" or end.cause is Cause.DECLARED or record.repairs.result:
        return on_moves if result != "*" else None
    return on_moves if on_moves and reading.result != "*" else WHO_WON


def _on_moves(record: Record, transcript: Transcript) -> Question | None:
    reading = transcript.reading
    if not is_start_sure(reading):
        return None if record.start.scan else _on_start(reading)
    plies, seen = reading.plies, reading.plies + reading.unpressed
    pressed = gate.plies_vouched_for(record, transcript)
    if pressed:
        ends = range(pressed, len(seen) + 1)
        answers = {_name(reading, n - 1): _ending_at(reading, n) for n in ends}
        return Question("Which was the last move?", answers)
    if gate.idle_at_end(record, transcript):
        last = _name(reading, len(plies) - 1)
        return Question(f"Was {last} the last move?", {"Yes": Cut(len(plies), asked=True)})
    fixed = {ply for ply, _ in record.fixes}
    open_plies = [n for n, ply in enumerate(plies) if n not in fixed and ply.confidence < 1]
    if not open_plies:
        return None
    least_sure = min(open_plies, key=lambda n: plies[n].confidence)
    index = next((n for n in open_plies if plies[n].doubtful), least_sure)
    return _on_ply(reading, index, plies[index])


def _on_start(reading: Reading) -> Question | None:
    """Only if the words say all that a yes would confirm."""
    board = board_at(reading.fen)
    number = board.chess960_pos()
    if reading.fen == chess.STARTING_FEN:
        text = "Did the pieces start as usual?"
    elif number is not None:
        text = f"Did the pieces start as {board.board_fen()[-8:]}, from a to h?"
    elif 0 < len(words := start_words(board, exact=True)) <= _MOST_LETTERS:
        text = f"At the start: {words}. Right?"
    else:
        return None
    return Question(text, {"Yes": Position(reading.fen, confirms=True, asked=True)})


def _ending_at(reading: Reading, plies: int) -> Cut | Fix:
    """Moves that were not pressed join the game only by a correction."""
    if plies <= len(reading.plies):
        return Cut(plies, asked=True)
    return Fix(plies - 1, reading.unpressed[plies - len(reading.plies) - 1].move.uci(), asked=True)


def _on_ply(reading: Reading, index: int, ply: Ply) -> Question:
    board, name = _board_before(reading, index), _name(reading, index)
    others = [move for move, odds in ply.alternatives if odds >= _WORTH_OFFERING]

    def fix(move: chess.Move) -> Fix:
        return Fix(index, move.uci(), asked=True)

    if ply.move.promotion and all(move.to_square == ply.move.to_square for move in others[:1]):
        kinds = chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT
        moves = (chess.Move(ply.move.from_square, ply.move.to_square, kind) for kind in kinds)
        pieces = {chess.piece_name(k).title(): fix(m) for k, m in zip(kinds, moves, strict=True)}
        return Question(f"Which piece on {chess.square_name(ply.move.to_square)}?", pieces)
    if others:
        choices = {board.san(m): fix(m) for m in (ply.move, *others[:_MOST_ALTERNATIVES])}
        return Question(f"{name} or {board.san(others[0])}?", choices)
    no = {"No": Cut(index, asked=True)} if index == len(reading.plies) - 1 else {}
    return Question(f"Was {name} played?", {"Yes": fix(ply.move), **no})


def _board_before(reading: Reading, index: int) -> chess.Board:
    board = board_at(reading.fen)
    for ply in (reading.plies + reading.unpressed)[:index]:
        board.push(ply.move)
    return board


def _name(reading: Reading, index: int) -> str:
    """As "23. Rfe1" or "23... Rfe8"."""
    move = (reading.plies + reading.unpressed)[index].move
    return _board_before(reading, index).variation_san([move])
