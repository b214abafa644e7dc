"""The real daemon and the real computer, driven by pictures and pins alone."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import chess
import cv2
import pytest

from benchmarks import guided
from chessitize.daemon.client import NoDaemon, request
from chessitize.journal.store import GameStore
from chessitize.mock.lichess.messages import parse_game
from chessitize.opponents.pawn_game import SmallPawnBoard
from tests.chessitize.guided.table import picture_of
from tests.chessitize.live import wait_for

LADDER = "8/8/2k5/7p/8/8/R7/1R2K3 w - - 0 1"


def status():
    with suppress(NoDaemon):
        return request("status")


@contextmanager
def power(pictures):
    command = [sys.executable, "-m", "chessitize", "run", "--mock", "--pictures", str(pictures)]
    process = subprocess.Popen(command, process_group=0)
    try:
        yield wait_for(status)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Player:
    def __init__(self, folder, board):
        self.folder, self.board = folder, board
        folder.mkdir()
        self.show(board)

    def show(self, board):
        cv2.imwrite(
            str(scratch := self.folder.with_name("next.jpg")), picture_of(board.board_fen())
        )
        scratch.rename(self.folder / "board.jpg")

    def move(self, move):
        self.board.push(move)
        self.show(self.board)
        request("press", color="white")
        return wait_for(lambda: (now := status())["awaited"] or now["state"] == "finished")

    def make_reply(self):
        self.board.push_uci(status()["awaited"])
        self.show(self.board)
        wait_for(lambda: not status()["awaited"])


@pytest.fixture
def settings(tmp_path, lichess, monkeypatch):
    lines = f'web.listen = "off"\nlichess.url = "{lichess.url}"\ngame.look_interval = 0.05'
    (tmp_path / "config.toml").write_text(lines)
    monkeypatch.setenv("CHESSITIZE_CONFIG", str(tmp_path / "config.toml"))
    monkeypatch.setenv("LICHESS_TOKEN", lichess.token)


def test_a_game_against_the_computer_survives_a_wrong_reply_and_a_power_cut(
    settings, tmp_path, lichess
):
    player = Player(tmp_path / "camera", board := chess.Board(LADDER))
    with power(player.folder):
        request("new", fen=LADDER, computer=1, colour="white")
        reply = chess.Move.from_uci(player.move(board.parse_san("Ra4")))
        mistaken = board.copy()
        mistaken.push(next(move for move in board.legal_moves if move != reply))
        player.show(mistaken)
        wrong = wait_for(lambda: status()["guidance"]["wrong"])
        piece = board.piece_at(reply.from_square).symbol()
        assert {"square": chess.square_name(reply.to_square), "piece": piece} in wrong
        player.make_reply()
        reply = player.move(board.parse_san("Rb2"))
    with power(player.folder) as back:
        assert (back["state"], back["awaited"]) == ("paused", reply)
        request("resume")
        player.make_reply()
        player.move(board.parse_san("Kf1"))
        player.make_reply()
        request("ask", wish="resign")
        game = parse_game(wait_for(lambda: lichess.imports)[0].pgn)
    assert list(game.mainline_moves()) == board.move_stack
    assert (game.headers["Black"], game.headers["Result"]) == ("chessitize level 1", "0-1")


def test_the_clock_wins_a_pawn_game_which_is_kept_here(settings, tmp_path, state, lichess):
    player = Player(tmp_path / "camera", board := SmallPawnBoard())
    with power(player.folder):
        request("new", pawns=5, colour="white")
        while board.winner() is None:
            if player.move(min(board.legal_moves, key=chess.Move.uci)) is not True:
                player.make_reply()
        game = parse_game(wait_for(GameStore(state).find("last").written_pgn))
        assert wait_for(lambda: not status()["uploads_pending"])
    assert list(game.mainline_moves()) == board.move_stack
    assert (game.headers["Result"], lichess.imports) == ("0-1", [])


def test_real_photos_give_sure_moves_and_no_wrong_one(shared):
    counts = guided.read(shared / "more/games/checkmate-cut")
    assert counts == {"plies": 33, "sure": 33, "reply seen": 33}
