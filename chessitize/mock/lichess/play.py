"""The Board API's games, and the stream of events that announces them."""

from collections.abc import Callable

import chess

from chessitize.mock.lichess.accounts import Accounts
from chessitize.mock.lichess.live_game import LiveGame, Setup
from chessitize.mock.lichess.messages import Refusal, Reply, Request, as_json, as_stream
from chessitize.mock.lichess.streams import Stream

SCOPE = "board:play"
OK = as_json({"ok": True})


class Play:
    def __init__(self, accounts: Accounts, now: Callable[[], float]) -> None:
        self.games: dict[str, LiveGame] = {}
        self._listeners: dict[str | None, tuple[str, Stream]] = {}
        self._announced: set[str] = set()
        self._accounts, self._now = accounts, now

    def start(self, white: str, black: str, setup: Setup) -> LiveGame:
        game = LiveGame(setup, {chess.WHITE: white, chess.BLACK: black}, self._now)
        self.games[game.id] = game
        self._announced.add(game.id)
        self._announce("gameStart", game)
        return game

    def tick(self) -> None:
        for game in self.games.values():
            game.tick()
            if not game.is_going and game.id in self._announced:
                self._announced.remove(game.id)
                self._announce("gameFinish", game)

    def tell(self, user: str, event: object) -> None:
        for listener, stream in self._listeners.values():
            if listener == user and stream.is_open:
                stream.send(event)

    def listen(self, request: Request) -> Stream:
        """A token has one stream of events: a second closes the first."""
        user = self._accounts.user(request, SCOPE)
        if request.token in self._listeners:
            self._listeners[request.token][1].end()
        stream = Stream(*({"type": "gameStart", "game": each} for each in self._going(user)))
        self._listeners[request.token] = user, stream
        return stream

    def now_playing(self, request: Request) -> Reply:
        return as_json({"nowPlaying": self._going(self._accounts.user(request))})

    def watch(self, request: Request, game_id: str) -> Reply:
        return as_stream(self._seat(request, game_id)[0].watch())

    def act(self, request: Request, game_id: str, action: str, word: str = "") -> Reply:
        game, color = self._seat(request, game_id)
        match action, word:
            case "move", uci:
                game.move(color, uci)
            case "draw", "yes" | "true" | "no" | "false":
                game.draw(color, word in ("yes", "true"))
            case "takeback", "yes" | "true" | "no" | "false":
                game.takeback(color, word in ("yes", "true"))
            case "resign", "":
                game.resign(color)
            case "abort", "":
                game.abort(color)
            case "claim-victory", "":
                game.claim_victory(color)
            case _:
                raise Refusal(404, "Not found")
        return OK

    def _seat(self, request: Request, game_id: str) -> tuple[LiveGame, bool]:
        user = self._accounts.user(request, SCOPE)
        if not (game := self.games.get(game_id)) or user not in game.users.values():
            raise Refusal(404, "No such game")
        if not game.setup.suits_a_board:
            raise Refusal(400, "This game cannot be played with the Board API.")
        return game, game.users[chess.WHITE] == user

    def _going(self, user: str) -> list[object]:
        games = (game for game in self.games.values() if game.is_going)
        return [g.summary(color) for g in games for color in chess.COLORS if g.users[color] == user]

    def _announce(self, kind: str, game: LiveGame) -> None:
        for color, user in game.users.items():
            self.tell(user, {"type": kind, "game": game.summary(color)})
