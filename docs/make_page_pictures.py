"""Photographs every screen of the page, on a phone and a desktop, light and dark.

python -m docs.make_page_pictures FOLDER

It needs Chromium and the test extra. docs/images/page*.png are made from a few of the pictures.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from chessitize.journal.store import GameStore
from chessitize.mock import demo_game
from chessitize.mock.lichess.live_game import Setup
from chessitize.mock.lichess.server import StandIn
from tests.chessitize.live import status_when
from tests.chessitize.web import nmcli
from tests.chessitize.web.visitor import Visitor, cast_doubt, daemon_with_page, draw_game

SIZES = {"phone": {"width": 390, "height": 844}, "desktop": {"width": 1280, "height": 800}}
IMAGES = Path(__file__).parent / "images"


class Camera:
    def __init__(self, tab, folder, site):
        self.tab, self.folder, self.site = tab, folder, site

    def take(self, name, path, ready):
        if path:
            self.tab.goto(self.site + path)
        self.tab.locator(ready).first.wait_for()
        for size, viewport in SIZES.items():
            self.tab.set_viewport_size(viewport)
            self.tab.wait_for_timeout(1200)
            for scheme in ("light", "dark"):
                self.tab.emulate_media(color_scheme=scheme)
                self.tab.screenshot(path=self.folder / f"{name}-{size}-{scheme}.png")


def press(daemon, plies):
    for _ in range(plies):
        daemon.ask("press", color=daemon.ask("status")["turn"])
    status_when(daemon, backlog=0)


def tour(camera, daemon, lichess, scratch):
    camera.take("pair", "/", ".pairing")
    phone = Visitor(daemon.page.port).pair(daemon)
    key = phone.session.cookies["chessitize"]
    camera.tab.context.add_cookies([{"name": "chessitize", "value": key, "url": camera.site}])
    phone.post("sign-in/token", token=lichess.add_account("club"))
    for name in (demo_game.WHITE, demo_game.BLACK):
        phone.post("players", name=name)
    phone.post("choices", time="15+10", white=demo_game.WHITE, black=demo_game.BLACK)
    camera.take("setup", "/setup", "svg.shown")
    camera.tab.get_by_text("Start position").click()
    camera.tab.get_by_role("button", name="Scan position").click()
    camera.tab.locator(".editor").evaluate("editor => editor.scrollIntoView()")
    camera.take("editor", None, ".editor")
    phone.post("start")
    press(daemon, 28)
    camera.take("live", "/", ".move")
    camera.take("clock", "/clock", ".viewfinder img")
    phone.post("pause")
    camera.tab.goto(f"{camera.site}/arbiter")
    camera.tab.get_by_role("button", name="Back", exact=True).click()
    camera.take("arbiter", None, ".count")
    phone.post("resume")
    press(daemon, len(demo_game.MOVES) - 28)
    phone.post("end", result="0-1")
    game = status_when(daemon, uploads_pending=0)["game"]
    cast_doubt(GameStore(daemon.folder).find(game), 20, {"c1d2": 0.24, "c1b2": 0.03})
    camera.take("review", f"/games/{game}", ".options")
    camera.tab.get_by_text("Names and result").click()
    camera.tab.keyboard.press("End")
    camera.tab.get_by_role("button", name="Save").scroll_into_view_if_needed()
    camera.take("share", None, "details[open]")
    camera.take("games", "/games", ".item")
    phone.post("round/event", name="Club night", round="1", board="1")
    pairings = f"White;Black\n{demo_game.WHITE};{demo_game.BLACK}\n"
    phone.session.put(f"{camera.site}/api/round/pairings", pairings).raise_for_status()
    camera.take("rounds", "/rounds", ".pairings")
    camera.take("settings", "/settings", ".item")
    camera.take("photos", "/photos", ".drop")
    names = [f"IMG_{number}.jpg" for number in range(2041, 2048)]
    files = draw_game(scratch / "photos", demo_game.MOVES, names)
    camera.tab.locator("input[type=file]").set_input_files(files)
    camera.take("order", None, ".thumbs img")


def tour_opponents(camera, daemon, lichess):
    tab = camera.tab

    def click(name):
        tab.get_by_role("button", name=name, exact=True).click()

    camera.take("opponent", "/setup?against=clock", "svg.shown")
    daemon.ask("new", computer=3, fen="8/P4ppp/5k2/8/8/8/5PPP/6K1 w - - 0 1")
    daemon.ask("pose", fen="Q7/5ppp/5k2/8/8/8/5PPP/6K1 b - - 0 1")
    daemon.ask("press", color="white")
    camera.take("doubt", "/", ".options")
    click("a8=Q")
    camera.take("reply", None, ".pointer .reply")
    daemon.ask("pose", fen="Q7/5ppp/8/8/1k6/8/5PPP/6K1 w - - 0 2")
    camera.take("wrong", "/clock", ".unsure")
    click("Make the reply for me")
    status_when(daemon, awaited=None)
    click("Hint")
    camera.take("hint", "/", ".pointer .advice")
    daemon.ask("ask", wish="resign")
    camera.take("pawn-setup", "/setup?against=pawns", "svg.shown")
    daemon.ask("new", pawns=5, colour="black")
    camera.take("pawns", "/", ".pointer .reply")
    daemon.ask("ask", wish="resign")
    lichess.rival.delay = None
    camera.take("lobby", "/setup?against=lichess", "form:visible")
    click("Find a game")
    camera.take("seeking", None, "progress")
    click("Stop")
    with lichess.lock:
        lichess.pairing.propose("rival", "club", Setup(600, 5), "white")
    camera.take("challenge", None, ".item")
    click("Accept")
    tab.wait_for_url("**/clock")
    with lichess.lock:
        (game,) = lichess.play.games.values()
        game.move(True, "g1f3")
    camera.take("online", "/", ".pointer .reply")


def side_by_side(folder, names, target):
    pictures = [Image.open(folder / f"{name}.png") for name in names]
    sheet = Image.new("RGBA", (sum(p.width + 16 for p in pictures) - 16, pictures[0].height))
    for number, picture in enumerate(pictures):
        sheet.paste(picture, (number * (picture.width + 16), 0))
    sheet.save(IMAGES / target, optimize=True)


def main(folder):
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name, StandIn() as lichess, sync_playwright() as driver:
        scratch = Path(name)
        nmcli.install(scratch)
        options = {"listen": "network", "lichess": lichess, "environ": {"PATH": name}}
        with daemon_with_page(scratch / "state", **options) as daemon:
            flags = ["--disable-gpu", "--disable-background-networking"]
            tab = driver.chromium.launch(
                executable_path=shutil.which("chromium"), args=flags
            ).new_page()
            tab.set_default_timeout(90_000)
            tab.on("pageerror", print)
            camera = Camera(tab, folder, f"http://127.0.0.1:{daemon.page.port}")
            tour(camera, daemon, lichess, scratch)
            tour_opponents(camera, daemon, lichess)
    phones = ["setup-phone-light", "live-phone-dark", "review-phone-light"]
    side_by_side(folder, phones, "page.png")
    side_by_side(folder, ["clock-desktop-light"], "page-clock.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
