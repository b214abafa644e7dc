"""Analysis on the page."""

import pytest

from chessitize.analysis import giving_way
from chessitize.config import Config
from chessitize.daemon.page.site import Site
from chessitize.errors import ChessitizeError
from chessitize.web.context import Context
from chessitize.web.routes import analysis
from tests.chessitize.live import wait_for
from tests.chessitize.played import played
from tests.chessitize.web.visitor import Visitor, daemon_with_page

expect = pytest.importorskip("playwright.sync_api", reason="run: pip install playwright").expect


def test_a_stored_game_and_a_pasted_one_are_analysed(tab, state, served):
    played(state)
    tab.goto(f"http://127.0.0.1:{served}/games/1")
    tab.get_by_role("button", name="Analyse").click()
    expect(tab.locator(".accuracy")).to_contain_text(["Ann", "Bo"])
    graph = tab.get_by_role("slider", name="Evaluation")
    graph.click(position={"x": graph.bounding_box()["width"] / 3, "y": 20})
    expect(tab.locator(".moves [aria-current]")).to_contain_text("e4")

    tab.goto(f"http://127.0.0.1:{served}/games/analyse")
    pgn = '[White "<b>"][TimeControl "60"] 1. f3 {[%clk 0:00:50]} e5 2. g4 {[%clk 0:00:43]} Qh4#'
    tab.get_by_label("PGN").fill(pgn)
    tab.get_by_role("button", name="Analyse").click()
    blunder = tab.get_by_role("button", name="2. g4?? Blunder")
    expect(blunder).to_contain_text("#−1 · 7 sBetter: 2.")
    blunder.click()
    expect(tab.locator("[data-square=h4]")).to_have_attribute("data-piece", ".")
    expect(tab.locator(".accuracy").first).to_contain_text("<b>")


def test_one_at_a_time_gives_way_to_the_clock_and_can_be_stopped(state, opening_pictures):
    played(state), played(state)
    with daemon_with_page(state, pictures=opening_pictures) as daemon:
        phone = Visitor(daemon.page.port)
        daemon.ask("new")
        assert "in progress" in phone.refusal("games/3/analysis")
        for _ in range(2):
            phone.post("games/1/analysis")
        assert phone.get("games/1/analysis") == {"state": "waiting", "progress": 0}
        assert "Game 1 is being analysed" in phone.refusal("games/2/analysis")
        phone.request("DELETE", "/api/games/1/analysis")
        phone.when("games/1/analysis", state="none", error=None)


def test_nothing_is_given_during_a_game_on_lichess(state, monkeypatch):
    played(state)
    context = Context(Site(state, Config(), has_clock=False))
    analysis.analyse(context, "1")
    wait_for(lambda: analysis.analysis(context, "1")["state"] == "done")
    status = {"state": "paused", "guidance": {"terms": {"lichess": "abcd1234"}}}
    monkeypatch.setattr(giving_way, "request", lambda *_: status)
    barred = {"state": "barred", "reason": giving_way.FAIR_PLAY}
    assert analysis.analysis(context, "1") == analysis.pasted(context) == barred
    for begin in (lambda: analysis.analyse(context, "1"), lambda: analysis.analyse_pasted(context)):
        with pytest.raises(ChessitizeError, match="on lichess"):
            begin()
