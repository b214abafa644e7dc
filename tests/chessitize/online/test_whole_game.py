"""A game on the stand-in from pictures and pins alone, with the real reader in the real daemon."""

import io

import chess
import chess.pgn
import cv2

from chessitize.journal.store import GameStore
from chessitize.mock.lichess.live_game import Setup
from chessitize.opponents.lichess.failures import LOST
from tests.chessitize.guided.table import picture_of
from tests.chessitize.live import Plugged, wait_for

GAME = ("e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#")


def test_with_a_wrong_reply_a_network_cut_and_a_power_cut(tmp_path, state, lichess, monkeypatch):
    lichess.token, board = lichess.add_account("ann"), chess.Board()
    (view := tmp_path / "view").mkdir()

    def show(position):
        cv2.imwrite(str(tmp_path / "next.jpg"), picture_of(position.board_fen()))
        (tmp_path / "next.jpg").replace(view / "now.jpg")

    def guidance():
        return clock.ask("status")["guidance"]

    def play(san):
        board.push_san(san)
        show(board)
        clock.ask("button", key="left")

    def reply(san):
        wait_for(lambda: game.board == board)
        with lichess.lock:
            game.move(chess.BLACK, board.push_san(san).uci())

    def make_reply(san):
        assert wait_for(lambda: guidance()["awaited"])["san"] == san
        show(board)
        wait_for(lambda: not (guidance()["awaited"] or guidance()["wrong"]))

    show(board)
    with Plugged(state, view, lichess, monkeypatch, toy=False) as clock:
        clock.choose("Play on lichess")
        with lichess.lock:
            challenge = lichess.pairing.propose("bob", "ann", Setup(), "black")
        wait_for(lambda: "Bob" in clock.ask("screen")["text"])
        clock.choose("Bob")
        clock.choose("Accept")
        wait_for(guidance)
        game = lichess.play.games[challenge.setup.id]
        wait_for(lambda: list(state.rglob("000.jpg")))

        play("e4")
        wrong = board.copy()
        wrong.push_san("e6")
        reply("e5")
        wait_for(lambda: guidance()["awaited"])
        show(wrong)
        belongs = wait_for(lambda: guidance()["wrong"])
        assert {each["square"]: each["piece"] for each in belongs} == {"e5": "p", "e6": ""}
        make_reply("e5")

        with lichess.unplugged():
            wait_for(lambda: guidance()["remark"] == LOST)
            play("Bc4")
            wait_for(lambda: guidance()["thinking"])
        reply("Nc6")
        make_reply("Nc6")
        assert guidance()["remark"] == ""

        with lichess.unplugged():
            play("Qh5")
            wait_for(lambda: guidance()["thinking"])
            clock.ask("button", key="plus")  # It returns once the journal is on the disk.
            clock.cut_power()
        clock.switch_on()
        reply("Nf6")
        make_reply("Nf6")
        play("Qxf7#")
        wait_for(lambda: clock.ask("status")["state"] == "finished")
        [stored] = GameStore(state).newest_first()
        pgn = chess.pgn.read_game(io.StringIO(wait_for(stored.written_pgn)))
        wait_for(lambda: not clock.ask("status")["uploads_pending"])

    assert tuple(node.san() for node in pgn.mainline()) == GAME
    assert list(pgn.mainline_moves()) == game.board.move_stack
    tags = {"White": "Ann", "Black": "Bob", "Result": "1-0", "Site": f"{lichess.url}/{game.id}"}
    assert dict(pgn.headers).items() >= tags.items()
    assert abs(pgn.end().clock() - game.ms(chess.WHITE) / 1000) < 1
    assert sum("/move/" in path for _, path in lichess.requests) == 4
    assert lichess.imports == []
