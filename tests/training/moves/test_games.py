import gzip
import lzma
from collections import Counter

import chess
import pytest

from training.moves.games import UnreadableError, read_games

ALL = {"training": 1, "validation": 1, "test": 1}
FIRST_MOVES = [chess.Board().san(move) for move in chess.Board().legal_moves]
TWENTY = "".join(f'[White "Zoë"]\n\n1. {san} e6 (1... e5) {{ok}} *\n\n' for san in FIRST_MOVES)


def read(path, shares=ALL):
    counts = Counter()
    return list(read_games([path], shares, counts)), dict(counts)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("club.pgn", TWENTY.encode()),
        ("club.PGN", TWENTY.replace("\n", "\r\n").encode("utf-8-sig")),
        ("club.pgn", TWENTY.encode("latin-1")),
        ("club.pgn", TWENTY.encode("utf-16")),
        ("club.pgn.gz", gzip.compress(TWENTY.encode(), mtime=0)),
        ("club.pgn.xz", lzma.compress(TWENTY.encode())),
    ],
    ids=["plain", "bom and crlf", "latin-1", "utf-16", "gzip", "xz"],
)
def test_games_are_split_60_20_20_however_they_were_saved(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    games, skipped = read(tmp_path)
    assert Counter(game.part for game in games) == {"training": 12, "validation": 4, "test": 4}
    assert ({len(game.moves) for game in games}, skipped) == ({2}, {})


def test_a_sample_keeps_each_game_in_its_part(tmp_path):
    (tmp_path / "club.pgn").write_text(TWENTY)
    sample, skipped = read(tmp_path, {"training": 0.5})
    assert set(sample) < {game for game in read(tmp_path)[0] if game.part == "training"}
    assert (len(sample), skipped) == (6, {"not sampled": 14})


def test_what_cannot_be_learnt_from_is_skipped_and_counted(tmp_path):
    games = [
        "1. e4 *",
        "1. e4 *",
        "1. e4 Ke7 *",
        "1. d4 -- 2. e4 *",
        '[FEN "nonsense"]\n\n1. c4 *',
        '[FEN "8/8/8/8/8/8/8/R7 w - - 0 1"]\n\n1. Ra2 *',
        '[Variant "Atomic"]\n\n1. Nf3 *',
        '[Variant "Unheard of"]\n\n1. Nf3 *',
        '[TimeControl "60+0"]\n\n1. g3 *',
        '[Event "Forfeit"]\n\n1-0',
    ]
    (tmp_path / "club.pgn").write_text("\n\n".join(games))
    good, skipped = read(tmp_path)
    assert len(good) == 1
    assert skipped == {"duplicate": 1, "bad": 4, "variant": 2, "fast": 1, "empty": 1}


def test_awkward_samples(shared):
    games, skipped = read(shared / "pgn/samples")
    assert skipped["variant"] == 8
    assert len(games) >= 10


@pytest.mark.parametrize("content", [None, b"not xz", lzma.compress(TWENTY.encode())[:-30]])
def test_a_missing_or_damaged_file_is_named(content, tmp_path):
    if content:
        (tmp_path / "club.pgn.xz").write_bytes(content)
    with pytest.raises(UnreadableError, match=r"club\.pgn\.xz"):
        read(tmp_path / "club.pgn.xz")
