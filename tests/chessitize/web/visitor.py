"""A daemon with its page, and a phone that uses it."""

import json

import cv2
import requests

from chessitize.config import Config, WebSettings
from chessitize.daemon.service import Daemon
from chessitize.mock.simulator.scene import Scene
from tests.chessitize import toy
from tests.chessitize.live import TOY_WORKER, wait_for
from upload.settings import LichessSettings

NOWHERE = "http://127.0.0.1:9"


def daemon_with_page(state, *, listen="loopback", port=0, lichess=None, pictures=None, environ=()):
    """With `pictures` it has the toy reader, and otherwise the real one and the rendered camera."""
    settings = LichessSettings(url=lichess.url if lichess else NOWHERE)
    config = Config(web=WebSettings(port, listen), lichess=settings)
    toy_parts = {"pictures": pictures, "worker": TOY_WORKER} if pictures else {}
    return Daemon(state, config, mock=True, environ=dict(environ), **toy_parts).in_background()


def draw_game(folder, moves, names):
    folder.mkdir()
    scene = Scene.demo()
    for plies, name in enumerate(names):
        cv2.imwrite(str(folder / name), scene.render(toy.after(moves[:plies])))
    return [folder / name for name in names]


def cast_doubt(game, ply, alternatives):
    """Rendered pictures are too clean to leave a move in doubt, so its stored reading is edited."""
    content = json.loads((game.folder / "reading.json").read_text())
    doubt = {"confidence": 1 - sum(alternatives.values()), "alternatives": alternatives}
    content["reading"]["plies"][ply] |= doubt
    (game.folder / "reading.json").write_text(json.dumps(content))


class Visitor:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.session = requests.Session()
        self.session.trust_env = False

    def request(self, method, path, **options):
        return self.session.request(method, self.url + path, timeout=120, **options)

    def get(self, path):
        return self._json(self.request("GET", f"/api/{path}"))

    def post(self, path, /, **fields):
        return self._json(self.request("POST", f"/api/{path}", json=fields))

    def refusal(self, path, /, **fields):
        reply = self.request("POST", f"/api/{path}", json=fields)
        assert reply.status_code in (400, 409), reply.text
        return reply.json()["error"]

    def when(self, path, **wanted):
        def look():
            seen = self.get(path)
            return all(seen.get(key) == value for key, value in wanted.items()) and seen

        return wait_for(look)

    def pair(self, daemon):
        daemon.page.choose("pair")
        self.post("pair", code=daemon.page.pairing.code)
        return self

    @staticmethod
    def _json(reply):
        assert reply.ok, reply.text
        return reply.json()


def sans(game):
    return [ply["san"] for ply in game["plies"][1:]]
