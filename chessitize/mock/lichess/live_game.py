"""One game in play, as lichess rules it: moves, clocks, offers and endings."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import chess

from chessitize.mock.lichess.messages import Refusal, new_id
from chessitize.mock.lichess.streams import Stream

BLITZ, RAPID = 180, 480
FIRST_MOVE_SECONDS = 30
CLAIM_SECONDS = 30
_SPEEDS = {BLITZ: "bullet", RAPID: "blitz", 1500: "rapid"}
_STATUS_IDS = {"started": 20, "aborted": 25, "mate": 30, "resign": 31, "stalemate": 32}
_STATUS_IDS |= {"timeout": 33, "draw": 34, "outoftime": 35, "cheat": 36, "noStart": 37}


@dataclass(frozen=True)
class Setup:
    seconds: int | None = 600
    """None for a game by correspondence."""
    increment: int = 0
    rated: bool = False
    variant: str = "standard"
    fen: str = chess.STARTING_FEN
    source: str = "friend"
    level: int = 0
    id: str = field(default_factory=new_id)

    @property
    def speed(self) -> str:
        if self.seconds is None:
            return "correspondence"
        return next((name for most, name in _SPEEDS.items() if self.is_under(most)), "classical")

    @property
    def suits_a_board(self) -> bool:
        return not self.is_under(BLITZ if self.source in ("friend", "ai") else RAPID)

    def is_under(self, seconds: int) -> bool:
        return self.seconds is not None and self.seconds + 40 * self.increment < seconds

    def describe(self) -> dict[str, Any]:
        variant = {"key": self.variant, "name": self.variant.capitalize()}
        return {"id": self.id, "variant": variant, "speed": self.speed, "rated": self.rated}


def describe_user(user: str) -> dict[str, Any]:
    return {"id": user, "name": user.capitalize(), "rating": 1500}


class LiveGame:
    """`users` has each colour's account, with "" for lichess's computer."""

    def __init__(self, setup: Setup, users: dict[bool, str], now: Callable[[], float]) -> None:
        self.setup, self.id, self.users, self._now = setup, setup.id, users, now
        self.board = chess.Board(setup.fen, chess960=setup.variant == "chess960")
        self.status = "started"
        self.winner: bool | None = None
        self.offers: set[tuple[str, bool]] = set()
        self.king_takes_rook = True
        """How the stream spells castling. The specification has both ways."""
        self.streams: list[Stream] = []
        self.moved_at = now()
        self.gone: dict[bool, float] = {}
        """Who has left, and from when the other may claim the win."""
        self._left = dict.fromkeys(chess.COLORS, float(setup.seconds or 2_000_000))
        self._created = int(time.time() * 1000)

    @property
    def moves(self) -> list[str]:
        return [move.uci() for move in self.board.move_stack]

    @property
    def is_going(self) -> bool:
        return self.status == "started"

    @property
    def may_abort(self) -> bool:
        """The clocks too only start once each has moved."""
        return len(self.board.move_stack) < 2

    def ms(self, color: bool) -> int:
        runs = self.is_going and color == self.board.turn and not self.may_abort
        return max(0, round(1000 * (self._left[color] - runs * (self._now() - self.moved_at))))

    def tick(self) -> None:
        turn = self.board.turn
        if self._first_move_is_due and self._now() - self.moved_at > FIRST_MOVE_SECONDS:
            self.finish("aborted")
        elif self.is_going and not self.may_abort and not self.ms(turn):
            can_win = not self.board.has_insufficient_material(not turn)
            self.finish("outoftime", (not turn) if can_win else None)

    def move(self, color: bool, uci: str) -> None:
        if not self.is_going or color != self.board.turn:
            raise Refusal(400, "Not your turn, or game already over")
        try:
            move = self.board.parse_uci(uci)
        except ValueError:
            move = chess.Move.null()
        if not move:
            raise Refusal(400, f"Piece on {uci[:2]} cannot move to {uci[2:4]}")
        self._stop_clock(0 if self.may_abort else self.setup.increment)
        self.board.push(move)
        self.offers &= {("draw", color)}
        if outcome := self.board.outcome():
            is_stalemate = outcome.termination is chess.Termination.STALEMATE
            drawn = "stalemate" if is_stalemate else "draw"
            self.finish(drawn if outcome.winner is None else "mate", outcome.winner)
        else:
            self._tell(self.state())

    def draw(self, color: bool, yes: bool) -> None:
        """Like a takeback, one that is not allowed is passed over in silence."""
        if yes and (("draw", not color) in self.offers or self.board.is_repetition()):
            self.finish("draw")
        elif not self.may_abort and self.users[not color]:
            self._offer("draw", color, yes)

    def takeback(self, color: bool, yes: bool) -> None:
        asker = (not color) if ("takeback", not color) in self.offers else color
        plies = 2 if self.board.turn == asker else 1
        if len(self.board.move_stack) < plies or not self.is_going:
            return
        if yes and (asker != color or not self.users[not color]):
            self._stop_clock(0)
            for _ in range(plies):
                self.board.pop()
            self.offers.clear()
            self._tell(self.state())
        else:
            self._offer("takeback", color, yes)

    def resign(self, color: bool) -> None:
        if not self.is_going:
            raise Refusal(400, "This game cannot be resigned")
        self.finish("aborted") if self.may_abort else self.finish("resign", not color)

    def abort(self, color: bool) -> None:
        if not (self.is_going and self.may_abort):
            raise Refusal(400, "This game can no longer be aborted")
        self.finish("aborted")

    def claim_victory(self, color: bool) -> None:
        if not self.is_going or self._now() < self.gone.get(not color, float("inf")):
            raise Refusal(400, "You cannot claim the win in this game")
        self.finish("timeout", color)

    def leave(self, color: bool, seconds: float = CLAIM_SECONDS) -> None:
        self.gone[color] = self._now() + seconds
        self._tell({"type": "opponentGone", "gone": True, "claimWinInSeconds": seconds})

    def come_back(self, color: bool) -> None:
        del self.gone[color]
        self._tell({"type": "opponentGone", "gone": False})

    def chat(self, color: bool, text: str) -> None:
        name = self.users[color]
        self._tell({"type": "chatLine", "room": "player", "username": name, "text": text})

    def finish(self, status: str, winner: bool | None = None) -> None:
        if self.is_going:
            self._stop_clock(0)
            self.status, self.winner = status, winner
            self.offers.clear()
            self._tell(self.state())
            for stream in self.streams:
                stream.end()

    def watch(self) -> Stream:
        self.streams.append(stream := Stream(self._full()))
        if not self.is_going:
            stream.end()
        return stream

    def state(self) -> dict[str, Any]:
        board, moves = self.board.root(), []
        for move in self.board.move_stack:
            moves.append(board.uci(move, chess960=self.king_takes_rook or board.chess960))
            board.push(move)
        state: dict[str, Any] = {"type": "gameState", "moves": " ".join(moves)}
        for color, letter in zip(chess.COLORS, "wb", strict=True):
            state |= {f"{letter}time": self.ms(color), f"{letter}inc": self.setup.increment * 1000}
            state |= {letter + kind: True for kind, by in self.offers if by == color}
        if self._first_move_is_due:
            idle = round(1000 * (self._now() - self.moved_at))
            state["expiration"] = {"idleMillis": idle, "millisToMove": FIRST_MOVE_SECONDS * 1000}
        winner = {} if self.winner is None else {"winner": chess.COLOR_NAMES[self.winner]}
        return state | {"status": self.status} | winner

    def summary(self, color: bool) -> dict[str, Any]:
        """As the event stream and the list of games in play have it."""
        other, level = self.users[not color], self.setup.level
        computer = {"id": None, "username": f"Stockfish level {level}", "ai": level}
        person = {"id": other, "username": other.capitalize(), "rating": 1500}
        return self.setup.describe() | {
            "gameId": self.id,
            "fen": self.board.fen(),
            "color": chess.COLOR_NAMES[color],
            "source": self.setup.source,
            "status": {"id": _STATUS_IDS.get(self.status, 38), "name": self.status},
            "hasMoved": len(self.board.move_stack) > (self.board.root().turn != color),
            "isMyTurn": self.board.turn == color,
            "opponent": person if other else computer,
            "secondsLeft": self.ms(color) // 1000,
            "compat": {"bot": False, "board": self.setup.suits_a_board},
        }

    @property
    def _first_move_is_due(self) -> bool:
        return self.is_going and self.may_abort and self.setup.source == "lobby"

    def _full(self) -> dict[str, Any]:
        setup = self.setup
        full = {"type": "gameFull", "createdAt": self._created, "state": self.state()}
        full["initialFen"] = "startpos" if setup.fen == chess.STARTING_FEN else setup.fen
        if setup.seconds is not None:
            full["clock"] = {"initial": setup.seconds * 1000, "increment": setup.increment * 1000}
        for color, user in self.users.items():
            player = describe_user(user) if user else {"aiLevel": setup.level}
            full[chess.COLOR_NAMES[color]] = player
        return setup.describe() | {"perf": {"name": setup.speed.capitalize()}} | full

    def _offer(self, kind: str, color: bool, yes: bool) -> None:
        if self.is_going:
            self.offers.add((kind, color)) if yes else self.offers.discard((kind, not color))
            self._tell(self.state())

    def _stop_clock(self, increment: int) -> None:
        self._left[self.board.turn] = self.ms(self.board.turn) / 1000 + increment
        self.moved_at = self._now()

    def _tell(self, value: object) -> None:
        for stream in self.streams:
            if stream.is_open:
                stream.send(value)
