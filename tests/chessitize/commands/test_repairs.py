"""Repairs by command and on the page, of games that the real reader reads again."""

import shutil

import chess
import pytest

from chessitize.cli import main
from chessitize.journal.album import Album
from chessitize.journal.events import Cause, End, Press, Queued, Start
from chessitize.journal.shots import Shot
from chessitize.journal.store import GameStore
from chessitize.mock.simulator.scene import Scene
from tests.chessitize.live import wait_for
from tests.chessitize.rig import read_pgn, sans
from tests.chessitize.toy import OPENING, after
from tests.chessitize.web.visitor import Visitor, daemon_with_page

OTHER = ("d4", "d5", "c4")
ODDS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1"


def games(*words):
    return main(["games", *words])


def record(state, boards, fen=None):
    """A game that ended 1-0, with a press for each position after the first."""
    game, scene = GameStore(state).game("000001-abcd"), Scene.demo()
    presses = [Press(1000 * n, not board.turn) for n, board in enumerate(boards[1:], 1)]
    start = Start(at=0, time="5+3", fen=fen, tags={"White": "Ann", "Black": "Bo"})
    game.append(start, Queued(), *presses, End(99_000, "1-0", Cause.DECLARED))
    album = Album(game.pictures)
    for n, board in enumerate(boards):
        album.put(Shot(n), scene.render(board))
    album.save()
    assert games("reread", "1") == 0
    return game


def positions(moves, fen=chess.STARTING_FEN):
    return [after(moves[:n], fen) for n in range(len(moves) + 1)]


def as_stored(game):
    pgn = read_pgn(game.written_pgn())
    return sans(pgn), pgn.headers["White"], pgn.headers["Result"]


def test_a_game_is_cut_shortened_and_renamed_and_each_step_is_undone(state, capsys):
    game, steps = record(state, positions(OPENING[:6])), []
    for edit in ("--plies 4", "--move 3.d4", "--remove-move 3.d4", "--white Zed --result 0-1"):
        steps.append(as_stored(game))
        assert games("edit", "1", *edit.split()) == 0
    assert [moves[3:] for moves, *_ in steps[1:]] == [("Nc6",), ("Nc6", "d4"), ("Nc6",)]
    assert as_stored(game) == (OPENING[:4], "Zed", "0-1")
    assert "Held for review, because it is being repaired" in capsys.readouterr().err
    while steps:
        assert (games("undo", "1"), as_stored(game)) == (0, steps.pop())
    assert games("undo", "1") == 1
    assert "nothing has been repaired" in capsys.readouterr().err


def test_a_wrong_correction_in_mid_game_is_marked_and_can_be_removed(state):
    game = record(state, positions(OPENING[:6]))
    games("edit", "1", "--move", "2.Nh3")
    assert game.summary().doubtful or not game.summary().complete
    assert games("edit", "1", "--remove-move", "2.Nh3") == 0
    assert (as_stored(game)[0], game.summary().doubtful) == (OPENING[:6], False)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("edit 1 --plies 9", "has 4 plies"),
        ("edit 1 --plies -1", "has 4 plies"),
        ("edit 1 --remove-move 1.e4", "only the last move"),
        ("edit 1 --remove-move 2...d6", "is not in the game"),
        ("edit 1 --fen nonsense", "no FEN"),
        ("split 1", "set up again"),
        ("split 1 --press 9", "has 4 presses"),
    ],
)
def test_a_repair_that_cannot_be_is_refused_with_its_cause(state, capsys, words, cause):
    game = record(state, positions(OPENING[:4]))
    before = game.journal.read_bytes()
    assert games(*words.split()) in (1, 2)
    assert (cause in capsys.readouterr().err, game.journal.read_bytes()) == (True, before)


def test_an_odds_game_needs_nothing_typed(state):
    game = record(state, positions(OPENING[:4], ODDS))
    assert (read_pgn(game.written_pgn()).headers["FEN"], as_stored(game)[0]) == (ODDS, OPENING[:4])
    assert not game.summary().hold


def test_a_game_with_the_wrong_start_typed_is_held_until_it_is_given_the_right_one(state):
    game = record(state, positions(OPENING[:4], ODDS), chess.STARTING_FEN)
    assert game.summary().hold
    assert games("edit", "1", "--fen", ODDS) == 0
    assert (read_pgn(game.written_pgn()).headers["FEN"], as_stored(game)[0]) == (ODDS, OPENING[:4])
    assert game.summary().hold == "it is being repaired"


@pytest.fixture
def two_in_one(state):
    return record(state, positions(OPENING[:6]) + positions(OTHER))


def test_one_record_is_split_into_two_games_and_joined_again(state, two_in_one):
    store, before = GameStore(state), as_stored(two_in_one)
    assert games("split", "1") == 0
    assert as_stored(two_in_one) == (OPENING[:6], "Ann", "*")
    assert as_stored(store.find("2")) == (OTHER, "?", "1-0")
    assert store.find("2").summary().hold == "it is being repaired"
    assert len(list(store.find("2").pictures.iterdir())) == 4
    assert games("undo", "1") == 0
    assert (as_stored(two_in_one), len(store.ids())) == (before, 1)
    assert len(list(state.glob("outbox/*/*.json"))) == 1


def test_the_page_repairs_through_the_daemon_while_another_game_is_played(state, two_in_one):
    store = GameStore(state)
    with daemon_with_page(state) as daemon:
        phone, playing = Visitor(daemon.page.port), daemon.ask("new")["game"]

        def repair(action, **fields):
            phone.when("games/1", working=False)
            reply = phone.post(f"games/1/{action}", **fields)
            return reply, len(phone.when("games/1", working=False)["plies"]) - 1

        second = store.game(repair("split", plies=6)[0]["second"])
        assert wait_for(second.written_pgn) and as_stored(second)[0] == OTHER
        assert [repair("cut", plies=4)[1], repair("remove-move", ply=3)[1]] == [4, 3]
        assert repair("position", fen=after(["h3", "h6"]).fen())
        assert two_in_one.record().fen == after(["h3", "h6"]).fen()
        assert [repair("undo")[1] for _ in range(3)] == [3, 4, 6]
    with daemon_with_page(state) as daemon:
        assert (daemon.ask("status")["game"], daemon.ask("status")["state"]) == (playing, "paused")
        phone = Visitor(daemon.page.port)
        repair("undo")
        assert store.ids() == [two_in_one.id, playing]


def test_a_split_is_not_undone_once_the_second_game_has_the_only_pictures(state, two_in_one):
    games("split", "1")
    shutil.rmtree(two_in_one.pictures)
    assert (games("undo", "1"), len(GameStore(state).ids())) == (1, 2)
