"""What people do around a game, seen through the buttons and the displays."""

from dataclasses import replace

import chess
import pytest
from chess import BLACK, WHITE

from chessitize.journal import events
from clock.keys import Key, Side
from clock.screen import Code
from tests.chessitize import toy
from tests.chessitize.rig import Rig, read_pgn, sans
from tests.chessitize.toy import FOOLS_MATE, OPENING, after
from upload.players import Players

OTHER = ("d4", "d5", "c4", "e6")


def stored(rig):
    """Each game's moves, result and why it is held, oldest first."""
    games = [game for game in rig.store.newest_first() if game.written_pgn()][::-1]
    return [(sans(read_pgn(g.written_pgn())), g.summary().result, g.summary().hold) for g in games]


def shuffle(rig, *plies):
    for count in plies:
        rig.show(after(OPENING[:count]))
        rig.wait(3)


def shown(rig):
    return repr(rig.screen)


def mate(rig):
    rig.play(FOOLS_MATE)
    return FOOLS_MATE, "0-1", ""


def unpressed_mate(rig):
    rig.play(FOOLS_MATE[:3])
    rig.move(FOOLS_MATE[3])
    rig.wait(3)
    return FOOLS_MATE, "0-1", ""


def flag(rig):
    rig.play(OPENING[:5])
    rig.wait(30, step=5)
    return OPENING[:5], "1-0", ""


def resignation(rig):
    rig.play(OPENING[:5])
    rig.end("0-1")
    return OPENING[:5], "0-1", ""


def handshake(rig):
    rig.play(OPENING[:5])
    return OPENING[:5], "*", "it has no result"


@pytest.mark.parametrize("ending", [mate, unpressed_mate, flag, resignation, handshake])
@pytest.mark.parametrize("seconds", [0, 4, 100])
@pytest.mark.parametrize("black_starts", [True, False])
def test_the_next_game_starts_with_a_press(rig, ending, seconds, black_starts):
    rig.start("20s", white="Ann", black="Bo")
    first, game = ending(rig), rig.state.game
    rig.show(chess.Board())
    rig.wait(min(seconds, 4))
    rig.wait(max(0, seconds - 4), step=10)
    if black_starts:
        rig.tap(Key.RIGHT)
    else:
        rig.move(OTHER[0])
        rig.tap(Key.LEFT)
    assert rig.state.game != game
    assert (rig.state.phase, rig.clock.turn) == ("running", black_starts)
    assert (rig.clock.ms(BLACK), rig.state.record.tags["White"]) == (303_000, "?")
    rig.play(OTHER[not black_starts :])
    rig.end("1/2-1/2")
    assert stored(rig) == [first, (OTHER, "1/2-1/2", "")]


def test_presses_made_while_the_reader_is_behind_are_the_next_games(rig):
    rig.start()
    first = mate(rig)
    rig.reading_thread.step, step = (lambda _: False), rig.reading_thread.step
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    rig.play(OTHER, seconds=2)
    rig.end("1-0")
    rig.reading_thread.step = step
    rig.wait(1)
    assert stored(rig) == [first, (OTHER, "1-0", "")]
    assert [node.clock() for node in rig.pgn.mainline()] == [304, 304, 305, 305]


def test_the_next_game_is_found_though_its_first_pictures_were_missed(rig):
    rig.start()
    first = resignation(rig)
    rig.camera.frame = None
    rig.tap(Key.RIGHT, Key.LEFT)
    rig.show(after(OTHER[:2]))
    rig.tap(Key.RIGHT)
    rig.play(OTHER[2:])
    rig.end("1-0")
    assert stored(rig) == [first, (OTHER, "1-0", "")]


@pytest.mark.parametrize("missed", range(1, 5))
def test_a_game_whose_first_pictures_were_missed_is_one_game(rig, missed):
    rig.camera.frame = None
    rig.start()
    for ply in range(missed):
        rig.board.push_san(OPENING[ply])
        rig.press(ply % 2 == 0)
    rig.play(OPENING[missed:7])
    assert (len(rig.store.ids()), rig.state.record.presses) == (1, 7)


def test_a_power_cut_between_the_two_journals_loses_neither_game(rig):
    rig.start()
    first, journal = mate(rig), rig.game.journal
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(line for line in lines if '"split"' not in line))
    for name in ("summary.json", "game.pgn", "reading.json"):
        journal.with_name(name).unlink()
    again = Rig(rig.folder)
    again.core.resume(again.now)
    again.play(OTHER)
    again.end("1-0")
    assert stored(again) == [first, (OTHER, "1-0", "")]


def test_white_is_found_afresh_when_the_board_is_turned(rig, monkeypatch):
    rig.start()
    mate(rig)
    monkeypatch.setattr(toy, "CORNERS", toy.CORNERS[[2, 3, 0, 1]])
    rig.show(chess.Board())
    rig.tap(Key.LEFT)
    assert (rig.state.record.start.white_side, rig.clock.turn) == (Side.RIGHT, WHITE)


def test_the_last_result_is_asked_for_without_stopping_play(rig):
    rig.start()
    handshake(rig)
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    assert "Last game: who won?" in shown(rig)
    rig.play(OTHER[:2])
    rig.choose("Last: Black won")
    assert (rig.state.phase, stored(rig)) == ("running", [(OPENING[:5], "0-1", "")])
    assert "Last" not in shown(rig)


def test_names_are_carried_over_only_for_a_rematch_and_so_is_privacy(rig):
    Players(rig.folder, {}).add("Ann", publish=False)
    rig.start(white="Ann", black="Bo")
    mate(rig)
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    assert not rig.game.record().publication.private
    rig.choose("Rematch: Bo-Ann")
    resignation(rig)
    rig.change(events.Amend({"Black": "Somebody else"}), events.Send())
    assert (rig.pgn.headers["White"], rig.entry.state) == ("Bo", "private")


def test_names_from_the_menu_serve_one_game(rig):
    rig.panel.choose(replace(rig.panel.choices, white_name="Ann"))
    rig.wait(2)
    rig.tap(Key.RIGHT)
    assert (rig.state.record.tags["White"], rig.panel.choices.white_name) == ("Ann", "")


def test_board_ready_never_shows_over_a_final_position(rig):
    rig.start()
    resignation(rig)
    for step in (lambda: None, lambda: rig.wait(3), lambda: rig.choose("New game"), rig.new_worker):
        step()
        assert rig.state.board_state != "ready"
    rig.show(chess.Board())
    rig.wait(2)
    assert "Board ready" in shown(rig)


def test_a_paused_game_waits_through_a_flag_and_a_set_up_and_names_what_differs(rig):
    rig.start("20s")
    flag(rig)
    rig.tap(Key.SELECT)
    shuffle(rig, 0)
    rig.tap(Key.RIGHT)
    rig.wait(1000, step=100)
    assert (rig.state.phase, len(rig.store.ids())) == ("paused", 1)
    shuffle(rig, 4)
    rig.choose("Resume")
    rig.wait(3)
    assert rig.screen.right.footer == "Check f1 b5"
    shuffle(rig, 5)
    assert (rig.screen.right.footer, rig.moves) == ("", OPENING[:5])


def test_from_a_pause_the_next_game_starts_with_its_first_move(rig):
    rig.start()
    first = handshake(rig)
    rig.tap(Key.SELECT)
    shuffle(rig, 0)
    rig.tap(Key.RIGHT)
    assert "New game?" in shown(rig)
    rig.move("d4")
    rig.tap(Key.LEFT)
    assert (rig.state.phase, rig.moves, stored(rig)) == ("running", ("d4",), [first])


@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.parametrize("plies", [(6,), (6, 7, 8), (3, 2)])
def test_nothing_seen_in_a_pause_is_a_move(rig, plies, resumed):
    rig.start()
    rig.play(OPENING[:5])
    rig.tap(Key.SELECT)
    shuffle(rig, *plies)
    if resumed:
        rig.choose("Resume")
        rig.wait(3)
    rig.end("1-0")
    assert stored(rig) == [(OPENING[:5], "1-0", "")]


def test_moves_made_in_a_pause_count_once_pressed_play_follows(rig):
    rig.start()
    rig.play(OPENING[:4])
    rig.tap(Key.SELECT)
    shuffle(rig, 5, 6, 7, 8)
    rig.choose("Resume")
    rig.play(OPENING[8:11])
    rig.end("1-0")
    assert stored(rig) == [(OPENING[:11], "1-0", "")]


def test_players_who_do_not_notice_a_pause_lose_no_move_and_are_asked(rig):
    rig.start()
    rig.play(OPENING[:4])
    rig.tap(Key.SELECT)
    rig.move(OPENING[4])
    rig.play(OPENING[5:8])
    rig.end("1-0")
    assert (sans(rig.pgn), rig.entry.state) == (OPENING[:8], "held")
    rig.choose("4... Nf6")
    assert stored(rig) == [(OPENING[:8], "1-0", "")]


def test_neither_presses_nor_analysis_after_a_flag_keep_the_game_open(rig):
    rig.start("20s")
    game = flag(rig)
    for n in range(12):
        shuffle(rig, 5 if n < 6 else 8)
        rig.wait(2)
        rig.press(n % 2 == 1)
    assert (rig.state.phase, stored(rig)) == ("finished", [game])


def test_a_flag_that_falls_while_they_go_over_the_game_is_no_result(rig):
    rig.start("20s")
    rig.play(OPENING[:6])
    shuffle(rig, 4, 3)
    rig.wait(20)
    assert "Who won?" in shown(rig)
    rig.wait(60, step=10)
    rig.choose("Draw")
    assert stored(rig) == [(OPENING[:6], "1/2-1/2", "")]


def test_a_flag_in_a_dead_position_is_a_draw(rig):
    rig.show(chess.Board("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1"))
    rig.start("10s", fen=rig.board.fen())
    rig.play(["Kd2"])
    rig.wait(80, step=10)
    assert stored(rig) == [(("Kd2",), "1/2-1/2", "")]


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


def test_a_skip_made_once_the_pieces_are_set_up_covers_the_next_game(rig):
    rig.start()
    rig.play([*OPENING, "Bb3", "d6"])
    rig.tap(Key.SELECT)
    shuffle(rig, 0)
    rig.tap(Key.RIGHT)
    rig.choose("Upload: yes")
    rig.play(OTHER)
    assert (rig.moves, rig.game.record().publication.skipped) == (OTHER, True)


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


def test_the_next_game_has_its_own_date(rig, monkeypatch):
    rig.start()
    mate(rig)
    monkeypatch.setattr(rig.calendar, "date_of", lambda at: "2031.01.02")
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    assert (rig.state.record.presses, rig.state.record.tags["Date"]) == (0, "2031.01.02")


def test_select_pauses_though_an_offer_was_left_showing(rig):
    rig.start()
    first = handshake(rig)
    rig.show(chess.Board())
    rig.tap(Key.RIGHT, Key.PLUS)
    rig.wait(6)
    rig.tap(Key.SELECT)
    assert (rig.state.phase, stored(rig)) == ("paused", [first])


def test_after_a_restart_a_split_record_makes_no_further_game(rig):
    rig.start()
    rig.play(OPENING[:2])
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    rig.play(OTHER)
    rig.end("0-1")
    rig.change(events.Split(3))
    again = Rig(rig.folder)
    assert [moves for moves, *_ in stored(again)] == [OPENING[:2], OTHER]
    assert len(again.store.ids()) == 2


def test_the_buttons_start_a_game_after_the_last_was_deleted(rig):
    rig.start()
    mate(rig)
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    rig.end("*")
    rig.game.delete()
    again = Rig(rig.folder)
    again.tap(Key.RIGHT)
    assert again.state.phase == "running"


@pytest.mark.parametrize("power_cut", [False, True])
def test_a_picture_that_is_taken_late_does_not_start_the_next_game(rig, power_cut):
    rig.start()
    rig.play(OPENING[:6])
    rig.worker_runs = False
    rig.play(OPENING[6:7])
    shuffle(rig, 0, 0)
    rig = Rig(rig.folder) if power_cut else rig
    rig.new_worker()
    assert (len(rig.store.ids()), rig.state.record.presses_in_game) == (1, 7)


def test_the_next_game_starts_after_one_that_the_reader_gave_up_on(rig, capsys):
    rig.start()
    for ply, move in enumerate(OPENING[:6]):
        rig.board.push_san(move)
        rig.show(rig.board, "fault")
        rig.press(ply % 2 == 0)
    rig.end("1-0")
    rig.show(chess.Board())
    rig.tap(Key.RIGHT)
    rig.play(OTHER)
    rig.end("0-1")
    assert stored(rig)[1:] == [(OTHER, "0-1", "")]
    assert "ValueError" not in capsys.readouterr().err
