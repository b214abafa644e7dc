from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from chessitize.journal.events import decode
from chessitize.journal.record import Record

START = {"version": 1, "kind": "start", "at": 0, "time": "5+3"}
PRESS = {"kind": "press", "at": 1000, "color": True}
KINDS = [
    "press",
    "pause",
    "resume",
    "penalty",
    "correct",
    "rewind",
    "queued",
    "sent",
    "tick",
    "flag",
    "end",
    "reopen",
    "fix",
    "amend",
    "skip",
    "start",
    "later",
]
KEYS = ["at", "color", "ms", "offender", "press", "result", "cause", "tags", "ply", "move", "turn"]
VALUES = st.sampled_from([None, True, -1, 0, 5000, 1.5, "1-0", "board", [], {"White": 1}, {}])


@given(
    st.lists(
        st.fixed_dictionaries(
            {"kind": st.sampled_from(KINDS)}, optional=dict.fromkeys(KEYS, VALUES)
        ),
        max_size=6,
    )
)
def test_malformed_events_never_cost_the_good_ones(events):
    decoded = []
    for event in (START, PRESS, *events, PRESS):
        with suppress(ValueError):
            decoded.append(decode(event))
    record = Record.replay(decoded)
    assert record.clock.after(1).ms(True) == 305_000
    assert record.presses == record.clock.presses >= 2
    assert record.clock_at(10_000).ms(False) >= 0
