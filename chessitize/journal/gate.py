"""The one gate: a game is published by itself only on positive evidence that it was played so.

A skipped or private game never gets this far. Those are people's decisions, in `publication.py`.
"""

from collections import Counter
from itertools import groupby

import chess

from chessitize.journal.record import Record
from chessitize.journal.times import crossed_presses, pair_presses
from chessitize.journal.transcript import Transcript, is_start_sure
from tracker.dead import cannot_win
from tracker.reading import SURE_ENDING, Reading

LEAST_CONFIDENCE = 0.95
WINNERS = {"1-0": chess.WHITE, "0-1": chess.BLACK}
_REPETITION = 4
"""So many plies can be played and leave the pieces as they were."""


def reason_to_hold(record: Record, transcript: Transcript, result: str) -> str:
    """It follows "because". Empty if the game may go."""
    reading, signs, review = transcript.reading, transcript.signs, record.repairs.review
    origin = record.start.origin
    if record.publication.vouched or record.is_forfeit or record.stays_here:
        return ""
    if not reading.complete:
        return "it could not be read to its end"
    if result == "*":
        return "it has no result"
    if not reading.plies:
        return "it has no move"
    if record.guided:  # Each move was sure, or else confirmed, before the next was made.
        return "its result contradicts the board" * _contradicts(reading, result)
    if all(shot.look for shot in transcript.ply_shots) and not record.fixes:
        return "it has no move that the clock was pressed for"
    if signs.misfit:
        return "the grid did not fit the board"
    if signs.odd_start:
        return "its first picture does not show the start position"
    if not is_start_sure(reading):
        return "its start position is in doubt"
    if has_sides_crossed(record, transcript):
        return "the clock took each player for the other"
    if count := idle_at_end(record, transcript):
        return f"no move was seen at its last {'press' if count == 1 else f'{count} presses'}"
    if _skips_presses(record, transcript):
        return "no move was seen at several presses in a row"
    if plies_vouched_for(record, transcript) is not None:
        return "moves were seen at its end that the clock was not pressed for"
    if _contradicts(reading, result):
        return "its result contradicts the board"
    if not reading.confidence >= LEAST_CONFIDENCE:
        return f"its moves are less than {LEAST_CONFIDENCE:.0%} sure"
    near_gap = {press + step for press in signs.missed for step in (0, 1)}
    if any(p.doubtful and transcript.shots[p.picture].press in near_gap for p in reading.plies):
        return "a move that the camera missed is in doubt"
    if review == "reshaping" or (origin and origin.by_hand):
        return "it is being repaired"
    if review and any(ply.doubtful for ply in reading.plies):
        return "it is being corrected, and a move is still in doubt"
    return ""


def has_sides_crossed(record: Record, transcript: Transcript) -> bool:
    """A scanned position may not have shown on which side White sat."""
    shots, first = transcript.ply_shots, transcript.first_mover
    return record.start.scan and crossed_presses(record, shots, first) > 0


def idle_at_end(record: Record, transcript: Transcript) -> int:
    """How many presses ended a turn after the last ply, if that is more than chance explains.

    Whoever resigns may press once. After a flag or a mate, people press for no reason.
    """
    reading, shots = transcript.reading, transcript.ply_shots
    if record.repairs.cut is not None or is_decided(reading):
        return 0
    fixed, seen = {ply for ply, _ in record.fixes}, len(shots)
    while seen - 1 in fixed:
        seen -= 1
    after = shots[seen - 1].press + bool(shots[seen - 1].look) if seen else 0
    flag = record.presses_before_flag
    last = record.presses_in_game if flag is None else min(flag, record.presses_in_game)
    count = sum(p.switched and not p.undone for p in record.pressed[after:last]) - len(shots) + seen
    is_adding = seen < len(shots) and not record.repairs.answers
    return count if count > (0 if is_adding else 1) else 0


def plies_vouched_for(record: Record, transcript: Transcript) -> int | None:
    """If the last plies seen may have been analysis: how many came before them."""
    reading, shots = transcript.reading, transcript.ply_shots
    if record.repairs.cut is not None:
        return None
    if reading.unpressed and not transcript.signs.went_back:
        return len(shots)
    sure = max((ply + 1 for ply, _ in record.fixes), default=0)
    count = len(shots)
    while count > sure and _was_pressed_in_a_pause(record, shots[count - 1]):
        count -= 1
    if count < len(shots):
        return count
    if count > sure and shots[-1].look and not is_decided(reading) and _is_put_back(reading):
        return count - 1
    paired = pair_presses(record, shots, transcript.first_mover)
    count -= is_decided(reading)  # A mate needs no press.
    unpaired = [ply for ply in range(max(sure, count - 3), count) if ply not in paired]
    if len(unpaired) < 2:
        return None
    return max(sure, shots.index(shots[unpaired[0]]))


def is_decided(reading: Reading) -> bool:
    """Whether the board surely shows a result."""
    return reading.result != "*" and reading.ending_confidence >= SURE_ENDING


def _is_put_back(reading: Reading) -> bool:
    """Whether the last move only brings a piece to where it began, or to where it just was."""
    board = reading.board()
    move = board.pop()
    own = board.move_stack[-2:-1]
    is_home = board.piece_at(move.from_square) == board.root().piece_at(move.to_square)
    return is_home or own == [chess.Move(move.to_square, move.from_square)]


def _was_pressed_in_a_pause(record: Record, shot: tuple[int, int]) -> bool:
    press, look = shot
    return bool(press and not look and record.pressed[press - 1].paused)


def _skips_presses(record: Record, transcript: Transcript) -> bool:
    """A picture that froze for a while may have hidden moves that left no trace."""
    made = Counter(shot.press + bool(shot.look) for shot in transcript.ply_shots)
    idle, last = set(transcript.signs.idle) - set(made), max(made, default=0)
    counted = [n for n, p in enumerate(record.pressed[:last], 1) if p.switched and not p.undone]
    run = 0
    for is_idle, group in groupby(counted, idle.__contains__):
        presses = list(group)
        plies = made[presses[0]]
        if not is_idle and plies <= run and (run >= _REPETITION or plies > 1):
            return True
        run = len(presses) if is_idle else 0
    return False


def _contradicts(reading: Reading, result: str) -> bool:
    if is_decided(reading):
        return reading.result != result
    return result in WINNERS and cannot_win(reading.board(), WINNERS[result])
