"""`chessitize analyse FILE.pgn`."""

import io
import json
import sys

import chess
import chess.pgn
import pytest

from chessitize import cli
from chessitize.analysis import analyst, giving_way, parsing
from chessitize.opponents.engines import EngineSettings, find_engine

MOVES = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0"
GAME = """[White "Zoë"]
[Black "Bo"]
[Result "1-0"]
[TimeControl "300+2"]
[Mine "kept"]

{ Before. } 1. e4! { [%clk 0:05:00] (Best by test) } e5 { [%clk 0:04:50] } ( 1... c5 { Or. } )
2. Qh5 Nc6 { [%clk 0:04:40] } 3. Bc4 Nf6!? { [%clk 0:03:30] } 4. Qxf7# 1-0
"""
needs_engine = pytest.mark.skipif(
    not find_engine(EngineSettings()), reason="run: sudo apt install stockfish"
)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CHESSITIZE_CONFIG", str(tmp_path / "config.toml"))

    def run(text, *options, status=0, engine="absent"):
        (tmp_path / "config.toml").write_text(f'[engine]\nprogram = "{engine}"\n')
        (path := tmp_path / "a.pgn").write_bytes(text.encode() if isinstance(text, str) else text)
        assert cli.main(["analyse", str(path), *options]) == status
        return capsys.readouterr()

    return run


def read(pgn):
    game = chess.pgn.read_game(io.StringIO(pgn))
    assert not game.errors
    return game


@pytest.mark.parametrize("engine", ["absent", pytest.param("stockfish", marks=needs_engine)])
def test_a_game_gains_its_annotations_once_and_loses_nothing(run, engine):
    out, err = run(GAME, engine=engine)
    nodes = list(read(out).mainline())
    assert all(node.eval() for node in nodes)
    assert (nodes[5].nags, nodes[5].eval().white().mate(), nodes[5].clock()) == ({4}, 1, 210)
    assert len(nodes[4].variations) == 2 and nodes[0].nags == {1}
    for kept in ('[Mine "kept"]', "Zoë", "{ Before. }", "(Best by test)", "1... c5"):
        assert kept in out
    assert "3... Nf6??  Blunder" in err and "in 1 min 12 s" in err and "Zoë: accuracy" in err
    assert ("own search" if engine == "absent" else "Analysed by Stockfish") in err
    assert run(out, engine=engine).out == out


def test_json_has_the_same_as_data(run):
    found = json.loads(run(GAME, "--json").out)
    blunder = found["moves"][5]
    assert (blunder["fault"], blunder["eval"], blunder["seconds"]) == ("blunder", "#1", 72)
    assert blunder["better"].startswith("3... ") and found["pgn"] + "\n" == run(GAME).out
    assert found["accuracy"]["white"] > 75 > found["accuracy"]["black"]


def test_a_pass_is_no_fault(run):
    moves = json.loads(run("1. e4 d5 2. -- dxe4", "--json").out)["moves"]
    assert (moves[2]["label"], moves[2]["fault"], len(moves)) == ("2. --", None, 4)


def test_an_earlier_engines_marks_go_and_a_persons_stay(run):
    out = run("1. e4?? { [%eval -9.0,20] } e5? *").out
    assert [node.nags for node in read(out).mainline()] == [set(), {2}]
    assert out.count("%eval") == 2


@pytest.mark.parametrize(
    "text",
    [
        MOVES.encode("utf-16"),
        MOVES.replace(". ", ".").replace(" 3", "\r\n\r\n3").removesuffix(" 1-0"),
        MOVES.replace("Q", "♕").replace("N", "♞").replace("e5", "1… e5 ; a thought\n"),
        '\ufeff[White "Ann"]\ne2e4 e7e5 d1h5 b8c6 f1c4 g8f6 h5f7',
    ],
)
def test_a_game_as_people_save_or_type_it(text):
    (game,) = parsing.games_in("a", text.encode() if isinstance(text, str) else text)
    assert parsing.parse(game, "a").moves == tuple(read(MOVES).mainline_moves())


@needs_engine
def test_several_games_of_every_kind_and_a_bad_one_among_them(run):
    games = [
        '[FEN "6k1/5ppp/8/8/8/8/5PPP/R5K1 b KQ - 0 30"]\n30... Kh8 31. Ra8# 1-0',
        '[Variant "Chess960"]\n[FEN "1r4kr/8/8/8/8/8/8/1R4KR w KQkq -"]\n1. O-O Kg7 *',
        '[Result "0-0"]\n0-0',
        '[White "Bad"]\n1. e5 *',
    ]
    out, err = run("\n\n".join(games), "--json", status=1, engine="stockfish")
    black_first, chess960, empty, bad = map(json.loads, out.splitlines())
    assert [move["label"][:10] for move in black_first["moves"]] == ["30... Kh8?", "31. Ra8#"]
    assert len(list(read(chess960["pgn"]).mainline())) == 2
    assert (empty["moves"], empty["accuracy"]["white"]) == ([], None)
    assert "line 11" in bad["error"] and "1. e5 is illegal" in err
    out, err = run("\n\n".join(games[2:]), status=1)
    assert out.endswith(games[3].replace("\n", "\n\n") + "\n\n") and "has no moves" in err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. e4 e5 2. Ke3", "2. Ke3 is illegal"),
        ("1. d4 d5 2. Nf3 e6 3. Nd2", "3. Nd2 is ambiguous"),
        ("1. e4 e5 2. Sf3", "'Sf3' is not a move"),
        ("1. e4 f6 2. Qh5+ --", "passes while in check"),
        ('[FEN "8/pppppppp/8/8/8/8/PPPPPPPP/8 w - - 0 1"]\n1. e4 *', "pawn game"),
        ('[FEN "4k3/8/8/8/8/8/8/K3R3 w - - 0 1"]\n*', "opposite check"),
        ('[FEN "nonsense"]\n*', "FEN tag is not a position"),
        ('[Variant "Crazyhouse"]\n1. e4 *', "'Crazyhouse'"),
        ("", "holds no game"),
        pytest.param("1. Nf3 Nf6 Ng1 Ng8 " * 251, "at most 1000", id="long"),
        pytest.param('[Round "1"]\n*\n' * 201, "at most 200", id="many"),
        pytest.param(" " * 2_000_001, "larger than 2 MB", id="large"),
    ],
)
def test_a_refusal_names_its_cause(run, text, cause):
    out, err = run(text, status=1)
    assert out == "" and cause in err


def test_an_engine_that_dies_is_named(run, tmp_path):
    (program := tmp_path / "engine").write_text(
        f"#!{sys.executable}\n"
        "while not (line := input()).startswith('go'):\n"
        "    reply = {'uci': 'id name Frail\\nuciok', 'isready': 'readyok'}.get(line, '')\n"
        "    print(reply, flush=True)"
    )
    program.chmod(0o755)
    assert "Frail failed" in run(MOVES, status=1, engine=program).err


def on_clock(state, lichess=""):
    return {"state": state, "guidance": {"terms": {"lichess": lichess}}}


@needs_engine
def test_it_waits_for_a_game_with_its_engine_closed_and_goes_on(run, monkeypatch):
    states = iter(["idle"] * 3 + ["running", "paused", "running"])
    engines, open_engine, open_in_wait = [], analyst.open_engine, []
    monkeypatch.setattr(giving_way, "request", lambda *_: on_clock(next(states, "finished")))
    monkeypatch.setattr(
        analyst, "open_engine", lambda given: engines.append(open_engine(given)) or engines[-1]
    )

    def sleep(_):
        engines[0].returncode.result(60)  # Its process has ended.
        open_in_wait.append(len(engines) - 1)

    monkeypatch.setattr(analyst.time, "sleep", sleep)
    out, err = run(MOVES, engine="stockfish")
    assert (open_in_wait, len(engines), out.count("%eval")) == ([0, 0, 0], 2, 7)
    assert err.count("a game is in progress") == 1


@pytest.mark.parametrize(("state", "status"), [("running", 1), ("paused", 1), ("finished", 0)])
def test_there_is_none_during_a_game_on_lichess(run, monkeypatch, state, status):
    monkeypatch.setattr(giving_way, "request", lambda *_: on_clock(state, "abcd1234"))
    out, err = run("1. e4", status=status)
    assert (out == "", "on lichess" in err) == (status, status)
