"""Games against the clock and on the stand-in, played on the desktop clock in Chromium."""

import chess

from chessitize.journal.store import GameStore
from tests.chessitize.live import read_moves, wait_for
from tests.chessitize.web.test_browser import agreeing, click, expect, move  # noqa: F401
from tests.chessitize.web.visitor import Visitor, daemon_with_page

PROMOTING = "8/P6p/5k2/8/8/8/8/4K3 w - - 0 1"


def heading(tab):
    return expect(tab.locator("h1"))


def test_a_game_against_the_clock_and_a_small_pawn_game(tab, state):
    with daemon_with_page(state) as daemon:
        daemon.loop.call(lambda: setattr(daemon.core, "has_engine", False))
        tab.goto(daemon.page.address("clock"))
        click(tab, "Play the clock", "link")
        tab.get_by_label("Level").select_option("5")
        expect(tab.get_by_text("Levels 5 to 8 need a chess engine")).to_be_visible()
        tab.get_by_label("Level").select_option("2")
        tab.get_by_text("Start position").click()
        tab.get_by_label("FEN").fill(PROMOTING)
        click(tab, "Start the clock")

        move(tab, "a7a8")
        click(tab, "white rook")
        heading(tab).to_have_text("Which move was that?")
        click(tab, "a8=R")
        heading(tab).to_contain_text("Make the reply")
        expect(tab.locator(".pointer .reply")).to_be_visible()
        move(tab, "h7b3")
        expect(tab.get_by_text("b3 should be empty")).to_be_visible()
        expect(tab.locator(".unsure[data-square=b3]")).to_be_visible()
        click(tab, "Make the reply for me")
        heading(tab).to_have_text("Your move")
        status = daemon.ask("status")
        assert (read_moves(status)[0], status["presses"]) == ("a8=R", 1)
        assert status["black"].endswith("level 2")

        click(tab, "Hint")
        expect(tab.locator(".pointer .advice")).to_be_visible()
        click(tab, "Pause")
        expect(tab.get_by_role("button", name="Resume")).to_be_visible()
        expect(tab.get_by_role("button", name="Arbiter")).to_have_count(0)
        click(tab, "Resign")

        click(tab, "New game", "link")
        click(tab, "Pawns")
        tab.get_by_label("Squares").select_option("5")
        tab.get_by_label("Players").select_option("black")
        click(tab, "Start the clock")
        heading(tab).to_contain_text("Make the reply")
        expect(tab.locator(".flipped .square:visible")).to_have_count(25)
        move(tab, daemon.ask("status")["awaited"])
        heading(tab).to_have_text("Your move")
        click(tab, "Resign")
        click(tab, "Review and share", "link")
        expect(tab.get_by_role("link", name="Download PGN")).to_be_visible()
        expect(tab.locator(".square:visible")).to_have_count(25)
        for lacking in ("Correct this move", "Add a move", "Upload", "lichess analysis"):
            expect(tab.get_by_text(lacking)).to_have_count(0)
        games = GameStore(state)
        assert [games.game(each).summary().result for each in games.ids()] == ["0-1", "1-0"]


def test_a_game_on_the_stand_in_with_fair_play(tab, state, lichess):
    lichess.rival.delay = 0
    environ = {"LICHESS_TOKEN": lichess.add_account("ann")}
    with daemon_with_page(state, listen="network", lichess=lichess, environ=environ) as daemon:
        daemon.ask("end", result="+/-")
        phone = Visitor(daemon.page.port).pair(daemon)
        earlier = f"games/{daemon.ask('status')['game']}"
        key = phone.session.cookies["chessitize"]
        tab.context.add_cookies([{"name": "chessitize", "value": key, "url": phone.url}])
        tab.goto(f"{phone.url}/setup?against=lichess")
        controls = tab.get_by_role("combobox", name="Time control")
        expect(controls.locator("option").first).to_have_text("5+5")
        tab.get_by_label("Against").select_option("challenge")
        controls.select_option("3+2")
        tab.get_by_label("Their name").fill("bo")
        tab.get_by_role("combobox", name="I play").select_option("white")
        assert wait_for(lambda: phone.get(earlier)["links"])
        click(tab, "Find a game")

        heading(tab).to_have_text("Your move")
        wait_for(lambda: daemon.core.state.pictured >= 0)
        move(tab, "e2e4")
        click(tab, "Make the reply for me")
        heading(tab).to_have_text("Your move")
        (game,) = lichess.play.games.values()
        assert [move.uci() for move in game.board.move_stack][::2] == ["e2e4"]
        expect(tab.locator(".aside button")).to_have_text(["Take back", "Draw", "Resign"])
        assert phone.get(earlier)["links"] == {}
        assert "cannot be asked" in phone.refusal("wish", wish="hint")
        assert phone.request("GET", "/live.pgn").text == ""

        with lichess.lock:
            game.draw(chess.BLACK, True)
        expect(tab.get_by_text("Your opponent offers a draw.")).to_be_visible()
        phone.post("access/spectators", allowed=True)
        with tab.context.browser.new_page() as spectator:
            spectator.goto(phone.url)
            heading(spectator).to_have_text("White to move")
            expect(spectator.get_by_role("button")).to_have_text(["Flip"])
        click(tab, "Accept")
        heading(tab).to_contain_text("Draw")
