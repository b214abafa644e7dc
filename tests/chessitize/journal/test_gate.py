from dataclasses import replace

import chess
import pytest

from chessitize.journal import events
from chessitize.journal.events import Cause
from chessitize.journal.record import Record
from chessitize.journal.shots import Shot
from chessitize.journal.transcript import Signs, Transcript
from chessitize.journal.write_up import write_up
from tests.chessitize.toy import FOOLS_MATE, OPENING
from tracker.reading import Ending, Ply, Reading


def judged(
    *changes, moves=OPENING[:8], presses=None, result="1-0", doubt=None, signs=None, **reading
):
    """`presses` has each ply's press, and then the last press. `doubt` replaces in the last ply."""
    board = chess.Board(reading.setdefault("fen", chess.STARTING_FEN))
    *made_at, last = presses or (*range(1, len(moves) + 1), len(moves))
    plies = [Ply(board.push_san(san), san, 1.0, n) for san, n in zip(moves, made_at, strict=True)]
    plies[-1:] = [replace(ply, **doubt or {}) for ply in plies[-1:]]
    journal = [events.Start(at=0, time="5+3", fen=reading["fen"])]
    journal += [events.Press(n, n % 2 == 1) for n in range(1, last + 1)]
    record = Record.replay([*journal, events.End(99, result, Cause.DECLARED), *changes])
    shots, reading["result"] = (
        tuple(map(Shot, range(last + 1))),
        board.result() if "ending" in reading else "*",
    )
    transcript = Transcript(Reading(plies=tuple(plies), **reading), shots, signs=signs or Signs())
    return write_up("000001-abcd", record, transcript)


@pytest.mark.parametrize(
    ("flaw", "reason"),
    [
        ({"problem": "Lost."}, "could not be read"),
        ({"result": "*"}, "no result"),
        ({"moves": ()}, "no move"),
        ({"confidence": 0.949}, "less than 95% sure"),
        ({"confidence": float("nan")}, "less than 95% sure"),
        ({"signs": Signs(misfit=True)}, "grid did not fit"),
        ({"signs": Signs(odd_start=True)}, "start position"),
        ({"presses": (*range(1, 9), 10)}, "last 2 presses"),
        ({"presses": (1, 2, 3, 4, 9, 10, 11, 12, 12), "signs": Signs((5, 6, 7, 8))}, "in a row"),
        ({"presses": (1, 2, 3, 4, 5, 6, 6, 6, 6)}, "not pressed for"),
        ({"signs": Signs(missed=(7,)), "doubt": {"confidence": 0.97}}, "camera missed"),
        (
            {"moves": FOOLS_MATE, "ending": Ending.CHECKMATE, "ending_confidence": 1.0},
            "contradicts",
        ),
        ({"moves": ["Kb2"], "fen": "7k/7q/8/8/8/8/8/K7 w - - 0 1"}, "contradicts"),
    ],
)
def test_each_flaw_holds_a_game_until_a_person_sends_it(flaw, reason):
    assert reason in judged(**flaw).summary.hold
    assert judged(events.Send(), **flaw).summary.hold == ""


@pytest.mark.parametrize(
    "habit",
    [
        {},
        {"confidence": 0.95, "doubt": {"confidence": 0.96}},
        {"presses": (*range(1, 9), 9)},
        {"presses": (1, 2, 3, 4, 9, 10, 11, 12, 12)},
        {"presses": (1, 2, 3, 4, 7, 8, 9, 10, 10), "signs": Signs((5, 6))},
    ],
    ids=["plain", "a slight doubt", "the loser presses", "a takeback", "two idle presses"],
)
def test_a_sound_game_goes_with_no_question(habit):
    assert (judged(**habit).summary.hold, judged(**habit).question) == ("", None)


def test_a_game_under_correction_goes_only_when_no_doubt_is_left():
    fix, nearly = events.Fix(0, "e2e4"), {"confidence": 0.97, "doubt": {"confidence": 0.97}}
    assert "still in doubt" in judged(fix, **nearly).summary.hold
    assert judged(fix).summary.hold == ""


@pytest.mark.parametrize("repair", [events.Cut(6), events.Unfix(0), events.Undo()])
def test_a_reshaped_game_goes_only_on_a_word_that_follows_the_repair(repair):
    fix, send = events.Fix(0, "e2e4"), events.Send()
    assert "being repaired" in judged(fix, send, repair, events.Amend(result="0-1")).summary.hold
    assert judged(fix, repair, send, events.Amend({"White": "Ann"})).summary.hold == ""


def test_a_doubt_is_asked_about_by_its_alternatives():
    others = ((chess.Move.from_uci("g8e7"), 0.3),)
    question = judged(confidence=0.7, doubt={"confidence": 0.7, "alternatives": others}).question
    assert question.text == "4... Nf6 or Nge7?"
    assert question.answers["Nge7"] == events.Fix(7, "g8e7", asked=True)


def test_an_unsure_promotion_is_asked_about_by_its_piece():
    doubt = {"confidence": 0.6, "alternatives": ((chess.Move.from_uci("c7c8r"), 0.4),)}
    start = {"fen": "8/k1P5/8/1K6/8/8/8/8 w - - 0 1", "moves": ["c8=Q"], "result": "1/2-1/2"}
    question = judged(confidence=0.6, doubt=doubt, **start).question
    assert (question.text, question.answers["Rook"].move) == ("Which piece on c8?", "c7c8r")
