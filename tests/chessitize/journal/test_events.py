"""Whatever a journal holds, the game is listed, and the clock starts and plays on."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from chessitize import cli
from chessitize.journal.events import decode
from chessitize.journal.store import GameStore
from tests.chessitize.rig import Rig
from tests.fuzzing import mangled, spoilt

START = {"version": 1, "kind": "start", "at": 0, "boot": "", "time": "2/3+2, 1+2", "freeze": False}
EVENTS = [
    START | {"white_side": "left", "fen": None, "corners": None, "tags": {"White": "Ann"}},
    {"kind": "press", "at": 1000, "color": True},
    {"kind": "pause", "at": 2000},
    {"kind": "penalty", "at": 2000, "offender": True, "ms": 60_000},
    {"kind": "correct", "at": 2000, "white_ms": 9, "black_moves": 1, "white_period": 1},
    {"kind": "rewind", "at": 2000, "press": 0, "ply": 0, "shot": [0, 0]},
    {"kind": "resume", "at": 3000},
    {"kind": "tick", "at": 5000},
    {"kind": "fix", "ply": 0, "move": "e2e4"},
    {"kind": "amend", "tags": {"Black": "Bo"}, "result": "0-1"},
    {"kind": "end", "at": 9000, "result": "1-0", "cause": "board"},
]


def lines(events):
    return b"".join(json.dumps(event).encode() + b"\n" for event in events)


@st.composite
def journals(draw):
    events = EVENTS[: len(EVENTS) - draw(st.booleans())]
    n = draw(st.sampled_from([0, 0, *range(len(events))]))
    if draw(st.integers(0, 3)) == 3:
        return draw(mangled(lines(events)))
    return lines([*events[:n], draw(spoilt(events[n])), *events[n + 1 :]])


def start_up_with(journal):
    with tempfile.TemporaryDirectory() as scratch:
        game = GameStore(Path(scratch)).game("000001-abcd")
        game.folder.mkdir(parents=True)
        (game.folder / "journal.jsonl").write_bytes(journal)
        rig = Rig(Path(scratch))
        if rig.state.in_play:
            rig.core.resume(rig.now)
            rig.press(rig.clock.turn)
            json.dumps([rig.clock.ms(True) / 1000, rig.clock.ms(False) / 1000])
            rig.end("*")
        assert game.summary().state == ("finished" if rig.state.record else "unreadable")
        assert "a fault in" not in (rig.state.error or "")
        rig.start()
        rig.play(["e4"], seconds=0)
        assert rig.moves == ("e4",)


@given(journals())
@example(lines([START | {"fen": "8/8/8 w - - 0 1"}]))
@example(lines([START | {"tags": {"Wh ite": "Ann"}}]))
@example(lines([START | {"time": "1/3"}, {"kind": "correct", "at": 1, "white_moves": 2**31}]))
@example(lines([START, {"kind": "penalty", "at": 1, "offender": True, "ms": 10**400}]))
def test_no_journal_keeps_the_clock_from_playing_on(journal):
    start_up_with(journal)


SUMMARY = {"version": 1, "id": "000001-abcd", "state": "finished", "white": "Ann", "plies": 3}


@given(spoilt(SUMMARY))
def test_no_summary_keeps_a_game_from_being_listed(summary):
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHESSITIZE_STATE_DIR", scratch)
        game = GameStore(Path(scratch)).game("000001-abcd")
        game.append(*map(decode, EVENTS))
        (game.folder / "summary.json").write_text(json.dumps(summary))
        assert cli.main(["games"]) == 0
        assert GameStore(Path(scratch)).summary(game.id).id == game.id
