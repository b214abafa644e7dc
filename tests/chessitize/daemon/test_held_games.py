"""Which games stay off lichess, and the questions that release them."""

import pytest

from chessitize.journal import events
from clock.keys import Key
from clock.screen import Code
from tests.chessitize.daemon.evening import OTHER, handshake, resignation, shown, shuffle, stored
from tests.chessitize.rig import sans
from tests.chessitize.toy import OPENING, after


def blurred(rig, *plies):
    rig.start()
    for n, san in enumerate(OPENING[:8]):
        rig.move(san, "blur" if n in plies else None)
        rig.press(n % 2 == 0)
        assert "?" not in shown(rig)
    rig.end("1-0")


def test_doubts_are_asked_about_at_the_end_and_the_last_answer_sends_the_game(rig):
    blurred(rig, 2, 7)
    assert "Was 2. Nf3 played?" in shown(rig)
    rig.choose("Yes")
    assert (rig.entry.state, "Was 4... Nf6 played?" in shown(rig)) == ("held", True)
    rig.choose("Yes")
    assert (rig.entry.state, stored(rig)) == ("waiting", [(OPENING[:8], "1-0", "")])


def test_there_are_three_questions_at_most(rig):
    blurred(rig, 1, 3, 5, 7)
    for _ in range(3):
        rig.choose("Yes")
    assert (rig.state.open_question(rig.now), rig.entry.state) == (None, "held")


@pytest.mark.parametrize("ignore", [lambda r: r.wait(200, step=50), lambda r: r.tap(Key.SELECT)])
def test_unanswered_the_display_says_held_and_shows_the_games_code(rig, ignore):
    blurred(rig, 7)
    ignore(rig)
    address = f"http://clock.local/games/{rig.state.game}"
    assert (rig.screen.right.text, rig.screen.right.caption[0]) == (address, "Held for review")
    assert isinstance(rig.screen.right, Code)


def test_a_frozen_picture_holds_the_game_until_the_last_missing_move_is_added(rig):
    rig.start()
    rig.play(OPENING[:4])
    for n in range(4):
        rig.press(n % 2 == 0)
    rig.end("1-0")
    assert "Was 2... Nc6 the last move?" in shown(rig)
    for ply in range(4, 8):
        assert "no move was seen" in rig.entry.note
        rig.change(events.Fix(ply, after(OPENING[: ply + 1]).peek().uci()))
    assert stored(rig) == [(OPENING[:8], "1-0", "")]


@pytest.mark.parametrize(("answer", "plies"), [("2... Nc6", 4), ("4. Ba4", 7)])
def test_only_the_players_can_say_whether_moves_with_no_press_were_played(rig, answer, plies):
    rig.start()
    rig.play(OPENING[:4])
    shuffle(rig, 5, 6, 7)
    rig.end("1-0")
    assert (sans(rig.pgn), rig.entry.state) == (OPENING[:4], "held")
    rig.choose(answer)
    assert stored(rig) == [(OPENING[:plies], "1-0", "")]


@pytest.mark.parametrize("wish", [events.Skip(True), events.Private("Ann")])
def test_a_game_that_is_taken_back_whole_stays_off_lichess(rig, wish):
    rig.start()
    rig.change(wish)
    handshake(rig)
    shuffle(rig, 0)
    rig.play(OTHER)
    rig.end("1-0")
    assert (sans(rig.pgn), rig.entry.state) == (OTHER, "skipped")


def test_sending_never_lifts_privacy(rig):
    rig.start()
    rig.change(events.Private("Ann"))
    resignation(rig)
    rig.change(events.Send())
    assert rig.entry.state == "private"


@pytest.mark.parametrize(("move", "upload"), [("Ng8", "held"), ("Be7", "waiting")])
def test_a_piece_that_is_put_back_is_not_published_as_a_last_move(rig, move, upload):
    rig.start()
    rig.play(OPENING[:9])
    rig.move(move)
    rig.wait(3)
    rig.end("1-0")
    assert rig.entry.state == upload


def test_a_pawn_pushed_by_a_passer_by_is_no_game(rig):
    rig.start("10s")
    shuffle(rig, 1)
    rig.wait(100, step=10)
    assert "no move that the clock was pressed for" in rig.entry.note
