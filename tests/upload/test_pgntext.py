import io

import chess.pgn
from hypothesis import given
from hypothesis import strategies as st

from tests.upload.rig import make_game
from upload import pgntext

PGN = make_game().pgn


@given(st.text(st.sampled_from('"\\[]{}\n\r\x00\x1b\u2028 a李') | st.characters(), max_size=20))
def test_any_text_stays_one_tag(name):
    changed = pgntext.with_tags(PGN, {"White": name})
    expected = pgntext.read_tags(PGN) | {"White": pgntext.one_line(name)}
    assert pgntext.read_tags(changed) == expected
    assert dict(chess.pgn.read_headers(io.StringIO(changed))) == expected
    assert changed.encode().partition(b"\n\n")[2] == PGN.encode().partition(b"\n\n")[2]


def test_a_line_of_a_comment_is_not_taken_for_a_tag():
    assert pgntext.read_tags('[Result "*"]\n\n1. e4 {\n[Result "1-0"]\n} *') == {"Result": "*"}
