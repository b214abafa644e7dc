"""The opponent on lichess, against the stand-in, with the test as the clock."""

from dataclasses import replace

import chess
import pytest

from chessitize.journal.events import Cause
from chessitize.mock.lichess.faults import Fault
from chessitize.mock.lichess.live_game import Setup
from chessitize.opponents.lichess import remote
from chessitize.opponents.lichess.failures import LOST
from chessitize.opponents.lichess.line import Account
from chessitize.opponents.lichess.states import GameState
from chessitize.opponents.opponent import Ended, Offered, Played, Remark, Standing
from clock.guidance import Terms
from tests.chessitize.online.waiting import QUICK, until, until_all_is_let_go
from upload.gate import Gate
from upload.players import Link, Players

OPENED = ("e2e4", "e7e5")


class Table:
    """Ann is White at the clock, and Bob is on lichess."""

    def __init__(self, lichess, folder):
        self.lichess, self.players, self.words = lichess, Players(folder), []
        self.token, self.remote = lichess.add_account("ann"), None
        self.players.add("Ann", link=Link(self.token))

    def begin(self, moves=(), patience=QUICK, **setup):
        self.game = self.lichess.play.start("ann", "bob", Setup(**setup))
        for move in moves:
            self.game.move(self.game.board.turn, move)
        self.terms = Terms((False,), lichess=self.game.id, player="Ann")
        account = Account(self.lichess.url, self.players, "Ann", patience)
        self.remote = remote.Remote(account, self.terms, self.words.append)
        return self

    def connect(self):
        self.remote.follow(self.standing(self.game.moves))
        until(lambda: self.said(Played))
        return self

    def standing(self, moves, unheard=0):
        fen = self.game.setup.fen
        return Standing("g", self.terms, fen, tuple(moves), len(moves) - unheard)

    def press(self, move):
        self.remote.follow(self.standing((*self.said(Played)[-1].moves, move), 1))

    def ask(self, wish):
        self.remote.ask(self.standing(self.said(Played)[-1].moves), wish)

    def bob(self, action, *arguments):
        with self.lichess.lock:
            getattr(self.game, action)(chess.BLACK, *arguments)

    def said(self, kind):
        return [word for word in self.words if isinstance(word, kind)]

    def until_played(self, *moves):
        until(lambda: self.said(Played) and self.said(Played)[-1].moves == moves)

    def until_remark(self, text):
        until(lambda: text in [each.text for each in self.said(Remark)])

    @property
    def sent(self):
        return [path.split("/")[-1] for _, path in self.lichess.requests if "/move/" in path]


@pytest.fixture
def table(lichess, state):
    yield (table := Table(lichess, state))
    table.remote.close()
    until_all_is_let_go(lichess)
    assert table.token not in repr(table.words)


def test_a_game_is_played_to_its_end_while_uploads_pause(table, state):
    (state / "outbox").mkdir(exist_ok=True)
    Gate(state / "outbox").pause(60)
    table.begin(seconds=300).connect()
    moves = ("f2f3", "e7e5", "g2g4", "d8h4")
    for ply in (0, 2):
        table.press(moves[ply])
        table.until_played(*moves[: ply + 1])
        table.bob("chat", "hello")
        table.bob("move", moves[ply + 1])
        table.until_played(*moves[: ply + 2])
    until(lambda: table.said(Ended))
    ms = table.game.ms(True), table.game.ms(False)
    assert table.words[-2:] == [Played("g", moves, ms), Ended("g", "0-1", Cause.BOARD)]
    assert table.sent == ["f2f3", "g2g4"]


@pytest.mark.parametrize(
    ("fault", "tries"),
    [
        (Fault.LOST_REPLY, 1),
        (Fault.BAD_GATEWAY, 1),
        (Fault.RESET, 2),
        (Fault.RATE_LIMITED, 2),
        (Fault.SIGN_IN_PAGE, 2),
    ],
)
def test_a_move_is_sent_again_only_if_it_did_not_land(table, lichess, fault, tries):
    table.begin(OPENED).connect()
    lichess.stall_streams()
    lichess.faults.append(fault)
    table.press("g1f3")
    table.until_played(*OPENED, "g1f3")
    assert table.sent == ["g1f3"] * tries
    assert [each.moves for each in table.said(Played)] == [OPENED, (*OPENED, "g1f3")]
    assert [(bool(each.text), each.lasting) for each in table.said(Remark)] == [(1, 1), (0, 0)]


def test_a_move_pressed_during_a_cut_goes_out_afterwards(table, lichess):
    table.begin(OPENED).connect()
    with lichess.unplugged():
        table.until_remark(LOST)
        table.press("g1f3")
    table.until_played(*OPENED, "g1f3")
    assert table.said(Remark) == [Remark("g", LOST, lasting=True), Remark("g", "")]
    assert (len(table.said(Played)), table.sent) == (2, ["g1f3"])


def test_of_the_wishes_during_a_cut_only_a_resignation_waits(table, lichess):
    table.begin(OPENED).connect()
    with lichess.unplugged():
        table.until_remark(LOST)
        table.ask("draw")
        table.ask("resign")
        assert [each.text for each in table.said(Remark)[1:]] == [remote.NOT_SENT, remote.RESIGNING]
    assert until(lambda: table.said(Ended)) == [Ended("g", "0-1", Cause.RESIGNATION)]
    assert not [path for _, path in lichess.requests if "draw" in path]


def test_a_stall_is_noticed_by_its_silence_or_by_a_missing_echo(table, lichess):
    table.begin(OPENED[:1], replace(QUICK, silence=0.3)).connect()
    lichess.stall_streams()
    table.bob("move", "e7e5")
    table.until_played(*OPENED)
    lichess.stall_streams()
    table.press("g1f3")
    table.until_played(*OPENED, "g1f3")
    assert table.sent == ["g1f3"]


@pytest.mark.parametrize(
    ("there", "after", "sent", "remarks"),
    [
        ("", "g1f3", ["g1f3"], []),
        ("g1f3", "g1f3", [], []),
        ("g1f3 b8c6", "g1f3 b8c6", [], []),
        ("d2d4 b8c6", "d2d4 b8c6", [], [remote.OVERTAKEN]),
    ],
)
def test_after_a_restart_an_unheard_move_goes_only_into_its_position(
    table, there, after, sent, remarks
):
    table.begin((*OPENED, *there.split()))
    for _ in range(2):
        table.remote.follow(table.standing((*OPENED, "g1f3"), 1))
    table.until_played(*OPENED, *after.split())
    until(lambda: [each.text for each in table.said(Remark)] == remarks)
    assert (table.sent, len(table.said(Played))) == (sent, 1)


def test_a_move_is_not_sent_past_a_takeback_that_the_stream_has_missed(table, lichess):
    table.begin((*OPENED, "d2d3", "d7d6")).connect()
    table.ask("takeback")
    table.until_remark("Takeback offered")
    lichess.stall_streams()
    table.bob("takeback", True)
    table.press("g1f3")
    table.until_remark(remote.OVERTAKEN)
    assert (table.said(Played)[-1].moves, table.sent) == (OPENED, [])


def test_a_refused_move_is_taken_off_the_clock(table, monkeypatch):
    table.begin(OPENED).connect()
    monkeypatch.setattr(table.game.board, "is_legal", lambda move: False)
    table.press("g1f3")
    table.until_remark(remote.REFUSED)
    assert [each.moves for each in table.said(Played)] == [OPENED, OPENED]
    assert table.sent == ["g1f3"]


@pytest.mark.parametrize(
    ("status", "winner", "result", "cause"),
    [
        ("aborted", None, "*", Cause.DECLARED),
        ("resign", True, "1-0", Cause.RESIGNATION),
        ("stalemate", None, "1/2-1/2", Cause.BOARD),
        ("timeout", False, "0-1", Cause.DECLARED),
        ("timeout", None, "1/2-1/2", Cause.DECLARED),
        ("draw", None, "1/2-1/2", Cause.AGREEMENT),
        ("outoftime", False, "0-1", Cause.TIME),
        ("outoftime", None, "1/2-1/2", Cause.TIME),
        ("cheat", True, "1-0", Cause.DECLARED),
        ("noStart", False, "0-1", Cause.DECLARED),
        ("insufficientMaterialClaim", None, "1/2-1/2", Cause.DECLARED),
        ("unknownFinish", None, "*", Cause.DECLARED),
    ],
)
def test_a_game_that_ended_meanwhile_ends_without_the_move(table, status, winner, result, cause):
    table.begin(OPENED).game.finish(status, winner)
    table.remote.follow(table.standing((*OPENED, "g1f3"), 1))
    until(lambda: table.said(Ended))
    assert table.words[0].moves == OPENED
    assert table.words[1:] == [Remark("g", remote.TOO_LATE), Ended("g", result, cause)]
    assert table.sent == []


@pytest.mark.parametrize(
    ("variant", "king", "king_takes_rook", "sent", "moves"),
    [
        ("fromPosition", "e", True, "e1g1", ("e1g1", "e8c8")),
        ("fromPosition", "e", False, "e1g1", ("e1g1", "e8c8")),
        ("chess960", "e", True, "e1h1", ("e1g1", "e8c8")),
        ("chess960", "b", True, "b1h1", ("b1h1", "b8a8")),
    ],
)
def test_castling_in_either_spelling(table, variant, king, king_takes_rook, sent, moves):
    rank = {"e": "r3k2r", "b": "rk5r"}[king]
    table.begin(
        variant=variant, fen=f"{rank}/pppppppp/8/8/8/8/PPPPPPPP/{rank.upper()} w KQkq - 0 1"
    )
    table.game.king_takes_rook = king_takes_rook
    table.connect().press(moves[0])
    table.until_played(moves[0])
    table.bob("move", f"{king}8a8")
    table.until_played(*moves)
    assert table.sent == [sent]


def test_offers_are_made_and_answered(table):
    table.begin((*OPENED, "d2d3", "d7d6")).connect()
    table.ask("hint")
    table.ask("draw")
    table.until_remark("Draw offered")
    table.bob("draw", False)
    table.until_remark("Draw declined")
    for count, (offer, answer) in enumerate([("draw", "decline"), ("takeback", "accept")]):
        table.bob(offer, True)
        until(lambda count=count: len(table.said(Offered)) == 2 * count + 1)
        table.ask(answer)
        until(lambda: table.said(Offered)[-1].offer is None)
    assert [each.offer for each in table.said(Offered)] == ["draw", None, "takeback", None]
    table.until_played(*OPENED, "d2d3")
    table.ask("resign")
    assert until(lambda: table.said(Ended)) == [Ended("g", "0-1", Cause.RESIGNATION)]


def test_an_answer_goes_only_to_the_offer_that_it_was_given_to(table, lichess):
    table.begin((*OPENED, "d2d3", "d7d6")).connect().bob("takeback", True)
    until(lambda: table.said(Offered))
    with table.remote._changed:  # The draw is offered before the answer goes out.
        table.ask("accept")
        table.bob("draw", True)
        table.remote._state = GameState.within(table.game.state(), chess.STARTING_FEN)
    table.ask("resign")
    assert until(lambda: table.said(Ended)) == [Ended("g", "0-1", Cause.RESIGNATION)]


def test_the_win_is_offered_once_the_opponent_has_been_gone_long_enough(table):
    table.begin(OPENED).connect().bob("leave", 60)
    table.until_remark("Opponent has left")
    table.bob("come_back")
    table.until_remark("Opponent is back")
    assert not table.said(Offered)
    table.bob("leave", 0.05)
    assert until(lambda: table.said(Offered)) == [Offered("g", "win")]
    table.ask("accept")
    assert until(lambda: table.said(Ended)) == [Ended("g", "1-0", Cause.DECLARED)]


def test_signing_in_again_mends_a_revoked_token(table, lichess):
    table.begin(OPENED).connect()
    lichess.accounts.tokens.clear()
    table.press("g1f3")
    table.until_remark("Token revoked: sign in again on the page")
    table.players.add("Ann", link=Link(lichess.add_account("ann")))
    table.until_played(*OPENED, "g1f3")


def test_a_game_that_lichess_has_lost_can_be_closed(table, lichess):
    table.begin(OPENED).connect()
    lichess.play.games.clear()
    lichess.cut_streams()
    table.until_remark(remote.GONE)
    table.ask("resign")
    assert table.said(Ended) == [Ended("g", "*", Cause.DECLARED)]


def test_nonsense_on_the_stream_is_logged_and_survived(table, lichess, caplog):
    table.begin(OPENED[:1]).connect()
    table.game.streams[0].send({"type": "gameState"})
    table.until_remark("Fault (KeyError): see the log")
    table.bob("move", "e7e5")
    table.until_played(*OPENED)
    assert "KeyError" in caplog.text and table.token not in caplog.text


def test_closing_does_not_wait_for_an_answer_that_never_comes(table, lichess):
    table.begin(OPENED, replace(QUICK, answer=600, silence=600)).connect()
    lichess.faults.append(Fault.HANG)
    table.press("g1f3")
    until(lambda: table.sent)
    table.remote.close()
    until_all_is_let_go(lichess)
    assert table.said(Remark) == []
