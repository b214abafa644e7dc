"""The menu and the screens during a guided game."""

from dataclasses import replace
from typing import get_args

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clock import orders, position
from clock.drawing import draw_panel
from clock.guidance import PAWN_GAMES, Belongs, Guidance, Named, Offer, Terms, Wish
from clock.keys import Key, Side
from clock.screen import Face, Prompt
from clock.timing import BLACK, WHITE, Clock
from clock.view import View
from tests.clock.player import BLITZ, Player

COMPUTER, ONLINE = Terms((BLACK,), 3), Terms((BLACK,), lichess="id", player="Ann")
FEN = "rnbqkb1r/pppppppp/5n2/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 2"
REPLY, HINT = Named("g8f6", "Nf6"), Named("e4e5", "e5")
WRONG = Belongs("h6", ""), Belongs("f6", "n")
MANY = tuple(Belongs(f"{file}2", "P") for file in "abcdefgh")
WISHES = "hint", "takeback", "draw", "resign"
CUT_OFF = "No link to lichess"
CLOCK = Clock.start(BLITZ, 0).at(4000)


def game(terms=COMPUTER, state="running", fen=FEN, **guidance):
    return View(state, CLOCK, Side.LEFT, "ready", guidance=Guidance(terms, fen, **guidance))


def legal(board):
    return tuple(Named(board.uci(move), board.san(move)) for move in board.legal_moves)


def test_the_reply_is_shown_with_both_times():
    screen = Player(game(awaited=REPLY)).screen
    assert screen.left == Prompt(("4:59", "5:03"), Side.LEFT, "Nf6", ("Knight g8 to f6",))
    assert (screen.right.heading, screen.right.marked) == ("g8-f6", {(0, 6), (2, 5)})
    assert (screen.right.rows[2], screen.lit, screen.chime.beeps) == (".....n..", Side.RIGHT, 1)
    made = Player(game()).screen
    assert (made.lit, made.chime, made.right.footer) == (
        Side.LEFT,
        None,
        "You have the white\npieces. Your move",
    )


def test_black_sees_the_board_from_its_own_side():
    board = position.diagram(FEN, Terms((WHITE,)), ["e4"])
    assert (board.rows[0], board.rows[3], board.marked) == ("RNBKQBNR", "...P....", {(3, 3)})


def test_a_pawns_last_step_is_no_promotion():
    view = game(
        Terms((WHITE,), 1, 5), fen="8/8/8/Q3p3/8/8/8/8 b - - 0 1", awaited=Named("a4a5q", "a5=Q")
    )
    screen = Player(view).screen
    assert (screen.left.heading, screen.left.lines) == ("a5", ("Pawn a4 to a5",))
    assert (screen.right.rows[4], screen.right.marked) == ("p...P", {(3, 4), (4, 4)})


@pytest.mark.parametrize(
    ("fen", "chess960"),
    [
        ("r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 1", False),
        ("4k3/8/8/8/8/8/8/1R2K2R w HB - 0 1", True),
        ("4k3/8/8/8/8/8/8/RK5R w HA - 0 1", True),
        ("3r2k1/4P3/8/8/8/8/8/1N4K1 w - - 0 1", False),
    ],
)
def test_the_marks_are_the_squares_that_a_move_changes_and_its_words_fit(fen, chess960):
    board = chess.Board(fen, chess960=chess960)
    for move in legal(board):
        after = board.copy()
        after.push_uci(move.uci)
        changed = {s for s in chess.SQUARES if board.piece_at(s) != after.piece_at(s)}
        assert position.squares(move) == set(map(chess.square_name, changed))
        assert len(position.in_words(move, COMPUTER)) <= 21


def test_it_says_which_piece_belongs_where():
    screen = Player(game(awaited=REPLY, wrong=WRONG)).screen
    assert screen.left.lines[1:] == ("Black knight on f6", "h6 empty")
    assert (screen.right.marked, screen.chime.beeps) == ({(2, 5), (2, 7)}, 2)


def test_many_wrong_squares_are_all_marked_and_listed_in_turn():
    player = Player(game(wrong=MANY))
    listed = [line for _ in range(3) for line in player.press(Key.PLUS).panel.lines[1:]]
    assert sorted(listed) == [f"White pawn on {place.square}" for place in MANY]
    assert len(player.screen.right.marked) == 8
    assert Player(game(wrong=MANY[:4])).panel.lines == tuple(sorted(listed)[:4])


@pytest.mark.parametrize(
    ("held", "thinking", "status"),
    [(True, False, "Reading the board"), (False, True, "Thinking...")],
)
def test_it_says_what_it_is_waiting_for(held, thinking, status):
    clock = replace(CLOCK.with_move(), held=held)
    face = Player(replace(game(thinking=thinking), clock=clock)).screen.right
    assert (face.title, face.footer, face.running) == ("Level 3", status, not held)


@pytest.mark.parametrize("terms", [COMPUTER, ONLINE])
def test_a_doubt_offers_every_move_and_sends_the_one_shown(terms):
    moves = legal(chess.Board(FEN))
    player, shown = Player(game(terms, doubt=moves)), []
    for _ in range(len(moves) + 1):
        shown.append(player.panel.heading)
        player.press(Key.SELECT, Key.PLUS)
    assert shown == [*(f"{move.san}?" for move in moves), "No move?"]
    assert player.orders == [orders.SayMove(uci) for uci in (*(m.uci for m in moves), None)]


def test_a_promotion_asks_for_the_piece():
    moves = Named("e7e8q", "e8=Q+"), Named("g1h1", "Kh1"), Named("e7e8n", "e8=N")
    player = Player(game(fen="6k1/4P3/8/8/8/8/8/6K1 w - - 0 1", doubt=moves))
    assert (player.panel.heading, player.screen.right.caption[0]) == (
        "Queen?",
        "Which piece on e8?",
    )
    assert player.press(Key.PLUS).panel.heading == "Knight?"
    assert player.press(Key.SELECT).orders == [orders.SayMove("e7e8n")]


def test_offline_select_pauses_and_the_menu_has_what_can_be_granted():
    assert Player(game(wishes=WISHES)).press(Key.SELECT).orders == [orders.Pause()]
    labels = Player(game(state="paused", wishes=("hint", "resign"))).labels()
    assert labels == ["Resume", "Hint", "Resign", "End, no result", "Upload: yes", "Shut down"]
    labels = Player(game(Terms(pawns=8), "paused", PAWN_GAMES[8], wishes=("takeback",))).labels()
    assert labels == ["Resume", "Take back", "Give a result", "Shut down"]


@pytest.mark.parametrize(
    ("terms", "path", "order"),
    [
        (COMPUTER, ["Hint"], orders.Ask("hint")),
        (COMPUTER, ["Take back"], orders.Ask("takeback")),
        (COMPUTER, ["Board is right"], orders.Ask("made")),
        (COMPUTER, ["Resign", "Yes"], orders.Ask("resign")),
        (COMPUTER, ["End", "Yes"], orders.End("*", "declared")),
        (ONLINE, ["Offer a draw"], orders.Ask("draw")),
        (ONLINE, ["Accept draw"], orders.Ask("accept")),
        (ONLINE, ["Decline draw"], orders.Ask("decline")),
        (ONLINE, ["Resign", "Yes"], orders.Ask("resign")),
        (ONLINE, ["Leave", "Yes"], orders.End("*", "declared")),
    ],
)
def test_every_wish_is_made_from_the_buttons(terms, path, order):
    state = "running" if terms.lichess else "paused"
    player = Player(game(terms, state, wishes=get_args(Wish), offer="draw", remark=CUT_OFF))
    assert player.press(*[Key.SELECT] * bool(terms.lichess)).choose(*path).orders == [order]


def test_online_there_is_no_hint_no_pause_and_no_leaving_while_connected():
    player = Player(game(ONLINE, wishes=WISHES, hint=HINT, remark="Draw declined"))
    assert player.screen.right.footer == "Draw declined"
    labels = player.press(Key.SELECT).labels()
    assert labels == ["Close menu", "Ask for takeback", "Offer a draw", "Resign"]
    assert (player.press(Key.SELECT).label, player.orders) == ("", [])
    assert Player(game(hint=HINT)).panel.lines == ("Hint:", "Pawn e4 to e5")


@pytest.mark.parametrize(
    "change",
    [
        {"clock": CLOCK.at(CLOCK.now + 8001)},
        {"guidance": Guidance(ONLINE, FEN, wishes=("accept", "resign"), offer="draw")},
    ],
)
def test_the_menu_online_closes_by_itself(change):
    player = Player(game(ONLINE, wishes=WISHES)).press(Key.SELECT).choose("Resign").press(Key.PLUS)
    player.view = replace(player.view, clock=CLOCK.at(CLOCK.now + 8000))
    assert player.label == "Yes, resign"
    player.view = replace(player.view, **change)
    assert (player.label, player.press(Key.SELECT).orders) == ("", [])


GUIDANCE = st.builds(
    Guidance,
    st.sampled_from([COMPUTER, ONLINE, Terms((WHITE,), 1, 8), Terms((WHITE, BLACK), 1, 8)]),
    st.sampled_from([FEN, FEN, ""]),
    awaited=st.sampled_from([None, REPLY]),
    wrong=st.sampled_from([(), (), WRONG, MANY]),
    thinking=st.booleans(),
    doubt=st.sampled_from([(), (), (), (HINT, Named("d2d4", "d4"))]),
    hint=st.sampled_from([None, HINT]),
    offer=st.sampled_from([None, None, *get_args(Offer)]),
    remark=st.sampled_from(["", CUT_OFF, "a long remark " * 9]),
    wishes=st.sets(st.sampled_from(get_args(Wish))).map(tuple),
)
KEYS = st.lists(st.sampled_from([*Key, *[Key.SELECT, Key.PLUS, Key.MINUS] * 2]), max_size=10)


@settings(max_examples=60)
@given(st.lists(st.tuples(GUIDANCE, st.sampled_from(["running", "paused"]), KEYS), max_size=4))
def test_no_keys_lose_a_move_hide_a_running_time_or_ask_what_is_not_offered(turns):
    player = Player(View())
    for guidance, state, keys in turns:
        player.view = replace(game(state=state), guidance=guidance)
        for key in keys:
            player.orders = []
            screen = player.press(key).screen
            assert draw_panel(screen.left).getbbox() and draw_panel(screen.right).getbbox()
            assert not key.side or player.orders == [orders.Press(key.side)]
            assert all(o.wish in guidance.wishes for o in player.orders if type(o) is orders.Ask)
            if guidance.terms.lichess:
                assert not {orders.Pause(), orders.Ask("hint")}.intersection(player.orders)
                assert "Hint" not in repr(screen)
            if isinstance(screen.right, Face):
                assert screen.right.time == "5:03" and screen.right.footer.count("\n") < 2
            if state == "running" or guidance.terms.lichess:
                assert "4:59" in repr(screen.left) and "5:03" in repr(screen)
